//! A document that is a Kubernetes object of a kind that the library knows.

use batchwarden::files::{self, json};
use batchwarden::{Kind, Segment};

use crate::manifest::{Document, Location, Span, Step};
use crate::report::{Finding, Severity};

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub document: &'a Document,
    pub kind: &'static Kind,
    pub version: &'a str,
    /// Empty for a kind that has none.
    pub namespace: &'a str,
}

/// What makes two objects the same one, whatever their versions.
pub type Identity<'a> = (&'static str, &'a str, &'a str);

impl<'a> Object<'a> {
    pub fn new(document: &'a Document, default_namespace: &'a str) -> Option<Self> {
        let api_version = document.api_version.as_deref()?;
        let kind = Kind::find(api_version, document.kind.as_deref()?)?;
        let version = api_version.rsplit('/').next()?;
        let namespace = if kind.namespaced { document.namespace.as_deref().unwrap_or(default_namespace) } else { "" };
        Some(Object { document, kind, version, namespace })
    }

    pub fn has_rules(&self) -> bool {
        files::has_rules(self.kind, self.version)
    }

    pub fn identity(&self) -> Option<Identity<'a>> {
        Some((self.kind.name, self.namespace, self.document.name.as_deref()?))
    }

    /// Such as `Job vision/embed-images`.
    pub fn title(&self) -> String {
        let separator = if self.kind.namespaced { "/" } else { "" };
        let name = self.document.name.as_ref().or(self.document.generate_name.as_ref());
        format!("{} {}{separator}{}", self.kind.name, self.namespace, name.map_or("?", String::as_str))
    }

    pub fn create_request(&self) -> String {
        self.request("CREATE", &self.document.json, "null")
    }

    pub fn request(&self, operation: &str, object: &str, old: &str) -> String {
        let [operation, namespace, group, version, name] =
            [operation, self.namespace, self.kind.group, self.version, self.kind.name].map(json::quoted);
        let kind = json::object(&[("group", &group), ("version", &version), ("kind", &name)]);
        json::object(&[
            ("operation", &operation),
            ("kind", &kind),
            ("namespace", &namespace),
            ("object", object),
            ("oldObject", old),
        ])
    }

    /// An error or a warning of the library, at its place in the file.
    pub fn place(&self, finding: &batchwarden::Finding) -> Finding {
        place(self.document, finding)
    }

    pub fn start(&self) -> Span {
        self.document.start()
    }

    /// Whether it is more than a server that no queue has anything to do with.
    pub fn is_batch(&self) -> bool {
        !["", "apps"].contains(&self.kind.group) || self.document.json.contains("kueue.x-k8s.io/")
    }

    pub fn is_a_dump(&self) -> bool {
        self.document.locate([Step::Key("metadata"), Step::Key("uid")]).key
            != self.document.locate([Step::Key("metadata")]).key
    }

    /// Whether it is a job, from a dump, that has run.
    pub fn is_finished(&self) -> bool {
        self.document.has("status") && files::has_ended(&self.document.json)
    }
}

pub fn locate(document: &Document, path: &[Segment]) -> Location {
    document.locate(path.iter().map(|segment| match segment {
        Segment::Key(key) => Step::Key(key),
        Segment::Index(index) => Step::Index(*index),
    }))
}

pub fn place(document: &Document, finding: &batchwarden::Finding) -> Finding {
    let location = locate(document, &finding.path);
    let span = if [files::UNKNOWN_FIELD, files::MISSPELT_KEY].contains(&&*finding.rule) {
        location.key
    } else {
        location.value
    };
    let severity = if finding.severity == batchwarden::Severity::Error { Severity::Error } else { Severity::Warning };
    let placed = Finding::new(&finding.rule, severity, span, finding.detail());
    Finding { field: finding.field.clone(), path: finding.path.clone(), ..placed }
}
