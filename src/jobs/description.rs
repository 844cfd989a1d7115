//! What the rules need to know of a kind of job.

use super::PodSet;
use super::layout::{Layout, layout};
use crate::core::release::{ALWAYS, NEVER};
use crate::core::schema::{BOOLEAN, STRING, Schema, open_object};
use crate::core::{Kind, Node, Releases, Review};
use crate::installation::Gate;
use crate::kinds::{AS_AN_OWNER, namespaced};

/// How Kueue keeps a job from starting.
#[derive(Clone, Copy)]
pub enum Hold {
    /// By a flag of the job's. The paths are dotted, and `managed_by` is empty for a kind that has no such field.
    Suspend { flag: &'static str, managed_by: &'static str, own_controller: &'static str },
    /// By marking the pod templates, so that each Pod is gated when it is made.
    MarkTemplates,
    /// By a scheduling gate on the Pod itself.
    Gate,
    /// It is no job.
    Never,
}

/// `None` where they come from an object that is not known.
pub type PodSets<'a> = Option<Vec<PodSet<'a>>>;
type Sets = for<'a> fn(&Review<'a>) -> PodSets<'a>;
type Wrapped = for<'a> fn(Node<'a>) -> Vec<(&'static Kind, Node<'a>)>;
type Field = for<'a> fn(&Review<'a>) -> Option<Node<'a>>;

/// Where a kind keeps what rules read. Paths are dotted.
pub struct JobKind {
    pub kind: &'static Kind,
    /// Its name in Kueue's `integrations.frameworks`.
    pub framework: &'static str,
    /// The releases of Kueue that have the framework.
    pub queued_in: Releases,
    /// A feature gate that the integration needs too.
    pub gate: Option<Gate>,
    /// The framework of an object that it makes and passes its labels to, by which Kueue can queue it too.
    pub child_framework: Option<&'static str>,
    pub hold: Hold,
    /// The types of the fields that rules read, where no other module holds the kind's whole schema.
    pub schema: &'static Schema,
    /// How a custom kind is written, for the checks of files.
    pub layout: Layout,
    /// What Kueue reserves quota for, in its order.
    pub(super) pod_sets: Sets,
    /// The most pods that the job can come to have, where that is more than `pod_sets`.
    pub(super) most_pods: Option<Sets>,
    /// Otherwise its pod sets hold only what is counted, and say nothing of whether the pods are valid.
    pub has_whole_templates: bool,
    /// The jobs that it holds as templates.
    pub wraps: Option<Wrapped>,
    /// The list of replicated jobs, one for each pod set, of which some may wait for others.
    pub steps: Option<Field>,
    /// The field that says how many processes each node starts.
    pub processes: Option<Field>,
    /// A PriorityClass that comes before those of the pod templates.
    pub priority_class: Option<&'static str>,
    /// The job's own limit on its run time, in seconds.
    pub deadline: Option<&'static str>,
    /// How many times the pod sets are repeated, each time as a workload of its own.
    pub copies: Option<&'static str>,
    /// The spec of the Ray cluster that it runs on.
    pub ray_cluster: Option<&'static str>,
    /// Its `scale` subresource, and the field that this sets.
    pub scale: Option<(&'static Kind, &'static str)>,
    /// A version that is another operator's kind of the same name, which Kueue does not queue.
    pub foreign_version: Option<&'static str>,
    /// Whether this object, once queued, waits for any quota.
    pub needs_quota: fn(Node) -> bool,
    /// Its Workload is made from a Pod as the API server has stored it, and not from a template.
    pub is_queued_as_stored_pods: bool,
    /// A job whose pod sets are all empty is broken. Otherwise it is paused.
    pub needs_a_pod: bool,
    /// A deployed policy may be too old to list the kind, so an object of it is not known to have met a guardrail.
    pub may_be_unreviewed: bool,
    pub takes_a_prebuilt_workload: Releases,
    pub can_be_elastic: bool,
    /// It can leave its running to MultiKueue, and its status counts what is active.
    pub can_be_dispatched: bool,
    /// The spec of a job with so many pods of this template. The tests of every rule run on it.
    #[cfg(test)]
    pub example: fn(i64, serde_json::Value) -> serde_json::Value,
}

pub(super) const HOLD_FIELDS: Schema = open_object(&[("managedBy", STRING), ("suspend", BOOLEAN)]);

/// What a description starts from. It has no pods and no framework, so no rule takes its objects for jobs.
pub(super) const NO_JOB: JobKind = JobKind {
    kind: &crate::core::NAMESPACE,
    framework: "",
    queued_in: ALWAYS,
    gate: None,
    child_framework: None,
    hold: Hold::Never,
    schema: &open_object(&[("spec", HOLD_FIELDS)]),
    layout: layout(&[]),
    pod_sets: |_| Some(Vec::new()),
    most_pods: None,
    has_whole_templates: true,
    wraps: None,
    steps: None,
    processes: None,
    priority_class: None,
    deadline: None,
    copies: None,
    ray_cluster: None,
    scale: None,
    foreign_version: None,
    needs_quota: |_| true,
    is_queued_as_stored_pods: false,
    needs_a_pod: false,
    may_be_unreviewed: false,
    takes_a_prebuilt_workload: NEVER,
    can_be_elastic: false,
    can_be_dispatched: false,
    #[cfg(test)]
    example: |_, _| serde_json::Value::Null,
};

pub(super) const DEADLINE: Option<&str> = Some("spec.activeDeadlineSeconds");

pub(super) const fn job_kind(
    group: &'static str,
    versions: &'static [&str],
    name: &'static str,
    plural: &'static str,
) -> Kind {
    namespaced(group, versions, name, plural).uncached().reading(AS_AN_OWNER)
}

pub(super) const fn suspended_in_spec(own_controller: &'static str) -> Hold {
    Hold::Suspend { flag: "spec.suspend", managed_by: "spec.managedBy", own_controller }
}

impl JobKind {
    pub fn of(kind: &Kind) -> Option<&'static Self> {
        super::ALL.iter().copied().find(|job| job.kind == kind)
    }

    /// Whether it has a flag to suspend it by, and so starts and stops as a whole.
    pub const fn is_batch(&self) -> bool {
        matches!(self.hold, Hold::Suspend { .. })
    }

    pub const fn is_a_server(&self) -> bool {
        matches!(self.hold, Hold::MarkTemplates)
    }
}
