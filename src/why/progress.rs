//! Whether a job has ended, and which of its pods are there and run.

use super::jobs::{Job, Typed};
use super::objects::{Condition, text};
use super::scene::Scene;
use super::words::{counted, with_message};
use super::{Diagnosis, State};
use crate::core::Node;
use crate::jobs::keys::MULTIKUEUE;
use crate::jobs::{Hold, JOB, JOB_SET, JobKind, POD, ending};
use crate::kinds::REPLICA_SET;

const GROUP_SIZE: &str = "kueue.x-k8s.io/pod-group-total-count";

pub fn finished(job: &Job) -> Option<Diagnosis> {
    let end = |has_failed: bool, message: &str| {
        let headline = if has_failed { "has failed" } else { "has finished" };
        Diagnosis::is(State::Finished, headline).saying(if has_failed { message } else { "" })
    };
    let Some((_, object)) = job.object else {
        let is_over = job.pods.iter().all(|pod| has_ended(*pod)) && job.workloads.iter().all(|it| it.is_finished);
        let last = job.workloads.last().map(|workload| workload.condition("Finished"));
        let has_failed = last.map_or(job.pods.iter().any(|pod| phase(*pod) == "Failed"), |it| it.reason() == "Failed");
        return is_over.then(|| end(has_failed, last.map_or("", Condition::message)));
    };
    ending::of(object.json()).map(|it| end(it.has_failed, it.message))
}

pub fn running<'a>(scene: &Scene<'a>, job: &Job<'a>) -> Option<Diagnosis> {
    if is_suspended(scene, job) {
        return None;
    }
    let is = |headline: String| Some(Diagnosis::is(State::Running, headline));
    let admitted = job.workloads.iter().find(|it| it.holds_quota && it.condition("Admitted").is_true());
    if let Some(workload) = admitted.filter(|_| is_dispatched(job)) {
        let cluster = workload.object.at("status.clusterName").text();
        return is(with_message("was sent by MultiKueue to the cluster that has its pods".into(), cluster));
    }
    let knows_pods = scene.objects.covers(&POD, Some(job.id.namespace));
    let (live, missing) = (job.pods.iter().filter(|pod| is_live(**pod)), missing_pods(scene, job));
    // Kueue knows each kind's own idea of all its pods being there.
    let is_ready =
        admitted.is_some_and(|it| it.condition("PodsReady").is_true()) && (!knows_pods || live.clone().count() > 0);
    let is_counted =
        |(kind, object): Typed| *kind == JOB && object.at("status.ready").int() >= Some(wanted_by_job(object));
    let is_ready = is_ready || !knows_pods && job.object.is_some_and(is_counted);
    let is_whole =
        missing == 0 || is_ready && job.object.is_none_or(|(kind, _)| !counts_its_pods_exactly(kind) || !knows_pods);
    let waits = job.workloads.iter().any(|it| it.is_pending()) && live.clone().count() == 0;
    match live.clone().count() {
        _ if !is_whole || waits || !live.clone().all(|pod| runs(*pod)) => None,
        0 if missing == 0 => is("wants no pod now".into()),
        0 => is("is running".into()),
        count => is(format!("is running, with {}", counted(count, "pod"))),
    }
}

/// The others have operators that add or leave out pods.
fn counts_its_pods_exactly(kind: &crate::core::Kind) -> bool {
    matches!(kind.group, "batch" | "apps" | "kubeflow.org")
}

fn is_dispatched(job: &Job) -> bool {
    let managed_by = |(kind, object): Typed| match JobKind::of(kind).map(|kind| kind.hold) {
        Some(Hold::Suspend { managed_by, .. }) => !managed_by.is_empty() && object.at(managed_by).text() == MULTIKUEUE,
        _ => false,
    };
    job.object.is_some_and(managed_by) || job.workloads.iter().any(|it| it.object.at("status.clusterName").exists())
}

/// Whether the job's own flag is set. Pods are held by their gates.
pub fn is_suspended<'a>(scene: &Scene<'a>, job: &Job<'a>) -> bool {
    let batch = job.object.filter(|(kind, _)| JobKind::of(kind).is_some_and(JobKind::is_batch));
    batch.is_some_and(|object| scene.review(object, job.id.namespace, |review| review.job().is_suspended()))
}

/// How many of the pods that it wants now do not exist.
pub fn missing_pods<'a>(scene: &Scene<'a>, job: &Job<'a>) -> i64 {
    let count = |is: &dyn Fn(Node) -> bool| job.pods.iter().filter(|pod| is(**pod)).count() as i64;
    let succeeded = count(&|pod| phase(pod) == "Succeeded");
    let jobs = || job.parts.iter().filter(|(kind, _)| **kind == JOB).map(|(_, part)| *part);
    let runs_in_steps = |(kind, _): &Typed| **kind == JOB_SET;
    let wanted = match job.object {
        Some((kind, object)) if *kind == JOB => wanted_by_job(object),
        // A step that waits for another has no Job yet.
        Some(object) if job.parts.iter().chain([&object]).any(runs_in_steps) && jobs().next().is_some() => {
            jobs().map(wanted_by_job).fold(0, i64::saturating_add)
        }
        Some((kind, object)) if *kind == REPLICA_SET => object.at("spec.replicas").int().unwrap_or(1),
        _ => in_all(scene, job).saturating_sub(succeeded),
    };
    wanted.saturating_sub(count(&is_live)).max(0)
}

fn in_all<'a>(scene: &Scene<'a>, job: &Job<'a>) -> i64 {
    let by_object = job.object.and_then(|object| {
        scene.review(object, job.id.namespace, |review| {
            let (job, sets) = (review.job(), review.job().pod_sets()?);
            Some(sets.iter().map(|set| set.count).fold(0, i64::saturating_add).saturating_mul(job.copies()))
        })
    });
    let by_workloads = || {
        let sets =
            job.workloads.iter().filter(|it| !it.is_finished).flat_map(|it| it.object.at("spec.podSets").items());
        sets.map(|set| set.field("count").int().unwrap_or(1)).fold(0, i64::saturating_add)
    };
    by_object.or_else(|| group_size(job)).unwrap_or_else(by_workloads)
}

pub fn group_size(job: &Job) -> Option<i64> {
    job.pods.first()?.annotation(GROUP_SIZE).str()?.parse().ok()
}

fn wanted_by_job(job: Node) -> i64 {
    let (parallelism, succeeded) = (job.at("spec.parallelism").int().unwrap_or(1), job.at("status.succeeded").int());
    match job.at("spec.completions").int() {
        _ if ["Complete", "Failed", "SuccessCriteriaMet"].iter().any(|end| Condition::of(job, end).is_true()) => 0,
        Some(completions) => parallelism.min(completions.saturating_sub(succeeded.unwrap_or(0))),
        // Once a pod of a work queue has succeeded, none is made any more.
        None if succeeded > Some(0) => 0,
        None => parallelism,
    }
}

fn phase(pod: Node<'_>) -> &str {
    text(pod.json().get("status"), "phase")
}

pub fn has_ended(pod: Node) -> bool {
    matches!(phase(pod), "Succeeded" | "Failed")
}

pub fn is_live(pod: Node) -> bool {
    !has_ended(pod) && !pod.json().get("metadata").get("deletionTimestamp").exists()
}

/// The phase alone does not say so: it stays `Running` through a crash loop.
pub fn runs(pod: Node) -> bool {
    let status = pod.json().get("status");
    let is_well = |state: crate::core::json::Json| {
        state.get("running").exists() || state.get("terminated").get("exitCode").int() == Some(0)
    };
    phase(pod) == "Running"
        && status.get("containerStatuses").items().all(|container| is_well(container.get("state")))
        && status.get("initContainerStatuses").items().all(|container| !container.get("state").get("waiting").exists())
}

pub fn gates(pod: Node<'_>) -> impl Iterator<Item = &str> + Clone {
    pod.json().get("spec").get("schedulingGates").items().map(|gate| text(gate, "name"))
}
