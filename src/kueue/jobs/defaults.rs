//! What Kueue sets on a new job that has a suspend flag.

use super::management;
use super::topology::keys::{GROUP_NAME, POD_INDEX_OFFSET};
use crate::core::json::{quoted, write};
use crate::core::{CREATE, Literal, Node, Report, Review, Rule, all, equivalent, rule, same_json};
use crate::installation::trainer::HAS_RUNTIME_PATCHES;
use crate::installation::{Gate, behaviour};
use crate::jobs::keys::DEFAULT;
use crate::jobs::keys::PATCH_MANAGER;
use crate::jobs::{Hold, JOB, JOB_SET, MPI_JOB, keys, owners};
use crate::kinds::{ADMISSION_CHECK, CLUSTER_QUEUE, WORKLOAD_PRIORITY_CLASS};

pub const LABELS: Rule = all(&[
    rule(
        "default-queue",
        "A job with no queue gets the LocalQueue `default`, if its namespace has one.",
        add_default_queue,
    ),
    rule(
        "default-priority-class",
        "A job with no priority class gets the WorkloadPriorityClass `default`, if there is one.",
        add_default_priority,
    ),
])
.when(|review| !is_upkeep_while_running(review));

pub const HOLD: Rule = all(&[
    rule(
        "multikueue-managed-by",
        "A job whose queue has a MultiKueue check is handed to MultiKueue.",
        hand_to_multikueue,
    ),
    rule("suspend-until-admitted", "A job that Kueue manages starts suspended.", suspend),
]);

pub const ELASTIC_GATE: Rule =
    rule("elastic-scheduling-gate", "The pods of an elastic job wait at a scheduling gate.", gate_elastic_pods)
        .on(CREATE);

pub const MPI_INDEX_OFFSET: Rule =
    rule("mpi-pod-index-offset", "Workers count from 1 where the launcher is a worker too.", offset_workers).on(CREATE);

pub const RUNTIME_PATCH: Rule =
    rule("kueue-runtime-patch", "A TrainJob has exactly one runtime patch of Kueue's.", add_runtime_patch)
        .on(CREATE)
        .when(|review| review.kueue().does(behaviour::PATCHES_RUNTIMES) && review.trainer_does(HAS_RUNTIME_PATCHES));

pub const JOB_SET_QUEUE: Rule = rule(
    "trainjob-queue-label",
    "Until Kueue 0.16, a held TrainJob's queue is copied to `spec.labels`.",
    pass_queue_on,
)
.on(CREATE)
.when(|review| !review.kueue().does(behaviour::PATCHES_RUNTIMES));

/// Upstream adds a default that is newer than the object here too and then refuses its own change, so that not even a
/// finalizer can be removed.
fn is_upkeep_while_running(review: &Review) -> bool {
    let (new, old) = (review.object, review.old);
    !review.is_create()
        && !review.old_job().is_suspended()
        && equivalent("labels", new.labels().json(), old.labels().json())
        && same_json(new.json().get("spec"), old.json().get("spec"))
}

fn add_default_queue(review: &Review, report: &mut Report) {
    let is_unassigned = review.job().queue().is_none() && !owners::owner_framework_is_on(review);
    let kueue = review.kueue();
    // Whatever the release, the API server does not call Kueue for the namespaces that it spares.
    let mut is_selected = || match kueue.does(behaviour::SELECTS_FOR_DEFAULT_QUEUE) {
        true => management::namespace_is_managed(review, report),
        false => !kueue.spares(review.namespace),
    };
    if is_unassigned && review.has_default_queue() && is_selected() {
        report.set(review.object.label(keys::QUEUE_NAME), DEFAULT);
    }
}

pub fn add_default_priority(review: &Review, report: &mut Report) {
    if review.kueue().has(Gate::WorkloadPriorityClassDefaulting)
        && review.job().workload_priority_class().is_none()
        && !owners::owner_framework_is_on(review)
        && review.catalog.get(&WORKLOAD_PRIORITY_CLASS, "", DEFAULT).is_some()
    {
        report.set(review.object.label(keys::PRIORITY_CLASS), DEFAULT);
    }
}

fn suspend(review: &Review, report: &mut Report) {
    if let Hold::Suspend { flag, .. } = review.job().kind.hold
        && !review.job().is_queued_in_parts()
        && management::should_hold(review, report)
    {
        report.set(review.object.at(flag), true);
    }
}

fn hand_to_multikueue(review: &Review, report: &mut Report) {
    let (job, kueue) = (review.job(), review.kueue());
    if let Hold::Suspend { managed_by, own_controller, .. } = job.kind.hold
        && !managed_by.is_empty()
        && can_be_handed_over(review)
        && kueue.has(Gate::MultiKueue)
        && review.object.at(managed_by).str().is_none_or(|controller| controller == own_controller)
        && let Some(queue) = job.label(keys::QUEUE_NAME).non_empty().and_then(|name| review.running_queue(name))
        && has_multikueue_check(review, queue)
    {
        report.set(review.object.at(managed_by), keys::MULTIKUEUE);
    }
}

fn can_be_handed_over(review: &Review) -> bool {
    match review.kind {
        kind if *kind == JOB => review.kueue().has(Gate::MultiKueueBatchJobWithManagedBy),
        kind if *kind == JOB_SET || *kind == MPI_JOB => review.kueue().does(behaviour::HAS_MANAGED_BY),
        _ => review.kueue().does(behaviour::HANDS_OVER_EVERY_KIND),
    }
}

fn has_multikueue_check(review: &Review, local_queue: Node) -> bool {
    let Some(queue) = review.catalog.get(&CLUSTER_QUEUE, "", local_queue.at("spec.clusterQueue").text()) else {
        return false;
    };
    let by_strategy = queue.at("spec.admissionChecksStrategy.admissionChecks").items().map(|check| check.field("name"));
    // v1beta1 also has a plain list of names.
    let names = by_strategy.chain(queue.at("spec.admissionChecks").items());
    let mut checks = names.filter_map(|name| review.catalog.get(&ADMISSION_CHECK, "", name.text()));
    checks.any(|check| check.at("spec.controllerName").text() == keys::MULTIKUEUE)
}

fn gate_elastic_pods(review: &Review, report: &mut Report) {
    let job = review.job();
    if job.is_elastic() && (*review.kind == JOB || review.kueue().does(behaviour::HAS_ELASTIC_RAY)) {
        for set in job.pod_sets().unwrap_or_default() {
            add_scheduling_gate(set.template, keys::ELASTIC_JOB, report);
        }
    }
}

pub fn add_scheduling_gate(template: Node, name: &str, report: &mut Report) {
    let gates = template.at("spec.schedulingGates");
    if gates.find("name", name).is_none() {
        report.append(gates, Literal::json(write::object(&[("name", &quoted(name))])));
    }
}

fn offset_workers(review: &Review, report: &mut Report) {
    let roles = review.object.at("spec.mpiReplicaSpecs");
    let (launcher, worker) = (roles.key("Launcher"), roles.key("Worker"));
    if review.object.at("spec.runLauncherAsWorker").is_true()
        && review.kueue().has(Gate::TopologyAwareScheduling)
        && review.kueue().does(behaviour::OFFSETS_MPI_WORKERS)
        && launcher.exists()
        && worker.exists()
        && !launcher.field("template").annotation(GROUP_NAME).exists()
    {
        report.set(worker.field("template").annotation(POD_INDEX_OFFSET), "1");
    }
}

fn pass_queue_on(review: &Review, report: &mut Report) {
    if let Some(queue) = review.job().queue().filter(|_| management::should_hold(review, report)) {
        report.set(review.object.at("spec.labels").key(keys::QUEUE_NAME), queue);
    }
}

/// Upstream appends the patch on every call, and the CRD then refuses the second one.
fn add_runtime_patch(review: &Review, report: &mut Report) {
    let patches = review.object.at("spec.runtimePatches");
    let mut kueues = patches.items().filter(|patch| patch.field("manager").text() == PATCH_MANAGER);
    if kueues.next().is_none() {
        let patch = format!(r#"{{"manager":"{PATCH_MANAGER}","trainingRuntimeSpec":{{"template":{{"spec":{{}}}}}}}}"#);
        report.append(patches, Literal::json(patch));
    }
    // A repeat that holds anything is the user's, and is left for the schema to refuse.
    let is_blank = |patch: &Node| {
        let template = patch.at("trainingRuntimeSpec.template");
        template.field("metadata").is_empty() && template.field("spec").is_empty()
    };
    kueues.filter(is_blank).for_each(|repeat| report.remove(repeat));
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::*;
    use crate::core::Severity;
    use crate::core::testing::*;

    fn child() -> Value {
        let owner = json!({"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "name": "set", "uid": "1", "controller": true});
        json!({"metadata": {"labels": {keys::QUEUE_NAME: "main"}, "ownerReferences": [owner]}})
    }

    #[rstest]
    #[case::queued_parent(json!({"name": "set", "uid": "1", "labels": {keys::QUEUE_NAME: "main"}}), Value::Null)]
    #[case::parent_without_a_uid(json!({"name": "set", "labels": {keys::QUEUE_NAME: "main"}}), Value::Null)]
    #[case::unqueued_parent(json!({"name": "set", "uid": "1"}), json!(true))]
    #[case::parent_made_again(json!({"name": "set", "uid": "2", "labels": {keys::QUEUE_NAME: "main"}}), json!(true))]
    fn a_child_is_suspended_unless_its_parent_is_queued(#[case] metadata: Value, #[case] suspend: Value) {
        let parent = json!({"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": metadata});
        assert_eq!(create(child()).catalog([parent]).run(HOLD).object()["spec"]["suspend"], suspend);
    }

    #[test]
    fn a_missing_owner_refuses_in_a_cluster_and_goes_unchecked_offline() {
        assert_eq!(create(child()).run(HOLD).code(), Some(404));
        assert_eq!(create(child()).offline().run(HOLD).findings(), [("suspend-until-admitted", Severity::Unchecked)]);
    }

    #[rstest]
    fn a_train_job_ends_with_one_patch_of_kueues(#[values(0, 1, 2)] already: usize) {
        let patch = json!({"manager": PATCH_MANAGER, "trainingRuntimeSpec": {"template": {"spec": {}}}});
        let job = json!({"spec": {"runtimePatches": vec![&patch; already]}});
        assert_eq!(create(job).run(RUNTIME_PATCH).object()["spec"]["runtimePatches"], json!([patch]));
    }

    #[test]
    fn a_trainer_without_patches_would_drop_it() {
        let request = create(json!({})).settings(json!({"trainer": {"version": "2.1"}}));
        assert_eq!(request.run(RUNTIME_PATCH).object(), json!({}));
    }
}
