//! The schemas of the `kueue` and `trainer` settings. The keys of `kueue` are those of Kueue's own configuration.

use crate::core::release::since;
use crate::core::schema::{BOOLEAN, OBJECT, QUANTITY, STRING, Schema, check, list, map, object};
use crate::core::{Node, Releases, Report, selector, suggest};
use crate::installation::{KUEUE, Kueue, TRAINER, external, gate};
use crate::jobs::frameworks;

/// Stored settings for these releases may turn a locked gate off, and must still be read. The gate stays on.
const OVERLOOKS_LOCKS: Releases = since(0, 19).until(0, 19);

const TRANSFORMATION: Schema = object(&[
    ("input", STRING.required().doc("The resource that a pod requests.")),
    ("multiplyBy", STRING.doc("A second resource whose request multiplies the outputs.")),
    ("outputs", map(&QUANTITY).doc("What each unit of the input costs, by resource.")),
    (
        "strategy",
        STRING.one_of(&["Retain", "Replace"]).default(r#""Retain""#).doc("Whether the input still counts itself."),
    ),
]);

const RESOURCES: Schema = object(&[
    (
        "deviceClassMappings",
        list(&OBJECT).doc("The resource, by `name`, that a device of each of its `deviceClassNames` costs."),
    ),
    ("excludeResourcePrefixes", list(&STRING).doc("Resources whose names start with one of these cost no quota.")),
    (
        "quotaCheckStrategy",
        STRING
            .one_of(&["BlockUndeclared", "IgnoreUndeclared"])
            .default(r#""BlockUndeclared""#)
            .doc("Whether a request for a resource that the queue does not cover blocks the job."),
    ),
    (
        "transformations",
        list(&TRANSFORMATION).unique(&["input"]).doc("How requests turn into the resources that quota counts."),
    ),
]);

pub const KUEUE_SETTINGS: Schema = object(&[
    ("externalFrameworks", list(&STRING.format(&external::ENTRY)).doc("Kueue's `integrations.externalFrameworks`. The children of such a kind are left running if it has a queue, or if neither `catalog` nor a lookup shows the kind.")),
    ("featureGates", map(&BOOLEAN).doc("Kueue's feature gates, by name. The others keep the release's defaults.")),
    (
        "frameworks",
        list(&STRING).doc("Kueue's `integrations.frameworks`. Without it, every kind that the modules know."),
    ),
    ("manageJobsWithoutQueueName", BOOLEAN.default("false").doc("Suspend jobs that name no queue, too.")),
    (
        "managedJobsNamespaceSelector",
        selector::SETTING.doc("The namespaces that Kueue manages. Without it, all but `kube-system` and Kueue's own."),
    ),
    ("namespace", STRING.length(1, 63).default(r#""kueue-system""#).doc("The namespace that Kueue runs in.")),
    ("resources", RESOURCES.doc("The `resources` block of Kueue's configuration.")),
    (
        "version",
        STRING
            .default(r#""0.19""#)
            .checks(&[check("kueue-release-known", KNOWN, |version, report| KUEUE.check_version(version, report))])
            .doc(
                "The release of Kueue whose answers the modules give: 0.6, or 0.10 to 0.19. `v0.15.3` means 0.15, and \
                 a newer release is judged as the newest.",
            ),
    ),
])
.doc("How Kueue is installed.")
.checks(&[check("kueue-names-known", "Gates and frameworks are those of the release.", names_are_the_releases)]);

pub const TRAINER_SETTINGS: Schema = object(&[(
    "version",
    STRING
        .default(r#""2.3""#)
        .checks(&[check("trainer-release-known", KNOWN, |version, report| TRAINER.check_version(version, report))])
        .doc("The release of Trainer whose answers the modules give: 2.0 to 2.3, written as `kueue.version` is."),
)])
.doc("How Kubeflow Trainer is installed.");

const KNOWN: &str = "The release is one that we follow, or newer.";

fn names_are_the_releases(config: Node, report: &mut Report) {
    // A newer release has names that we cannot know.
    if KUEUE.is_ahead(config.json()) {
        return;
    }
    let kueue @ Kueue { release, .. } = Kueue::new(config);
    for (name, entry) in config.field("featureGates").entries() {
        let is_locked = || gate::READ.iter().any(|(known, life)| *known == name && kueue.does(life.locked_on));
        if !gate::names(release).any(|known| known == name) {
            let hint = suggest::hint(name, gate::names(release));
            report.error(entry.note(format!("Kueue {release} has no such feature gate{hint}")));
        } else if !entry.is_true() && is_locked() && !kueue.does(OVERLOOKS_LOCKS) {
            report.error(entry.note(format!("Kueue {release} does not start with this gate off; remove it")));
        }
    }
    for name in config.field("frameworks").items() {
        if !kueue.knows(name.text()) {
            report.error(name.unsupported(name.text(), &Vec::from_iter(frameworks::names(release))));
        }
    }
}
