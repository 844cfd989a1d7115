//! The kinds of job that Kueue queues, each described once for all families of rules.

mod description;
pub mod ending;
pub mod frameworks;
pub mod keys;
pub mod kinds;
pub mod layout;
pub mod limit_ranges;
mod local_queue;
pub mod owners;
mod parts;
pub mod pod_group;
mod pod_set;
pub mod requests;
pub mod topology;
pub mod trainjob;

pub use description::{Hold, JobKind};
use description::{NO_JOB, PodSets};
pub use kinds::*;
pub use parts::{on_each_part, parts};
pub use pod_set::PodSet;
pub use requests::{Amounts, CountedBy, Requests};

use crate::core::json::quoted;
use crate::core::{Kind, Node, Review, fact};
use crate::installation::{Gate, behaviour};
use crate::kinds::{PRIORITY_CLASS, WORKLOAD_PRIORITY_CLASS};

/// An object of a kind that Kueue queues.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub kind: &'static JobKind,
    pub object: Node<'a>,
    review: Review<'a>,
}

impl<'a> Review<'a> {
    /// The object as a job. One of a kind with no description has no pods and is never queued.
    pub fn job(&self) -> Job<'a> {
        Job { kind: JobKind::of(self.kind).unwrap_or(&NO_JOB), object: self.object, review: *self }
    }

    pub fn old_job(&self) -> Job<'a> {
        self.of_old().job()
    }
}

impl<'a> Job<'a> {
    /// The pod sets of one workload, in Kueue's order. `None` for a TrainJob whose runtime is not known.
    pub fn pod_sets(&self) -> PodSets<'a> {
        fact!(self.review, PodSets<'a>, (self.kind.pod_sets)(&self.review))
    }

    /// The most pods that the job can come to have, in all its copies. That can be more than Kueue reserves quota for.
    pub fn most_pods(&self) -> PodSets<'a> {
        fact!(self.review, PodSets<'a>, {
            let sets = self.kind.most_pods.map_or_else(|| self.pod_sets(), |most| most(&self.review));
            let copies = self.kind.copies.and_then(|path| self.object.at(path).present());
            let repeated = |set: PodSet<'a>| {
                PodSet { count: set.count.max(0), size: copies.unwrap_or(set.size), ..set }.times(self.copies())
            };
            sets.map(|sets| sets.into_iter().map(repeated).collect())
        })
    }

    /// Whether Kueue queues jobs of this kind and version here.
    pub fn is_integrated(&self) -> bool {
        let kueue = self.review.kueue();
        kueue.runs(self.kind.framework)
            && self.kind.gate.is_none_or(|gate| kueue.has(gate))
            && self.kind.foreign_version != Some(self.review.version)
    }

    /// Whether its queue name counts: with Kueue itself, through its child, or with a controller of the kind's own.
    pub fn can_be_queued(&self) -> bool {
        let (kueue, kind) = (self.review.kueue(), self.kind.kind);
        self.is_integrated()
            || self.kind.child_framework.is_some_and(|framework| kueue.runs(framework))
            || kueue.names_as_external(kind.group, self.review.version, kind.name)
    }

    /// The API server gives a Job that has no labels those of its template, before any webhook sees it.
    pub fn label(&self, key: &'a str) -> Node<'a> {
        let own = self.object.label(key);
        let inherits = !own.exists() && *self.kind.kind == JOB && self.object.labels().is_empty();
        if inherits { self.object.at("spec.template").label(key).or(own) } else { own }
    }

    /// The label that names the queue, or the annotation where that stands in for it.
    pub fn queue_field(&self) -> Node<'a> {
        fact!(self.review, Node<'a>, self.find_queue_field())
    }

    fn find_queue_field(&self) -> Node<'a> {
        let (label, review) = (self.label(keys::QUEUE_NAME), &self.review);
        let reads_annotation = label.non_empty().is_none() && review.kueue().does(behaviour::READS_QUEUE_ANNOTATION);
        let field = if reads_annotation { self.object.annotation(keys::QUEUE_NAME).or(label) } else { label };
        // No default has run on a job that a schedule is yet to create.
        let gets_the_default = field.non_empty().is_none()
            && Schedule::holding(review).is_some()
            && review.catalog.if_within_reach(|| review.has_default_queue())
            && review.kueue_manages_namespace() == Some(true);
        if gets_the_default { label.reading_as(&quoted(keys::DEFAULT)) } else { field }
    }

    /// The name of the LocalQueue. An empty one counts as none.
    pub fn queue(&self) -> Option<&'a str> {
        self.queue_field().non_empty().filter(|_| !matches!(self.kind.hold, Hold::Never))
    }

    /// The name of the WorkloadPriorityClass.
    pub fn workload_priority_class(&self) -> Option<&'a str> {
        self.label(keys::PRIORITY_CLASS).non_empty()
    }

    /// The one class that gives the job its priority in the queue: its kind, and the field that names it.
    pub fn priority_class(&self) -> Option<(&'static Kind, Node<'a>)> {
        if self.workload_priority_class().is_some() {
            return Some((&WORKLOAD_PRIORITY_CLASS, self.label(keys::PRIORITY_CLASS)));
        }
        let names_one = |field: &Node| field.non_empty().is_some();
        let of_pods = || self.pod_sets()?.iter().map(|set| set.template.at("spec.priorityClassName")).find(names_one);
        let field = self.kind.priority_class.map(|path| self.object.at(path)).filter(names_one).or_else(of_pods)?;
        Some((&PRIORITY_CLASS, field))
    }

    /// How many workloads the job makes, each with all the pod sets.
    pub fn copies(&self) -> i64 {
        self.kind.copies.and_then(|path| self.object.at(path).int()).unwrap_or(1).max(0)
    }

    /// The field that says how many processes each node starts, and its number. Words such as `auto` give none.
    pub fn processes_per_node(&self) -> Option<(Node<'a>, i64)> {
        let field = self.kind.processes?(&self.review)?;
        Some((field, field.json().int().or_else(|| field.json().str()?.parse().ok())?))
    }

    pub fn is_elastic(&self) -> bool {
        self.object.annotation(keys::ELASTIC_JOB).text() == "true"
            && self.review.kueue().has(Gate::ElasticJobsViaWorkloadSlices)
    }

    /// Whether Kueue leaves this RayJob running, and queues its cluster and its submitter.
    pub fn is_queued_in_parts(&self) -> bool {
        *self.kind.kind == RAY_JOB
            && self.review.kueue().does(behaviour::QUEUES_RAY_JOB_IN_PARTS)
            && self.object.at("spec.rayClusterSpec.enableInTreeAutoscaling").is_true()
    }

    /// Whether Kueue takes the job for not running.
    pub fn is_suspended(&self) -> bool {
        let object = self.object;
        match self.kind.hold {
            Hold::Suspend { flag, .. } => object.at(flag).is_true() && !self.is_stopping(),
            Hold::MarkTemplates => object.at("status.readyReplicas").int().unwrap_or(0) == 0,
            Hold::Never => false,
            Hold::Gate => {
                object.at("spec.schedulingGates").find("name", keys::ADMISSION_GATE).is_some()
                    || matches!(object.at("status.phase").text(), "Succeeded" | "Failed")
            }
        }
    }

    fn is_stopping(&self) -> bool {
        *self.kind.kind == JOB
            && self.object.annotation(keys::STOPPING).text() == "true"
            && self.review.kueue().does(behaviour::HAS_STOPPING_ANNOTATION)
    }
}
