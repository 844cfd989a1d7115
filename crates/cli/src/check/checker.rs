//! Puts together the findings on each object of one target: of creating or updating it, and of what a change to the
//! others does to it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use batchwarden::files;
use rayon::prelude::*;

use super::doubts::Doubts;
use super::hints::{self, Hints};
use super::judge::Judge;
use super::pairs::{self, Located, Pairs};
use super::upgrade::Upgrade;
use super::{apply, built_in, one_mistake};
use crate::input::File;
use crate::object::Object;
use crate::report::{FileReport, Finding, ObjectReport, Severity};
use crate::reviewer::{Setup, Stage};
use crate::templates::elsewhere::Elsewhere;
use crate::templates::kustomize::Kustomizations;
use crate::templates::made::Made;
use crate::{explain, fix, form};

pub struct Checker<'a> {
    judge: Judge<'a>,
    /// The files as they were before the change.
    earlier: Option<Judge<'a>>,
    pairs: Pairs<'a>,
    doubts: Doubts<'a>,
    made: Made,
    hints: Hints<'a>,
    upgrade: Option<Upgrade<'a>>,
    clashes: HashMap<(&'a Path, u32), Finding>,
}

impl<'a> Checker<'a> {
    pub fn new(
        setup: &'a Setup,
        files: &[&'a File],
        elsewhere: Elsewhere,
        kustomizations: &'a Kustomizations,
    ) -> Result<Self> {
        let judge = Judge::new(setup, files)?;
        let doubts = Doubts::new(setup, &judge, elsewhere, kustomizations);
        let clashes = judge.definitions.warnings();
        Ok(Checker {
            judge,
            earlier: None,
            pairs: Pairs::new(),
            doubts,
            made: Made::of(files),
            hints: Hints::new(setup),
            upgrade: Upgrade::new(setup),
            clashes,
        })
    }

    /// Makes the files a change from `earlier`. What a file that `is_replaced` defined, and none does now, is deleted.
    pub fn follow(&mut self, earlier: Checker<'a>, is_replaced: &dyn Fn(&File) -> bool) {
        let earlier = earlier.judge;
        self.pairs = pairs::pair(self.judge.objects(), earlier.objects());
        let kept = self.judge.definitions.identities();
        let deleted = earlier.definitions.all().filter(|old| {
            let is_referred_to = old.object.has_rules() && !files::is_only_an_owner(old.entry.kind)
                || old.entry.kind.name.ends_with("Class");
            is_referred_to && is_replaced(old.file) && !old.object.is_a_dump() && !kept.contains(&old.entry.identity())
        });
        let deleted: Vec<_> = deleted.map(|old| &old.entry).collect();
        self.judge.forget(&deleted);
        self.earlier = Some(earlier);
    }

    pub fn check_files(&self, files: &[&'a File], step: &(dyn Fn() + Sync)) -> Result<Vec<FileReport<'a>>> {
        files.par_iter().map(|file| self.check_file(file, step)).collect()
    }

    fn check_file(&self, file: &'a File, step: &(dyn Fn() + Sync)) -> Result<FileReport<'a>> {
        let documents = &file.stream.documents;
        let objects = documents
            .par_iter()
            .inspect(|_| step())
            .filter_map(|document| Object::new(document, self.judge.namespace()));
        let objects = objects.filter(|object| object.has_rules() && !object.is_finished());
        let objects: Vec<_> = objects.map(|object| self.check(file, object)).collect::<Result<_>>()?;
        let mut report = FileReport::new(file);
        report.problems.extend(form::of_file(file));
        for document in
            documents.iter().filter(|document| !Object::new(document, "").is_some_and(|own| own.has_rules()))
        {
            let faults = built_in::faults(document, &file.stream.text)?.into_iter();
            report.problems.extend(faults.filter(|fault| !self.doubts.is_quoted_by_kustomize(file, fault)));
            report.problems.extend(self.clashes.get(&(&*file.place, document.start().line)).cloned());
        }
        report.problems.sort_by_key(|problem| problem.span.start);
        Ok(FileReport { skipped: documents.len() - objects.len(), objects, ..report })
    }

    fn check(&self, file: &'a File, object: Object<'a>) -> Result<ObjectReport> {
        let mut report = self.judge.creation(file, object)?;
        let hints = self.hints.find(&self.judge, file, object, &report)?;
        let on_upgrade = self.upgrade.as_ref().map(|upgrade| upgrade.find(&self.judge, file, object, &report));
        if let (Some(judge), Some(earlier)) = (&self.earlier, self.pairs.get(&(&*file.place, object.start().start))) {
            report = self.change(judge, *earlier, (file, object), report)?;
        }
        if !self.clashes.is_empty() {
            report.findings.extend(self.clashes.get(&(&*file.place, report.line)).cloned());
        }
        report.findings.extend(on_upgrade.transpose()?.unwrap_or_default());
        report.findings.retain(|finding| !self.made.has_what_is_missed_by(finding));
        self.doubts.weigh(&self.judge, file, object, &mut report)?;
        let text = &file.stream.text;
        for finding in &mut report.findings {
            form::name_lookalikes(finding, text);
            fix::offer(finding, object.document, text);
        }
        one_mistake::fold(&mut report.findings);
        hints::add(&hints, &mut report.findings);
        report.findings.sort_by_key(|finding| finding.span.start);
        Ok(report)
    }

    /// `now` is what creating the object would meet today.
    fn change(
        &self,
        then: &Judge<'a>,
        (old_file, old): Located<'a>,
        (file, object): Located<'a>,
        mut now: ObjectReport,
    ) -> Result<ObjectReport> {
        let before = then.creation(old_file, old)?;
        let was_refused = !old.is_a_dump() && before.errors().any(|finding| !explain::is_advice(&finding.rule));
        if was_refused || before.has_placeholders() || now.has_placeholders() {
            // There is nothing to update. What kept the object from starting before is not this change's doing.
            let is_old = |finding: &Finding| {
                before.errors().any(|old| old.rule == finding.rule && old.subject() == finding.subject())
            };
            let stranded =
                now.findings.iter_mut().filter(|finding| explain::needs_context(&finding.rule) && is_old(finding));
            stranded.for_each(|finding| finding.doubt("it was so before the change"));
            return Ok(now);
        }
        let defaulted = then.reviewer(old_file, Stage::Defaults, 0)?.review(&old.create_request())?.object;
        let mut defaulted = defaulted.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default();
        // A job that could start has probably done so. One that could not still waits, and may be mended.
        if before.errors().next().is_none() {
            apply::resume(&mut defaulted);
        }
        let [earlier, manifest] = [old, object].map(|object| serde_json::from_str(&object.document.json));
        let update = apply::update(earlier?, defaulted, manifest?);
        let request = object.request("UPDATE", &update.new.to_string(), &update.old.to_string());
        let mut report = self.judge.report(file, object, &|_| request.clone())?;
        for finding in stranding(&before, now).into_iter().filter(|_| !old.is_finished()) {
            let is_said = |own: &Finding| own.rule == finding.rule && own.path == finding.path;
            if !report
                .findings
                .iter()
                .any(|own| is_said(own) && (own.severity == Severity::Error || own.severity == finding.severity))
            {
                report.findings.retain(|own| !is_said(own));
                report.findings.push(finding);
            }
        }
        Ok(report)
    }
}

/// What newly keeps an object from starting, given what creating it met before a change and meets after it.
pub fn stranding(before: &ObjectReport, now: ObjectReport) -> Vec<Finding> {
    if before.errors().any(|finding| explain::needs_context(&finding.rule)) {
        return Vec::new();
    }
    let is_new =
        |finding: &Finding| !before.findings.iter().any(|old| old.rule == finding.rule && old.path == finding.path);
    let mut found = now.findings;
    found.retain(|finding| explain::needs_context(&finding.rule) && is_new(finding));
    found.iter_mut().for_each(|finding| finding.message += "; it was not so before the change");
    found
}
