//! The kinds of the training operator and the MPI operator, whose pods come in named roles.

use crate::core::release::{NEVER, since};
use crate::core::schema::open_object;
use crate::core::{Kind, Node};
use crate::jobs::description::{HOLD_FIELDS, NO_JOB, PodSets, job_kind};
use crate::jobs::layout::{POD_TEMPLATE, Places, layout};
use crate::jobs::{Hold, JobKind, PodSet};

pub const TRAINING_OPERATOR: &str = "kubeflow.org/training-operator";
const GROUP: &str = "kubeflow.org";

pub static PYTORCH_JOB: Kind = job_kind(GROUP, &["v1"], "PyTorchJob", "pytorchjobs");
pub static TF_JOB: Kind = job_kind(GROUP, &["v1"], "TFJob", "tfjobs");
pub static XGBOOST_JOB: Kind = job_kind(GROUP, &["v1"], "XGBoostJob", "xgboostjobs");
pub static PADDLE_JOB: Kind = job_kind(GROUP, &["v1"], "PaddleJob", "paddlejobs");
pub static JAX_JOB: Kind = job_kind(GROUP, &["v1"], "JAXJob", "jaxjobs");
pub static MPI_JOB: Kind = Kind { other_versions: &["v1"], ..job_kind(GROUP, &["v2beta1"], "MPIJob", "mpijobs") };

static PYTORCH_JOB_SCALE: Kind = PYTORCH_JOB.subresource("PyTorchJob/scale", "pytorchjobs/scale");
static PADDLE_JOB_SCALE: Kind = PADDLE_JOB.subresource("PaddleJob/scale", "paddlejobs/scale");
static JAX_JOB_SCALE: Kind = JAX_JOB.subresource("JAXJob/scale", "jaxjobs/scale");

pub const IN_ROLES: Places = &[("*.*.template", POD_TEMPLATE)];

#[rustfmt::skip]
const MPI_JOB_FIELDS: &[&str] = &[
    "launcherCreationPolicy", "mpiImplementation", "mpiReplicaSpecs", "runLauncherAsWorker", "runPolicy", "slotsPerWorker",
    "sshAuthMountPath",
];

/// Kueue counts only the `$roles`, in this order.
macro_rules! with_roles {
    ($kind:ident, $framework:literal, $field:literal, $roles:expr) => {
        JobKind {
            kind: &$kind,
            framework: $framework,
            hold: in_run_policy(TRAINING_OPERATOR),
            schema: &open_object(&[("spec", open_object(&[("runPolicy", HOLD_FIELDS)]))]),
            layout: layout(IN_ROLES),
            pod_sets: |review| known_roles(review.object.field("spec").field($field), &$roles),
            most_pods: Some(|review| all_roles(review.object.field("spec"), $field)),
            priority_class: Some("spec.runPolicy.schedulingPolicy.priorityClass"),
            deadline: Some("spec.runPolicy.activeDeadlineSeconds"),
            needs_a_pod: true,
            takes_a_prebuilt_workload: since(0, 10),
            can_be_dispatched: true,
            #[cfg(test)]
            example: |pods, template| serde_json::json!({$field: {"Worker": {"replicas": pods, "template": template}}}),
            ..NO_JOB
        }
    };
}

pub(super) static OF_PYTORCH_JOB: JobKind = JobKind {
    processes: Some(|review| {
        Some(review.object.at("spec.nprocPerNode").or(review.object.at("spec.elasticPolicy.nProcPerNode")))
    }),
    scale: Some((&PYTORCH_JOB_SCALE, "spec.pytorchReplicaSpecs.Worker.replicas")),
    ..with_roles!(PYTORCH_JOB, "kubeflow.org/pytorchjob", "pytorchReplicaSpecs", ["Master", "Worker"])
};

pub(super) static OF_TF_JOB: JobKind =
    with_roles!(TF_JOB, "kubeflow.org/tfjob", "tfReplicaSpecs", ["Chief", "Master", "PS", "Worker", "Evaluator"]);

pub(super) static OF_XGBOOST_JOB: JobKind =
    with_roles!(XGBOOST_JOB, "kubeflow.org/xgboostjob", "xgbReplicaSpecs", ["Master", "Worker"]);

pub(super) static OF_PADDLE_JOB: JobKind = JobKind {
    scale: Some((&PADDLE_JOB_SCALE, "spec.paddleReplicaSpecs.Worker.replicas")),
    ..with_roles!(PADDLE_JOB, "kubeflow.org/paddlejob", "paddleReplicaSpecs", ["Master", "Worker"])
};

pub(super) static OF_JAX_JOB: JobKind = JobKind {
    queued_in: since(0, 12),
    scale: Some((&JAX_JOB_SCALE, "spec.jaxReplicaSpecs.Worker.replicas")),
    takes_a_prebuilt_workload: NEVER,
    ..with_roles!(JAX_JOB, "kubeflow.org/jaxjob", "jaxReplicaSpecs", ["Worker"])
};

pub(super) static OF_MPI_JOB: JobKind = JobKind {
    hold: in_run_policy("kubeflow.org/mpi-operator"),
    layout: layout(IN_ROLES).with_spec_fields(MPI_JOB_FIELDS),
    processes: Some(|review| Some(review.object.at("spec.slotsPerWorker"))),
    foreign_version: Some("v1"),
    ..with_roles!(MPI_JOB, "kubeflow.org/mpijob", "mpiReplicaSpecs", ["Launcher", "Worker"])
};

const fn in_run_policy(own_controller: &'static str) -> Hold {
    Hold::Suspend { flag: "spec.runPolicy.suspend", managed_by: "spec.runPolicy.managedBy", own_controller }
}

fn of_role<'a>(name: &'a str, role: Node<'a>) -> PodSet<'a> {
    PodSet::sized(name, role.field("template"), role.field("replicas"))
}

fn known_roles<'a>(specs: Node<'a>, roles: &[&'a str]) -> PodSets<'a> {
    Some(roles.iter().filter_map(|role| Some(of_role(role, specs.key(role).present()?))).collect())
}

/// The operator also runs the roles that Kueue does not know, and reads their names in any case.
fn all_roles<'a>(spec: Node<'a>, field: &'a str) -> PodSets<'a> {
    let mut sets: Vec<_> =
        spec.field(field).sorted_entries().into_iter().map(|(name, role)| of_role(name, role)).collect();
    for workers in sets.iter_mut().filter(|set| set.name.eq_ignore_ascii_case("worker")) {
        workers.grow(spec.at("elasticPolicy.maxReplicas"), 1);
    }
    Some(sets)
}
