//! The flavors that each pod set of a job may get.

use std::rc::Rc;

use super::ceiling::Grid;
use super::demand::Demand;
use super::flavors::obstacle;
use super::placement::shortfall;
use crate::core::{Node, Review, fact};
use crate::kinds::RESOURCE_FLAVOR;
use crate::preflight::check::{Checked, Stop, find};
use crate::preflight::queue;
use crate::preflight::topology::offer;

/// As many as a ClusterQueue can have.
pub const MAX_FLAVORS: usize = 256;

#[derive(Clone, Copy)]
pub struct Flavor<'a> {
    pub name: &'a str,
    pub spec: Node<'a>,
    /// The resource group that lists it.
    pub group: Node<'a>,
    /// The name of its Topology, where Kueue heeds that.
    pub topology: Option<&'a str>,
}

/// For each resource group that a pod set needs, the flavors that it may use. There is at least one.
pub type Choices<'a> = Vec<Vec<Flavor<'a>>>;

impl<'a> Flavor<'a> {
    /// Those of one resource group. That one is missing is for `queue-inactive` to say.
    pub fn all_in(review: &Review<'a>, group: Node<'a>) -> Checked<Vec<Self>> {
        let mut flavors = Vec::new();
        for name in queue::flavor_names(group).map(Node::text) {
            let spec = find(review, &RESOURCE_FLAVOR, name)?.ok_or(Stop::DoesNotApply)?.field("spec");
            flavors.push(Self { name, spec, group, topology: offer::topology_name(review, spec) });
        }
        Ok(flavors)
    }

    /// Whether the queue can reach enough of it for all of these, or at least might.
    pub fn has_quota_for(&self, review: &Review<'a>, demands: &[&Demand<'a>]) -> bool {
        let Ok(queue) = queue::of(review) else { return true };
        let (mut grid, mut amounts) = (Grid { flavors: vec![self.name], resources: Vec::new() }, Vec::new());
        for resource in queue::covered(self.group) {
            if demands.iter().any(|demand| demand.per_pod.contains_key(resource)) {
                grid.resources.push(resource);
                amounts.push(demands.iter().map(|demand| demand.total(resource)).sum());
            }
        }
        grid.ceilings(review, queue).any(|ceilings| ceilings.ok().is_none_or(|it| shortfall(&amounts, &it).is_none()))
    }
}

/// Goes on only with a ClusterQueue that is no larger than Kueue allows.
pub fn within_bounds(queue: Node) -> Checked {
    match queue::groups(queue).flat_map(queue::flavor_names).nth(MAX_FLAVORS) {
        Some(_) => Err(Stop::Unknown("a ClusterQueue has more flavors than Kueue allows")),
        None => Ok(()),
    }
}

/// Whether neither its taints and labels nor its topology rule a flavor out.
pub fn may_use<'a>(review: &Review<'a>, demand: &Demand<'a>, group: Node<'a>, flavor: &str) -> bool {
    obstacle(review, group, flavor, demand.set.template.field("spec")).is_none()
        && offer::barrier(review, demand, group, flavor).is_none()
}

/// In the order of [`Demand::of`]. That a pod set is left with no flavor is for other rules to say.
pub fn of<'a>(review: &Review<'a>) -> Checked<Rc<Vec<Choices<'a>>>> {
    fact!(review, Checked<Rc<Vec<Choices<'a>>>>, work_out(review).map(Rc::new))
}

fn work_out<'a>(review: &Review<'a>) -> Checked<Vec<Choices<'a>>> {
    let (queue, mut all) = (queue::of(review)?, Vec::new());
    within_bounds(queue)?;
    for demand in Demand::of(review)?.iter() {
        let mut choices = Vec::new();
        for group in queue::groups(queue).filter(|group| demand.needs_flavor_of(*group)) {
            let mut flavors = Flavor::all_in(review, group)?;
            flavors.retain(|flavor| may_use(review, demand, group, flavor.name));
            if flavors.is_empty() {
                return Err(Stop::DoesNotApply);
            }
            choices.push(flavors);
        }
        all.push(choices);
    }
    Ok(all)
}

/// Steps to the next way to pick one of each list, where `picks` has a place in each. False after the last.
pub fn advance(picks: &mut [usize], length_of: &dyn Fn(usize) -> usize) -> bool {
    picks.iter_mut().enumerate().any(|(list, pick)| {
        *pick = if *pick + 1 < length_of(list) { *pick + 1 } else { 0 };
        *pick > 0
    })
}
