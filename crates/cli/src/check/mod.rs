//! `batchwarden check`: reads a tree of files, checks each target in it, and reports.

mod apply;
mod built_in;
mod checker;
mod definitions;
mod doubts;
mod earlier;
mod hints;
pub mod judge;
mod live;
mod one_mistake;
mod pairs;
mod silence;
mod target;
pub mod tree;
pub mod upgrade;
mod variant;

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{Context, Result};
use batchwarden::files;
use serde_json::json;

use crate::arguments::Check;
use crate::config::{Cluster, Config, Level};
use crate::input::find::Finder;
use crate::input::{self, paths};
use crate::manifest::Span;
use crate::output::Output;
use crate::report::{FileReport, Finding, Format, Report};
use crate::reviewer::Setup;
use crate::{explain, fix};
use tree::Tree;

/// What stays the same while the files are checked, mended and checked again.
pub struct Run<'a> {
    arguments: &'a Check,
    config: &'a Config,
    finder: Finder,
    /// Each cluster of the configuration, and last the files that are in none.
    sites: Vec<Site<'a>>,
    live: Option<live::Live>,
}

struct Site<'a> {
    name: Option<&'a str>,
    cluster: &'a Cluster,
    setup: Setup,
}

pub fn run(arguments: &Check, output: &mut Output) -> Result<u8> {
    let Check { inputs, context, old, .. } = arguments;
    input::refuse_stdin_twice(inputs.paths.iter().chain(context.paths()).chain(old))?;
    let mut config = Config::load(context.config.as_deref())?;
    for id in &arguments.deny {
        config.rules.insert(explain::rule(id).context("--deny")?.id.into(), Level::Deny);
    }
    let finder = config.finder(inputs)?;
    let mut flags = Setup::new(context, inputs, &finder)?;
    flags.goals.clone_from(&arguments.upgrade_to);
    let cluster = arguments.live.connect()?;
    flags.is_namespace_given |= cluster.is_some();
    flags.namespace =
        inputs.namespace.as_ref().or(cluster.as_ref().map(|it| &it.namespace)).cloned().unwrap_or(flags.namespace);
    let mut run = Run { live: None, arguments, sites: sites(arguments, &config, &flags)?, config: &config, finder };
    let mut tree = Tree::now(&run)?;
    let (live, stored) = cluster.map(|cluster| live::read(cluster, &mut run.sites, &tree)).transpose()?.unzip();
    run.live = live;
    let earlier = earlier::read(&run, &tree)?.or(stored);
    let settings = run.sites.iter().map(|site| site.setup.bare_settings()).collect::<Result<Vec<_>>>()?;
    let upgrades = run.sites.iter().filter_map(|site| upgrade::Upgrade::new(&site.setup)).flat_map(|it| it.warnings);
    BTreeSet::from_iter(settings.iter().flat_map(|settings| settings.warnings()).chain(upgrades))
        .iter()
        .for_each(|text| output.warn(text));

    let code = if arguments.diff {
        let mut before = Vec::new();
        let code = run.write(&tree, earlier.as_ref(), 0, &mut before)?;
        let diff = fix::mend(&mut tree, &|tree| Ok(fix::fixes(&run.report(tree, earlier.as_ref())?)))?.diff(&tree);
        // Scripts read the report, so the diff makes way for it.
        let is_text = matches!(arguments.format, Format::Text);
        output.stdout.write_all(if is_text { diff.as_bytes() } else { &before })?;
        output.stderr.write_all(if is_text { &[] } else { diff.as_bytes() })?;
        if is_text && diff.is_empty() && code != 0 {
            output.warn("no finding has a safe fix; run without --fix --diff to see them");
        }
        code
    } else if arguments.fix {
        let mended = fix::mend(&mut tree, &|tree| Ok(fix::fixes(&run.report(tree, earlier.as_ref())?)))?;
        mended.save(&tree)?;
        run.write(&tree, earlier.as_ref(), mended.count, &mut output.stdout)?
    } else {
        run.write(&tree, earlier.as_ref(), 0, &mut output.stdout)?
    };
    // The process is about to end, and freeing each document would take a tenth of the run.
    std::mem::forget(tree);
    Ok(code)
}

/// A cluster that none of the inputs is in is not read at all.
fn sites<'a>(arguments: &Check, config: &'a Config, flags: &Setup) -> Result<Vec<Site<'a>>> {
    let places: Vec<_> = arguments.inputs.paths.iter().map(|path| paths::absolute(path)).collect();
    let is_touched = |cluster: &Cluster| {
        places.iter().any(|place| cluster.holds(place) || cluster.paths.iter().any(|path| path.starts_with(place)))
    };
    let named = config.clusters.iter().filter(|(_, cluster)| is_touched(cluster));
    let site = |(name, cluster): (Option<&'a str>, &'a Cluster)| {
        let own = if name.is_some() { flags.clone().over(cluster) } else { Ok(flags.clone()) };
        let setup = own.and_then(|setup| setup.over(&config.common)).and_then(|mut setup| {
            for (id, level) in config.rules.iter().filter(|(id, _)| explain::is_preflight(id)) {
                setup.default_to(&json!({"preflight": {"rules": {id: level}}}));
            }
            setup.bare_settings().map(|_| setup)
        });
        let whose = || name.map_or(config.file.path.clone(), |name| format!("{}: cluster {name}", config.file.path));
        Ok(Site { name, cluster, setup: setup.with_context(whose)? })
    };
    named.map(|(name, cluster)| (Some(&**name), cluster)).chain([(None, &config.common)]).map(site).collect()
}

impl Run<'_> {
    fn write(&self, tree: &Tree, earlier: Option<&Tree>, fixed: usize, out: &mut dyn Write) -> Result<u8> {
        let mut report = self.report(tree, earlier)?;
        report.tally.fixed = fixed;
        report.write(self.arguments.format, out)?;
        let code = report.exit_code();
        // As with the tree, freeing it would be lost time.
        std::mem::forget(report);
        Ok(code)
    }

    fn report<'t>(&'t self, tree: &'t Tree, earlier: Option<&'t Tree>) -> Result<Report<'t>> {
        let mut report = Report { strict: self.arguments.strict, quiet: self.arguments.quiet, ..Report::default() };
        report.files = target::check_all(self, tree, earlier, &mut report.tally)?;
        report.files.splice(..0, self.notices());
        self.live.iter().for_each(|live| live.add_to(&mut report));
        for file in &mut report.files {
            silence::by_level(file, &self.config.rules);
            report.tally.silenced += silence::by_comment(file);
        }
        Ok(report)
    }

    /// What is wrong with the run itself.
    fn notices(&self) -> Vec<FileReport<'_>> {
        let mut seen = BTreeSet::new();
        let empty = self.sites.iter().flat_map(|site| &site.setup.empty).filter(|file| seen.insert(&file.path));
        let mut notices: Vec<_> =
            empty.map(|file| FileReport { is_an_input: false, ..FileReport::new(file) }).collect();
        let config = &self.config.file;
        let walks_it_all =
            self.arguments.inputs.paths.iter().any(|path| config.folder().starts_with(paths::absolute(path)));
        for exclude in self.finder.excludes.iter().filter(|exclude| exclude.is_unused()) {
            let (path, text, span) = match exclude.is_a_flag {
                true => ("--exclude", "", Span::START_OF_FILE),
                false if walks_it_all => {
                    (&*config.path, &*config.stream.text, self.config.place_of_exclude(&exclude.pattern))
                }
                false => continue,
            };
            let message = format!("{:?} matches no file or folder, so it excludes nothing", exclude.pattern);
            let problems = vec![Finding::warning(files::UNUSED_EXCLUDE, span, message)];
            notices.push(FileReport { path, text, problems, ..FileReport::default() });
        }
        notices
    }
}
