//! The objects that the tests send. A name is `NAMESPACE/NAME` where the kind has a namespace.

use serde_json::{Value, json};

pub const QUEUE: &str = "kueue.x-k8s.io/queue-name";
const KUEUE: &str = "kueue.x-k8s.io/v1beta2";
const TRAINER: &str = "trainer.kubeflow.org/v1alpha1";

pub trait Edit {
    /// Sets the field at `path`, and makes the objects on the way to it.
    fn with(self, path: &[&str], value: impl Into<Value>) -> Value;
    fn label(self, key: &str, value: &str) -> Value;
    fn owned_by(self, owner: &Value) -> Value;
}

impl Edit for Value {
    fn with(mut self, path: &[&str], value: impl Into<Value>) -> Value {
        *path.iter().fold(&mut self, |parent, key| &mut parent[key]) = value.into();
        self
    }

    fn label(self, key: &str, value: &str) -> Value {
        self.with(&["metadata", "labels", key], value)
    }

    fn owned_by(self, owner: &Value) -> Value {
        let reference = json!({
            "apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": true,
            "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"].as_str().unwrap_or("1"),
        });
        self.with(&["metadata", "ownerReferences"], [reference])
    }
}

pub fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    let metadata = match name.split_once('/') {
        Some((namespace, name)) => json!({"namespace": namespace, "name": name}),
        None => json!({"name": name}),
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
}

/// One GPU.
fn pod_spec() -> Value {
    let container = json!({"name": "node", "image": "trainer", "resources": {"limits": {"nvidia.com/gpu": "1"}}});
    json!({"restartPolicy": "Never", "containers": [container]})
}

pub fn pod(name: &str) -> Value {
    object("v1", "Pod", name, pod_spec())
}

pub fn job(name: &str) -> Value {
    object("batch/v1", "Job", name, json!({"template": {"spec": pod_spec()}}))
}

/// Its queue is named on the pod template. A Job with no label at all would inherit that one.
pub fn misqueued_job(name: &str) -> Value {
    job(name).label("app", "train").with(&["spec", "template", "metadata", "labels", QUEUE], "gpus")
}

pub fn cron_job(name: &str, job: &Value) -> Value {
    let template = json!({"metadata": job["metadata"], "spec": job["spec"]});
    object("batch/v1", "CronJob", name, json!({"schedule": "0 0 * * *", "jobTemplate": template}))
}

pub fn deployment(name: &str) -> Value {
    let labels = json!({"app": "server"});
    let template = json!({"metadata": {"labels": labels}, "spec": pod_spec().with(&["restartPolicy"], "Always")});
    object("apps/v1", "Deployment", name, json!({"selector": {"matchLabels": labels}, "template": template}))
}

fn replicated_jobs() -> Value {
    let template = json!({
        "metadata": {"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}},
        "spec": {"template": {"spec": pod_spec()}},
    });
    json!({"replicatedJobs": [{"name": "node", "template": template}]})
}

pub fn job_set(name: &str) -> Value {
    object("jobset.x-k8s.io/v1alpha2", "JobSet", name, replicated_jobs())
}

pub fn runtime(name: &str) -> Value {
    let spec = json!({"mlPolicy": {"numNodes": 1, "torch": {}}, "template": {"spec": replicated_jobs()}});
    object(TRAINER, "ClusterTrainingRuntime", name, spec)
}

pub fn train_job(name: &str, runtime: &str) -> Value {
    object(TRAINER, "TrainJob", name, json!({"runtimeRef": {"name": runtime}}))
}

pub fn flavor(name: &str) -> Value {
    object(KUEUE, "ResourceFlavor", name, json!({}))
}

/// In the cohort `lab`, on the flavor `h100`.
pub fn cluster_queue(name: &str, gpus: i32) -> Value {
    let group = json!({
        "coveredResources": ["nvidia.com/gpu"],
        "flavors": [{"name": "h100", "resources": [{"name": "nvidia.com/gpu", "nominalQuota": gpus.to_string()}]}],
    });
    object(
        KUEUE,
        "ClusterQueue",
        name,
        json!({"cohortName": "lab", "namespaceSelector": {}, "resourceGroups": [group]}),
    )
}

pub fn cohort(name: &str, gpus: i32) -> Value {
    object(KUEUE, "Cohort", name, json!({"resourceGroups": cluster_queue(name, gpus)["spec"]["resourceGroups"]}))
}

pub fn local_queue(name: &str, cluster_queue: &str) -> Value {
    object(KUEUE, "LocalQueue", name, json!({"clusterQueue": cluster_queue}))
}

pub fn workload(name: &str) -> Value {
    object(
        KUEUE,
        "Workload",
        name,
        json!({"podSets": [{"name": "main", "count": 1, "template": {"spec": pod_spec()}}]}),
    )
}

pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(items)})
}

/// The LocalQueue `team/gpus` reaches 12 GPUs: 8 of its own and 4 borrowed.
pub fn queues() -> Value {
    list([
        flavor("h100"),
        cluster_queue("research", 8),
        cluster_queue("spare", 4),
        local_queue("team/gpus", "research"),
    ])
}
