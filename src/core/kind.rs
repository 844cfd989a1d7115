//! What names a kind of Kubernetes object, and how its objects are looked up.

use super::json::Json;
use super::texts::{same_bytes, same_text};

/// A kind of Kubernetes object.
#[derive(Debug)]
#[non_exhaustive]
pub struct Kind {
    /// The API group; empty for the core group.
    pub group: &'static str,
    /// The versions that the rules know, the preferred one first.
    pub versions: &'static [&'static str],
    /// The name, such as `Job`.
    pub name: &'static str,
    /// The resource, such as `jobs`.
    pub plural: &'static str,
    /// Whether its objects live in namespaces.
    pub namespaced: bool,
    /// Versions that upstream's webhooks do not name and a cluster may serve. They must not escape our own checks.
    pub(crate) other_versions: &'static [&'static str],
    pub(crate) lookup: Lookup,
    pub(crate) retention: Retention,
    /// The dotted paths that rules read of an object. A trimmed catalog and a list from the cluster have no others.
    pub(crate) read: &'static [&'static str],
    /// The fields of `spec` that may name the group which an object is a member of.
    pub(crate) parent_fields: &'static [&'static str],
    /// What the keys of the annotations that rules read have in common.
    pub(crate) annotation_domain: &'static str,
}

/// Whether a module asks the cluster for a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// A refusal is a failure.
    Required,
    /// A deployed policy may lack the grant. The kind is then not known, and nothing is said.
    Optional,
    Never,
}

/// What the host keeps after a module has asked for an object by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retention {
    Nothing,
    /// An object that it found, but no miss. Before 1.38 it never frees one.
    Hit,
    /// A watch on that name, which answers a miss too without the API server. For few names that are often absent.
    Watch,
}

/// Each kind is one static, so its address identifies it.
impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Kind {
    pub(crate) fn is(&self, api_version: &str, name: &str) -> bool {
        same_text(self.name, name)
            && match api_version.as_bytes().split_at_checked(self.group.len()) {
                Some((group, [b'/', ..])) => same_bytes(group, self.group.as_bytes()),
                _ => self.group.is_empty() && !api_version.contains('/'),
            }
    }

    /// The `apiVersion` of one of its versions.
    pub fn api_version(&self, version: &str) -> String {
        if self.group.is_empty() { version.into() } else { format!("{}/{version}", self.group) }
    }

    /// The name of the group that an object of this kind is directly in.
    pub(crate) fn parent_of<'a>(&self, object: Json<'a>) -> Option<&'a str> {
        let spec = object.get("spec");
        self.parent_fields.iter().find_map(|key| spec.get(key).str()).filter(|name| !name.is_empty())
    }

    /// A subresource whose requests hold an object of another kind, such as `deployments/scale`.
    pub(crate) const fn subresource(&self, name: &'static str, plural: &'static str) -> Self {
        Self { name, plural, ..*self }
    }

    pub(crate) const fn reading(self, read: &'static [&'static str]) -> Self {
        Self { read, ..self }
    }

    /// For a kind whose objects come and go with jobs, each under a new name.
    pub(crate) const fn uncached(self) -> Self {
        Self { retention: Retention::Nothing, ..self }
    }

    pub(crate) const fn optional(self) -> Self {
        Self { lookup: Lookup::Optional, ..self }
    }
}

/// The group and version of an `apiVersion`.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

pub static NAMESPACE: Kind = Kind {
    group: "",
    versions: &["v1"],
    name: "Namespace",
    plural: "namespaces",
    namespaced: false,
    other_versions: &[],
    lookup: Lookup::Required,
    retention: Retention::Hit,
    read: &["metadata.labels"],
    parent_fields: &[],
    annotation_domain: "",
};
