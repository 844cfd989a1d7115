//! Checks the values of Kubernetes' own types that a custom kind holds.

use super::Found;
use super::built_in::Shape;
use crate::core::Node;
use crate::core::json::Type;
use crate::jobs::layout::Held::{self, Object, Part, Value};
use crate::jobs::layout::{POD_TEMPLATE, Places};
use crate::jobs::{ALL, IN_A_JOB_SET, IN_A_RAY_JOB, IN_ROLES};

fn places(kind: &str) -> Places {
    match kind {
        "TrainingRuntime" | "ClusterTrainingRuntime" => &[("template.spec", Part(IN_A_JOB_SET))],
        "MXJob" => IN_ROLES,
        "RayCronJob" => &[("jobTemplate", Part(IN_A_RAY_JOB))],
        "Workload" => &[("podSets.*.template", POD_TEMPLATE)],
        _ => ALL.iter().find(|job| job.kind.name == kind).map_or(&[], |job| job.layout.places),
    }
}

impl Found {
    pub fn in_custom_kind(&mut self, kind: &str, object: Node) {
        self.in_value(&Shape::named("meta.ObjectMeta"), "metadata", object.field("metadata"));
        self.at("spec", &Part(places(kind)), object);
    }

    fn at(&mut self, path: &'static str, held: &Held, value: Node) {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        match (step, value.json().json_type(), held) {
            ("", _, Value(expected)) => self.in_value(&Shape::named(expected), "", value),
            ("", _, Part(places)) => places.iter().for_each(|(path, held)| self.at(path, held, value)),
            ("", Type::Object, Object) => {
                let kind = value.field("kind").text();
                if !self.in_built_in_kind(value.field("apiVersion").text(), kind, value) && kind != "AppWrapper" {
                    self.in_custom_kind(kind, value);
                }
            }
            ("*", Type::List, _) => value.items().for_each(|item| self.at(rest, held, item)),
            // Kubernetes spells a field's name after a dot, and a map's key, such as a role, in brackets.
            ("*", Type::Object, _) => {
                for (name, _) in value.json().members().take(MAX_WILD_FIELDS) {
                    let is_key = name.starts_with(|first: char| first.is_ascii_uppercase());
                    self.at(rest, held, if is_key { value.key(name) } else { value.field(name) });
                }
            }
            (_, Type::Object, _) => self.at(rest, held, value.field(step)),
            _ => {}
        }
    }
}

/// A spec has fewer fields than this, and a job fewer roles.
const MAX_WILD_FIELDS: usize = 64;

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::*;
    use crate::core::testing::node;
    use crate::files::built_in::has_type;
    use crate::files::kinds_with_rules;

    fn types(places: Places) -> Vec<&'static str> {
        let of_place = |(_, held): &'static (&str, Held)| match held {
            Value(name) => vec![name.trim_start_matches(['[', ']', '{', '}'])],
            Part(places) => types(places),
            Object => Vec::new(),
        };
        places.iter().flat_map(of_place).collect()
    }

    #[test]
    fn every_type_is_in_the_table() {
        for name in kinds_with_rules().flat_map(|kind| types(places(kind.name))) {
            assert!(name == "string" || has_type(name), "{name}");
        }
    }

    #[test]
    fn every_kind_of_job_is_covered() {
        for kind in kinds_with_rules().filter(|kind| crate::jobs::JobKind::of(kind).is_some()) {
            let is_built_in = has_type(&format!("{}/{}", kind.api_version(kind.versions[0]), kind.name));
            assert!(is_built_in || !places(kind.name).is_empty(), "{}", kind.name);
        }
    }

    #[rstest]
    #[case("TFJob", json!({"tfReplicaSpecs": {"PS": {"template": {"sepc": 1}}}}), "spec.tfReplicaSpecs[PS].template.sepc")]
    #[case("JobSet", json!({"replicatedJobs": [{"template": {"spec": {"x": 1}}}]}), "spec.replicatedJobs[0].template.spec.x")]
    #[case("RayService", json!({"rayClusterConfig": {"autoscalerOptions": {"resources": {"x": 1}}}}), "spec.rayClusterConfig.autoscalerOptions.resources.x")]
    #[case("TrainJob", json!({"initializer": {"model": {"env": [{"x": 1}]}}}), "spec.initializer.model.env[0].x")]
    #[case("SparkApplication", json!({"driver": {"memory": "512m", "tolerations": [{"x": 1}]}}), "spec.driver.tolerations[0].x")]
    #[case("AppWrapper", json!({"components": [{"template": {"apiVersion": "v1", "kind": "Pod", "spec": {"x": 1}}}]}), "spec.components[0].template.spec.x")]
    fn finds_an_unknown_field(#[case] kind: &str, #[case] spec: serde_json::Value, #[case] path: &str) {
        let mut found = Found::default();
        found.in_custom_kind(kind, node(json!({"spec": spec})));
        assert_eq!((found.unknown.len(), found.mistyped.len(), found.tiny.len()), (1, 0, 0));
        assert!(found.unknown[0].to_string().starts_with(&format!("{path}: unknown field")), "{}", found.unknown[0]);
    }
}
