//! Where a custom kind holds values of Kubernetes' own types, so that the CLI finds misspelt fields in them.

/// A dotted path within `spec`, in which `*` is every item or entry, and what lies there.
pub type Places = &'static [(&'static str, Held)];

pub enum Held {
    /// A type of `files/built_in.txt`. `[]` before it makes a list, and `{}` a map.
    Value(&'static str),
    Part(Places),
    /// A whole object, which says its own kind.
    Object,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub places: Places,
    /// Some of the fields of `spec`, where no module holds its schema. A name that is near one is taken for a slip.
    pub spec_fields: &'static [&'static str],
}

/// No module reads a layout, and every request pays for a module's data.
const IS_KEPT: bool = !cfg!(target_family = "wasm");

pub const fn layout(places: Places) -> Layout {
    Layout { places: if IS_KEPT { places } else { &[] }, spec_fields: &[] }
}

impl Layout {
    pub const fn with_spec_fields(self, fields: &'static [&'static str]) -> Self {
        Self { spec_fields: if IS_KEPT { fields } else { &[] }, ..self }
    }
}

pub const POD_TEMPLATE: Held = Held::Value("core.PodTemplateSpec");
pub const CLAIM: Held = Held::Value("v1/PersistentVolumeClaim");
pub const ENV: Held = Held::Value("[]core.EnvVar");
pub const RESOURCES: Held = Held::Value("core.ResourceRequirements");
pub const STRINGS: Held = Held::Value("{}string");

/// Fields that a kind borrows from a container, under their own names.
pub const CONTAINER_PARTS: Held = Held::Part(&[
    ("env", ENV),
    ("envFrom", Held::Value("[]core.EnvFromSource")),
    ("resources", RESOURCES),
    ("securityContext", Held::Value("core.SecurityContext")),
    ("volumeMounts", Held::Value("[]core.VolumeMount")),
]);

/// The same, from a pod's spec.
pub const POD_PARTS: Held = Held::Part(&[
    ("affinity", Held::Value("core.Affinity")),
    ("containers", Held::Value("[]core.Container")),
    ("initContainers", Held::Value("[]core.Container")),
    ("nodeSelector", STRINGS),
    ("tolerations", Held::Value("[]core.Toleration")),
    ("volumes", Held::Value("[]core.Volume")),
]);
