//! Job and JobSet.

use crate::core::release::ALWAYS;
use crate::core::schema::{BOOLEAN, INT32, OBJECT, STRING, list, open_object};
use crate::core::tables::joined;
use crate::core::{Kind, Node};
use crate::jobs::description::{DEADLINE, NO_JOB, job_kind, suspended_in_spec};
use crate::jobs::layout::{CLAIM, Held, Places, layout};
use crate::jobs::{JobKind, PodSet};
use crate::kinds::AS_AN_OWNER;

pub static JOB: Kind = job_kind("batch", &["v1"], "Job", "jobs");
pub static JOB_SET: Kind = job_kind("jobset.x-k8s.io", &["v1alpha2"], "JobSet", "jobsets")
    .reading(&joined![AS_AN_OWNER, &["status.replicatedJobsStatus"]]);

pub(super) static OF_JOB: JobKind = JobKind {
    kind: &JOB,
    framework: "batch/job",
    hold: suspended_in_spec("kubernetes.io/job-controller"),
    schema: &open_object(&[(
        "spec",
        open_object(&[
            ("completions", INT32),
            ("managedBy", STRING),
            ("parallelism", INT32),
            ("suspend", BOOLEAN),
            ("template", OBJECT),
        ]),
    )]),
    pod_sets: |review| Some(vec![PodSet::of_job_spec("main", review.object.field("spec"))]),
    deadline: DEADLINE,
    can_be_elastic: true,
    takes_a_prebuilt_workload: ALWAYS,
    can_be_dispatched: true,
    #[cfg(test)]
    example: |pods, template| serde_json::json!({"parallelism": pods, "template": template}),
    ..NO_JOB
};

pub const IN_A_JOB_SET: Places = &[
    ("replicatedJobs.*.template", Held::Value("batch.JobTemplateSpec")),
    ("volumeClaimPolicies.*.templates.*", CLAIM),
];

#[rustfmt::skip]
const JOB_SET_FIELDS: &[&str] = &[
    "coordinator", "failurePolicy", "managedBy", "network", "replicatedJobs", "startupPolicy", "successPolicy", "suspend",
    "ttlSecondsAfterFinished", "volumeClaimPolicies",
];

pub(super) static OF_JOB_SET: JobKind = JobKind {
    kind: &JOB_SET,
    framework: "jobset.x-k8s.io/jobset",
    hold: suspended_in_spec("jobset.sigs.k8s.io/jobset-controller"),
    schema: &open_object(&[(
        "spec",
        open_object(&[("managedBy", STRING), ("replicatedJobs", list(&OBJECT)), ("suspend", BOOLEAN)]),
    )]),
    layout: layout(IN_A_JOB_SET).with_spec_fields(JOB_SET_FIELDS),
    pod_sets: |review| Some(review.object.at("spec.replicatedJobs").items().map(of_replicated_job).collect()),
    steps: Some(|review| Some(review.object.at("spec.replicatedJobs"))),
    needs_a_pod: true,
    takes_a_prebuilt_workload: ALWAYS,
    can_be_dispatched: true,
    #[cfg(test)]
    example: |pods, template| serde_json::json!({"replicatedJobs": [{"name": "a", "template": {"spec": (OF_JOB.example)(pods, template)}}]}),
    ..NO_JOB
};

fn of_replicated_job(job: Node<'_>) -> PodSet<'_> {
    PodSet::of_job_spec(job.field("name").text(), job.at("template.spec"))
        .times(job.field("replicas").int().unwrap_or(1))
}
