//! The admission checks that a ClusterQueue names.

use super::check::{Checked, Stop, find};
use crate::core::{Node, Review};
use crate::jobs::keys::MULTIKUEUE;
use crate::kinds::ADMISSION_CHECK;

pub const PROVISIONING: &str = "kueue.x-k8s.io/provisioning-request";

/// As many as Kueue allows.
const MAX_CHECKS: usize = 64;

#[derive(Clone, Copy)]
pub struct NamedCheck<'a> {
    pub name: Node<'a>,
    /// Empty for a check of all flavors.
    pub on_flavors: Node<'a>,
}

pub fn named_by(queue: Node<'_>) -> Vec<NamedCheck<'_>> {
    let (spec, mut checks) = (queue.field("spec"), Vec::new());
    for entry in spec.field("admissionChecksStrategy").field("admissionChecks").items().take(MAX_CHECKS) {
        checks.push(NamedCheck { name: entry.field("name"), on_flavors: entry.field("onFlavors") });
    }
    // v1beta1 also has a plain list of names.
    for name in spec.field("admissionChecks").items().take(MAX_CHECKS) {
        checks.push(NamedCheck { name, on_flavors: name.absent() });
    }
    checks
}

impl<'a> NamedCheck<'a> {
    /// That it is missing is for `queue-inactive` to say.
    pub fn object(self, review: &Review<'a>) -> Checked<Node<'a>> {
        find(review, &ADMISSION_CHECK, self.name.text())?.ok_or(Stop::DoesNotApply)
    }

    pub fn controller(self, review: &Review<'a>) -> Checked<&'a str> {
        Ok(self.object(review)?.at("spec.controllerName").text())
    }

    pub fn covers(self, flavor: &str) -> bool {
        self.on_flavors.is_empty() || self.on_flavors.items().any(|name| name.text() == flavor)
    }
}

/// A check's `Active` condition, which is absent in a manifest.
pub fn active_condition(check: Node<'_>) -> Node<'_> {
    check.at("status.conditions").find("type", "Active").unwrap_or(check.absent())
}

/// Whether Kueue's own MultiKueue takes the queue's jobs.
pub fn dispatches<'a>(review: &Review<'a>, queue: Node<'a>) -> bool {
    named_by(queue).iter().any(|check| matches!(check.controller(review), Ok(MULTIKUEUE)))
}

/// Whether pods of this flavor may run on nodes that the cluster does not have: new ones, or those of another cluster.
pub fn finds_other_nodes<'a>(review: &Review<'a>, queue: Node<'a>, flavor: &str) -> Checked<bool> {
    for check in named_by(queue).into_iter().filter(|check| check.covers(flavor)) {
        let controller = check.controller(review)?;
        if controller == PROVISIONING || is_a_dispatcher(controller) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Kueue's MultiKueue, or a driver that stands in for it.
pub fn is_a_dispatcher(controller: &str) -> bool {
    controller.ends_with("/multikueue")
}
