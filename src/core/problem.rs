//! What is wrong with one field, in the form of a Kubernetes field error.

use std::fmt;

use super::json::{Type, quoted};
use super::{Node, Origin, Segment, suggest};

/// Longer values and paths are cut short in a message.
const MAX_VALUE_CHARACTERS: usize = 80;
const MAX_PATH_CHARACTERS: usize = 600;

/// Kubernetes' own labels for a field error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorType {
    Invalid,
    Required,
    Forbidden,
    Unsupported,
    Duplicate,
    NotFound,
    TooMany,
    TooLong,
}

impl ErrorType {
    pub fn label(self) -> &'static str {
        match self {
            Self::Invalid => "Invalid value",
            Self::Required => "Required value",
            Self::Forbidden => "Forbidden",
            Self::Unsupported => "Unsupported value",
            Self::Duplicate => "Duplicate value",
            Self::NotFound => "Not found",
            Self::TooMany => "Too many",
            Self::TooLong => "Too long",
        }
    }
}

/// One fault. It is made from the [`Node`] at fault, so its path and value cannot disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "hand it to the report"]
pub struct Problem {
    pub(super) origin: Origin,
    /// The place in the object under review; empty when the value belongs to another document.
    pub(super) place: Vec<Segment>,
    /// The place in a TrainJob's runtime, for a value that the job has from there.
    pub(super) runtime_place: Vec<Segment>,
    pub(super) field: String,
    error_type: Option<ErrorType>,
    value: Option<String>,
    detail: String,
    pub(super) verbatim: bool,
}

impl Problem {
    /// Leaves the path out of the message, for refusals that name no field in a cluster.
    pub fn without_field(self) -> Self {
        Self { field: String::new(), ..self }
    }

    pub fn written_in_runtime(self, value: Node) -> Self {
        Self { runtime_place: value.segments(), ..self }
    }

    /// Shows the sentence alone, with no path before it and no rule id after it: for texts that scripts match.
    pub fn verbatim(self) -> Self {
        Self { verbatim: true, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefixes = [Some(self.field.as_str()), self.error_type.map(ErrorType::label), self.value.as_deref()];
        for prefix in prefixes.into_iter().flatten().filter(|prefix| !prefix.is_empty() && !self.verbatim) {
            write!(f, "{prefix}: ")?;
        }
        f.write_str(&self.detail)
    }
}

/// Each `detail` says what is wrong and what would pass. The path and a scalar value are shown before it.
impl Node<'_> {
    pub fn invalid(self, detail: impl Into<String>) -> Problem {
        self.problem(Some(ErrorType::Invalid), detail.into())
    }

    pub fn required(self, detail: impl Into<String>) -> Problem {
        self.problem(Some(ErrorType::Required), detail.into())
    }

    pub fn forbidden(self, detail: impl Into<String>) -> Problem {
        self.problem(Some(ErrorType::Forbidden), detail.into())
    }

    pub fn duplicate(self, detail: impl Into<String>) -> Problem {
        self.problem(Some(ErrorType::Duplicate), detail.into())
    }

    pub fn not_found(self, detail: impl Into<String>) -> Problem {
        self.problem(Some(ErrorType::NotFound), detail.into())
    }

    pub fn too_many(self, detail: impl Into<String>) -> Problem {
        self.problem(Some(ErrorType::TooMany), detail.into())
    }

    pub fn too_long(self, detail: impl Into<String>) -> Problem {
        self.problem(Some(ErrorType::TooLong), detail.into())
    }

    /// `found` is none of `allowed`. The message lists them, and the nearest.
    pub fn unsupported(self, found: &str, allowed: &[&str]) -> Problem {
        let detail = match allowed {
            [] => "there is nothing to choose from; define it first, or remove this".into(),
            _ => format!("use {}{}", suggest::one_of(allowed), suggest::hint(found, allowed.iter().copied())),
        };
        Problem { value: Some(shown(found)), ..self.problem(Some(ErrorType::Unsupported), detail) }
    }

    /// A remark with no error type, for warnings and for refusals that are not field errors.
    pub fn note(self, detail: impl Into<String>) -> Problem {
        self.problem(None, detail.into())
    }

    #[cold]
    pub fn problem(self, error_type: Option<ErrorType>, mut detail: String) -> Problem {
        let json = self.json();
        let value = match (error_type, json.json_type()) {
            (None | Some(ErrorType::Required | ErrorType::Forbidden | ErrorType::TooLong), _) => None,
            (_, Type::String) => json.str().map(shown),
            (_, Type::Number | Type::Boolean) => Some(shortened(json.raw(), MAX_VALUE_CHARACTERS)),
            _ => None,
        };
        let (root, origin) = self.document();
        if origin == Origin::Catalog {
            let (kind, name) = (root.json().get("kind"), root.json().get("metadata").get("name"));
            detail += &format!(" (in {} {})", kind.str().unwrap_or("the object"), shown(name.str().unwrap_or("")));
        }
        let place = if matches!(origin, Origin::Object | Origin::OldObject) { self.segments() } else { Vec::new() };
        let field = shortened(&self.path(), MAX_PATH_CHARACTERS);
        Problem { origin, place, runtime_place: Vec::new(), field, error_type, value, detail, verbatim: false }
    }
}

/// A user's text as it appears in a message: in quotes, escaped, and cut short if it is long.
pub fn shown(text: &str) -> String {
    quoted(&shortened(text, MAX_VALUE_CHARACTERS))
}

pub(super) fn shortened(text: &str, limit: usize) -> String {
    match (text.len() > limit).then(|| text.get(..text.char_indices().nth(limit)?.0)).flatten() {
        Some(start) => format!("{start}…"),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::core::testing::node;

    #[test]
    fn reads_like_a_kubernetes_field_error() {
        let spec = node(json!({"spec": {"stopPolicy": "hold", "count": -1}})).field("spec");
        assert_eq!(
            spec.field("stopPolicy").unsupported("hold", &["None", "Hold"]).to_string(),
            r#"spec.stopPolicy: Unsupported value: "hold": use "None" or "Hold"; did you mean "Hold"?"#
        );
        assert_eq!(spec.field("count").invalid("too low").to_string(), "spec.count: Invalid value: -1: too low");
        assert_eq!(spec.field("name").required("add it").to_string(), "spec.name: Required value: add it");
        assert_eq!(spec.note("as it is").verbatim().to_string(), "as it is");
    }

    #[test]
    fn a_long_value_is_cut_short() {
        let message = node(json!({"a": "é".repeat(81)})).field("a").invalid("no").to_string();
        assert_eq!(message, format!("a: Invalid value: \"{}…\": no", "é".repeat(80)));
    }
}
