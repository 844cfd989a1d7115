//! Unknown fields and wrong types in Kubernetes' own types, which `built_in.txt` describes.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Found;
use crate::core::json::Type;
use crate::core::texts::same_text;
use crate::core::{MAX_FINDINGS, Node, Quantity, suggest};

type Fields = Vec<(&'static str, Shape)>;

/// What a field holds.
pub enum Shape {
    Any,
    String,
    Boolean,
    Int32,
    Int64,
    IntOrString,
    Quantity,
    List(Box<Shape>),
    Map(Box<Shape>),
    /// With its place in [`TYPES`].
    Object(Option<usize>),
}

/// A kind is named `apiVersion/Kind`, and any other type `group.Name`.
static PLACES: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| lines().map(|(name, _)| name).zip(0..).collect());

static TYPES: LazyLock<Vec<Fields>> = LazyLock::new(|| {
    let field = |field: &'static str| field.split_once(':').map(|(name, shape)| (name, Shape::named(shape)));
    lines().map(|(_, fields)| fields.split(' ').filter_map(field).collect()).collect()
});

fn lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("built_in.txt").lines().skip(1).filter_map(|line| line.split_once(' '))
}

impl Shape {
    pub fn named(name: &str) -> Self {
        match (name, name.split_at_checked(2)) {
            ("any", _) => Self::Any,
            ("string", _) => Self::String,
            ("boolean", _) => Self::Boolean,
            ("int32", _) => Self::Int32,
            ("int64", _) => Self::Int64,
            ("intOrString", _) => Self::IntOrString,
            ("quantity", _) => Self::Quantity,
            (_, Some(("[]", items))) => Self::List(Self::named(items).into()),
            (_, Some(("{}", values))) => Self::Map(Self::named(values).into()),
            _ => Self::Object(PLACES.get(name).copied()),
        }
    }
}

fn fields_of_kind(api_version: &str, kind: &str) -> Option<&'static Fields> {
    TYPES.get(*PLACES.get([api_version, kind].join("/").as_str())?)
}

pub fn is_known(api_version: &str, kind: &str) -> bool {
    fields_of_kind(api_version, kind).is_some()
}

impl Found {
    /// Says whether the kind is a built-in one.
    pub fn in_built_in_kind(&mut self, api_version: &str, kind: &str, object: Node) -> bool {
        let Some(fields) = fields_of_kind(api_version, kind) else { return false };
        for (name, value) in object.fields() {
            match type_of(fields, name) {
                Some(Shape::Map(_)) if kind == "Secret" => self.in_secret_data(value),
                Some(expected) => self.in_value(expected, name, value),
                // Files keep YAML anchors at the top.
                None if name.starts_with(['x', '.', '_']) => {}
                None => self.unknown_field(fields, name, value),
            }
        }
        true
    }

    /// `name` is the key that the value stands under.
    pub fn in_value(&mut self, expected: &Shape, name: &str, value: Node) {
        let json = value.json();
        let wanted = match (expected, json.json_type()) {
            (_, Type::Absent)
            | (Shape::Any, _)
            | (Shape::String | Shape::IntOrString, Type::String)
            | (Shape::Boolean, Type::Boolean) => return,
            (Shape::String, _) => "a string",
            (Shape::Boolean, _) => "true or false",
            (Shape::Int64, _) if json.int().is_some() => return,
            (Shape::Int32 | Shape::IntOrString, _) if let Some(number) = json.int() => match i32::try_from(number) {
                Ok(_) => return,
                Err(_) => "an integer of 32 bits",
            },
            (Shape::Int32 | Shape::Int64, _) => "an integer",
            (Shape::IntOrString, _) => "an integer or a string",
            (Shape::Quantity, Type::String | Type::Number) => return self.in_quantity(name, value),
            (Shape::Quantity, _) => "a quantity, such as 500m or 16Gi",
            (Shape::List(items), Type::List) => return value.items().for_each(|item| self.in_value(items, name, item)),
            (Shape::List(_), _) => "a list",
            (Shape::Map(values), Type::Object) => {
                return value.entries().for_each(|(key, entry)| self.in_value(values, key, entry));
            }
            (Shape::Object(place), Type::Object) => return self.in_object(*place, value),
            (Shape::Map(_) | Shape::Object(_), _) => "an object",
        };
        if self.mistyped.len() <= MAX_FINDINGS {
            self.mistyped.push(value.wrong_type(wanted));
        }
    }

    fn in_object(&mut self, place: Option<usize>, object: Node) {
        let Some(fields) = place.and_then(|place| TYPES.get(place)) else { return };
        // A key with no value counts too: `limit:` above lines that were not indented enough.
        for (name, json) in object.json().members() {
            match type_of(fields, name) {
                Some(expected) => self.in_value(expected, name, object.member(name, json)),
                None => self.unknown_field(fields, name, object.member(name, json)),
            }
        }
    }

    fn unknown_field(&mut self, fields: &Fields, name: &str, value: Node) {
        if self.unknown.len() <= MAX_FINDINGS {
            let hint = suggest::field_hint(name, fields.iter().map(|(known, _)| *known));
            self.unknown.push(value.note(format!("unknown field{hint}")));
        }
    }

    /// No message shows a Secret's value.
    fn in_secret_data(&mut self, data: Node) {
        let mistyped = data.entries().filter(|(_, value)| value.json().str().is_none()).take(MAX_FINDINGS + 1);
        self.mistyped.extend(mistyped.map(|(_, value)| value.note("must be a string; put the value in quotes")));
        if data.json().json_type() != Type::Object {
            self.mistyped.push(data.note("must be an object, with a key for each value"));
        }
    }

    fn in_quantity(&mut self, resource: &str, value: Node) {
        let text = value.json().str().unwrap_or(value.json().raw()).trim_ascii();
        let is_of_bytes = || {
            ["memory", "storage", "sizeLimit"].iter().any(|end| resource.ends_with(end))
                || resource.contains("hugepages-")
        };
        match (Quantity::parse(text), text.strip_suffix('m')) {
            (Err(error), _) if self.mistyped.len() <= MAX_FINDINGS => {
                self.mistyped.push(value.invalid(error.to_string()))
            }
            // The API server itself writes 1.2Gi as 1288490188800m.
            (Ok(amount), Some(number))
                if amount > Quantity::ZERO
                    && amount < Quantity::from_units(10_000)
                    && is_of_bytes()
                    && self.tiny.len() <= MAX_FINDINGS =>
            {
                self.tiny.push(
                    value.note(format!("{text} is {number} thousandths of a byte; write {number}Mi or {number}M")),
                );
            }
            _ => {}
        }
    }
}

fn type_of<'f>(fields: &'f Fields, name: &str) -> Option<&'f Shape> {
    fields.iter().find(|(known, _)| same_text(known, name)).map(|(_, expected)| expected)
}

#[cfg(test)]
pub fn has_type(name: &str) -> bool {
    PLACES.contains_key(name)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use crate::files::built_in_faults;

    fn said(kind: &str, object: Value) -> Vec<String> {
        let found = built_in_faults("v1", kind, &object.to_string()).unwrap();
        found
            .iter()
            .map(|finding| format!("{} {}", finding.rule, finding.message.replace("spec.containers[0].", "")))
            .collect()
    }

    #[rstest]
    #[case::sound(json!({"ports": [{"containerPort": 80.0}], "env": null, "resources": {"limits": {"cpu": 0.5}}}), "")]
    #[case::limit(json!({"resources": {"limit": null}}), r#"unknown-field resources.limit: unknown field; did you mean "limits"?"#)]
    #[case::number(json!({"env": [{"value": 1}]}), "field-type env[0].value: Invalid value: 1: must be a string; put the value in quotes")]
    #[case::text_for_list(json!({"command": "ls"}), r#"field-type command: Invalid value: "ls": must be a list, not a string"#)]
    #[case::text_for_flag(json!({"tty": "true"}), r#"field-type tty: Invalid value: "true": must be true or false, not a string"#)]
    #[case::too_wide(json!({"ports": [{"hostPort": 2147483648_i64}]}), "field-type ports[0].hostPort: Invalid value: 2147483648: must be an integer of 32 bits, not this number")]
    #[case::port_by_name(json!({"livenessProbe": {"tcpSocket": {"port": "http"}}}), "")]
    #[case::millibytes(json!({"resources": {"limits": {"memory": "512m"}}}), "tiny-quantity resources.limits[memory]: 512m is 512 thousandths of a byte; write 512Mi or 512M")]
    #[case::millicores(json!({"resources": {"limits": {"cpu": "512m"}}}), "")]
    #[case::as_stored(json!({"resources": {"limits": {"memory": "1288490188800m"}}}), "")]
    fn in_a_container(#[case] container: Value, #[case] expected: &str) {
        assert_eq!(said("Pod", json!({"spec": {"containers": [container]}})).concat(), expected);
    }

    #[test]
    fn a_quantity_must_parse() {
        let found = said("ResourceQuota", json!({"spec": {"hard": {"memory": "16GB"}}}));
        assert!(found.concat().starts_with(r#"field-type spec.hard[memory]: Invalid value: "16GB""#), "{found:?}");
    }

    #[test]
    fn a_secrets_value_is_never_shown() {
        let found = said("Secret", json!({"stringData": {"pin": 1234}, "data": "1234"}));
        assert!(found.len() == 2 && !found.concat().contains("1234"), "{found:?}");
    }

    #[test]
    fn what_the_cluster_writes_is_left_alone() {
        assert_eq!(said("Pod", json!({"status": {"new": 1}, "metadata": {"managedFields": [{"new": 1}]}})), [""; 0]);
    }

    #[test]
    fn a_custom_kind_with_a_built_in_name_is_not_known() {
        assert_eq!(built_in_faults("batch.volcano.sh/v1", "Job", "{}"), None);
    }
}
