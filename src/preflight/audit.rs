//! `preflight.audit`. Kubewarden's audit scanner sends every stored job as if it were new, and reports only refusals.

use crate::core::Review;
use crate::jobs::{Hold, JOB, ending, keys};

pub fn is_on(review: &Review) -> bool {
    review.settings.json().get("preflight").get("audit").bool() == Some(true)
}

/// Whether a stored object has pods yet to start. Where its status does not tell, it is taken for running.
pub fn has_yet_to_start(review: &Review) -> bool {
    let (job, status) = (review.job(), review.object.field("status"));
    let made_pods = || ["active", "failed", "succeeded"].iter().any(|count| status.field(count).int() > Some(0));
    match job.kind.hold {
        Hold::Suspend { .. } if ending::of(review.object.json()).is_some() => false,
        Hold::Suspend { .. } => job.is_suspended() || *review.kind == JOB && !made_pods(),
        Hold::MarkTemplates => job.queue().is_some() && job.is_suspended(),
        Hold::Gate => review.object.at("spec.schedulingGates").find("name", keys::ADMISSION_GATE).is_some(),
        Hold::Never => true,
    }
}
