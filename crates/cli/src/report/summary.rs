//! The counts of a run, and the checks that it could not make.

use std::collections::BTreeMap;
use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::{Outcome, Report, Severity, Unchecked};
use crate::templates::LeftOut;

/// What a run did not report.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// How many files.
    pub left_out: BTreeMap<LeftOut, usize>,
    pub silenced: usize,
    /// The findings that the files had before the change.
    pub old: usize,
    pub fixed: usize,
}

#[derive(Default, Serialize)]
pub struct Summary<'a> {
    files: usize,
    /// Those that rules apply to: the accepted, the mutated and the rejected.
    objects: usize,
    accepted: usize,
    mutated: usize,
    rejected: usize,
    skipped: usize,
    pub errors: usize,
    pub warnings: usize,
    pub fixable: usize,
    #[serde(flatten)]
    tally: Tally,
    /// In the order of their reasons.
    unchecked: Vec<Gap<'a>>,
}

/// One rule, and one thing that it lacked.
#[derive(Serialize)]
struct Gap<'a> {
    rule: &'a str,
    objects: usize,
    reason: &'a str,
}

impl<'a> Summary<'a> {
    pub fn of(report: &'a Report) -> Self {
        let files = report.files.iter().filter(|file| file.is_an_input).count();
        let mut summary = Summary { files, tally: report.tally.clone(), ..Summary::default() };
        summary.skipped = report.files.iter().map(|file| file.skipped).sum();
        for object in report.files.iter().flat_map(|file| &file.objects) {
            summary.objects += 1;
            match object.outcome() {
                Outcome::Accepted => summary.accepted += 1,
                Outcome::Mutated => summary.mutated += 1,
                Outcome::Rejected => summary.rejected += 1,
            }
        }
        for (.., finding) in report.findings() {
            summary.fixable += usize::from(finding.fix.is_some());
            match finding.severity {
                Severity::Error => summary.errors += 1,
                Severity::Warning => summary.warnings += 1,
            }
        }
        summary.unchecked = gaps_of(report);
        summary
    }

    /// A line for each sort of file that was left out, with the way to check it.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        self.tally.left_out.iter().map(|(sort, number)| match sort {
            LeftOut::HelmTemplate => format!("{}: --render checks charts", count(*number, "Helm template")),
            LeftOut::KustomizePatch => format!("{}: --render checks overlays", count(*number, "Kustomize patch file")),
            LeftOut::Template => {
                format!("{} with placeholders: fill in, and pipe to `batchwarden check -`", count(*number, "file"))
            }
            LeftOut::Unreadable => {
                format!("{} of broken YAML and no kind that we know: name one to see why", count(*number, "file"))
            }
        })
    }

    /// A line for each thing that was lacking, with the rules that needed it.
    pub fn gaps(&self) -> impl Iterator<Item = String> {
        self.unchecked.chunk_by(|a, b| a.reason == b.reason).filter_map(|gaps| {
            let rules: Vec<_> = gaps.iter().map(|gap| gap.rule).collect();
            Some(format!("{}: {}", gaps.first()?.reason, rules.join(", ")))
        })
    }
}

fn gaps_of<'a>(report: &'a Report) -> Vec<Gap<'a>> {
    let unchecked = report.files.par_iter().flat_map_iter(|file| &file.objects).flat_map_iter(|it| &it.unchecked);
    let tallies = unchecked.fold(BTreeMap::<_, usize>::new, |mut tally, Unchecked { rule, reason }| {
        *tally.entry((&**reason, &**rule)).or_default() += 1;
        tally
    });
    let mut gaps = BTreeMap::new();
    for ((reason, rule), objects) in tallies.flatten_iter().collect::<Vec<_>>() {
        gaps.entry((reason, rule)).or_insert(Gap { rule, objects: 0, reason }).objects += objects;
    }
    gaps.into_values().collect()
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Summary { accepted, mutated, rejected, .. } = self;
        write!(f, "{} in {}: ", count(self.objects, "object"), count(self.files, "file"))?;
        write!(f, "{accepted} accepted, {mutated} mutated, {rejected} rejected; ")?;
        write!(f, "{}, {}", count(self.errors, "error"), count(self.warnings, "warning"))?;
        let Tally { silenced, old, fixed, .. } = self.tally;
        let others = [(silenced, "silenced"), (old, "not new"), (fixed, "fixed")];
        others.iter().filter(|(number, _)| *number > 0).try_for_each(|(number, what)| write!(f, "; {number} {what}"))
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
