//! Runs rules over one request, and decides what a wrong type, a failed lookup or a stale catalog does to the answer.

use super::catalog::Usage;
use super::json::Json;
use super::rule::{Body, FIELD_TYPE, LOOKUP, Rule};
use super::schema::{BOOLEAN, Edition, STRING, Schema, list, map, open_object};
use super::{Edits, Finding, Node, Origin, Report, Review, STATUS, Severity, UPDATE, equality, same_json, status};

/// The parts of `metadata` that rules read, on every kind.
const METADATA: Schema = open_object(&[
    ("annotations", map(&STRING)),
    ("finalizers", list(&STRING)),
    ("labels", map(&STRING)),
    ("name", STRING),
    ("namespace", STRING),
    ("ownerReferences", list(&open_object(&[("controller", BOOLEAN), ("kind", STRING), ("name", STRING)]))),
]);

/// What one module made of a request.
pub struct Outcome<'a> {
    pub findings: Vec<Finding>,
    /// The object, if a rule changed it.
    pub edited: Option<&'a str>,
}

/// With `advisory`, a failed lookup is a warning instead of a refusal.
pub fn run<'a>(rules: &Rule, review: Review<'a>, advisory: bool) -> Outcome<'a> {
    let mut runner =
        Runner { review, report: Report::new(status::INVALID), advisory, insists: false, edited: None, stopped: false };
    if let Some(metadata) = review.object.field("metadata").present() {
        METADATA.check(metadata, None, &mut runner.report);
    }
    runner.end_schema_stage();
    runner.run(rules);
    let edited = runner.take_edits().or(runner.edited);
    Outcome { findings: runner.report.into_findings(), edited }
}

struct Runner<'a> {
    review: Review<'a>,
    report: Report,
    advisory: bool,
    /// Whether the running rule, or a group around it, insists.
    insists: bool,
    edited: Option<&'a str>,
    stopped: bool,
}

impl<'a> Runner<'a> {
    fn run(&mut self, rule: &Rule) {
        if self.stopped || !rule.writes.includes(self.review.write) || !rule.is_for(self.review.kind) {
            return;
        }
        if !self.report.edits.is_empty()
            && let Some(text) = self.take_edits()
        {
            self.edited = Some(text);
            self.review.object = reread(self.review.object, text);
        }
        if let Some(condition) = rule.condition {
            let holds = condition(&self.review);
            if !self.settle(LOOKUP.id, self.report.mark()) || !holds {
                return;
            }
        }
        let (mark, group_insists) = (self.report.mark(), self.insists);
        self.insists |= rule.insists;
        match rule.body {
            Body::All(rules) => rules.iter().for_each(|rule| self.run(rule)),
            Body::Each(parts, rule) => {
                let (whole, parts) = (self.review, parts(&self.review));
                if self.settle(FIELD_TYPE.id, mark) {
                    for part in parts {
                        self.review = part;
                        self.run(rule);
                    }
                }
                self.review = whole;
            }
            Body::One(about, run) => {
                self.report.begin_rule(about.id);
                run(&self.review, &mut self.report);
                self.settle(about.id, mark);
            }
            Body::SchemaDefaults(schema) => {
                let edition = schema.edition(&self.review);
                schema.add_defaults(edition, self.review.object, &mut self.report.edits);
                self.review.old = with_defaults(schema, edition, self.review.old);
                self.settle(FIELD_TYPE.id, mark);
            }
            Body::Schema(schema) => {
                let edition = schema.edition(&self.review);
                let Review { object, old, write, .. } = &mut self.review;
                (*object, *old) = (with_defaults(schema, edition, *object), with_defaults(schema, edition, *old));
                // The schema's own check reports wrong types, and only in the part that is being written.
                object.scratch().take_misreads();
                self.report.code = status::INVALID;
                schema.check_resource(edition, *object, *old, *write == STATUS, &mut self.report);
                if self.report.has_errors() {
                    object.scratch().take_misreads();
                }
                self.end_schema_stage();
            }
        }
        self.insists = group_insists;
    }

    fn end_schema_stage(&mut self) {
        self.settle(FIELD_TYPE.id, self.report.mark());
        self.stopped |= self.report.has_errors();
        self.report.code = status::FORBIDDEN;
    }

    fn take_edits(&mut self) -> Option<&'a str> {
        let object = self.review.object;
        let edits = (!self.report.edits.is_empty()).then(|| std::mem::take(&mut self.report.edits))?;
        Some(object.scratch().keep(&edits.apply(object.json())))
    }

    /// Deals with what went wrong while a rule was reading. Says whether the rule's conclusions stand.
    fn settle(&mut self, rule: &'static str, mark: usize) -> bool {
        let usage = self.review.catalog.take_usage();
        let is_uneventful =
            usage.failure.is_none() && !self.review.object.scratch().has_misreads() && !self.report.has_errors();
        is_uneventful || self.settle_trouble(rule, mark, usage)
    }

    #[cold]
    fn settle_trouble(&mut self, rule: &'static str, mark: usize, usage: Usage) -> bool {
        let mut failure = usage.failure;
        let mut wrong_types = Vec::new();
        for problem in self.review.object.scratch().take_misreads() {
            match problem.origin {
                Origin::Catalog => failure = failure.or(Some(format!("cannot read the catalog: {problem}"))),
                _ => wrong_types.push(Finding::new(FIELD_TYPE.id, Severity::Error, status::INVALID, problem)),
            }
        }
        let gave_up = failure.is_some() || self.report.refusal.is_some();
        let objects = gave_up || self.report.mark() != mark && self.report.has_errors();
        let excused = objects
            && (usage.consulted || failure.is_some())
            && if self.insists && !gave_up {
                is_housekeeping(&self.review, false) && changes_metadata(&self.review)
            } else {
                is_housekeeping(&self.review, usage.missed)
            };
        let stands = !excused && failure.is_none() && wrong_types.is_empty();
        if !stands {
            self.report.forget_since(mark);
            self.report.refusal = None;
            self.report.edits = Edits::default();
        }
        if !wrong_types.is_empty() {
            self.report.forget_since(0);
            wrong_types.into_iter().for_each(|finding| self.report.push(finding));
            self.stopped = true;
        } else if let Some(failure) = failure.filter(|_| !excused) {
            self.report_failure(rule, &failure);
        }
        self.stopped |= self.report.refusal.is_some();
        stands
    }

    fn report_failure(&mut self, rule: &'static str, failure: &str) {
        if !self.advisory {
            self.report.refusal = Some(Finding::general(LOOKUP.id, Severity::Error, status::INTERNAL, failure));
        } else if self.review.catalog.is_offline() {
            self.report.begin_rule(rule);
            self.report.unchecked(failure);
        } else {
            let message = format!("could not check whether this can start: {failure}");
            self.report.push(Finding::general(LOOKUP.id, Severity::Warning, status::INTERNAL, &message));
        }
    }
}

/// Whether the request is a controller's upkeep (status, finalizers, owners), which a catalog that has changed since
/// the object was admitted must not block. Where an object has gone missing, other tools' annotations count as upkeep.
fn is_housekeeping(review: &Review, something_is_missing: bool) -> bool {
    let (new, old) = (review.object, review.old);
    let same_annotation = |key: &str, a: Json, b: Json| {
        same_json(a, b) || something_is_missing && !key.contains(review.kind.annotation_domain)
    };
    review.write == STATUS
        || review.write == UPDATE
            && same_json(new.json().get("spec"), old.json().get("spec"))
            && equality::equivalent("labels", new.labels().json(), old.labels().json())
            && equality::same_members(new.annotations().json(), old.annotations().json(), &same_annotation)
}

fn changes_metadata(review: &Review) -> bool {
    !same_json(review.object.json().get("metadata"), review.old.json().get("metadata"))
}

fn with_defaults<'a>(schema: &Schema, edition: Edition, object: Node<'a>) -> Node<'a> {
    let mut edits = Edits::default();
    schema.add_defaults(edition, object, &mut edits);
    if edits.is_empty() { object } else { reread(object, &edits.apply(object.json())) }
}

/// The edited text as a document in place of `object`. Edits keep JSON valid, so only its limits can fail here.
pub fn reread<'a>(object: Node<'a>, text: &str) -> Node<'a> {
    Json::parse(text, object.scratch()).map_or(object, |json| Node::root(json, object.document().1))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use crate::core::testing::*;
    use crate::core::{Report, Review, Rule, all, rule};
    use crate::kinds::LOCAL_QUEUE;

    const NEEDS_QUEUE: Rule = rule("needs-queue", "", |review, report| {
        if review
            .catalog
            .get(&LOCAL_QUEUE, review.namespace, "main")
            .is_none_or(|queue| queue.at("spec.closed").is_true())
        {
            report.error(review.object.field("spec").forbidden("no queue"));
        }
    });

    fn queue(spec: Value) -> Value {
        json!({"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "LocalQueue", "metadata": {"name": "main"}, "spec": spec})
    }

    #[test]
    fn a_rule_sees_the_edits_of_the_one_before() {
        fn copy(review: &Review, report: &mut Report) {
            report.set(review.object.field("b"), review.object.field("a"));
        }
        const RULES: Rule = all(&[
            rule("set", "", |review, report| report.set(review.object.field("a"), true)),
            rule("copy", "", copy),
        ]);
        assert_eq!(create(json!({})).run(RULES).object(), json!({"a": true, "b": true}));
    }

    #[test]
    fn a_wrong_type_replaces_what_the_rule_concluded() {
        const RULE: Rule = rule("needs-size", "", |review, report| {
            if review.object.at("spec.size").int().is_none() {
                report.error(review.object.at("spec.size").required("add it"));
            }
        });
        let outcome = create(json!({"spec": []})).run(RULE);
        assert_eq!((outcome.code(), outcome.errors()), (Some(422), [("spec", Invalid)].as_slice().into()));
    }

    #[test]
    fn a_broken_catalog_object_is_a_failure_and_not_a_miss() {
        let outcome = create(json!({})).catalog([queue(json!("text"))]).run(NEEDS_QUEUE);
        assert_eq!(outcome.code(), Some(500));
        assert!(outcome.messages()[0].ends_with(r#"(in LocalQueue "main")"#));
    }

    #[rstest]
    #[case::finalizer_removed(json!({"metadata": {}, "spec": {"a": 1}}), None, None)]
    #[case::annotated(json!({"metadata": {"annotations": {"note": "x"}}, "spec": {"a": 1}}), None, Some(403))]
    #[case::labelled(json!({"metadata": {"labels": {"team": "x"}}, "spec": {"a": 1}}), Some(403), Some(403))]
    #[case::spec_changed(json!({"metadata": {}, "spec": {"a": 2}}), Some(403), Some(403))]
    fn a_stale_catalog_blocks_no_upkeep(#[case] new: Value, #[case] gone: Option<u16>, #[case] changed: Option<u16>) {
        let request = || update(json!({"metadata": {"finalizers": ["a"]}, "spec": {"a": 1}}), new.clone());
        assert_eq!(request().run(NEEDS_QUEUE).code(), gone);
        assert_eq!(request().catalog([queue(json!({"closed": true}))]).run(NEEDS_QUEUE).code(), changed);
    }

    #[rstest]
    #[case::finalizer_removed(json!({}), None)]
    #[case::unchanged(json!({"finalizers": ["a"]}), Some(403))]
    #[case::annotated(json!({"finalizers": ["a"], "annotations": {"note": "x"}}), Some(403))]
    fn a_group_that_insists_excuses_only_bookkeeping(#[case] metadata: Value, #[case] code: Option<u16>) {
        let request = update(json!({"metadata": {"finalizers": ["a"]}}), json!({"metadata": metadata}));
        assert_eq!(request.run(all(&[NEEDS_QUEUE]).insisting()).code(), code);
    }
}
