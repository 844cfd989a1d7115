//! The ClusterQueue that would admit a job.

use super::check::{Checked, Stop, find};
use super::scope;
use crate::core::{Node, Review, fact};
use crate::kinds::{CLUSTER_QUEUE, LOCAL_QUEUE};

/// That a queue is missing is for `unknown-queue` to say.
pub fn of<'a>(review: &Review<'a>) -> Checked<Node<'a>> {
    settle(review, &|| look_up(review))
}

/// The first answer for a review stands, so a caller that knows the queue can name it before any rule asks.
pub fn settle<'a>(review: &Review<'a>, find: &dyn Fn() -> Checked<Node<'a>>) -> Checked<Node<'a>> {
    fact!(review, Checked<Node<'a>>, find())
}

fn look_up<'a>(review: &Review<'a>) -> Checked<Node<'a>> {
    let name = scope::queued_job(review)?.queue_field().text();
    let local = find(review, &LOCAL_QUEUE, name)?.ok_or(Stop::DoesNotApply)?;
    find(review, &CLUSTER_QUEUE, local.at("spec.clusterQueue").text())?.ok_or(Stop::DoesNotApply)
}

/// The resource groups of a ClusterQueue or a Cohort.
pub fn groups(queue: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    queue.field("spec").field("resourceGroups").items()
}

pub fn covered(group: Node<'_>) -> impl Iterator<Item = &str> + Clone {
    group.field("coveredResources").items().map(Node::text)
}

/// The fields that name a group's flavors.
pub fn flavor_names(group: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    group.field("flavors").items().map(|flavor| flavor.field("name"))
}
