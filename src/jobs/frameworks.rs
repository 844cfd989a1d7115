//! The names that Kueue's `integrations.frameworks` takes, and which of them are on.

use std::collections::BTreeSet;

use super::{ALL, POD_FRAMEWORK};
use crate::core::release::until;
use crate::core::tables::{joined, mapped};
use crate::core::{Release, Releases};
use crate::installation::Kueue;

#[derive(Clone, Copy)]
struct Framework {
    name: &'static str,
    releases: Releases,
    /// Whether it queues the Pods that its objects make.
    is_pod_based: bool,
}

const FRAMEWORKS: &[Framework] = &joined![
    &mapped!(ALL, |job| Framework { name: job.framework, releases: job.queued_in, is_pod_based: job.is_a_server() }),
    // Settings may name it, though no rule reads its kind.
    &[Framework { name: "kubeflow.org/mxjob", releases: until(0, 10), is_pod_based: false }],
];

pub fn names(release: Release) -> BTreeSet<&'static str> {
    let mut names = BTreeSet::new();
    names.extend(FRAMEWORKS.iter().filter(|it| it.releases.contains(release)).map(|it| it.name));
    names
}

/// Whether an integration queues Pods, and no object above them.
pub fn queues_by_pod(framework: &str) -> bool {
    framework == POD_FRAMEWORK || FRAMEWORKS.iter().any(|it| it.is_pod_based && it.name == framework)
}

impl Kueue<'_> {
    /// Whether an integration, such as `batch/job`, is on.
    pub fn runs(self, framework: &str) -> bool {
        let listed = self.config.json().get("frameworks");
        let turns_it_on = |name: &str| name == framework || framework == POD_FRAMEWORK && queues_by_pod(name);
        self.knows(framework) && (!listed.exists() || listed.items().any(|name| name.str().is_some_and(turns_it_on)))
    }

    /// Whether the release has an integration, on or not.
    pub fn knows(self, framework: &str) -> bool {
        FRAMEWORKS.iter().any(|it| it.name == framework && self.does(it.releases))
    }
}
