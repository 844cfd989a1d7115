//! SparkApplication, which describes its driver and executors in fields of its own instead of pod templates.

use crate::core::json::quoted;
use crate::core::release::since;
use crate::core::{Kind, Node, Quantity, Review};
use crate::installation::Gate;
use crate::jobs::description::{NO_JOB, PodSets, job_kind};
use crate::jobs::layout::{CONTAINER_PARTS, Held, POD_PARTS, POD_TEMPLATE, layout};
use crate::jobs::{Hold, JobKind, PodSet};

pub static SPARK_APPLICATION: Kind =
    job_kind("sparkoperator.k8s.io", &["v1beta2"], "SparkApplication", "sparkapplications");

const ROLE: Held = Held::Part(&[
    ("template", POD_TEMPLATE),
    ("sidecars", Held::Value("[]core.Container")),
    ("podSecurityContext", Held::Value("core.PodSecurityContext")),
    ("", POD_PARTS),
    ("", CONTAINER_PARTS),
]);

pub(super) static OF_SPARK_APPLICATION: JobKind = JobKind {
    kind: &SPARK_APPLICATION,
    framework: "sparkoperator.k8s.io/sparkapplication",
    queued_in: since(0, 17),
    gate: Some(Gate::SparkApplicationIntegration),
    hold: Hold::Suspend { flag: "spec.suspend", managed_by: "", own_controller: "" },
    layout: layout(&[("driver", ROLE), ("executor", ROLE), ("", POD_PARTS)]),
    pod_sets,
    most_pods: Some(most_pods),
    has_whole_templates: false,
    may_be_unreviewed: true,
    #[cfg(test)]
    example: |pods, template| {
        let (mut executor, containers) = (template["spec"].clone(), &template["spec"]["containers"]);
        (executor["instances"], executor["sidecars"]) = (pods.into(), containers.clone());
        serde_json::json!({"mode": "cluster", "executor": executor})
    },
    ..NO_JOB
};

/// A role's fields that hold an amount: each with its resource, and whether it is the limit.
pub const SPARK_AMOUNTS: [(&str, &str, bool); 4] = [
    ("coreRequest", "cpu", false),
    ("coreLimit", "cpu", true),
    ("memory", "memory", false),
    ("memoryLimit", "memory", true),
];

/// The amount as a quantity, if it is one. Memory has Java's units, which Kueue reads in lower case only.
pub fn spark_amount<'a>(field: Node<'a>, resource: &str) -> Option<Node<'a>> {
    let text = field.str()?;
    let unit = text.strip_suffix(['b', 'B']).unwrap_or(text).chars().next_back()?.to_ascii_lowercase();
    let quantity = if resource == "memory" && "kmgtp".contains(unit) {
        format!("{}{}i", text.strip_suffix('b').unwrap_or(text).strip_suffix(unit)?, unit.to_ascii_uppercase())
    } else {
        text.into()
    };
    Quantity::parse(&quantity).ok().map(|_| field.reading_as(&quoted(&quantity)))
}

type Members<'a> = Vec<(&'a str, Node<'a>)>;

/// Kueue counts neither `cores` nor the overhead, and takes nothing but metadata from a role's `template`.
fn pod_sets<'a>(review: &Review<'a>) -> PodSets<'a> {
    let (driver, executor) = (review.object.at("spec.driver"), review.object.at("spec.executor"));
    let (size, pod) = (executor.field("instances"), |role| template(role, Vec::new(), Vec::new(), Vec::new()));
    let executors = PodSet { name: "executor", template: pod(executor), count: size.int().unwrap_or(0), size };
    Some(vec![PodSet::single("driver", pod(driver)), executors])
}

/// Spark itself gives every pod a request for cores and memory, and starts from the role's `template`.
fn most_pods<'a>(review: &Review<'a>) -> PodSets<'a> {
    let spec = review.object.field("spec");
    let pod = |role: Node<'a>| {
        let mut containers = role.at("template.spec.containers").items();
        let limits = containers.next().map(|first| first.at("resources.limits").entries().collect());
        let requests =
            vec![("cpu", role.field("cores").or(role.reading_as("1"))), ("memory", role.reading_as("\"1Gi\""))];
        template(role, requests, limits.unwrap_or_default(), containers.collect())
    };
    let (executor, dynamic) = (spec.field("executor"), spec.field("dynamicAllocation"));
    let option = |key| {
        Some(spec.field("sparkConf").key(key)).map(|it| it.reading_as(it.text())).filter(|it| it.json().int().is_some())
    };
    let size = executor.field("instances").present().or_else(|| option("spark.executor.instances"));
    let mut executors = PodSet::sized("executor", pod(executor), size.unwrap_or(executor.field("instances")));
    if dynamic.field("enabled").is_true()
        || spec.field("sparkConf").key("spark.dynamicAllocation.enabled").text() == "true"
    {
        let most = dynamic.field("maxExecutors");
        let unbounded = || most.reading_as(&i32::MAX.to_string());
        executors.grow(
            most.present().or_else(|| option("spark.dynamicAllocation.maxExecutors")).unwrap_or_else(unbounded),
            1,
        );
    }
    Some(vec![PodSet::single("driver", pod(spec.field("driver"))), executors])
}

/// The role's own amounts come before `requests` and `limits`.
fn template<'a>(role: Node<'a>, mut requests: Members<'a>, mut limits: Members<'a>, others: Vec<Node<'a>>) -> Node<'a> {
    let set = |amounts: &mut Members<'a>, resource: &'a str, amount: Option<Node<'a>>| {
        amounts.retain(|(name, _)| amount.is_none() || *name != resource);
        amounts.extend(amount.map(|amount| (resource, amount)));
    };
    for (field, resource, is_limit) in SPARK_AMOUNTS {
        set(if is_limit { &mut limits } else { &mut requests }, resource, spark_amount(role.field(field), resource));
    }
    if let Some(gpu) = role.at("gpu.name").non_empty() {
        set(&mut limits, gpu, Some(role.at("gpu.quantity")).filter(|count| count.int() > Some(0)));
    }
    let resources = role.composed(&[("requests", role.composed(&requests)), ("limits", role.composed(&limits))]);
    let own = role.composed(&[("name", role.reading_as("\"spark\"")), ("resources", resources)]);
    let containers = Vec::from_iter([own].into_iter().chain(role.field("sidecars").items()).chain(others));
    let copied = ["affinity", "initContainers", "nodeSelector", "priorityClassName", "tolerations"];
    let mut spec = Vec::from(copied.map(|name| (name, role.field(name))));
    spec.push(("containers", role.composed_list(&containers)));
    let over_the_templates = |name| {
        let (own, below) = (role.field(name), role.at("template.metadata").field(name));
        let mut merged = below.sorted_entries();
        merged.extend(own.entries());
        (name, own.composed(&Vec::from_iter(merged)))
    };
    let metadata = role.composed(&["annotations", "labels"].map(over_the_templates));
    role.composed(&[("metadata", metadata), ("spec", role.composed(&spec))])
}
