//! Holds jobs to an admin's own limits on queues, run time, requests, priorities, runtimes and GPUs.

#[cfg(test)]
mod fixtures;
mod gpus;
mod guardrail;
mod owners;
#[cfg(test)]
mod parts_tests;
mod patterns;
mod pods;
mod priority;
mod queue;
mod requests;
mod run_time;
mod runtimes;
mod scale;
mod settings;
mod steps;

pub(crate) use settings::SETTINGS;

use crate::core::tables::{joined, mapped};
use crate::core::{Policy, Role, Rule, all};
use crate::jobs::owners::owners_and;
use crate::jobs::{self, TRAIN_JOB, on_each_part};
use crate::kinds::*;

const ON_A_JOB: Rule = all(&[
    queue::RULE,
    requests::RULE,
    priority::RULE,
    gpus::RULE,
    run_time::RULE.for_kinds(|kind| jobs::JobKind::of(kind).is_none_or(|job| !job.is_a_server())),
    runtimes::RULES.for_kinds(|kind| *kind == TRAIN_JOB),
])
.when(|review| review.settings.json().get("guardrails").exists());

const ON_A_WRAPPER: Rule = all(&[ON_A_JOB, on_each_part(&runtimes::RULES.for_kinds(|kind| *kind == TRAIN_JOB))]);

/// The `batch-guardrails` module.
pub static BATCH_GUARDRAILS: Policy = Policy {
    name: "batch-guardrails",
    summary: "Holds jobs to an admin's own limits on queues, run time, requests, priorities, runtimes and GPUs.",
    role: Role::Limits,
    rules: &joined![
        &mapped!(jobs::ALL, |job| (job.kind, if job.wraps.is_some() { ON_A_WRAPPER } else { ON_A_JOB })),
        &mapped!(jobs::SCHEDULES, |schedule| (schedule.kind, on_each_part(&ON_A_JOB))),
        &mapped!(scale::KINDS, |scale| (*scale, gpus::ON_SCALE))
    ],
    gets: owners_and![&NAMESPACE, &LOCAL_QUEUE, &TRAINING_RUNTIME, &CLUSTER_TRAINING_RUNTIME],
    lists: &[&LIMIT_RANGE],
};
