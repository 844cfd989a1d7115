//! Whether a job is a part of another one that Kueue queues.

use super::{ALL, POD, frameworks};
use crate::core::tables::{joined, mapped};
use crate::core::{Kind, Node, Review};
use crate::installation::{Kueue, behaviour};
use crate::kinds::REPLICA_SET;

/// Kueue gives up past this many owners.
pub const MAX_OWNERS: usize = 10;

/// The `gets` of a policy that walks up owners: these kinds, and every kind that an owner can be.
macro_rules! owners_and {
    ($($kind:expr),*) => {
        &$crate::core::tables::joined![$crate::jobs::owners::KINDS, &[$($kind),*]]
    };
}
pub(crate) use owners_and;

pub const KINDS: &[&Kind] = &joined![&mapped!(ALL, |job| job.kind), &[&REPLICA_SET]];

/// What the walk up a job's owners comes to.
#[derive(Clone, Copy)]
pub enum Ancestry<'a> {
    /// No ancestor is queued, so the job stands for itself.
    Independent,
    /// An ancestor is queued, and its quota covers this job.
    QueuedParent,
    /// This owner reference leads nowhere.
    MissingOwner(Node<'a>),
    /// The owners form a loop, or there are more than [`MAX_OWNERS`].
    Endless,
}

/// The owner reference with `controller: true`, which is the only one that counts.
pub fn controller_of(object: Node<'_>) -> Option<Node<'_>> {
    object
        .field("metadata")
        .field("ownerReferences")
        .present()?
        .items()
        .find(|reference| reference.field("controller").is_true())
}

/// The kind and framework of an owner that Kueue knows. It looks through a ReplicaSet, which has no framework.
pub fn known_owner(reference: Node) -> Option<(&'static Kind, &'static str)> {
    let (api_version, name) = (reference.field("apiVersion").text(), reference.field("kind").text());
    let mut known = ALL.iter().map(|job| (job.kind, job.framework)).chain([(&REPLICA_SET, "")]);
    known.find(|(kind, _)| {
        kind.name == name && kind.versions.iter().any(|version| kind.api_version(version) == api_version)
    })
}

/// An owner of a kind that the release knows.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    reference: Node<'a>,
    pub kind: &'static Kind,
    /// Whether Kueue, or an external framework, queues its kind here.
    pub is_integrated: bool,
}

impl<'a> Owner<'a> {
    fn of(object: Node<'a>, kueue: Kueue) -> Option<Self> {
        let reference = controller_of(object)?;
        if let Some(kind) =
            kueue.external_kind(reference.field("apiVersion").text(), reference.field("kind").text(), Kind::find)
        {
            return Some(Self { reference, kind, is_integrated: true });
        }
        let (kind, framework) = known_owner(reference)?;
        (*kind == REPLICA_SET || kueue.knows(framework)).then(|| Self {
            reference,
            kind,
            is_integrated: kueue.runs(framework),
        })
    }

    pub fn find(self, review: &Review<'a>) -> Option<Node<'a>> {
        review.catalog.get(self.kind, review.namespace, self.reference.field("name").text())
    }

    /// No module is granted an external framework's kind unless the admin sees to it. Where we cannot see the kind at
    /// all, the child is left to that framework rather than refused.
    fn missing(self, review: &Review) -> Ancestry<'a> {
        let is_unseen = !review.catalog.is_offline() && !review.catalog.knows(self.kind, review.namespace);
        if is_unseen && known_owner(self.reference).is_none() {
            Ancestry::QueuedParent
        } else {
            Ancestry::MissingOwner(self.reference)
        }
    }
}

pub fn direct<'a>(review: &Review<'a>) -> Option<Owner<'a>> {
    Owner::of(review.object, review.kueue())
}

/// Whether the direct owner is of a kind that Kueue queues here, whether or not it has a queue. Needs no lookup.
pub fn owner_framework_is_on(review: &Review) -> bool {
    let makes_pods =
        |owner: Owner| known_owner(owner.reference).is_some_and(|(_, framework)| frameworks::queues_by_pod(framework));
    direct(review).is_some_and(|owner| {
        owner.is_integrated && !(review.kueue().does(behaviour::ASKS_ONLY_THE_OWNERS_KIND) && makes_pods(owner))
    })
}

/// Walks up the known owners. An unknown one, or one that was deleted and made again, ends the walk.
pub fn ancestry<'a>(review: &Review<'a>) -> Ancestry<'a> {
    let kueue = review.kueue();
    let is_queued =
        |(kind, holder)| kueue.runs(review.of(kind, holder).job().kind.framework) && has_a_queue(review, kind, holder);
    if review.holder.is_some_and(is_queued) {
        return Ancestry::QueuedParent;
    }
    if kueue.does(behaviour::ASKS_ONLY_THE_OWNERS_KIND) {
        return by_the_owners_kind(review);
    }
    let uid = |object: Node<'a>| object.at("metadata.uid").non_empty();
    let mut found = Ancestry::Independent;
    let mut current = review.object;
    for _ in 0..=MAX_OWNERS {
        let Some(owner) = Owner::of(current, kueue) else { return found };
        let Some(object) = owner.find(review) else { return owner.missing(review) };
        // An owner that was written by hand has no uid to differ.
        match uid(object) {
            Some(actual)
                if actual != owner.reference.field("uid").text() && kueue.does(behaviour::COMPARES_OWNER_UID) =>
            {
                return found;
            }
            Some(actual) if Some(actual) == uid(review.object) => break,
            _ => {}
        }
        if owner.is_integrated && has_a_queue(review, owner.kind, object) {
            found = Ancestry::QueuedParent;
        }
        current = object;
    }
    Ancestry::Endless
}

fn has_a_queue<'a>(review: &Review<'a>, kind: &'static Kind, owner: Node<'a>) -> bool {
    review.kueue().manages_all_jobs() || review.of(kind, owner).job().queue_field().non_empty().is_some()
}

fn by_the_owners_kind<'a>(review: &Review<'a>) -> Ancestry<'a> {
    let is_covered = match direct(review) {
        _ if *review.kind != POD => owner_framework_is_on(review),
        Some(owner) if *owner.kind == REPLICA_SET => match owner.find(review) {
            Some(set) => Owner::of(set, review.kueue()).is_some_and(|owner| owner.is_integrated),
            None => return owner.missing(review),
        },
        owner => owner.is_some_and(|owner| owner.is_integrated),
    };
    if is_covered { Ancestry::QueuedParent } else { Ancestry::Independent }
}
