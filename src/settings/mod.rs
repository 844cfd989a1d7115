//! The settings, which are the same for all modules.

mod installation;
mod multikueue;

use crate::core::json::{Document, Type};
use crate::core::names::Format;
use crate::core::schema::{ANY, BOOLEAN, STRING, Schema, list, object};
use crate::core::texts::Seen;
use crate::core::{
    CREATE, Catalog, Facts, Index, Kind, Node, Origin, Problem, Report, Review, Scratch, Source, Verdict, clock,
    split_entry, status,
};
use crate::installation::{KUEUE, Kueue, TRAINER, parse_kubernetes_version};
use crate::{guardrails, jobs, policies, preflight};

const KUBERNETES_VERSION: Format = Format {
    description: "a version such as \"1.34\" or \"v1.34.2\"",
    test: |text| parse_kubernetes_version(text).is_some(),
};

const COMPLETE_KIND: Format = Format {
    description: "a kind that rules read, such as \"ClusterQueue\", or a namespace and one, such as \"team-a/LocalQueue\"",
    test: |entry| jobs::kinds::KNOWN.iter().any(|kind| kind.name == split_entry(entry).1),
};

pub(crate) const SCHEMA: Schema = object(&[
    (
        "catalog",
        list(&ANY).doc(
            "Kubernetes objects that exist in the cluster, whole or trimmed: runtimes, queues, cohorts, flavors, \
             admission checks, namespaces, priority classes, LimitRanges and owners.",
        ),
    ),
    (
        "clock",
        STRING
            .format(&clock::SETTING)
            .default(r#""system""#)
            .doc("`system` for the real time, or a fixed RFC 3339 instant."),
    ),
    (
        "clusterLookups",
        BOOLEAN.default("false").doc("Ask the cluster, through Kubewarden's host calls, for what `catalog` lacks."),
    ),
    (
        "completeKinds",
        list(&STRING.format(&COMPLETE_KIND)).doc(
            "The kinds of which `catalog` holds every object, even where that is none: `ClusterQueue`, or \
             `team-a/LocalQueue` for one namespace.",
        ),
    ),
    ("guardrails", guardrails::SETTINGS),
    (
        "kubernetesVersion",
        STRING.format(&KUBERNETES_VERSION).doc("The API server's version. Without it, a current one is assumed."),
    ),
    ("kueue", installation::KUEUE_SETTINGS),
    ("multikueue", multikueue::SETTINGS),
    (
        "policies",
        list(&STRING.one_of(policies::BUNDLED_NAMES)).doc(
            "For the all-in-one module: the modules to run. Without it, all that mirror upstream, which leaves out \
             `batch-preflight` and `batch-guardrails`.",
        ),
    ),
    ("preflight", preflight::SETTINGS),
    ("trainer", installation::TRAINER_SETTINGS),
]);

/// Valid settings with their catalog indexed, to review many requests with, from any thread.
#[derive(Debug)]
pub struct Settings {
    document: Document<String>,
    index: Index,
    offline: bool,
}

impl Settings {
    /// Reads settings from JSON. The error names each key that is unknown or wrong, a line each.
    pub fn parse(json: String) -> Result<Self, String> {
        let document = Document::parse(json).map_err(|error| format!("the settings are {error}"))?;
        let index = read(Node::root(document.root(&Scratch::default()), Origin::Other))?;
        Ok(Self { document, index, offline: false })
    }

    /// Says that the catalog is only some files. An owner or Namespace that it lacks then leaves a rule
    /// [unchecked](crate::Severity::Unchecked) instead of refusing the request.
    #[must_use]
    pub fn offline(self) -> Self {
        Self { offline: true, ..self }
    }

    /// What is valid but worth telling the user, such as a release newer than those that we know.
    pub fn warnings(&self) -> Vec<String> {
        let scratch = Scratch::default();
        let settings = Node::root(self.document.root(&scratch), Origin::Other);
        [KUEUE, TRAINER].iter().filter_map(|project| project.warning(settings)).collect()
    }

    pub(crate) fn open<'a>(&'a self, scratch: &'a Scratch) -> (Node<'a>, Catalog<'a>) {
        let root = self.document.root(scratch);
        let source = if self.offline { Source::Files } else { Source::Settings };
        (Node::root(root, Origin::Other), Catalog::new(root, &self.index, source))
    }

    /// Lets `look` see the creation of an object as a rule would.
    pub(crate) fn on_creation<T>(
        &self,
        kind: &'static Kind,
        version: &str,
        object: Node,
        look: impl FnOnce(&Review) -> T,
    ) -> T {
        let (settings, catalog) = self.open(object.scratch());
        let (old, catalog) = (Node::root(object.json().absent(), Origin::OldObject), &catalog);
        let namespace = object.json().get("metadata").get("namespace").str().unwrap_or("default");
        Facts::during(object.scratch(), |facts| {
            look(&Review {
                kind,
                version,
                write: CREATE,
                namespace,
                object,
                old,
                holder: None,
                settings,
                catalog,
                facts,
            })
        })
    }
}

/// Checks the settings and indexes their catalog. Absent settings are empty ones.
pub(crate) fn read(settings: Node) -> Result<Index, String> {
    match settings.json().json_type() {
        Type::Absent | Type::Object if settings.json().members().next().is_none() => return Ok(Index::default()),
        Type::Object => {}
        _ => return Err("the settings must be an object".into()),
    }
    let mut report = Report::new(status::BAD_REQUEST);
    let mut problems = Vec::new();
    SCHEMA.find_unknown_fields(settings, &mut problems);
    find_repeated_keys(settings, &mut problems);
    let is_well_typed = SCHEMA.check(settings, None, &mut report);
    let find = |api_version: &str, name: &str| {
        Kind::find(api_version, name)
            .or_else(|| Kueue::new(settings.field("kueue")).external_kind(api_version, name, Kind::find))
    };
    let index =
        if is_well_typed { Index::build(settings.field("catalog"), &find, &mut report) } else { Index::default() };
    problems.into_iter().chain(settings.scratch().take_misreads()).for_each(|problem| report.error(problem));
    // A verdict puts them in the order of their paths, whatever the order of the keys.
    let findings = Verdict::new(report.into_findings(), None).findings;
    let messages: Vec<_> = findings.into_iter().map(|finding| finding.message).collect();
    if messages.is_empty() { Ok(index) } else { Err(messages.join("\n")) }
}

/// Only one of the two would count, and the other may be a guardrail. Lists, and so the catalog, are not entered.
fn find_repeated_keys(object: Node, problems: &mut Vec<Problem>) {
    let mut seen = Seen::new(object.json().members().count(), object.scratch());
    for (key, value) in object.json().members() {
        if !seen.insert(key) {
            problems.push(object.field(key).note("is written twice; merge the two"));
        } else if value.json_type() == Type::Object {
            find_repeated_keys(object.member(key, value), problems);
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::*;

    #[rstest]
    #[case::empty(json!({}))]
    #[case::null(json!(null))]
    #[case::a_list_of_objects(json!({"catalog": [{"kind": "List", "items": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}]}]}))]
    #[case::a_gate_that_no_rule_reads(json!({"kueue": {"featureGates": {"VisibilityOnDemand": true}}}))]
    #[case::a_managed_kubernetes(json!({"kubernetesVersion": "v1.30.2-gke.1"}))]
    fn takes(#[case] settings: Value) {
        assert_eq!(Settings::parse(settings.to_string()).err(), None);
    }

    #[test]
    fn a_key_that_is_written_twice_is_an_error() {
        let twice = r#"{"guardrails": {"maxGpus": {"count": 8}, "maxGpus": {"count": 80}}}"#;
        assert_eq!(Settings::parse(twice.into()).unwrap_err(), "guardrails.maxGpus: is written twice; merge the two");
    }

    #[test]
    fn the_order_of_unknown_keys_does_not_change_the_error() {
        let error = |text: &str| Settings::parse(text.into()).unwrap_err();
        assert_eq!(error(r#"{"b":1,"a":1}"#), error(r#"{"a":1,"b":1}"#));
    }

    #[rstest]
    #[case::not_an_object(json!([]), "the settings must be an object")]
    #[case::misspelt(json!({"catalogue": []}), r#"catalogue: unknown field; did you mean "catalog"?"#)]
    #[case::ill_typed(json!({"clusterLookups": "yes"}), r#"clusterLookups: Invalid value: "yes": must be true or false"#)]
    #[case::unquoted_version(json!({"kueue": {"version": 0.19}}), "kueue.version: Invalid value: 0.19: must be a string; put")]
    #[case::clock(json!({"clock": "noon"}), r#"clock: Invalid value: "noon""#)]
    #[case::policy(json!({"policies": ["preflight"]}), "policies[0]: Unsupported value")]
    #[case::nameless(json!({"catalog": [{"apiVersion": "v1", "kind": "Namespace"}]}), "catalog[0]: Invalid value")]
    #[case::gate(json!({"kueue": {"featureGates": {"MultiQueue": true}}}), r#"kueue.featureGates[MultiQueue]: Kueue 0.19 has no such feature gate; did you mean "MultiKueue"?"#)]
    #[case::gate_of_another_release(json!({"kueue": {"featureGates": {"LendingLimit": true}}}), "kueue.featureGates[LendingLimit]")]
    fn refuses(#[case] settings: Value, #[case] start: &str) {
        let error = Settings::parse(settings.to_string()).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}
