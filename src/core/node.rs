//! The view through which rules read an object: a value that knows how it was reached.

use std::collections::BTreeMap;

use super::json::{Json, Type};
use super::{Problem, Quantity, Scratch, Segment};

/// Which document a value belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Object,
    OldObject,
    /// An object that exists in the cluster.
    Catalog,
    /// The settings, the rest of the request, or anything else.
    Other,
}

#[derive(Clone, Copy)]
enum Link<'a> {
    Root(Origin),
    Field(Node<'a>, &'a str),
    Key(Node<'a>, &'a str),
    Index(Node<'a>, usize),
    Alias(Node<'a>, &'a str),
    /// At the place of another value, with parts that have places of their own.
    Composed(Node<'a>, &'a [(&'a str, Node<'a>)]),
}

struct Step<'a> {
    json: Json<'a>,
    link: Link<'a>,
}

/// A value, present or not, and its path.
///
/// Reading through an absent parent gives an absent value with the full path, so rules need no checks on the way
/// down. Reading a value as a type that it does not have gives nothing too, and refuses the request with that path.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a Step<'a>);

impl<'a> Node<'a> {
    pub fn root(json: Json<'a>, origin: Origin) -> Self {
        Self::new(json, Link::Root(origin))
    }

    #[inline(always)]
    fn new(json: Json<'a>, link: Link<'a>) -> Self {
        Self(json.scratch().arena.alloc(Step { json, link }))
    }

    /// The bare value: no path, and no complaint about types.
    #[inline(always)]
    pub fn json(self) -> Json<'a> {
        self.0.json
    }

    pub fn scratch(self) -> &'a Scratch {
        self.json().scratch()
    }

    #[inline(always)]
    pub fn exists(self) -> bool {
        self.json().exists()
    }

    /// This value if it is present.
    pub fn present(self) -> Option<Self> {
        self.exists().then_some(self)
    }

    /// This value if it is present, and otherwise `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        if self.exists() { self } else { fallback }
    }

    /// The same value under the path that upstream reports it at. Its place in the file stays the real one.
    pub fn shown_as(self, path: &str) -> Self {
        Self::new(self.json(), Link::Alias(self, self.scratch().keep(path)))
    }

    pub(super) fn standing_for(self, json: Json<'a>, parts: &'a [(&'a str, Self)]) -> Self {
        Self::new(json, Link::Composed(self, parts))
    }

    #[inline(always)]
    fn child(self, json: Json<'a>, link: Link<'a>) -> Self {
        match self.0.link {
            Link::Composed(_, parts) => Self::part(parts, json, link),
            _ => Self::new(json, link),
        }
    }

    #[cold]
    fn part(parts: &[(&str, Self)], json: Json<'a>, link: Link<'a>) -> Self {
        let found = match link {
            Link::Field(_, name) | Link::Key(_, name) => parts.iter().find(|(key, _)| *key == name),
            Link::Index(_, index) => parts.get(index),
            _ => None,
        };
        found.map_or_else(|| Self::new(json, link), |(_, part)| *part)
    }

    /// A field of an object, spelt `parent.name`.
    #[inline(never)]
    pub fn field(self, name: &'a str) -> Self {
        self.member(name, self.value_of(name))
    }

    #[inline(always)]
    fn value_of(self, key: &str) -> Json<'a> {
        let json = self.json();
        json.at_position(json.position_among_plain_keys(key).unwrap_or_else(|| self.position_otherwise(key)))
    }

    #[cold]
    fn position_otherwise(self, key: &str) -> u32 {
        self.object().get(key).position().unwrap_or(u32::MAX)
    }

    /// A field several levels down: `at("spec.template")` is `field("spec").field("template")`.
    #[inline(never)]
    pub fn at(self, dotted: &'a str) -> Self {
        let (mut node, mut rest) = (self, dotted);
        while let Some(dot) = rest.bytes().position(|byte| byte == b'.')
            && let Some((name, after)) = rest.split_at_checked(dot)
        {
            (node, rest) = (node.field(name), after.get(1..).unwrap_or_default());
        }
        node.field(rest)
    }

    /// An entry of a map, spelt `parent[key]`.
    #[inline(never)]
    pub fn key(self, key: &'a str) -> Self {
        self.child(self.value_of(key), Link::Key(self, key))
    }

    /// The entries of a map, each spelt `parent[key]`.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let present = self.object().members().filter(|(_, value)| value.exists());
        present.map(move |(key, value)| (key, self.child(value, Link::Key(self, key))))
    }

    /// The entries of a map, by key. Collecting them would link a sort as well.
    pub fn sorted_entries(self) -> BTreeMap<&'a str, Self> {
        let mut sorted = BTreeMap::new();
        sorted.extend(self.entries());
        sorted
    }

    /// The fields of an object, each spelt `parent.name`.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let present = self.object().members().filter(|(_, value)| value.exists());
        present.map(move |(name, value)| (name, self.member(name, value)))
    }

    /// The node of a field that was found through [`Json`].
    #[inline(always)]
    pub fn member(self, name: &'a str, value: Json<'a>) -> Self {
        self.child(value, Link::Field(self, name))
    }

    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        self.list().items().enumerate().map(move |(index, item)| self.item_at(index, item))
    }

    /// The node of an item that was found through [`Json`].
    #[inline(always)]
    pub fn item_at(self, index: usize, item: Json<'a>) -> Self {
        self.child(item, Link::Index(self, index))
    }

    /// One item of a list. This walks the list, so loop over [`Self::items`] instead of over indices.
    pub fn item(self, index: usize) -> Self {
        self.item_at(index, self.list().items().nth(index).unwrap_or(self.json().absent()))
    }

    /// The first item of a list whose field `key` is `value`.
    pub fn find(self, key: &'a str, value: &str) -> Option<Self> {
        self.items().find(|item| item.field(key).str() == Some(value))
    }

    /// The number of items in a list.
    pub fn len(self) -> usize {
        self.list().items().count()
    }

    /// Whether a list or map is absent or holds nothing.
    pub fn is_empty(self) -> bool {
        self.json().items().next().is_none() && self.json().members().all(|(_, value)| !value.exists())
    }

    #[inline(never)]
    pub fn str(self) -> Option<&'a str> {
        self.json().str().or_else(|| self.misread("a string"))
    }

    /// The string, or `""` when it is absent, as Go reads it.
    pub fn text(self) -> &'a str {
        self.str().unwrap_or_default()
    }

    /// The string, unless it is absent or empty.
    pub fn non_empty(self) -> Option<&'a str> {
        self.str().filter(|text| !text.is_empty())
    }

    pub fn int(self) -> Option<i64> {
        self.json().int().or_else(|| self.misread("an integer"))
    }

    pub fn bool(self) -> Option<bool> {
        self.json().bool().or_else(|| self.misread("true or false"))
    }

    pub fn is_true(self) -> bool {
        self.bool() == Some(true)
    }

    pub fn quantity(self) -> Option<Quantity> {
        let json = self.present()?.json();
        let text = json.str().unwrap_or_else(|| if json.json_type() == Type::Number { json.raw() } else { "?" });
        let parsed = Quantity::parse(text.trim_ascii());
        parsed.map_err(|error| self.scratch().note_misread(|| self.invalid(error.to_string()))).ok()
    }

    #[inline(always)]
    pub(super) fn object(self) -> Json<'a> {
        self.container(Type::Object, "an object")
    }

    #[inline(always)]
    pub(super) fn list(self) -> Json<'a> {
        self.container(Type::List, "a list")
    }

    #[inline(always)]
    fn container(self, expected: Type, described: &str) -> Json<'a> {
        if self.json().json_type() != expected {
            self.misread::<()>(described);
        }
        self.json()
    }

    #[inline(always)]
    pub(super) fn misread<T>(self, expected: &str) -> Option<T> {
        if self.exists() {
            self.note_wrong_type(expected);
        }
        None
    }

    #[cold]
    fn note_wrong_type(self, expected: &str) {
        self.scratch().note_misread(|| self.wrong_type(expected));
    }

    pub fn wrong_type(self, expected: &str) -> Problem {
        let found = match self.json().json_type() {
            Type::Absent => "null",
            Type::Boolean | Type::Number if expected == "a string" => {
                return self.invalid("must be a string; put the value in quotes");
            }
            Type::Boolean => "a boolean",
            Type::Number => "this number",
            Type::String => "a string",
            Type::List => "a list",
            Type::Object => "an object",
        };
        self.invalid(format!("must be {expected}, not {found}"))
    }

    /// The value that holds this one, and the way from there to here.
    pub(super) fn parent(self) -> Option<(Self, Segment)> {
        match self.0.link {
            Link::Root(_) => None,
            Link::Field(parent, name) | Link::Key(parent, name) => Some((parent, Segment::Key(name.into()))),
            Link::Index(parent, index) => Some((parent, Segment::Index(index))),
            Link::Alias(real, _) | Link::Composed(real, _) => real.parent(),
        }
    }

    /// The root of the document, and which document it is.
    pub fn document(self) -> (Self, Origin) {
        match self.0.link {
            Link::Root(origin) => (self, origin),
            Link::Field(up, _) | Link::Key(up, _) | Link::Index(up, _) | Link::Alias(up, _) => up.document(),
            Link::Composed(real, _) => real.document(),
        }
    }

    /// The way from the root to this value.
    pub fn segments(self) -> Vec<Segment> {
        let Some((parent, last)) = self.parent() else { return Vec::new() };
        let mut segments = parent.segments();
        segments.push(last);
        segments
    }

    /// The path as Kubernetes spells it in an error, such as `metadata.labels[app]`.
    pub fn path(self) -> String {
        match self.0.link {
            Link::Root(_) => String::new(),
            Link::Alias(_, path) => path.into(),
            Link::Composed(real, _) => real.path(),
            Link::Key(parent, key) => format!("{}[{key}]", parent.path()),
            Link::Index(parent, index) => format!("{}[{index}]", parent.path()),
            Link::Field(parent, name) => match parent.path() {
                above if above.is_empty() => name.into(),
                above => format!("{above}.{name}"),
            },
        }
    }
}

/// Shortcuts into the `metadata` of an object or a template.
impl<'a> Node<'a> {
    pub fn name(self) -> &'a str {
        self.field("metadata").field("name").text()
    }

    pub fn labels(self) -> Self {
        self.field("metadata").field("labels")
    }

    pub fn label(self, key: &'a str) -> Self {
        self.labels().key(key)
    }

    pub fn annotations(self) -> Self {
        self.field("metadata").field("annotations")
    }

    pub fn annotation(self, key: &'a str) -> Self {
        self.annotations().key(key)
    }

    pub fn is_being_deleted(self) -> bool {
        self.field("metadata").field("deletionTimestamp").exists()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::core::testing::node;

    #[test]
    fn the_path_follows_the_way_a_value_was_read() {
        let job = node(json!({"spec": {"roles": {"a.b": [{"n": 1}]}}}));
        let count = job.at("spec.roles").key("a.b").item(0).field("n");
        assert_eq!((count.path().as_str(), count.int()), ("spec.roles[a.b][0].n", Some(1)));
        assert_eq!(job.label("team").path(), "metadata.labels[team]");
    }

    #[test]
    fn an_alias_changes_the_spelling_and_keeps_the_place() {
        let name = node(json!({})).at("spec.ref").shown_as("spec.Ref").field("name");
        assert_eq!(name.path(), "spec.Ref.name");
        assert_eq!(name.segments(), ["spec", "ref", "name"].map(|key| Segment::Key(key.into())));
    }

    #[test]
    fn a_wrong_type_is_noted_once_and_null_is_not() {
        let job = node(json!({"spec": "text", "status": null}));
        assert_eq!((job.at("spec.a").int(), job.at("spec.b").int(), job.at("status.c").int()), (None, None, None));
        let noted: Vec<_> = job.scratch().take_misreads().iter().map(Problem::to_string).collect();
        assert_eq!(noted, [r#"spec: Invalid value: "text": must be an object, not a string"#]);
    }
}
