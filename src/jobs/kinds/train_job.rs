//! Trainer's TrainJob. Its pods come from its runtime, which `jobs::trainjob` merges it with.

use super::IN_A_JOB_SET;
use crate::core::release::since;
use crate::core::{Kind, Node, Review};
use crate::installation::trainer::{COUNTS_MPI_GPUS, HAS_PROCESS_WORDS};
use crate::jobs::JobKind;
use crate::jobs::description::{DEADLINE, NO_JOB, job_kind, suspended_in_spec};
use crate::jobs::layout::{ENV, Held, POD_PARTS, RESOURCES, layout};
use crate::jobs::trainjob::{self, Runtime};

pub const TRAINJOB_CONTROLLER: &str = "trainer.kubeflow.org/trainjob-controller";

pub static TRAIN_JOB: Kind = job_kind("trainer.kubeflow.org", &["v1alpha1"], "TrainJob", "trainjobs");

pub(super) static OF_TRAIN_JOB: JobKind = JobKind {
    kind: &TRAIN_JOB,
    framework: "trainer.kubeflow.org/trainjob",
    queued_in: since(0, 14),
    hold: suspended_in_spec(TRAINJOB_CONTROLLER),
    layout: layout(&[
        ("trainer.env", ENV),
        ("trainer.resourcesPerNode", RESOURCES),
        ("initializer.*.env", ENV),
        ("runtimePatches.*.trainingRuntimeSpec.template.spec", Held::Part(IN_A_JOB_SET)),
        ("podTemplateOverrides.*.spec", POD_PARTS),
        ("podSpecOverrides.*", POD_PARTS),
    ]),
    pod_sets: trainjob::pod_sets,
    most_pods: Some(trainjob::merged_pod_sets),
    steps: Some(|review| Some(trainjob::jobs_of(Runtime::of(review)?.object))),
    processes: Some(processes),
    deadline: DEADLINE,
    takes_a_prebuilt_workload: since(0, 14),
    can_be_dispatched: true,
    #[cfg(test)]
    example: |pods, _| serde_json::json!({"runtimeRef": {"name": "base"}, "trainer": {"numNodes": pods}}),
    ..NO_JOB
};

fn processes<'a>(review: &Review<'a>) -> Option<Node<'a>> {
    let of_runtime = || {
        let policy = Runtime::of(review)?.ml_policy();
        let of_mpi = policy.at("mpi.numProcPerNode").present();
        let of_torch =
            || policy.at("torch.numProcPerNode").present().filter(|_| review.trainer_does(HAS_PROCESS_WORDS));
        of_mpi.filter(|count| count.int() != Some(1) || !review.trainer_does(COUNTS_MPI_GPUS)).or_else(of_torch)
    };
    review.object.at("spec.trainer.numProcPerNode").present().or_else(of_runtime)
}
