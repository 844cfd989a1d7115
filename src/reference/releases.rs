//! What the Helm chart must know of each release.

use serde_json::{Map, Value, json};

use crate::core::Release;
use crate::installation::{KUEUE, Project, TRAINER, gate};
use crate::{jobs, kueue};

/// The releases that the modules follow, the names that their settings take, and the framework of each kind of job.
pub fn releases() -> Value {
    let project = |project: Project, describe: &dyn Fn(Release) -> Value| {
        let releases = Map::from_iter(project.releases().map(|release| (release.to_string(), describe(release))));
        json!({"default": project.default.to_string(), "versions": project.versions, "releases": releases})
    };
    let queued = jobs::ALL.iter().filter(|job| !job.framework.is_empty()).map(|job| {
        let through_pods = job.is_a_server();
        json!({"kind": job.kind.name, "resource": job.kind.plural, "framework": job.framework, "throughPods": through_pods})
    });
    let settings = super::settings_schema();
    let resources = settings.pointer("/properties/kueue/properties/resources/properties").and_then(Value::as_object);
    json!({
        "kueue": project(KUEUE, &of_kueue),
        "trainer": project(TRAINER, &|_| json!({})),
        "jobs": Vec::from_iter(queued),
        "resourceSettings": Vec::from_iter(resources.into_iter().flat_map(Map::keys)),
    })
}

fn of_kueue(release: Release) -> Value {
    let on = gate::READ.iter().filter(|(_, life)| life.on_by_default.contains(release)).map(|(name, _)| *name);
    let newest = kueue::schemas::SERVED
        .iter()
        .filter_map(|(kind, served)| Some((kind.plural.into(), served.versions_in(release).next()?.into())));
    json!({
        "apiVersions": Map::from_iter(newest),
        "frameworks": Vec::from_iter(jobs::frameworks::names(release)),
        "gates": Vec::from_iter(gate::names(release)),
        "gatesOn": Vec::from_iter(on),
    })
}
