//! One thing that a rule has to say.

use super::Problem;
use super::json::push_printable;
use super::problem::shortened;

const MAX_MESSAGE_CHARACTERS: usize = 2000;

/// One step of the way to a value. Keys stay apart, since those of labels hold dots.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    /// A field of an object or an entry of a map.
    Key(String),
    /// An item of a list.
    Index(usize),
}

/// What a finding does to the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Refuses it.
    Error,
    /// Lets it through, with a word to the user.
    Warning,
    /// The rule could not be checked, because the catalog lacks what it needs. A cluster's users never see these.
    Unchecked,
}

/// One error or warning. Its texts are single lines with no control characters, whatever the object held.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule.
    pub rule: String,
    /// Whether it refuses the request.
    pub severity: Severity,
    /// The way to the value in the object, which may be absent. Empty when the object as a whole is meant.
    pub path: Vec<Segment>,
    /// The way to the value in a TrainJob's runtime, if it was written there. `path` then leads to the `runtimeRef`.
    pub runtime_path: Vec<Segment>,
    /// The path as a cluster spells it, which is not always the real one.
    pub field: String,
    /// The whole sentence, path included.
    pub message: String,
    /// The HTTP status that an error refuses with.
    pub(crate) code: u16,
    pub(crate) verbatim: bool,
}

impl Finding {
    pub(crate) fn new(rule: &str, severity: Severity, code: u16, problem: Problem) -> Self {
        Self {
            rule: rule.into(),
            severity,
            field: printable(&problem.field),
            message: printable(&shortened(&problem.to_string(), MAX_MESSAGE_CHARACTERS)),
            path: problem.place,
            runtime_path: problem.runtime_place,
            code,
            verbatim: problem.verbatim,
        }
    }

    /// A finding that concerns no value of the object.
    pub(crate) fn general(rule: &str, severity: Severity, code: u16, message: &str) -> Self {
        Self {
            rule: rule.into(),
            severity,
            path: Vec::new(),
            runtime_path: Vec::new(),
            field: String::new(),
            message: printable(&shortened(message, MAX_MESSAGE_CHARACTERS)),
            code,
            verbatim: false,
        }
    }

    /// The message without the path in front of it.
    pub fn detail(&self) -> &str {
        let after_field = self.message.strip_prefix(&self.field).and_then(|rest| rest.strip_prefix(": "));
        after_field.unwrap_or(&self.message)
    }

    pub(super) fn order(&self) -> (Severity, &[Segment], &str, &str) {
        (self.severity, &self.path, &self.rule, &self.message)
    }

    /// The line that a cluster's user sees.
    pub(crate) fn line(&self) -> String {
        if self.verbatim { self.message.clone() } else { format!("{} [{}]", self.message, self.rule) }
    }
}

pub(crate) fn printable(text: &str) -> String {
    let (plain, rest) = text.split_at(text.bytes().take_while(|byte| matches!(byte, b' '..=b'~')).count());
    let mut out = String::from(plain);
    rest.chars().for_each(|character| push_printable(&mut out, character));
    out
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::core::testing::node;

    #[test]
    fn control_characters_in_a_key_stay_text() {
        let problem = node(json!({})).label("a\n\x1b[2J").required("add it");
        let finding = Finding::new("a-rule", Severity::Error, 403, problem);
        assert_eq!(finding.line(), r"metadata.labels[a\n\u001b[2J]: Required value: add it [a-rule]");
    }
}
