//! Which requests are judged at all, and which jobs wait for quota of their own.

use super::check::{Checked, Stop};
use crate::core::{Review, fact, same_json};
use crate::installation::Gate;
use crate::jobs::keys::{MIN_PARALLELISM, PREBUILT_WORKLOAD, PRIORITY_CLASS, QUEUE_NAME, SUSPENDING_PARENT};
use crate::jobs::owners::{self, Ancestry};
use crate::jobs::trainjob::kueues_patches;
use crate::jobs::{Hold, Job, PodSet};

/// Whether the request is a new object, or changes something that a rule reads.
pub fn is_news(review: &Review) -> bool {
    let (new, old) = (review.object, review.old);
    let differs = |key| {
        !same_json(new.label(key).json(), old.label(key).json())
            || !same_json(new.annotation(key).json(), old.annotation(key).json())
    };
    !new.is_being_deleted()
        && (!super::audit::is_on(review) || super::audit::has_yet_to_start(review))
        && (review.is_create()
            || [QUEUE_NAME, PRIORITY_CLASS, MIN_PARALLELISM].into_iter().any(differs)
            || !same_json(new.json().get("spec"), old.json().get("spec")))
}

/// Whether the job may have to wait for Kueue, and its admission is still in question.
pub fn may_wait(review: &Review) -> bool {
    (review.job().queue().is_some() || review.kueue().manages_all_jobs()) && is_yet_to_start(review)
}

pub fn is_yet_to_start(review: &Review) -> bool {
    if !review.is_create() {
        return !follows_admission(review);
    }
    fact!(review, bool, !is_replayed(review) || review.job().is_suspended())
}

/// The audit scanner sends stored objects as if they were new. A new one has a uid already, but no version.
fn is_replayed(review: &Review) -> bool {
    let has_status = review.job().kind.is_batch() && !review.object.field("status").is_empty();
    has_status || review.object.at("metadata.resourceVersion").non_empty().is_some()
}

/// Kueue rewrites a job as it starts and stops it, and an autoscaler shrinks one that runs. Both act on what the cluster
/// has really given the job, which a stale catalog must not overrule.
pub fn follows_admission(review: &Review) -> bool {
    let (new, old) = (review.job(), review.old_job());
    let pods = |job: Job| job.pod_sets().unwrap_or_default().iter().fold(0, |sum, set| set.count.saturating_add(sum));
    let flips = !new.kind.is_a_server() && new.is_suspended() != old.is_suspended();
    // Kueue edits a TrainJob's pods in an update apart from that of the flag.
    let (now, before) = (kueues_patches(review), kueues_patches(&review.of_old()));
    let is_patched = now.len() != before.len() || now.iter().zip(&before).any(|(a, b)| !same_json(*a, *b));
    !review.catalog.is_offline()
        && new.queue() == old.queue()
        && (flips || is_patched || !old.is_suspended() && pods(new) < pods(old))
}

/// The job, if it names a queue and Kueue makes a Workload of it.
pub fn queued_job<'a>(review: &Review<'a>) -> Checked<Job<'a>> {
    if review.job().queue().is_some() { managed_job(review) } else { Err(Stop::DoesNotApply) }
}

/// As [`queued_job`], whether or not it names one.
pub fn managed_job<'a>(review: &Review<'a>) -> Checked<Job<'a>> {
    fact!(review, Checked<Job<'a>>, {
        let (job, object) = (review.job(), review.object);
        let is_prebuilt = job.label(PREBUILT_WORKLOAD).or(object.annotation(PREBUILT_WORKLOAD)).non_empty().is_some();
        let needs_selecting = !job.kind.is_batch()
            || review.kueue().has(Gate::ManagedJobsNamespaceSelectorAlwaysRespected)
            || review.kueue().spares(review.namespace);
        let is_managed =
            || job.is_integrated() && !(needs_selecting && review.kueue_manages_namespace() == Some(false));
        match is_managed() && (job.kind.needs_quota)(object) && !is_prebuilt {
            true => stands_alone(review).map(|()| job),
            false => Err(Stop::DoesNotApply),
        }
    })
}

/// Goes on only where the job is no part of a queued one, which was judged in its stead.
pub fn stands_alone(review: &Review) -> Checked {
    let (kind, object) = (review.job().kind, review.object);
    let marked_by = match kind.hold {
        Hold::Gate => object.annotation(SUSPENDING_PARENT).str(),
        Hold::MarkTemplates => object.at("spec.template").annotation(SUSPENDING_PARENT).str(),
        Hold::Suspend { .. } | Hold::Never => None,
    };
    if marked_by.is_some_and(|framework| framework != kind.framework) {
        return Err(Stop::DoesNotApply);
    }
    match owners::ancestry(review) {
        Ancestry::Independent => Ok(()),
        Ancestry::MissingOwner(_) => Err(Stop::Unknown("the job's owner is not in the catalog")),
        _ => Err(Stop::DoesNotApply),
    }
}

pub const NO_RUNTIME: Stop = Stop::Unknown("the TrainJob's runtime is not in the catalog");
pub const NO_NAMESPACE: Stop = Stop::Unknown("the Namespace is not in the catalog");

pub fn pod_sets<'a>(review: &Review<'a>) -> Checked<Vec<PodSet<'a>>> {
    review.job().pod_sets().ok_or(NO_RUNTIME)
}
