//! A policy: the rules of one module, kind by kind.

use super::runner::{self, Outcome};
use super::{Finding, Kind, Node, Review, Rule, Severity, Verdict, status};

/// What a policy does to a request.
#[derive(Clone, Copy)]
pub enum Role {
    /// Mirrors a mutating webhook of upstream's.
    Defaults,
    /// Mirrors a CRD and a validating webhook of upstream's.
    Validation,
    /// Our own checks, which must not block work when they cannot be made.
    Advice,
    /// The admin's own limits.
    Limits,
    /// Runs those of these policies that the `policies` setting picks. Defaults come first.
    Bundle(&'static [&'static Policy]),
}

/// The rules of one module.
pub struct Policy {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) role: Role,
    pub(crate) rules: &'static [(&'static Kind, Rule)],
    /// The kinds that its rules get by name, and those that they list. Grants and RBAC are made from these.
    pub(crate) gets: &'static [&'static Kind],
    pub(crate) lists: &'static [&'static Kind],
}

impl Policy {
    /// The name of the module.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it can change an object.
    pub fn is_mutating(&self) -> bool {
        matches!(self.role, Role::Defaults | Role::Bundle(_))
    }

    /// The policies that hold its rules: the members of a bundle, or else itself.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let members = if let Role::Bundle(members) = self.role { members } else { &[] };
        members.iter().copied().chain(members.is_empty().then_some(self))
    }

    /// The kind with this name, if there are rules for it.
    pub(crate) fn kind(&self, group: &str, version: &str, name: &str) -> Option<&'static Kind> {
        let is_served = |kind: &Kind| kind.versions.contains(&version) || kind.other_versions.contains(&version);
        self.kinds().find(|kind| kind.name == name && kind.group == group && is_served(kind))
    }

    /// The `scale` subresource of this resource, if there are rules for it.
    pub(crate) fn scale_of(&self, group: &str, resource: &str) -> Option<&'static Kind> {
        self.kinds().find(|kind| kind.plural.strip_suffix("/scale") == Some(resource) && kind.group == group)
    }

    fn kinds(&self) -> impl Iterator<Item = &'static Kind> {
        self.parts().flat_map(|part| part.rules).map(|(kind, _)| *kind)
    }

    pub(crate) fn run(&self, mut review: Review) -> Verdict {
        let mut findings: Vec<Finding> = Vec::new();
        let (mut object, mut is_read) = (None, true);
        let settings = review.settings;
        for part in self.parts() {
            let rules = part.rules.iter().find(|(kind, _)| *kind == review.kind);
            let Some((_, rules)) = rules.filter(|_| std::ptr::eq(part, self) || part.is_picked(settings)) else {
                continue;
            };
            if let Some(text) = object.filter(|_| !is_read) {
                (review.object, is_read) = (runner::reread(review.object, text), true);
            }
            let Outcome { findings: found, edited } = runner::run(rules, review, matches!(part.role, Role::Advice));
            let ends = |finding: &Finding| {
                finding.severity == Severity::Error && (part.is_mutating() || finding.code == status::INVALID)
            };
            if found.iter().any(ends) {
                // In a cluster, no validating webhook would have seen this object.
                return Verdict::new(found, None);
            }
            findings.extend(found);
            if edited.is_some() {
                (object, is_read) = (edited, false);
            }
        }
        Verdict::new(findings, object.map(String::from))
    }

    pub(crate) fn is_picked(&self, settings: Node) -> bool {
        match Some(settings.json().get("policies")).filter(|names| names.exists()) {
            Some(names) => names.items().any(|name| name.str() == Some(self.name)),
            None => matches!(self.role, Role::Defaults | Role::Validation),
        }
    }
}
