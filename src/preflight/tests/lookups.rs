use std::cell::RefCell;

use rstest::rstest;
use serde_json::{Value, json};

use crate::core::{Cluster, Kind, Lookup};
use crate::jobs::keys::{PRIORITY_CLASS as PRIORITY_LABEL, QUEUE_NAME};
use crate::kinds::*;
use crate::preflight::BATCH_PREFLIGHT;
use crate::preflight::fixtures::*;

/// `team-a` has 8 GPUs, its Cohort 1 and a peer 3. It refuses one call, and fails a test on one that is not declared.
struct Live {
    forbids: &'static str,
    calls: RefCell<Vec<String>>,
}

impl Cluster for Live {
    fn call(&self, operation: &str, request: &[u8]) -> Result<Vec<u8>, String> {
        let request: Value = serde_json::from_slice(request).unwrap();
        let text = |key: &str| request[key].as_str().unwrap_or_default();
        let (kind, is_get) = (Kind::find(text("api_version"), text("kind")).unwrap(), operation == "get_resource");
        assert!(if is_get { BATCH_PREFLIGHT.gets } else { BATCH_PREFLIGHT.lists }.contains(&kind), "{request}");
        let name = text("field_selector").strip_prefix("metadata.name=").or(request["name"].as_str());
        let call = format!("{} {}", if name.is_some() { "get" } else { "list" }, kind.name);
        self.calls.borrow_mut().push(call.clone());
        if call == self.forbids {
            return Err("ApiError: forbidden".into());
        }
        if self.forbids == "new kinds" && kind.lookup == Lookup::Optional {
            return Err("Policy has not been granted access to Kubernetes resources".into());
        }
        let in_lab = json!({"cohortName": "lab"});
        let peer = object(&CLUSTER_QUEUE, "peer", with(gpu_quota(&[("a", nominal(3))]), in_lab.clone()));
        let mut objects = cluster_and(in_lab, [peer, object(&COHORT, "lab", gpu_quota(&[("a", nominal(1))]))]);
        objects.retain(|object| object["kind"] == kind.name && name.is_none_or(|it| object["metadata"]["name"] == it));
        if let Some(masks) = request["field_masks"].as_array() {
            objects.iter_mut().for_each(|object| *object = masked(object, masks));
        }
        let answer = if is_get { objects.pop() } else { Some(json!({"items": objects})) };
        let missing = || format!("Cannot find {}/{} named '{}'", text("api_version"), kind.name, text("name"));
        answer.map(|json| json.to_string().into_bytes()).ok_or_else(missing)
    }
}

fn masked(object: &Value, masks: &[Value]) -> Value {
    let only = |mask: &str| {
        let value = object.pointer(&["/", &mask.replace('.', "/")].concat())?;
        Some(mask.rsplit('.').fold(value.clone(), |inner, key| json!({key: inner})))
    };
    masks.iter().filter_map(|mask| only(mask.as_str()?)).fold(json!({}), with)
}

const FOR_PODS: [&str; 3] = ["list LimitRange", "get Namespace", "list ResourceQuota"];

/// The response, and the calls that it took.
fn review(job: Value, catalog: &[Value], forbids: &'static str) -> (Value, Vec<String>) {
    review_with(job, json!({"catalog": catalog, "preflight": super::denying()}), forbids)
}

fn review_with(job: Value, settings: Value, forbids: &'static str) -> (Value, Vec<String>) {
    let request =
        json!({"operation": "CREATE", "kind": {"group": "batch", "version": "v1", "kind": "Job"}, "object": job});
    let settings = with(settings, json!({"clusterLookups": true}));
    let live = Live { forbids, calls: RefCell::default() };
    let response =
        BATCH_PREFLIGHT.validate(json!({"request": request, "settings": settings}).to_string().as_bytes(), &live);
    (serde_json::from_slice(&response).unwrap(), live.calls.take())
}

#[rstest]
#[case::within_its_own_quota(8, true, &[])]
#[case::within_the_cohorts_own(9, true, &[])]
#[case::borrowing_from_a_peer(12, true, &["list ClusterQueue", "list Cohort"])]
#[case::too_large(13, false, &["list ClusterQueue", "list Cohort"])]
fn queues_are_listed_only_to_borrow_from(#[case] gpus: i64, #[case] accepted: bool, #[case] further: &[&str]) {
    let (response, calls) = review(gpu_job(gpus), &[], "");
    let always = ["get LocalQueue", "get ClusterQueue", "get ResourceFlavor", "get Cohort", "list LimitRange"];
    assert_eq!(response["accepted"], accepted, "{response}");
    assert_eq!(calls, [&always, further, &FOR_PODS[1..]].concat());
}

#[rstest]
#[case::not_by_default(json!({}), json!({}), 0)]
#[case::once_when_turned_on(json!({"nodeLookups": true}), json!({}), 1)]
#[case::not_for_rules_that_are_off(json!({"nodeLookups": true, "level": "off", "rules": {"exceeds-quota": "warn"}}), json!({}), 0)]
#[case::not_for_a_missing_queue(json!({"nodeLookups": true}), json!({"metadata": {"labels": {QUEUE_NAME: "gone"}}}), 0)]
fn nodes_are_listed(#[case] preflight: Value, #[case] change: Value, #[case] lists: usize) {
    let (_, calls) = review_with(with(gpu_job(1), change), json!({"preflight": preflight}), "");
    assert_eq!(calls.iter().filter(|call| *call == "list Node").count(), lists);
}

#[test]
fn nodes_that_are_not_granted_leave_the_job_alone() {
    let (response, _) = review_with(
        gpu_job(1),
        json!({"preflight": with(super::denying(), json!({"nodeLookups": true}))}),
        "list Node",
    );
    assert_eq!(response, json!({"accepted": true}));
}

#[test]
fn an_unqueued_job_asks_only_for_what_bears_on_its_pods() {
    let job = with(gpu_job(99), json!({"metadata": {"labels": null}}));
    assert_eq!(review(job, &[], ""), (json!({"accepted": true}), FOR_PODS.map(String::from).into()));
}

#[rstest]
#[case::granted("", false, 1)]
#[case::not_granted("new kinds", true, 0)]
fn a_kind_that_was_not_granted_is_passed_over(
    #[case] forbids: &'static str,
    #[case] accepted: bool,
    #[case] warnings: usize,
) {
    let container = json!({"envFrom": [{"secretRef": {"name": "a"}}, {"configMapRef": {"name": "a"}}]});
    let spec = json!({"serviceAccountName": "a", "volumes": [{"persistentVolumeClaim": {"claimName": "a"}}]});
    let (response, calls) = review(super::pods::job_of(container, spec), &[], forbids);
    assert_eq!(
        (&response["accepted"], response["warnings"].as_array().map_or(0, Vec::len)),
        (&json!(accepted), warnings)
    );
    assert_eq!(calls, [&FOR_PODS[..], &["get ServiceAccount", "get PersistentVolumeClaim"]].concat());
}

#[test]
fn a_queue_in_the_catalog_counts_instead_of_the_clusters() {
    let peer = object(&CLUSTER_QUEUE, "peer", with(gpu_quota(&[("a", nominal(2))]), json!({"cohortName": "lab"})));
    let (response, _) = review(gpu_job(12), &[peer], "");
    assert!(response["message"].as_str().unwrap().contains("at most 11:"), "{response}");
}

#[rstest]
fn a_failed_lookup_is_one_warning(
    #[values("get LocalQueue", "get ResourceFlavor", "get Cohort", "list LimitRange", "list ClusterQueue")]
    call: &'static str,
) {
    let (response, _) = review(gpu_job(13), &[], call);
    let warnings = response["warnings"].as_array().unwrap();
    assert_eq!((&response["accepted"], warnings.len()), (&json!(true), 1), "{response}");
    assert!(warnings[0].as_str().unwrap().starts_with("could not check whether this can start: cannot"));
}

#[rstest]
#[case::queue(QUEUE_NAME, "", r#"did you mean "main"? [unknown-queue]"#)]
#[case::queue_with_no_right_to_list(QUEUE_NAME, "list LocalQueue", "[unknown-queue]")]
#[case::priority_class(PRIORITY_LABEL, "", "[unknown-priority-class]")]
fn a_miss_in_the_cluster_is_a_finding(#[case] label: &str, #[case] forbids: &'static str, #[case] ending: &str) {
    let (response, _) = review(with(gpu_job(1), json!({"metadata": {"labels": {label: "mian"}}})), &[], forbids);
    assert!(response["message"].as_str().unwrap().ends_with(ending), "{response}");
}
