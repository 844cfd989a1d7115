//! The most that a ClusterQueue can ever hold, with all that its tree of cohorts can lend it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rounded;
use crate::core::texts::same_text;
use crate::core::{Node, Quantity, Review};
use crate::installation::Gate;
use crate::kinds::{CLUSTER_QUEUE, COHORT};
use crate::preflight::check::{Checked, Stop};
use crate::preflight::queue;

/// A cycle of cohorts ends here too.
pub const MAX_DEPTH: usize = 100;
const TOO_DEEP: Stop = Stop::Unknown("the cohorts form a loop, or are over 100 deep");

/// The flavors and resources in question. A table has one row for each flavor, and the rows follow each other.
pub struct Grid<'a> {
    pub flavors: Vec<&'a str>,
    pub resources: Vec<&'a str>,
}

/// What one ClusterQueue or Cohort, with all below it, has of one flavor and resource.
#[derive(Clone, Copy, Default)]
pub struct Quota {
    pub total: Quantity,
    borrowing_limit: Option<Quantity>,
    lending_limit: Option<Quantity>,
}

impl Quota {
    fn lent(self) -> Quantity {
        self.lending_limit.map_or(self.total, |limit| limit.min(self.total))
    }

    /// The part of `used` that is beyond what it keeps for itself, and so counts in its cohort.
    pub fn drawn(self, used: Quantity) -> Quantity {
        Quantity::ZERO.max(used - (self.total - self.lent()))
    }

    /// How much more it can take, when its cohort has `above` available.
    pub fn available(self, used: Quantity, above: Quantity) -> Quantity {
        let reach = Quantity::ZERO.max(self.total - self.lent() - used) + above;
        self.borrowing_limit.map_or(reach, |limit| reach.min(self.total + limit - used))
    }
}

/// By [`pair`].
type Quotas = BTreeMap<String, Quota>;

fn pair(flavor: &str, resource: &str) -> String {
    [flavor, " ", resource].concat()
}

/// Whose quota a queue may borrow. Each further lender can only raise its ceilings.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lenders {
    None,
    /// This needs no list.
    Ancestors,
    All,
}

impl<'a> Grid<'a> {
    /// The queue's ceilings with ever more [`Lenders`], each worked out only if it is asked for.
    pub fn ceilings(&self, review: &Review<'a>, queue: Node<'a>) -> impl Iterator<Item = Checked<Vec<Quantity>>> {
        let own = self.table(review, Some(queue));
        let lenders = [Lenders::None, Lenders::Ancestors, Lenders::All].into_iter();
        lenders.map(move |lenders| self.ceilings_with(review, queue, own.clone(), lenders))
    }

    fn ceilings_with(
        &self,
        review: &Review<'a>,
        queue: Node<'a>,
        own: Vec<Quota>,
        lenders: Lenders,
    ) -> Checked<Vec<Quantity>> {
        let mut path = vec![own];
        let ancestors = if lenders == Lenders::None { Vec::new() } else { ancestors(review, queue)? };
        for (name, cohort) in ancestors {
            let table = if lenders == Lenders::All {
                self.cells_of(Option::as_ref(&subtree(review, name, cohort)).ok_or(TOO_DEEP)?)
            } else {
                let mut table = self.table(review, cohort);
                table.iter_mut().zip(path.last().into_iter().flatten()).for_each(|(sum, member)| lend(*member, sum));
                table
            };
            path.push(table);
        }
        let mut ceilings: Vec<_> = path.pop().unwrap_or_default().iter().map(|root| root.total).collect();
        for quotas in path.iter().rev() {
            ceilings
                .iter_mut()
                .zip(quotas)
                .for_each(|(ceiling, quota)| *ceiling = quota.available(Quantity::ZERO, *ceiling));
        }
        Ok(ceilings)
    }

    /// What the object itself lists. A pair that it does not list has no quota and no limits.
    fn table(&self, review: &Review, object: Option<Node>) -> Vec<Quota> {
        let mut table = vec![Quota::default(); self.flavors.len() * self.resources.len()];
        // Lists mostly have one order, so each search starts where the last one ended.
        let place = |names: &[&str], name: &str, last: &mut usize| {
            let is_it = |index: &usize| names.get(*index).is_some_and(|known| same_text(known, name));
            (*last..names.len()).chain(0..*last).find(is_it).inspect(|found| *last = *found)
        };
        let (mut last_column, mut last_row) = (0, 0);
        for_each_entry(object, &mut |flavor, resource, entry| {
            if let Some(column) = place(&self.resources, resource, &mut last_column)
                && let Some(row) = place(&self.flavors, flavor, &mut last_row)
                && let Some(cell) = table.get_mut(row * self.resources.len() + column)
            {
                *cell = read(review, resource, entry);
            }
        });
        table
    }

    fn cells_of(&self, quotas: &Quotas) -> Vec<Quota> {
        let pairs = self.flavors.iter().flat_map(|flavor| self.resources.iter().map(|resource| pair(flavor, resource)));
        pairs.map(|pair| quotas.get(&pair).copied().unwrap_or_default()).collect()
    }
}

/// A cohort at or above the queue's that is its own ancestor.
pub fn cohort_in_a_cycle<'a>(review: &Review<'a>, queue: Node<'a>) -> Option<&'a str> {
    let (mut passed, mut name) = (Vec::new(), CLUSTER_QUEUE.parent_of(queue.json())?);
    while !passed.contains(&name) {
        passed.push(name);
        let goes_on = passed.len() <= MAX_DEPTH && has_cohort_objects(review);
        name = COHORT.parent_of(goes_on.then(|| review.catalog.get(&COHORT, "", name))??.json())?;
    }
    Some(name)
}

/// Nearest first. A cohort that is only named is a root with no quota.
fn ancestors<'a>(review: &Review<'a>, queue: Node<'a>) -> Checked<Vec<(&'a str, Option<Node<'a>>)>> {
    let mut ancestors = Vec::new();
    let mut next = CLUSTER_QUEUE.parent_of(queue.json());
    while let Some(name) = next {
        if ancestors.len() == MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        let cohort = has_cohort_objects(review).then(|| review.catalog.get(&COHORT, "", name)).flatten();
        ancestors.push((name, cohort));
        next = cohort.and_then(|cohort| COHORT.parent_of(cohort.json()));
    }
    Ok(ancestors)
}

pub fn has_cohort_objects(review: &Review) -> bool {
    review.kueue().has(Gate::HierarchicalCohorts)
}

/// A cohort's own quota and what its members lend it, which all jobs share. `None` if it is too deep.
fn subtree(review: &Review, name: &str, cohort: Option<Node>) -> Arc<Option<Quotas>> {
    review.catalog.shared(["quota ", name].concat(), || sum(review, name, cohort, 0))
}

fn sum(review: &Review, name: &str, cohort: Option<Node>, depth: usize) -> Option<Quotas> {
    let mut quotas = Quotas::new();
    for_each_entry(cohort, &mut |flavor, resource, entry| {
        quotas.insert(pair(flavor, resource), read(review, resource, entry));
    });
    for queue in review.catalog.members(&CLUSTER_QUEUE, name) {
        for_each_entry(Some(queue), &mut |flavor, resource, entry| {
            lend(read(review, resource, entry), quotas.entry(pair(flavor, resource)).or_default());
        });
    }
    let children = if has_cohort_objects(review) { review.catalog.members(&COHORT, name) } else { Vec::new() };
    for child in children {
        let lender = (depth < MAX_DEPTH).then(|| sum(review, child.name(), Some(child), depth + 1))??;
        lender.into_iter().for_each(|(pair, quota)| lend(quota, quotas.entry(pair).or_default()));
    }
    Some(quotas)
}

/// Visits the flavor, resource and entry of each quota that a queue or cohort lists.
pub fn for_each_entry<'a>(object: Option<Node<'a>>, visit: &mut dyn FnMut(&'a str, &'a str, Node<'a>)) {
    for flavor in object.into_iter().flat_map(queue::groups).flat_map(|group| group.field("flavors").items()) {
        let name = flavor.field("name").text();
        flavor.field("resources").items().for_each(|entry| visit(name, entry.field("name").text(), entry));
    }
}

pub fn read(review: &Review, resource: &str, entry: Node) -> Quota {
    let amount = |field| entry.field(field).quantity().map(|amount| rounded(resource, amount).max(Quantity::ZERO));
    Quota {
        total: amount("nominalQuota").unwrap_or_default(),
        borrowing_limit: amount("borrowingLimit"),
        lending_limit: amount("lendingLimit").filter(|_| review.kueue().has(Gate::LendingLimit)),
    }
}

pub fn lend(member: Quota, cohort: &mut Quota) {
    cohort.total = cohort.total + member.lent();
}
