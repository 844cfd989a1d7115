//! AppWrapper, which queues any number of objects as one workload.

use super::{DEPLOYMENT, JOB, JOB_SET, POD, PYTORCH_JOB, STATEFUL_SET};
use crate::core::release::since;
use crate::core::{Kind, Node, Review};
use crate::jobs::description::{NO_JOB, PodSets, job_kind, suspended_in_spec};
use crate::jobs::layout::{Held, layout};
use crate::jobs::{JobKind, PodSet, parts};

pub static APP_WRAPPER: Kind = job_kind("workload.codeflare.dev", &["v1beta2"], "AppWrapper", "appwrappers");

/// AppWrapper's own webhook takes 8.
const MAX_DECLARED_POD_SETS: usize = 32;

pub(super) static OF_APP_WRAPPER: JobKind = JobKind {
    kind: &APP_WRAPPER,
    framework: "workload.codeflare.dev/appwrapper",
    queued_in: since(0, 11),
    hold: suspended_in_spec("workload.codeflare.dev/appwrapper-controller"),
    layout: layout(&[("components.*.template", Held::Object)]),
    pod_sets,
    most_pods: Some(most_pods),
    wraps: Some(|wrapper| components(wrapper).filter_map(|it| wrapped_job(it.field("template"))).collect()),
    has_whole_templates: false,
    may_be_unreviewed: true,
    takes_a_prebuilt_workload: since(0, 11),
    #[cfg(test)]
    example: |pods, template| {
        let spec = serde_json::json!({"parallelism": pods, "template": template});
        serde_json::json!({"components": [{"template": {"apiVersion": "batch/v1", "kind": "Job", "spec": spec}}]})
    },
    ..NO_JOB
};

fn components(wrapper: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    wrapper.at("spec.components").items()
}

fn wrapped_job(template: Node<'_>) -> Option<(&'static Kind, Node<'_>)> {
    let kind = Kind::find(template.field("apiVersion").text(), template.field("kind").text())?;
    JobKind::of(kind).map(|_| (kind, template))
}

fn pod_sets<'a>(review: &Review<'a>) -> PodSets<'a> {
    let of_component = |component: Node<'a>| match component.field("podSets").is_empty() {
        true => inferred(review, component.field("template")),
        false => declared(component),
    };
    let as_kueue_has_it = |(index, set): (usize, PodSet<'a>)| {
        let name = review.object.scratch().keep(&format!("{}-{index}", review.object.name()));
        PodSet { name, template: kueues_copy(set.template), ..set }
    };
    Some(components(review.object).flat_map(of_component).enumerate().map(as_kueue_has_it).collect())
}

/// It has no RuntimeClass, claims or pod-level resources, and its sidecars are plain init containers.
fn kueues_copy(template: Node<'_>) -> Node<'_> {
    let (spec, init) = (template.field("spec"), template.at("spec.initContainers"));
    let mut changes = Vec::from(["resourceClaims", "resources", "runtimeClassName"].map(|name| (name, spec.absent())));
    changes.retain(|(name, _)| spec.field(name).exists());
    if init.items().any(|container| container.field("restartPolicy").exists()) {
        let plain = init.items().map(|container| container.with(&[("restartPolicy", container.absent())]));
        changes.push(("initContainers", init.composed_list(&Vec::from_iter(plain))));
    }
    if changes.is_empty() { template } else { template.with(&[("spec", spec.with(&changes))]) }
}

/// What a job really runs, whatever its wrapper declares.
fn most_pods<'a>(review: &Review<'a>) -> PodSets<'a> {
    let others = components(review.object).filter(|it| wrapped_job(it.field("template")).is_none());
    let mut sets: Vec<_> = others.flat_map(declared).collect();
    for part in parts(review) {
        sets.extend(part.job().most_pods().unwrap_or_default());
    }
    Some(sets)
}

fn declared(component: Node<'_>) -> Vec<PodSet<'_>> {
    let sets = component.field("podSets").items().take(MAX_DECLARED_POD_SETS);
    sets.filter_map(|set| Some(PodSet::sized("", follow(component, set.field("path").text())?, set.field("replicas"))))
        .collect()
}

/// The value at a path such as `template.spec.workerGroupSpecs[0].template`.
fn follow<'a>(component: Node<'a>, path: &'a str) -> Option<Node<'a>> {
    path.split(['.', '[']).try_fold(component, |node, step| match step.strip_suffix(']') {
        Some(index) => {
            let index = index.parse().ok()?;
            node.json().items().nth(index).map(|_| node.item(index))
        }
        None => node.json().get(step).exists().then(|| node.field(step)),
    })
}

/// AppWrapper works out the pod sets of these kinds alone, and counts a Ray cluster's groups by `replicas` alone.
fn inferred<'a>(review: &Review<'a>, template: Node<'a>) -> Vec<PodSet<'a>> {
    let Some((kind, object)) = wrapped_job(template) else { return Vec::new() };
    let job = review.of(kind, object).job();
    if [&POD, &DEPLOYMENT, &STATEFUL_SET, &JOB, &JOB_SET, &PYTORCH_JOB].contains(&kind) {
        return job.pod_sets().unwrap_or_default().into_iter().map(|set| set.times(job.copies())).collect();
    }
    let cluster = job.kind.ray_cluster.filter(|_| *kind != super::RAY_SERVICE).and_then(|it| object.at(it).present());
    let Some(cluster) = cluster else { return Vec::new() };
    let groups = cluster.field("workerGroupSpecs").items();
    let workers = groups.map(|group| PodSet::sized("", group.field("template"), group.field("replicas")));
    [PodSet::single("", cluster.at("headGroupSpec.template"))].into_iter().chain(workers).collect()
}
