//! A verdict as a ValidationResponse, and back.
//!
//! It is written by hand because the SDK's type holds the object as a `serde_json::Value`, which would round large
//! numbers and cost a second parse.

use crate::core::json::write::{list, object};
use crate::core::json::{Document, Json, quoted};
use crate::core::{Finding, Scratch, Segment, Severity, Verdict};

const SEVERITIES: [(Severity, &str); 3] =
    [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Unchecked, "unchecked")];

pub(super) fn write(verdict: &Verdict, with_findings: bool) -> Vec<u8> {
    let lines = |severity| Vec::from_iter(verdict.with_severity(severity).map(Finding::line));
    let warnings = Vec::from_iter(lines(Severity::Warning).iter().map(|line| quoted(line)));
    let code = verdict.code();
    let members = [
        ("code", code.map(|code| code.to_string())),
        ("message", code.map(|_| quoted(&lines(Severity::Error).join("\n")))),
        ("warnings", (!warnings.is_empty()).then(|| list(&warnings))),
        ("findings", with_findings.then(|| list(&Vec::from_iter(verdict.findings.iter().map(write_finding))))),
    ];
    let [code, message, warnings, findings] = members.each_ref().map(|(key, value)| (*key, value.as_deref()));
    let accepted = ("accepted", Some(if code.1.is_none() { "true" } else { "false" }));
    let members = [accepted, code, message, ("mutated_object", verdict.object.as_deref()), warnings, findings];
    object(&Vec::from_iter(members.into_iter().filter_map(|(key, value)| Some((key, value?))))).into_bytes()
}

fn write_finding(finding: &Finding) -> String {
    let Finding { rule, severity, path, runtime_path, field, message, code, verbatim } = finding;
    let severity = SEVERITIES.iter().find(|(known, _)| known == severity).map_or("", |(_, name)| name);
    let step = |segment: &Segment| match segment {
        Segment::Key(key) => quoted(key),
        Segment::Index(index) => index.to_string(),
    };
    let steps = |path: &[Segment]| list(&Vec::from_iter(path.iter().map(step)));
    object(&[
        ("rule", &quoted(rule)),
        ("severity", &quoted(severity)),
        ("path", &steps(path)),
        ("runtimePath", &steps(runtime_path)),
        ("field", &quoted(field)),
        ("message", &quoted(message)),
        ("code", &code.to_string()),
        ("verbatim", &verbatim.to_string()),
    ])
}

fn read_finding(json: Json) -> Option<Finding> {
    let text = |key| json.get(key).str().map(String::from);
    let segment = |json: Json| {
        json.str().map(|key| Segment::Key(key.into())).or_else(|| json.int()?.try_into().ok().map(Segment::Index))
    };
    Some(Finding {
        rule: text("rule")?,
        severity: SEVERITIES.iter().find(|(_, name)| json.get("severity").str() == Some(name))?.0,
        path: json.get("path").items().map(segment).collect::<Option<_>>()?,
        runtime_path: json.get("runtimePath").items().map(segment).collect::<Option<_>>()?,
        field: text("field")?,
        message: text("message")?,
        code: json.get("code").int()?.try_into().ok()?,
        verbatim: json.get("verbatim").bool()?,
    })
}

impl Verdict {
    /// Reads a module's response to a payload that had `"offline": true`.
    pub fn from_response(response: &[u8]) -> Result<Self, String> {
        let text = str::from_utf8(response).map_err(|_| "the module's answer is not UTF-8")?;
        let document = Document::parse(text).map_err(|error| format!("the module's answer is {error}"))?;
        let scratch = Scratch::default();
        let response = document.root(&scratch);
        let (findings, object) = (response.get("findings"), response.get("mutated_object"));
        match findings.items().map(read_finding).collect::<Option<_>>().filter(|_| findings.exists()) {
            Some(findings) => Ok(Self { findings, object: object.exists().then(|| object.raw().into()) }),
            None => Err(response.get("message").str().unwrap_or("the module's answer lists no findings").into()),
        }
    }
}
