//! Reviews an object of a file against the catalog as it looks from that file.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use batchwarden::{Settings, Verdict, files};
use serde_json::json;

use super::definitions::{Definition, Definitions};
use crate::catalog::Entry;
use crate::input::File;
use crate::object::{self, Object};
use crate::report::{Finding, ObjectReport, Severity, Unchecked};
use crate::reviewer::{Reviewer, Setup, Stage};
use crate::templates::stand_ins::{self, Hole};
use crate::{explain, form};

/// Files are met in the order of the tree, so few catalogs are in use at one time.
const MAX_KEPT_REVIEWERS: usize = 32;
/// How many of the definitions that are equally near an error must hold for.
const MAX_TIES: usize = 8;

pub struct Judge<'a> {
    setup: &'a Setup,
    /// Takes the place of `setup` in making reviewers.
    variant: Option<Setup>,
    pub files: Vec<&'a File>,
    pub definitions: Definitions<'a>,
    pub bare_settings: Settings,
    known: Vec<&'a Entry>,
    /// A kind of which a catalog has no object goes unchecked, so these keep the kinds that a change has emptied.
    markers: Vec<String>,
    reviewers: Mutex<Reviewers<'a>>,
}

type PlaceAndTurn<'a> = (&'a Path, usize);

#[derive(Default)]
struct Reviewers<'a> {
    by_choice: HashMap<(Stage, Vec<usize>), Arc<Reviewer>>,
    /// No place matters where nothing clashes.
    by_place: HashMap<(Stage, Option<PlaceAndTurn<'a>>), Arc<Reviewer>>,
}

impl<'a> Judge<'a> {
    pub fn new(setup: &'a Setup, files: &[&'a File]) -> Result<Self> {
        let definitions = Definitions::of(files, &setup.namespace);
        let known = setup.known.iter().map(|entry| &**entry);
        let known = known.filter(|entry| definitions.has_owners || !files::is_only_an_owner(entry.kind)).collect();
        let (bare_settings, files) = (setup.bare_settings()?, files.into());
        Ok(Judge {
            setup,
            variant: None,
            files,
            definitions,
            bare_settings,
            known,
            markers: Vec::new(),
            reviewers: Mutex::default(),
        })
    }

    /// The same files under other settings, with or without the objects that are no input.
    pub fn under(&self, settings: super::variant::Settings, with_known: bool) -> Result<Self> {
        let variant = self.setup.with_settings(settings);
        let (bare_settings, markers) = (variant.bare_settings()?, self.markers.clone());
        let known = if with_known { self.known.clone() } else { Vec::new() };
        Ok(Judge { variant: Some(variant), bare_settings, known, markers, ..Judge::new(self.setup, &self.files)? })
    }

    pub fn objects(&self) -> impl Iterator<Item = (&'a File, Object<'a>)> {
        let namespace = &*self.setup.namespace;
        let of_file = move |file: &'a File| {
            file.stream.documents.iter().filter_map(move |document| Some((file, Object::new(document, namespace)?)))
        };
        self.files.iter().copied().flat_map(of_file)
    }

    pub fn namespace(&self) -> &'a str {
        &self.setup.namespace
    }

    /// Takes objects that a change deletes out of the catalog.
    pub fn forget(&mut self, deleted: &[&Entry]) {
        let identities: HashSet<_> = deleted.iter().map(|entry| entry.identity()).collect();
        self.known.retain(|entry| !identities.contains(&entry.identity()));
        let kinds: HashMap<_, _> = deleted.iter().map(|entry| (entry.kind.name, entry.kind)).collect();
        let marker = |kind: &&batchwarden::Kind| {
            let api_version = kind.api_version(kind.versions.first().unwrap_or(&""));
            json!({"apiVersion": api_version, "kind": kind.name, "metadata": {"name": "?", "namespace": "?"}})
                .to_string()
        };
        self.markers = kinds.values().map(marker).collect();
    }

    pub fn reviewer(&self, file: &'a File, stage: Stage, turn: usize) -> Result<Arc<Reviewer>> {
        let Definitions { agreed, clashes, .. } = &self.definitions;
        let key = (stage, (!clashes.is_empty()).then_some((&*file.place, turn)));
        let mut kept = self.reviewers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reviewer) = kept.by_place.get(&key) {
            return Ok(reviewer.clone());
        }
        let choice = (stage, self.definitions.nearest(&file.place, turn));
        let reviewer = match kept.by_choice.get(&choice) {
            Some(reviewer) => reviewer.clone(),
            None => {
                let nearest = clashes.iter().zip(&choice.1).filter_map(|(clash, position)| clash.get(*position));
                let entries = self.known.iter().copied().chain(agreed.iter().chain(nearest).map(|own| &own.entry));
                let catalog = entries.map(|entry| &*entry.json).chain(self.markers.iter().map(String::as_str));
                Arc::new(self.variant.as_ref().unwrap_or(self.setup).reviewer(stage, catalog)?)
            }
        };
        if kept.by_choice.len() >= MAX_KEPT_REVIEWERS {
            *kept = Reviewers::default();
        }
        kept.by_choice.insert(choice, reviewer.clone());
        kept.by_place.insert(key, reviewer.clone());
        Ok(reviewer)
    }

    /// What creating the object would meet.
    pub fn creation(&self, file: &'a File, object: Object) -> Result<ObjectReport> {
        self.report(file, object, &|json| object.request("CREATE", json, "null"))
    }

    /// `request` makes the request for the object's JSON.
    pub fn report(&self, file: &'a File, object: Object, request: &dyn Fn(&str) -> String) -> Result<ObjectReport> {
        let mut report = self.report_at(0, file, object, request)?;
        let has_error = |report: &ObjectReport, rule: &str| report.errors().any(|finding| finding.rule == rule);
        for turn in 1..MAX_TIES {
            let is_in_doubt = !self.definitions.clashes.is_empty()
                && report.errors().any(|finding| explain::needs_context(&finding.rule));
            if !is_in_doubt || self.definitions.nearest(&file.place, turn) == self.definitions.nearest(&file.place, 0) {
                break;
            }
            let other = self.report_at(turn, file, object, request)?;
            for finding in report
                .findings
                .iter_mut()
                .filter(|own| own.severity == Severity::Error && !has_error(&other, &own.rule))
            {
                finding.doubt("it passes by another definition that is as near");
            }
        }
        Ok(report)
    }

    /// Where a TrainJob's fault was written, if that is in a runtime among the files.
    fn line_in_runtime(
        &self,
        finding: &batchwarden::Finding,
        (file, job): (&File, Object),
        turn: usize,
    ) -> Option<String> {
        finding.runtime_path.first()?;
        let Definitions { agreed, clashes, .. } = &self.definitions;
        let nearest =
            clashes.iter().zip(self.definitions.nearest(&file.place, turn)).filter_map(|(clash, at)| clash.get(at));
        let runtime = agreed.iter().chain(nearest).find(|Definition { entry, object, .. }| {
            entry.kind.name.ends_with("TrainingRuntime")
                && (!entry.kind.namespaced || object.namespace == job.namespace)
                && finding.message.ends_with(&format!("(in {} \"{}\")", entry.kind.name, entry.name))
        })?;
        let line = object::locate(runtime.object.document, &finding.runtime_path).value.line;
        Some(format!("; see {}:{line}", runtime.file.path))
    }

    fn report_at(
        &self,
        turn: usize,
        file: &'a File,
        object: Object,
        request: &dyn Fn(&str) -> String,
    ) -> Result<ObjectReport> {
        let mut report = ObjectReport::new(object.title(), object.start().line);
        if let Some(finding) = form::of_unfit(object, &file.stream.text) {
            return Ok(ObjectReport { findings: vec![finding], ..report });
        }
        let reviewer = self.reviewer(file, Stage::Everything, turn)?;
        let review = |json: &str| {
            let mut verdict = reviewer.review(&request(json))?;
            verdict.findings.extend(files::warnings(&self.bare_settings, object.kind, object.version, json));
            anyhow::Ok(verdict)
        };
        let Verdict { mut findings, object: edited, .. } = review(&object.document.json)?;
        let holes = stand_ins::settle(&object.document.json, &mut findings, &|json| Ok(review(json)?.findings))?;
        report.is_mutated = edited.is_some();
        for finding in findings {
            if finding.severity == batchwarden::Severity::Unchecked {
                report.unchecked.push(Unchecked { rule: finding.rule, reason: finding.message });
            } else {
                let mut placed = object.place(&finding);
                placed.message.extend(self.line_in_runtime(&finding, (file, object), turn));
                report.findings.push(placed);
            }
        }
        report.findings.extend(form::of_duplicates(object.document));
        note_holes(&holes, file, object, &mut report);
        Ok(report)
    }
}

/// A server that Kueue has nothing to do with is worth no warning.
fn note_holes(holes: &[Hole], file: &File, object: Object, report: &mut ObjectReport) {
    let mut spans: Vec<_> = holes
        .iter()
        .map(|hole| (object::locate(object.document, &hole.path), hole.is_a_key))
        .map(|(at, is_a_key)| if is_a_key { at.key } else { at.value })
        .collect();
    spans.sort_by_key(|span| span.start);
    let Some(first) = spans.first() else { return };
    let reason = "some values are placeholders".into();
    report.unchecked.push(Unchecked { rule: files::PLACEHOLDER.into(), reason });
    if object.is_batch() {
        let mut seen = HashSet::new();
        let texts = spans.iter().map(|span| span.text(&file.stream.text)).filter(|text| seen.insert(*text));
        let texts: Vec<String> = texts.take(10).map(|text| text.chars().take(80).collect()).collect();
        let message = format!(
            "what depends on {} is not checked; fill it in and pipe the result to `batchwarden check -`",
            texts.join(", ")
        );
        report.findings.push(Finding::warning(files::PLACEHOLDER, *first, message));
    }
}
