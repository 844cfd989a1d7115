//! How Kueue and Trainer are installed, as the settings tell it: their releases, and Kueue's gates and configuration.

pub mod behaviour;
pub(crate) mod external;
pub(crate) mod gate;
mod project;
pub mod trainer;

pub use gate::Gate;
pub use project::{KUEUE, Project, TRAINER};

use crate::core::{Node, Release, Releases, Review};

#[derive(Clone, Copy)]
pub struct Kueue<'a> {
    pub release: Release,
    /// The `kueue` setting.
    pub config: Node<'a>,
}

impl<'a> Kueue<'a> {
    pub fn new(config: Node<'a>) -> Self {
        Self { release: KUEUE.release_in(config.json()), config }
    }

    /// Whether the release has a [behaviour].
    pub fn does(self, behaviour: Releases) -> bool {
        behaviour.contains(self.release)
    }

    /// Whether a feature gate is on. One that the release does not have yet is off.
    pub fn has(self, gate: Gate) -> bool {
        gate::READ.get(gate as usize).is_some_and(|(name, life)| {
            let set = self.config.json().get("featureGates").get(name).bool();
            set.filter(|_| life.can_be_set(self.release)).unwrap_or(self.does(life.on_by_default))
        })
    }

    pub fn manages_all_jobs(self) -> bool {
        self.config.json().get("manageJobsWithoutQueueName").bool() == Some(true)
    }

    /// Whether Kueue's default selector leaves the namespace out.
    pub fn spares(self, namespace: &str) -> bool {
        namespace == "kube-system" || namespace == self.config.json().get("namespace").str().unwrap_or("kueue-system")
    }

    /// The `apiVersion` of Kueue's own kinds that the release is too old for, or nothing.
    pub fn unserved_api(self) -> &'static str {
        if self.does(behaviour::SERVES_V1BETA2) { "" } else { "kueue.x-k8s.io/v1beta2" }
    }

    pub fn max_pod_sets(self) -> usize {
        behaviour::MAX_POD_SETS.iter().find(|(releases, _)| self.does(*releases)).map_or(1, |(_, most)| *most)
    }
}

impl<'a> Review<'a> {
    pub fn kueue(&self) -> Kueue<'a> {
        Kueue::new(self.settings.field("kueue"))
    }

    pub fn trainer_release(&self) -> Release {
        TRAINER.release(self.settings)
    }

    /// Whether `managedJobsNamespaceSelector` takes the namespace. `None` if that depends on a Namespace that is not known.
    pub fn kueue_manages_namespace(&self) -> Option<bool> {
        let kueue = self.kueue();
        match kueue.config.field("managedJobsNamespaceSelector").present() {
            _ if !kueue.has(Gate::ManagedJobsNamespaceSelector) => Some(true),
            Some(selector) => self.namespace_matches(selector),
            None => Some(!kueue.spares(self.namespace)),
        }
    }

    pub fn kubernetes_is_before(&self, major: u32, minor: u32) -> bool {
        parse_kubernetes_version(self.settings.field("kubernetesVersion").text())
            .is_some_and(|version| version < (major, minor))
    }
}

/// The major and minor number of `1.34`, `v1.34.2` or `v1.30.2-gke.1`.
pub fn parse_kubernetes_version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.strip_prefix('v').unwrap_or(text).split(['.', '+', '-']).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
