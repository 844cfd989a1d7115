//! What checking files needs beside the admission rules: a catalog made of manifests, and the warnings that only a
//! file can give. No module links this.

mod built_in;
mod catalog;
pub(crate) mod config;
mod embedded;
mod metadata;
mod misspelt;
mod near_miss;
mod node;
mod releases;
mod respelt;
mod scheduled;

pub use catalog::{catalog_entry, is_only_an_owner};
pub use config::config_faults;
pub use releases::{PROJECTS, is_reviewed_by};

/// The JSON writer, which the command shares.
#[doc(hidden)]
pub mod json {
    pub use crate::core::json::write::{begin_item, begin_member, list, object, object_of};
    pub use crate::core::json::{push_quoted, quoted};
}

use crate::core::json::{Document, Json};
use crate::core::names::DNS_SUBDOMAIN;
use crate::core::rule::{About, FIELD_TYPE, about};
use crate::core::schema::{Edition, Schema};
use crate::core::{Finding, Kind, Node, Origin, Problem, Review, Role, Scratch, Severity, Verdict, shown, status};
use crate::jobs::ending;
use crate::{Settings, policies};

/// The id of the rule that a file can be read.
pub const INVALID_MANIFEST: &str = "invalid-manifest";
/// The id of the rule that a key is written once.
pub const DUPLICATE_KEY: &str = "duplicate-key";
/// The id of the rule that a kind and its version are known.
pub const UNKNOWN_TYPE: &str = "unknown-type";
/// The id of the rule that a field is known.
pub const UNKNOWN_FIELD: &str = "unknown-field";
/// The id of the rule that a quantity is spelt as Kueue stores it.
pub const RESPELT_QUANTITY: &str = "respelt-quantity";
/// The id of the rule that a label or annotation is not nearly one of Kueue's.
pub const MISSPELT_KEY: &str = "misspelt-key";
/// The id of the rule that an input holds something to check.
pub const NOTHING_CHECKED: &str = "nothing-checked";
/// The id of the rule that a value is no placeholder.
pub const PLACEHOLDER: &str = "placeholder";
/// The id of the rule that a name has one definition.
pub const NAME_CLASH: &str = "name-clash";
/// The id of the rule that a chart or an overlay renders.
pub const RENDER_FAILED: &str = "render-failed";
/// The id of the rule that an exclusion matches something.
pub const UNUSED_EXCLUDE: &str = "unused-exclude";
const TINY_QUANTITY: &str = "tiny-quantity";

pub(crate) const RULES: &[About] = &[
    about(MISSPELT_KEY, "No label or annotation is nearly one of Kueue's, which Kueue would pass over."),
    about(NAME_CLASH, "The files of one cluster define each queue, flavor and runtime once."),
    about(
        NOTHING_CHECKED,
        "Standard input, a named file and a catalog hold objects, and not what a failed command left.",
    ),
    about(PLACEHOLDER, "A value that the rules read is no placeholder, such as `$NODES`, which cannot be checked."),
    about(RENDER_FAILED, "With `--render`, each Helm chart and Kustomize overlay renders."),
    about(UNUSED_EXCLUDE, "Each path or glob that is excluded matches something."),
    about(
        INVALID_MANIFEST,
        "A file is YAML or JSON that kubectl can read, and each object has its type and valid metadata.",
    ),
    about(DUPLICATE_KEY, "A mapping has each key once, since kubectl keeps only the last value."),
    about(UNKNOWN_TYPE, "An object that is meant for these rules has an `apiVersion` and a `kind` that they know."),
    about(UNKNOWN_FIELD, "No field of the object, or of a pod template in it, is misspelt or misplaced."),
    about(TINY_QUANTITY, "An amount of bytes does not end in `m`, which means thousandths of a byte."),
    about(
        RESPELT_QUANTITY,
        "A ClusterQueue spells quantities as Kueue stores them, so that GitOps tools see no drift.",
    ),
];

/// Whether any rule reviews this version of the kind.
pub fn has_rules(kind: &Kind, version: &str) -> bool {
    policies::BATCHWARDEN.kind(kind.group, version, kind.name).is_some()
}

/// The kinds that rules review. One may come more than once.
pub fn kinds_with_rules() -> impl Iterator<Item = &'static Kind> {
    policies::BATCHWARDEN.parts().flat_map(|part| part.rules).map(|(kind, _)| *kind)
}

/// Whether the object is a job or a Workload, from a dump, that has ended.
pub fn has_ended(json: &str) -> bool {
    let scratch = Scratch::default();
    Json::parse(json, &scratch)
        .is_ok_and(|object| ending::of(object).is_some() || ending::true_condition(object, "Finished").is_some())
}

/// Why an API server refuses this `metadata.name` on every kind that rules review, if it does.
pub fn name_fault(name: &str) -> Option<String> {
    (!DNS_SUBDOMAIN.accepts(name))
        .then(|| format!("Invalid value: {}: must be {}", shown(name), DNS_SUBDOMAIN.description))
}

/// Finds what admission never sees as it was written: misspelt names and quantities, which are warnings, and bad
/// metadata and the errors of [`built_in_faults`].
pub fn warnings(settings: &Settings, kind: &'static Kind, version: &str, json: &str) -> Vec<Finding> {
    findings(json, |object, found| {
        if crate::jobs::Schedule::of(kind).is_some() {
            found.of_later_jobs = settings.on_creation(kind, version, object, scheduled::refusals);
        }
        (found.in_metadata, found.near_misses) = (metadata::faults(kind, object), near_miss::find(kind, object));
        if found.in_built_in_kind(&kind.api_version(version), kind.name, object) {
            return;
        }
        misspelt::TOP.find_unknown(object, &mut found.unknown);
        found.in_custom_kind(kind.name, object);
        if let Some(fields) = misspelt::spec_fields(kind) {
            return fields.find_unknown(object.field("spec"), &mut found.unknown);
        }
        if let Some((schema, edition)) = settings.on_creation(kind, version, object, crd) {
            schema.find_unknown_in(edition, object, &mut found.unknown);
            respelt::find(kind, schema, edition, object, &mut found.respelt);
        }
    })
}

/// Finds unknown fields, wrong types and tiny quantities in an object of one of Kubernetes' own kinds, whether or not
/// a rule reviews it. `None` for a kind whose fields are not known.
pub fn built_in_faults(api_version: &str, kind: &str, json: &str) -> Option<Vec<Finding>> {
    built_in::is_known(api_version, kind)
        .then(|| findings(json, |object, found| _ = found.in_built_in_kind(api_version, kind, object)))
}

#[derive(Default)]
struct Found {
    in_metadata: Vec<Problem>,
    near_misses: Vec<Problem>,
    mistyped: Vec<Problem>,
    unknown: Vec<Problem>,
    tiny: Vec<Problem>,
    respelt: Vec<Problem>,
    of_later_jobs: Vec<Finding>,
}

fn findings(json: &str, find: impl FnOnce(Node, &mut Found)) -> Vec<Finding> {
    // The review refuses what cannot be parsed.
    let Ok(document) = Document::parse(json) else { return Vec::new() };
    let (scratch, mut found) = (Scratch::default(), Found::default());
    find(Node::root(document.root(&scratch), Origin::Object), &mut found);
    let by_rule = [
        (INVALID_MANIFEST, Severity::Error, found.in_metadata),
        (MISSPELT_KEY, Severity::Warning, found.near_misses),
        (FIELD_TYPE.id, Severity::Error, found.mistyped),
        (UNKNOWN_FIELD, Severity::Warning, found.unknown),
        (TINY_QUANTITY, Severity::Warning, found.tiny),
        (RESPELT_QUANTITY, Severity::Warning, found.respelt),
    ];
    let all = by_rule.into_iter().flat_map(|(rule, severity, problems)| {
        problems.into_iter().map(move |problem| Finding::new(rule, severity, status::INVALID, problem))
    });
    let mut findings = Verdict::new(all.chain(found.of_later_jobs).collect(), None).findings;
    // A CRD may describe a part of a built-in type too.
    findings.dedup_by(|next, first| next.rule == first.rule && next.path == first.path);
    findings
}

/// The module that holds a kind's CRD comes before those that only read a few of its fields.
fn crd(review: &Review) -> Option<(&'static Schema, Edition)> {
    let validators = policies::BATCHWARDEN.parts().filter(|part| matches!(part.role, Role::Validation));
    let mut rules = validators.flat_map(|part| part.rules).filter(|(kind, _)| *kind == review.kind);
    rules.find_map(|(_, rules)| rules.schema_in_force(review)).map(|schema| (schema, schema.edition(review)))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::*;
    use crate::jobs::{JOB, PYTORCH_JOB, RAY_JOB};
    use crate::kinds::{CLUSTER_QUEUE, COHORT};

    fn messages(kind: &'static Kind, version: &str, object: Value) -> Vec<String> {
        let found = warnings(&Settings::parse("{}".into()).unwrap(), kind, version, &object.to_string());
        found.into_iter().filter(|finding| finding.field != "metadata.name").map(|finding| finding.message).collect()
    }

    #[rstest]
    #[case::job(&JOB, json!({"spec": {"paralelism": 2}}), &[r#"spec.paralelism: unknown field; did you mean "parallelism"?"#])]
    #[case::misplaced(&JOB, json!({"spec": {"restartPolicy": "Never"}}), &["spec.restartPolicy: unknown field"])]
    #[case::pod_template(&JOB, json!({"spec": {"template": {"sepc": {}}}}), &[r#"spec.template.sepc: unknown field; did you mean "spec"?"#])]
    #[case::metadata(&JOB, json!({"metadata": {"lables": {}}}), &[r#"metadata.lables: unknown field; did you mean "labels"?"#])]
    #[case::top(&JOB, json!({"Spec": {}, "x-anchors": {}}), &[r#"Spec: unknown field; did you mean "spec"?"#])]
    #[case::of_a_crd(&PYTORCH_JOB, json!({"spec": {"runPolicy": {"extra": 1}}}), &["spec.runPolicy.extra: unknown field"])]
    #[case::partly_known(&RAY_JOB, json!({"spec": {"jobId": "a", "suspnd": true}}), &[r#"spec.suspnd: unknown field; did you mean "suspend"?"#])]
    #[case::wrong_types(&JOB, json!({"spec": []}), &["spec: Invalid value: must be an object, not a list"])]
    fn unknown_fields(#[case] kind: &'static Kind, #[case] object: Value, #[case] expected: &[&str]) {
        assert_eq!(messages(kind, kind.versions[0], object), expected);
    }

    #[rstest]
    #[case("v1beta1", 0)]
    #[case("v1beta2", 1)]
    fn a_field_is_known_in_its_own_version(#[case] version: &str, #[case] expected: usize) {
        assert_eq!(messages(&CLUSTER_QUEUE, version, json!({"spec": {"cohort": "a"}})).len(), expected);
    }

    #[rstest]
    #[case::renamed(&CLUSTER_QUEUE, json!({"cohort": "a"}), r#"did you mean "cohortName"?"#)]
    #[case::replaced(&crate::jobs::TRAIN_JOB, json!({"podSpecOverrides": []}), "runtimePatches takes its place, in another form")]
    #[case::gone(&crate::jobs::TRAIN_JOB, json!({"labels": {}}), "in this release and API version")]
    fn a_field_of_another_edition(#[case] kind: &'static Kind, #[case] spec: Value, #[case] end: &str) {
        let found = messages(kind, kind.versions[0], json!({"spec": spec}));
        assert!(matches!(&found[..], [message] if message.ends_with(end)), "{found:?}");
    }

    #[rstest]
    #[case::millis(&CLUSTER_QUEUE, json!("12000m"), Some("12"))]
    #[case::number(&CLUSTER_QUEUE, json!(1000), Some("1k"))]
    #[case::canonical_number(&CLUSTER_QUEUE, json!(12), None)]
    #[case::canonical(&CLUSTER_QUEUE, json!("1536Gi"), None)]
    #[case::not_a_quantity(&CLUSTER_QUEUE, json!("lots"), None)]
    #[case::never_rewritten(&COHORT, json!("12000m"), None)]
    fn respelt_quantities(#[case] kind: &'static Kind, #[case] quota: Value, #[case] stored: Option<&str>) {
        let object = json!({"spec": {"resourceGroups": [{"flavors": [{"resources": [{"nominalQuota": quota}]}]}]}});
        let found = messages(kind, "v1beta2", object);
        assert_eq!(
            found.iter().map(|message| message.split('"').nth(1).unwrap()).collect::<Vec<_>>(),
            stored.as_slice()
        );
    }
}
