//! With `clusterLookups`, what the catalog lacks comes through Kubewarden's host calls.

use std::sync::{Arc, Mutex};

use batchwarden_host::{Lookup, LookupError, Metadata, Module, Response};
use rstest::rstest;
use serde_json::{Value, json};

use crate::objects::{queued_job, runtime, trainjob};
use crate::support::{ALL_IN_ONE, assert_refused, assert_untouched, create, module, with};

const FORBIDDEN: &str = "ApiError: User \"policy-server\" cannot get resource: Forbidden";

fn lookups_on() -> Value {
    json!({"clusterLookups": true})
}

/// The module in a cluster that holds `objects`, and a record of what it asks.
pub fn in_cluster(name: &str, objects: Vec<Value>) -> (Module, Arc<Mutex<Vec<Lookup>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let record = asked.clone();
    let module = module(name).with_cluster(move |lookup| {
        record.lock().unwrap().push(lookup.clone());
        let mut found = objects.iter().filter(|object| {
            let namespace = object["metadata"]["namespace"].as_str();
            // An API server serves an object in each version of its kind.
            object["apiVersion"].as_str().unwrap().split('/').next() == lookup.api_version.split('/').next()
                && object["kind"] == lookup.kind
                && namespace.zip(lookup.namespace.as_deref()).is_none_or(|(its, wanted)| its == wanted)
        });
        match &lookup.name {
            Some(name) => {
                found.find(|object| object["metadata"]["name"] == *name).cloned().ok_or(LookupError::NotFound)
            }
            None => Ok(json!({"items": found.collect::<Vec<_>>()})),
        }
    });
    (module, asked)
}

pub fn without_grants(name: &str) -> Module {
    let module = module(name);
    let metadata = Metadata { context_aware_resources: Vec::new(), ..module.metadata().clone() };
    module.with_metadata(metadata)
}

fn failing(name: &str, error: LookupError) -> Module {
    module(name).with_cluster(move |_| Err(error.clone()))
}

fn send_trainjob(module: &Module) -> Response {
    module.validate(&create(&trainjob()), &lookups_on())
}

#[test]
fn a_runtime_is_found_with_one_get() {
    let (module, asked) = in_cluster("trainjob-validation", vec![runtime()]);
    assert_untouched(&send_trainjob(&module));
    let asked = asked.lock().unwrap();
    let asked: Vec<_> = asked.iter().map(|it| (it.kind.as_str(), it.name.as_deref())).collect();
    assert_eq!(asked, [("ClusterTrainingRuntime", Some("test-runtime"))]);
}

#[rstest]
#[case::lookups_are_off(json!({}), false)]
#[case::the_catalog_has_it(with(lookups_on(), json!({"catalog": [runtime()]})), true)]
fn the_cluster_is_not_asked_when(#[case] settings: Value, #[case] allowed: bool) {
    let (module, asked) = in_cluster("trainjob-validation", vec![runtime()]);
    assert_eq!(module.validate(&create(&trainjob()), &settings).allowed, allowed);
    assert_eq!(*asked.lock().unwrap(), []);
}

#[rstest]
#[case::not_found(LookupError::NotFound, 403, "spec.RuntimeRef: Invalid value")]
#[case::not_installed(LookupError::KindNotInstalled, 500, "the kind is not installed")]
fn a_missing_runtime_is_told_from_a_missing_kind(#[case] error: LookupError, #[case] code: u16, #[case] cause: &str) {
    for name in ["trainjob-validation", ALL_IN_ONE] {
        assert_refused(&send_trainjob(&failing(name, error.clone())), code, cause);
    }
}

#[rstest]
#[case::forbidden(FORBIDDEN)]
#[case::connection_lost_in_discovery(
    "error finding resource trainer.kubeflow.org/v1alpha1 / ClusterTrainingRuntime: ServiceError: client error (Connect)"
)]
fn a_failed_lookup_is_never_read_as_not_found(#[case] cause: &str) {
    for name in ["trainjob-validation", ALL_IN_ONE] {
        assert_refused(&send_trainjob(&failing(name, LookupError::Failed(cause.into()))), 500, cause);
    }
}

#[test]
fn a_lookup_that_is_not_granted_says_so() {
    let response = send_trainjob(&without_grants("trainjob-validation"));
    assert_refused(&response, 500, "has not been granted access");
}

#[rstest]
#[case::forbidden(failing("batch-preflight", LookupError::Failed(FORBIDDEN.into())), "Forbidden")]
#[case::not_granted(without_grants("batch-preflight"), "has not been granted access")]
fn preflight_warns_that_it_could_not_check(#[case] module: Module, #[case] cause: &str) {
    let job = with(queued_job(), json!({"spec": {"suspend": true}}));
    let settings = with(lookups_on(), json!({"preflight": {"level": "deny"}}));
    let response = module.validate(&create(&job), &settings);
    assert!(response.allowed, "{response:?}");
    assert!(response.warnings.iter().any(|warning| warning.contains(cause)), "{response:?}");
}

/// policy-server would never answer the list.
#[test]
fn nothing_is_listed_once_a_get_was_forbidden() {
    let module = module("batch-preflight").with_cluster(|lookup| {
        assert!(lookup.name.is_some(), "listed {}", lookup.kind);
        Err(LookupError::Failed(FORBIDDEN.into()))
    });
    let response = module.validate(&create(&queued_job()), &lookups_on());
    assert!(response.allowed && response.warnings.iter().any(|warning| warning.contains("Forbidden")), "{response:?}");
}

#[test]
fn a_job_that_names_its_controller_takes_no_lookup_for_defaults() {
    let (module, asked) = in_cluster("kueue-job-defaults", Vec::new());
    let job = with(queued_job(), json!({"spec": {"managedBy": "example.com/other"}}));
    assert!(module.validate(&create(&job), &lookups_on()).allowed);
    assert_eq!(*asked.lock().unwrap(), []);
}

/// A second try would be a call to the API server in every request, since policy-server remembers no failure.
#[rstest]
#[case::defaults("kueue-job-defaults", "0.19", &["v1beta2 LocalQueue", "v1beta2 ClusterQueue"])]
#[case::defaults_before_v1beta2("kueue-job-defaults", "0.14", &["v1beta1 LocalQueue", "v1beta1 ClusterQueue"])]
#[case::validation("kueue-job-validation", "0.19", &[])]
fn a_queued_job_takes_only_these_lookups(#[case] name: &str, #[case] release: &str, #[case] expected: &[&str]) {
    let (job, version) = (queued_job(), if release == "0.14" { "v1beta1" } else { "v1beta2" });
    let request = create(&job);
    let metadata = json!({"name": job["metadata"]["labels"]["kueue.x-k8s.io/queue-name"]});
    let queue = |kind, spec| json!({"apiVersion": format!("kueue.x-k8s.io/{version}"), "kind": kind, "metadata": metadata, "spec": spec});
    let queues = vec![queue("LocalQueue", json!({"clusterQueue": metadata["name"]})), queue("ClusterQueue", json!({}))];
    let (module, asked) = in_cluster(name, queues);
    let gates = (release == "0.14").then(|| json!({"MultiKueueBatchJobWithManagedBy": true}));
    let settings = with(lookups_on(), json!({"kueue": {"version": release, "featureGates": gates}}));
    assert!(module.validate(&request, &settings).allowed);
    let asked = asked.lock().unwrap();
    let asked = asked.iter().map(|it| format!("{} {}", it.api_version.trim_start_matches("kueue.x-k8s.io/"), it.kind));
    assert_eq!(Vec::from_iter(asked), expected);
}
