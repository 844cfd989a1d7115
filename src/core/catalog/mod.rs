//! The objects that exist in the cluster: those of the `catalog` setting, and then those that a lookup finds.

mod buckets;
mod index;
mod lookup;
mod members;
mod names;
mod shared;
mod source;

use std::cell::RefCell;
use std::collections::BTreeMap;

pub use index::Index;
use index::scope;
pub use lookup::Cluster;
use lookup::{Answer, Question};
use members::Members;
pub(super) use shared::Trace;
pub use source::{Source, split_entry};

use super::json::Json;
use super::{Kind, Lookup, Node, Origin};

/// The most host calls for one request. An evaluation has two seconds.
const MAX_LOOKUPS: usize = 512;

/// How a rule fared with the catalog.
#[derive(Debug, Default)]
pub(in crate::core) struct Usage {
    pub consulted: bool,
    pub missed: bool,
    pub failure: Option<String>,
}

/// A failed lookup reads as "nothing" to the rule, and is noted here: the runner then discards what the rule concluded
/// and reports the failure. So no rule can take a failure for "not found".
pub struct Catalog<'a> {
    settings: Json<'a>,
    index: &'a Index,
    source: Source<'a>,
    unserved: &'static str,
    answers: RefCell<BTreeMap<Question<'a>, Answer<'a>>>,
    /// The optional kinds that the cluster would not show.
    withheld: RefCell<Vec<&'static Kind>>,
    usage: RefCell<Usage>,
}

impl<'a> Catalog<'a> {
    /// `index` was built from these settings.
    pub fn new(settings: Json<'a>, index: &'a Index, source: Source<'a>) -> Self {
        let (answers, withheld, usage) = Default::default();
        Self { settings, index, source, unserved: "", answers, withheld, usage }
    }

    /// Asks for this `apiVersion` last. The host remembers no failure, so each try would be a call to the API server.
    pub fn not_expecting(self, unserved: &'static str) -> Self {
        Self { unserved, ..self }
    }

    /// One object, of any API version. `namespace` is ignored for a kind that has none.
    pub fn get(&self, kind: &'static Kind, namespace: &str, name: &str) -> Option<Node<'a>> {
        let namespace = scope(kind, namespace);
        // The host puts the name into a URL as it is.
        let is_name = |text: &str| {
            !text.starts_with('.') && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"-._:".contains(&b))
        };
        let can_exist = || !name.is_empty() && name.len() <= 253 && is_name(name) && is_name(namespace);
        let found = self
            .listed(kind, namespace, name)
            .or_else(|| (self.is_live() && can_exist()).then(|| self.ask(kind, namespace, Some(name)))?);
        let mut usage = self.usage.borrow_mut();
        (usage.consulted, usage.missed) = (true, usage.missed || found.is_none());
        found.map(|object| Node::root(object, Origin::Catalog))
    }

    /// All objects of a kind in one namespace. Prefer [`Self::get`]: each list keeps a watch open.
    pub fn list(&self, kind: &'static Kind, namespace: &str) -> Vec<Node<'a>> {
        let mut objects = self.given(kind, namespace);
        let live = self.ask(kind, scope(kind, namespace), None).map(|list| self.unlisted(kind, list));
        objects.extend(self.nodes(live.unwrap_or_default()));
        objects
    }

    /// Those of [`Self::list`] that the `catalog` setting holds, by name. It never asks the cluster.
    pub fn given(&self, kind: &Kind, namespace: &str) -> Vec<Node<'a>> {
        let listed = self.index.shelf(kind).map(|shelf| shelf.list(self.settings, namespace).into_values().collect());
        self.nodes(listed.unwrap_or_default())
    }

    /// The objects whose [parent](Kind::parent_of) has this name. With lookups on, this lists the kind.
    pub fn members(&self, kind: &'static Kind, parent: &str) -> Vec<Node<'a>> {
        let mut members = self.index.shelf(kind).map(|shelf| shelf.members(self.settings, parent)).unwrap_or_default();
        if let Some(list) = self.ask(kind, "", None) {
            let live =
                self.shared(format!("members {}", kind.name), || Members::build(kind, &self.unlisted(kind, list)));
            members.extend(live.of(list, parent));
        }
        self.nodes(members)
    }

    fn nodes(&self, objects: Vec<Json<'a>>) -> Vec<Node<'a>> {
        self.usage.borrow_mut().consulted = true;
        objects.into_iter().map(|object| Node::root(object, Origin::Catalog)).collect()
    }

    fn listed(&self, kind: &Kind, namespace: &str, name: &str) -> Option<Json<'a>> {
        self.index.shelf(kind)?.get(self.settings, namespace, name)
    }

    /// The items of the cluster's list that the `catalog` setting lacks.
    fn unlisted(&self, kind: &'static Kind, list: Json<'a>) -> Vec<Json<'a>> {
        let is_unlisted = |object: &Json<'a>| {
            let text = |key| object.get("metadata").get(key).str().unwrap_or_default();
            self.listed(kind, text("namespace"), text("name")).is_none()
        };
        list.get("items").items().filter(is_unlisted).collect()
    }

    fn ask(&self, kind: &'static Kind, namespace: &str, name: Option<&str>) -> Option<Json<'a>> {
        let (cluster, scratch) = (self.cluster_for(kind)?, self.settings.scratch());
        let question = Question {
            kind_name: kind.name,
            namespace: scratch.keep(namespace),
            name: name.map(|name| scratch.keep(name)),
        };
        let mut answers = self.answers.borrow_mut();
        // policy-server never answers a list that RBAC forbids, so none is risked once a get was forbidden.
        let is_forbidden = |answer: &&Answer| answer.is_err_and(|failure| failure.contains(lookup::FORBIDDEN));
        let refusal = || question.is_a_list(kind).then(|| answers.values().find(is_forbidden))?;
        let known = answers.get(&question).or_else(refusal);
        let answer = match known {
            Some(answer) => *answer,
            None if answers.len() >= MAX_LOOKUPS => Err("this request needs more than the limit of 512 lookups"),
            None => *answers.entry(question).or_insert(lookup::ask(cluster, kind, question, self.unserved, scratch)),
        };
        answer.unwrap_or_else(|failure| {
            if kind.lookup == Lookup::Optional && lookup::is_out_of_reach(failure) {
                self.withheld.borrow_mut().push(kind);
            } else {
                self.usage.borrow_mut().failure.get_or_insert_with(|| failure.into());
            }
            None
        })
    }

    /// For a question that the rule can do without: a kind that is not installed or granted is no failure in `ask`.
    pub fn if_within_reach<T>(&self, ask: impl FnOnce() -> T) -> T {
        let had_failed = self.usage.borrow().failure.is_some();
        let answer = ask();
        self.usage.borrow_mut().failure.take_if(|failure| !had_failed && lookup::is_out_of_reach(failure));
        answer
    }

    /// What happened since the last call.
    pub(super) fn take_usage(&self) -> Usage {
        self.usage.take()
    }
}
