//! Misspelt fields of the custom kinds whose whole schema no module holds.

use crate::core::{Kind, MAX_FINDINGS, Node, Problem, suggest};
use crate::jobs::JobKind;

/// Some of the fields of one object. Only a name that is near one of them counts as unknown.
pub struct Fields(&'static [&'static str]);

pub const TOP: Fields = Fields(&["apiVersion", "kind", "metadata", "spec", "status"]);

pub fn spec_fields(kind: &Kind) -> Option<Fields> {
    JobKind::of(kind).map(|job| job.layout.spec_fields).filter(|fields| !fields.is_empty()).map(Fields)
}

impl Fields {
    pub fn find_unknown(&self, object: Node, found: &mut Vec<Problem>) {
        let unknown = object.fields().filter(|(name, _)| !self.0.contains(name));
        for (name, field) in unknown.take(MAX_FINDINGS + 1) {
            let hint = suggest::field_hint(name, self.0.iter().copied());
            if !hint.is_empty() {
                found.push(field.note(format!("unknown field{hint}")));
            }
        }
    }
}
