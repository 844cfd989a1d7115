//! Asks the cluster through Kubewarden's host calls, and tells the host's errors apart.

use crate::core::json::{Json, quoted, write};
use crate::core::{Kind, Retention, Scratch, shown};

/// The way from a module to its cluster.
pub trait Cluster {
    /// Makes one call of Kubewarden's `kubernetes` capability, such as `get_resource`. An error is the host's text.
    fn call(&self, operation: &str, request: &[u8]) -> Result<Vec<u8>, String>;
}

/// One get or list. The namespace is empty for a kind that has none, and for a list of all namespaces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Question<'a> {
    pub kind_name: &'static str,
    pub namespace: &'a str,
    pub name: Option<&'a str>,
}

impl Question<'_> {
    /// Whether the host answers it from a watch.
    pub fn is_a_list(&self, kind: &Kind) -> bool {
        self.name.is_none() || kind.retention == Retention::Watch
    }
}

/// The object or list, nothing if the object does not exist, or why it could not be read.
pub(super) type Answer<'a> = Result<Option<Json<'a>>, &'a str>;

pub(super) const FORBIDDEN: &str = "access is forbidden; let the policy server's service account read the kind";
const NOT_GRANTED: &str = "access is not granted; add the kind to the policy's contextAwareResources";
const NOT_INSTALLED: &str = "the kind is not installed";

/// Whether a failure comes of how the cluster is set up, so that no object of the kind can be had.
pub(super) fn is_out_of_reach(failure: &str) -> bool {
    [FORBIDDEN, NOT_GRANTED, NOT_INSTALLED].iter().any(|cause| failure.contains(cause))
}

#[derive(Debug, PartialEq, Eq)]
enum Failure {
    NotFound,
    NotInstalled,
    NotGranted,
    Forbidden,
    Other,
}

impl Failure {
    fn of(error: &str, kind: &Kind, api_version: &str) -> Self {
        let says = |words: &str| error.contains(words);
        if says(&format!("Cannot find {api_version}/{} named '", kind.name)) {
            Self::NotFound
        } else if says("has not been granted access") {
            Self::NotGranted
        } else if says("orbidden") {
            Self::Forbidden
        } else if says("Cannot find resource ") || says("error finding resource ") && (says("404") || says("not f")) {
            Self::NotInstalled
        } else {
            Self::Other
        }
    }

    fn cause(&self) -> &'static str {
        match self {
            Self::NotInstalled => NOT_INSTALLED,
            Self::NotGranted => NOT_GRANTED,
            Self::Forbidden => FORBIDDEN,
            Self::NotFound | Self::Other => "the lookup failed",
        }
    }
}

/// Asks for each version of the kind in turn, since a cluster may serve only an older one. The `apiVersion` `last`
/// comes after the others.
pub(super) fn ask<'a>(
    cluster: &dyn Cluster,
    kind: &Kind,
    question: Question,
    last: &str,
    scratch: &'a Scratch,
) -> Answer<'a> {
    let mut outcome = (Failure::Other, String::new());
    let mut api_versions = Vec::from_iter(kind.versions.iter().map(|version| kind.api_version(version)));
    if api_versions.first().is_some_and(|preferred| preferred == last) {
        api_versions.rotate_left(1);
    }
    for api_version in api_versions {
        let (operation, request) = host_call(&api_version, kind, question);
        let answer = cluster.call(operation, request.as_bytes()).and_then(|bytes| {
            let text = String::from_utf8(bytes).map_err(|_| "the answer is not UTF-8")?;
            Json::parse(&text, scratch).map_err(|error| format!("the answer is {error}"))
        });
        let error = match answer {
            Ok(list) if question.name.is_some() && question.is_a_list(kind) => {
                return Ok(list.get("items").items().find(|it| it.get("metadata").get("name").str() == question.name));
            }
            Ok(found) => return Ok(Some(found)),
            Err(error) => error,
        };
        match Failure::of(&error, kind, &api_version) {
            Failure::NotFound => return Ok(None),
            // The grant may cover only the version that was tried first.
            Failure::NotGranted if outcome.0 == Failure::NotInstalled => break,
            failure => outcome = (failure, error),
        }
        if outcome.0 != Failure::NotInstalled {
            break;
        }
    }
    let subject = question
        .name
        .map_or_else(|| format!("list {}", kind.plural), |name| format!("get {} {}", kind.name, shown(name)));
    // The host goes on with the chain of causes, and a stack trace if it has one.
    let first_line = outcome.1.lines().next().unwrap_or_default();
    Err(scratch.keep(&format!("cannot {subject}: {} ({first_line})", outcome.0.cause())))
}

fn host_call(api_version: &str, kind: &Kind, question: Question) -> (&'static str, String) {
    let mut members = vec![("api_version", quoted(api_version)), ("kind", quoted(kind.name))];
    if !question.namespace.is_empty() {
        members.push(("namespace", quoted(question.namespace)));
    }
    let operation = if question.is_a_list(kind) {
        members.extend(question.name.map(|name| ("field_selector", quoted(&["metadata.name=", name].concat()))));
        members.push(("field_masks", field_masks(kind)));
        if question.namespace.is_empty() { "list_resources_all" } else { "list_resources_by_namespace" }
    } else {
        members.extend(question.name.map(|name| ("name", quoted(name))));
        members.push(("disable_cache", (kind.retention == Retention::Nothing).to_string()));
        "get_resource"
    };
    (operation, write::object_of(&mut members.into_iter()))
}

/// The host copies every item of a list for every request, and a Node or a queue is mostly status that no rule reads.
fn field_masks(kind: &Kind) -> String {
    let read = kind.read.iter().filter(|path| !path.starts_with("metadata"));
    write::list(&Vec::from_iter(["apiVersion", "kind", "metadata"].iter().chain(read).map(|path| quoted(path))))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use rstest::rstest;
    use serde_json::Value;

    use super::*;
    use crate::jobs::JOB;
    use crate::jobs::owners;
    use crate::kinds::{COHORT, LOCAL_QUEUE};

    /// Fails every call with this text, and keeps the requests.
    struct Failing(&'static str, RefCell<Vec<Value>>);

    impl Cluster for Failing {
        fn call(&self, _: &str, request: &[u8]) -> Result<Vec<u8>, String> {
            self.1.borrow_mut().push(serde_json::from_slice(request).unwrap());
            Err(self.0.into())
        }
    }

    fn get(kind: &Kind, error: &'static str) -> (String, Vec<Value>) {
        let (cluster, scratch) = (Failing(error, RefCell::default()), Scratch::default());
        let question = Question { kind_name: kind.name, namespace: "team", name: Some("a") };
        (ask(&cluster, kind, question, "", &scratch).err().unwrap().into(), cluster.1.take())
    }

    #[test]
    fn a_failure_keeps_the_first_line_and_is_told_by_all_of_them() {
        let (failure, _) = get(&JOB, "ApiError\n\nCaused by:\n    Forbidden\n\nStack backtrace:\n   0: anyhow::error");
        assert_eq!(failure, format!(r#"cannot get Job "a": {FORBIDDEN} (ApiError)"#));
    }

    #[test]
    fn owners_are_asked_for_with_the_cache_off_and_queues_with_it_on() {
        let is_off = |kind| get(kind, "down").1[0]["disable_cache"] == true;
        assert!(owners::KINDS.iter().copied().all(is_off));
        assert!(!is_off(&LOCAL_QUEUE));
    }

    #[test]
    fn a_cohort_is_asked_for_by_a_list_of_its_name_with_the_fields_that_rules_read() {
        let request = &get(&COHORT, "down").1[0];
        assert_eq!((&request["field_selector"], &request["name"]), (&"metadata.name=a".into(), &Value::Null));
        assert!(request["field_masks"].as_array().unwrap().contains(&"spec.resourceGroups".into()));
    }

    #[rstest]
    #[case("Callback evaluation failure: Cannot find batch/v1/Job named 'forbidden' inside of…", Failure::NotFound)]
    #[case("Cannot find resource batch/v1/Job", Failure::NotInstalled)]
    #[case("error finding resource batch/v1 / Job: ApiError: 404 page not found", Failure::NotInstalled)]
    #[case("error finding resource batch/v1 / Job: connection refused", Failure::Other)]
    #[case("Policy has not been granted access to Kubernetes batch/v1/Job resources", Failure::NotGranted)]
    #[case("ApiError: jobs.batch \"a\" is forbidden: User cannot get resource", Failure::Forbidden)]
    fn tells_the_hosts_errors_apart(#[case] error: &str, #[case] expected: Failure) {
        assert_eq!(Failure::of(error, &JOB, "batch/v1"), expected);
    }
}
