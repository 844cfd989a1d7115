//! Deployment, StatefulSet and LeaderWorkerSet, which have no end and no flag to suspend them by.

use crate::core::release::since;
use crate::core::schema::{INT32, OBJECT, open_object};
use crate::core::{Kind, Review};
use crate::jobs::description::{NO_JOB, PodSets, job_kind};
use crate::jobs::layout::{CLAIM, POD_TEMPLATE, layout};
use crate::jobs::{Hold, JobKind, PodSet};

pub static DEPLOYMENT: Kind = job_kind("apps", &["v1"], "Deployment", "deployments");
pub static STATEFUL_SET: Kind = job_kind("apps", &["v1"], "StatefulSet", "statefulsets");
pub static LEADER_WORKER_SET: Kind =
    job_kind("leaderworkerset.x-k8s.io", &["v1"], "LeaderWorkerSet", "leaderworkersets");

static DEPLOYMENT_SCALE: Kind = DEPLOYMENT.subresource("Deployment/scale", "deployments/scale");
static STATEFUL_SET_SCALE: Kind = STATEFUL_SET.subresource("StatefulSet/scale", "statefulsets/scale");
static LEADER_WORKER_SET_SCALE: Kind = LEADER_WORKER_SET.subresource("LeaderWorkerSet/scale", "leaderworkersets/scale");

const REPLICAS: &str = "spec.replicas";

const SERVER: JobKind = JobKind {
    queued_in: since(0, 9),
    hold: Hold::MarkTemplates,
    schema: &open_object(&[("spec", open_object(&[("replicas", INT32), ("template", OBJECT)]))]),
    needs_quota: |server| server.at(REPLICAS).int() != Some(0),
    #[cfg(test)]
    example: |pods, template| serde_json::json!({"replicas": pods, "template": template}),
    ..NO_JOB
};

/// Each of its Pods is a workload of its own.
pub(super) static OF_DEPLOYMENT: JobKind = JobKind {
    kind: &DEPLOYMENT,
    framework: "deployment",
    pod_sets: |review| Some(vec![PodSet::single("main", review.object.at("spec.template"))]),
    copies: Some(REPLICAS),
    scale: Some((&DEPLOYMENT_SCALE, REPLICAS)),
    is_queued_as_stored_pods: true,
    ..SERVER
};

pub(super) static OF_STATEFUL_SET: JobKind = JobKind {
    kind: &STATEFUL_SET,
    framework: "statefulset",
    pod_sets: |review| Some(vec![PodSet::sized("main", review.object.at("spec.template"), review.object.at(REPLICAS))]),
    scale: Some((&STATEFUL_SET_SCALE, REPLICAS)),
    ..SERVER
};

pub(super) static OF_LEADER_WORKER_SET: JobKind = JobKind {
    kind: &LEADER_WORKER_SET,
    framework: "leaderworkerset.x-k8s.io/leaderworkerset",
    queued_in: since(0, 11),
    layout: layout(&[
        ("leaderWorkerTemplate.leaderTemplate", POD_TEMPLATE),
        ("leaderWorkerTemplate.workerTemplate", POD_TEMPLATE),
        ("leaderWorkerTemplate.volumeClaimTemplates.*", CLAIM),
    ])
    .with_spec_fields(&["leaderWorkerTemplate", "networkConfig", "replicas", "rolloutStrategy", "startupPolicy"]),
    pod_sets: of_one_group,
    copies: Some(REPLICAS),
    scale: Some((&LEADER_WORKER_SET_SCALE, REPLICAS)),
    #[cfg(test)]
    example: |pods, template| serde_json::json!({"leaderWorkerTemplate": {"size": pods, "workerTemplate": template}}),
    ..SERVER
};

fn of_one_group<'a>(review: &Review<'a>) -> PodSets<'a> {
    let group = review.object.at("spec.leaderWorkerTemplate");
    let workers = PodSet::sized("main", group.field("workerTemplate"), group.field("size"));
    Some(match group.field("leaderTemplate").present() {
        Some(leader) => vec![
            PodSet::single("leader", leader),
            PodSet { name: "worker", count: workers.count.saturating_sub(1), ..workers },
        ],
        None => vec![workers],
    })
}
