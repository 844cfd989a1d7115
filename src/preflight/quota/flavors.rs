//! Whether a pod may run on the nodes of a ResourceFlavor.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use crate::core::{Node, Review, selector, shown};
use crate::installation::behaviour;
use crate::kinds::{RESOURCE_FLAVOR, RUNTIME_CLASS};
use crate::preflight::nodes::{repels, required_terms, tolerates, untolerated};
use crate::preflight::queue;

/// Each entry is held against every flavor, so a pod with more than this of them is taken to fit.
const MAX_CONSTRAINT_BYTES: usize = 32 << 10;

/// What keeps a pod off a flavor.
#[derive(Clone, Copy)]
pub enum Obstacle<'a> {
    Taint(Node<'a>),
    Selector {
        key: &'a str,
        wanted: &'a str,
        has: Option<&'a str>,
    },
    /// The first requirement that fails, in the first term.
    Affinity {
        key: &'a str,
        has: Option<&'a str>,
    },
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |key, has: Option<&str>| match has {
            Some(value) => format!("has {key}={value}"),
            None => format!("lacks the label {key} that another flavor of its group has"),
        };
        match *self {
            Self::Taint(taint) => f.write_str(&untolerated(parts_of(taint))),
            Self::Selector { key, wanted, has } => {
                write!(f, "{}, and nodeSelector asks for {}", label(key, has), shown(wanted))
            }
            Self::Affinity { key, has } => write!(f, "{}, which the required node affinity refuses", label(key, has)),
        }
    }
}

/// A flavor that is not known is no obstacle.
pub fn obstacle<'a>(review: &Review<'a>, group: Node<'a>, flavor: &str, pod_spec: Node<'a>) -> Option<Obstacle<'a>> {
    let flavor = review.catalog.get(&RESOURCE_FLAVOR, "", flavor)?.field("spec");
    let (taints, node_selector) = (flavor.field("nodeTaints"), pod_spec.field("nodeSelector"));
    taints.or(node_selector).or(pod_spec.field("affinity")).present()?;
    let (tolerations, terms) = (pod_spec.field("tolerations"), required_terms(pod_spec));
    if [tolerations, node_selector, terms].iter().any(|field| field.json().raw().len() > MAX_CONSTRAINT_BYTES) {
        return None;
    }
    let tolerations = tolerations.items().chain(flavor.field("tolerations").items());
    let keeps_off = |taint: &Node| {
        repels(&parts_of(*taint))
            && !tolerations.clone().any(|toleration| tolerates(toleration, parts_of(*taint)))
            && !runtime_class_may_tolerate(review, pod_spec, *taint)
    };
    let labels = flavor.field("nodeLabels");
    let selects = node_selector.exists() || terms.exists();
    let shared =
        (selects && review.kueue().does(behaviour::MATCHES_GROUP_LABEL_KEYS)).then(|| label_keys(review, group));
    // The flavor's value, or `None` for a key that is left to the nodes.
    let label = |key: &'a str| {
        Some(labels.key(key).str())
            .filter(|has| has.is_some() || shared.as_ref().is_some_and(|keys| keys.contains(key)))
    };
    let differs = |(key, wanted): (&'a str, Node<'a>)| {
        let (has, wanted) = (label(key)?, wanted.text());
        (has != Some(wanted)).then_some(Obstacle::Selector { key, wanted, has })
    };
    let taint = taints.items().find(keeps_off).map(Obstacle::Taint);
    taint.or_else(|| node_selector.entries().find_map(differs)).or_else(|| failed_affinity(terms, &label))
}

/// The keys of the node labels of all flavors in a resource group.
fn label_keys(review: &Review, group: Node) -> Arc<BTreeSet<String>> {
    let names = Vec::from_iter(queue::flavor_names(group).map(Node::text));
    review.catalog.shared(format!("label keys {}", names.join(" ")), || {
        let mut keys = BTreeSet::new();
        for flavor in names.iter().filter_map(|name| review.catalog.get(&RESOURCE_FLAVOR, "", name)) {
            keys.extend(flavor.at("spec.nodeLabels").entries().map(|(key, _)| key.into()));
        }
        keys
    })
}

/// The API server gives a Pod the tolerations of its RuntimeClass, and Kueue sees them unless it reads a template.
fn runtime_class_may_tolerate(review: &Review, pod_spec: Node, taint: Node) -> bool {
    let name = pod_spec.field("runtimeClassName").non_empty().filter(|_| review.job().kind.is_queued_as_stored_pods);
    name.is_some_and(|name| {
        let tolerations = review.catalog.get(&RUNTIME_CLASS, "", name).map(|class| class.at("scheduling.tolerations"));
        tolerations.is_none_or(|listed| listed.items().any(|toleration| tolerates(toleration, parts_of(taint))))
    })
}

fn parts_of(taint: Node<'_>) -> [&str; 3] {
    ["key", "value", "effect"].map(|name| taint.field(name).text())
}

/// One term that holds is enough.
fn failed_affinity<'a>(terms: Node<'a>, label: &dyn Fn(&'a str) -> Option<Option<&'a str>>) -> Option<Obstacle<'a>> {
    let fails = |requirement: Node<'a>| {
        let key = requirement.field("key").text();
        let has = label(key)?;
        (!selector::term_holds(requirement, has)).then_some(Obstacle::Affinity { key, has })
    };
    let mut first = None;
    for term in terms.items() {
        first = first.or(Some(term.field("matchExpressions").items().find_map(fails)?));
    }
    first
}
