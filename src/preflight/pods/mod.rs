//! The pods that a job's controller will make, and what the API server says to them.

pub mod amounts;
mod controllers;
pub mod faults;
pub mod limit_ranges;
pub mod operators;
pub mod pod;
mod ray;
pub mod references;
pub mod security;
pub mod shape;
mod train_job;
pub mod usage;
pub mod validation;

use std::rc::Rc;

use faults::Faults;
use pod::Pod;

use super::check::{Checked, Flaws};
use super::scope;
use crate::core::flaw::Certainty;
use crate::core::{Review, fact};
use crate::jobs::owners::{controller_of, known_owner};
use crate::jobs::{POD, ending};

/// Whether pods are still to be made of this very object. What a controller makes of a job was judged with that job.
pub fn are_to_come(review: &Review) -> bool {
    let (object, owner) = (review.object, controller_of(review.object));
    if *review.kind == POD {
        return review.is_create() && owner.is_none() && !object.at("metadata.resourceVersion").exists();
    }
    let has_ended = ending::of(object.json()).is_some_and(|end| end.is_a_condition);
    !has_ended && owner.and_then(known_owner).is_none() && (review.is_create() || !scope::follows_admission(review))
}

/// One for each template, also where no pod is made of it.
pub fn of<'a>(review: &Review<'a>) -> Checked<Rc<Vec<Pod<'a>>>> {
    fact!(review, Checked<Rc<Vec<Pod<'a>>>>, controllers::pods(review).map(Rc::new))
}

pub type Judge<'j, 'a> = &'j mut dyn FnMut(&Pod<'a>, &mut Faults<'a>);

/// Reports what `judge` finds in each pod that is made.
pub fn judge_each<'a>(review: &Review<'a>, flaws: &mut Flaws, judge: Judge<'_, 'a>) -> Checked {
    for pod in of(review)?.iter().filter(|pod| pod.set.count > 0 || pod.is_on_demand) {
        judge_one(review, pod, flaws, judge);
    }
    Ok(())
}

/// The same for a judge that reads containers. Where an operator's configuration decides whether the pod has one, a
/// fault is certain only if the pod fails both with it and without.
pub fn judge_each_variant<'a>(review: &Review<'a>, flaws: &mut Flaws, judge: Judge<'_, 'a>) -> Checked {
    judge_each(review, flaws, &mut |pod, faults| {
        judge(pod, faults);
        let Some(full) = pod.with_optional() else { return };
        let mut with_it = Faults::new(faults.version);
        judge(&full, &mut with_it);
        if faults.found.is_empty() != with_it.found.is_empty() {
            faults.found.append(&mut with_it.found);
            faults.lower_since(0, Certainty::ForNow);
        }
    })
}

pub fn judge_one<'a>(review: &Review<'a>, pod: &Pod<'a>, flaws: &mut Flaws, judge: Judge<'_, 'a>) {
    if flaws.is_full() {
        return;
    }
    let mut faults = Faults::of(review);
    judge(pod, &mut faults);
    if pod.is_on_demand {
        faults.lower_since(0, Certainty::ForNow);
    }
    faults.found.iter_mut().for_each(|fault| fault.at = train_job::as_written(review, pod, fault.at));
    faults.report(review, flaws);
}
