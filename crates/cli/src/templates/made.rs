//! What Kustomize and operators make of a repository's files, so that its absence from them is no fault.

use std::collections::HashSet;

use batchwarden::files::json::quoted;
use rayon::prelude::*;
use serde_json::Value;

use crate::input::File;
use crate::object::Object;
use crate::report::Finding;

/// Kinds from which an operator makes a Secret, and where they name it if not by their own name.
const SECRET_MAKERS: [(&str, &str); 4] = [
    ("Certificate", "/spec/secretName"),
    ("ExternalSecret", "/spec/target/name"),
    ("SealedSecret", "/spec/template/metadata/name"),
    ("VaultStaticSecret", "/spec/destination/name"),
];
const GENERATORS: [(&str, &str); 2] = [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")];

/// For each object, the words by which a finding would miss it.
pub struct Made(HashSet<String>);

impl Made {
    pub fn of(files: &[&File]) -> Self {
        let mut made = HashSet::new();
        let mut add = |kind: &str, name: Option<&Value>| {
            made.extend(name.and_then(Value::as_str).map(|name| format!("there is no {kind} {}", quoted(name))));
        };
        let documents = files.par_iter().flat_map_iter(|file| &file.stream.documents);
        for document in documents.filter(|document| Object::new(document, "").is_none()).collect::<Vec<_>>() {
            let value = || serde_json::from_str::<Value>(&document.json).unwrap_or_default();
            if let Some((_, path)) = SECRET_MAKERS.iter().find(|(kind, _)| document.kind.as_deref() == Some(*kind)) {
                let maker = value();
                add("Secret", maker.pointer(path).or(maker.pointer("/metadata/name")));
            }
            for (key, kind) in GENERATORS.into_iter().filter(|(key, _)| document.has(key)) {
                value()
                    .get(key)
                    .and_then(Value::as_array)
                    .into_iter()
                    .flatten()
                    .for_each(|entry| add(kind, entry.get("name")));
            }
        }
        Self(made)
    }

    pub fn has_what_is_missed_by(&self, finding: &Finding) -> bool {
        finding.rule == "missing-reference"
            && finding.message.split_once(" in the namespace").is_some_and(|(claim, _)| self.0.contains(claim))
    }
}
