//! KubeRay's kinds.

use crate::core::release::since;
use crate::core::{Kind, Node, Review};
use crate::jobs::description::{DEADLINE, NO_JOB, PodSets, job_kind, suspended_in_spec};
use crate::jobs::layout::{CONTAINER_PARTS, Held, POD_TEMPLATE, Places, STRINGS, layout};
use crate::jobs::{Hold, JobKind, PodSet};

const KUBERAY: &str = "ray.io/kuberay-operator";

const fn ray_kind(name: &'static str, plural: &'static str) -> Kind {
    Kind { other_versions: &["v1alpha1"], ..job_kind("ray.io", &["v1"], name, plural) }
}

pub static RAY_JOB: Kind = ray_kind("RayJob", "rayjobs");
pub static RAY_CLUSTER: Kind = ray_kind("RayCluster", "rayclusters");
pub static RAY_SERVICE: Kind = ray_kind("RayService", "rayservices");

const IN_A_CLUSTER: Places = &[
    ("headGroupSpec.template", POD_TEMPLATE),
    ("workerGroupSpecs.*.template", POD_TEMPLATE),
    ("headGroupSpec.rayStartParams", STRINGS),
    ("workerGroupSpecs.*.rayStartParams", STRINGS),
    ("headGroupSpec.headService", Held::Value("v1/Service")),
    ("autoscalerOptions", CONTAINER_PARTS),
];
pub const IN_A_RAY_JOB: Places =
    &[("rayClusterSpec", Held::Part(IN_A_CLUSTER)), ("submitterPodTemplate", POD_TEMPLATE)];

const CLUSTER_FIELDS: &[&str] =
    &["enableInTreeAutoscaling", "headGroupSpec", "managedBy", "rayVersion", "suspend", "workerGroupSpecs"];
#[rustfmt::skip]
const JOB_FIELDS: &[&str] = &[
    "activeDeadlineSeconds", "clusterSelector", "entrypoint", "managedBy", "rayClusterSpec", "shutdownAfterJobFinishes",
    "submissionMode", "submitterPodTemplate", "suspend",
];

pub(super) static OF_RAY_CLUSTER: JobKind = JobKind {
    kind: &RAY_CLUSTER,
    framework: "ray.io/raycluster",
    hold: suspended_in_spec(KUBERAY),
    layout: layout(IN_A_CLUSTER).with_spec_fields(CLUSTER_FIELDS),
    pod_sets: |review| Some(of_cluster(review.object.field("spec"))),
    most_pods: Some(fully_grown),
    ray_cluster: Some("spec"),
    takes_a_prebuilt_workload: since(0, 11),
    can_be_elastic: true,
    #[cfg(test)]
    example: |pods, template| serde_json::json!({"workerGroupSpecs": [{"groupName": "a", "replicas": pods, "template": template}]}),
    ..NO_JOB
};

pub(super) static OF_RAY_JOB: JobKind = JobKind {
    kind: &RAY_JOB,
    framework: "ray.io/rayjob",
    layout: layout(IN_A_RAY_JOB).with_spec_fields(JOB_FIELDS),
    pod_sets: of_job,
    ray_cluster: Some("spec.rayClusterSpec"),
    deadline: DEADLINE,
    needs_quota: |job| job.at("spec.clusterSelector").is_empty(),
    #[cfg(test)]
    example: |pods, template| serde_json::json!({"rayClusterSpec": (OF_RAY_CLUSTER.example)(pods, template)}),
    ..OF_RAY_CLUSTER
};

pub(super) static OF_RAY_SERVICE: JobKind = JobKind {
    kind: &RAY_SERVICE,
    framework: "ray.io/rayservice",
    queued_in: since(0, 17),
    child_framework: Some(OF_RAY_CLUSTER.framework),
    hold: Hold::Suspend {
        flag: "spec.rayClusterConfig.suspend",
        managed_by: "spec.managedBy",
        own_controller: KUBERAY,
    },
    layout: layout(&[("rayClusterConfig", Held::Part(IN_A_CLUSTER))]),
    pod_sets: |review| Some(of_cluster(review.object.at("spec.rayClusterConfig"))),
    ray_cluster: Some("spec.rayClusterConfig"),
    may_be_unreviewed: true,
    #[cfg(test)]
    example: |pods, template| serde_json::json!({"rayClusterConfig": (OF_RAY_CLUSTER.example)(pods, template)}),
    ..OF_RAY_CLUSTER
};

/// A submitter with no template of its own is left out, as are the sidecars that KubeRay adds.
fn of_job<'a>(review: &Review<'a>) -> PodSets<'a> {
    let spec = review.object.field("spec");
    let Some(cluster) = spec.field("rayClusterSpec").present() else { return Some(Vec::new()) };
    let has_submitter = matches!(spec.field("submissionMode").str(), None | Some("K8sJobMode"));
    let submitter = spec.field("submitterPodTemplate").present().filter(|_| has_submitter);
    let mut sets = of_cluster(cluster);
    sets.extend(submitter.map(|template| PodSet::single("submitter", template)));
    Some(sets)
}

fn of_cluster(spec: Node<'_>) -> Vec<PodSet<'_>> {
    let mut sets = vec![PodSet::single("head", spec.at("headGroupSpec.template"))];
    for group in spec.field("workerGroupSpecs").items() {
        let set = PodSet::sized(group.field("groupName").text(), group.field("template"), group.field("replicas"));
        // KubeRay's CRD defaults `replicas` to 0.
        sets.push(set.times(if set.size.exists() { hosts(group) } else { 0 }));
    }
    sets
}

fn hosts(group: Node) -> i64 {
    group.field("numOfHosts").int().unwrap_or(1).max(1)
}

/// KubeRay raises `replicas` to `minReplicas`, and its autoscaler to `maxReplicas`.
fn fully_grown<'a>(review: &Review<'a>) -> PodSets<'a> {
    let job = review.job();
    let (mut sets, cluster) = (job.pod_sets()?, review.object.at(job.kind.ray_cluster?));
    // The head comes first.
    for (set, group) in sets.iter_mut().skip(1).zip(cluster.field("workerGroupSpecs").items()) {
        set.grow(group.field("minReplicas"), hosts(group));
        match group.field("maxReplicas") {
            _ if !cluster.field("enableInTreeAutoscaling").is_true() => {}
            most if most.exists() => set.grow(most, hosts(group)),
            most => (set.count, set.size) = (hosts(group).saturating_mul(i32::MAX.into()), most),
        }
    }
    Some(sets)
}
