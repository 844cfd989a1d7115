//! Kueue's own kinds.

use super::{global, namespaced};
use crate::core::{Kind, Retention};

pub(super) const KINDS: &[&Kind] = &[
    &CLUSTER_QUEUE,
    &LOCAL_QUEUE,
    &COHORT,
    &RESOURCE_FLAVOR,
    &WORKLOAD,
    &WORKLOAD_PRIORITY_CLASS,
    &ADMISSION_CHECK,
    &TOPOLOGY,
    &PROVISIONING_REQUEST_CONFIG,
    &MULTIKUEUE_CONFIG,
    &MULTIKUEUE_CLUSTER,
];

const GROUP: &str = "kueue.x-k8s.io";
const VERSIONS: &[&str] = &["v1beta2", "v1beta1"];
const SINCE_ALPHA: &[&str] = &["v1beta2", "v1beta1", "v1alpha1"];

pub static CLUSTER_QUEUE: Kind = Kind {
    parent_fields: &["cohortName", "cohort"],
    ..global(GROUP, VERSIONS, "ClusterQueue", "clusterqueues").reading(&[
        "spec.admissionChecks",
        "spec.admissionChecksStrategy",
        "spec.cohort",
        "spec.cohortName",
        "spec.namespaceSelector",
        "spec.preemption.withinClusterQueue",
        "spec.resourceGroups",
        "spec.stopPolicy",
    ])
};

pub static LOCAL_QUEUE: Kind =
    namespaced(GROUP, VERSIONS, "LocalQueue", "localqueues").reading(&["spec.clusterQueue", "spec.stopPolicy"]);

pub static COHORT: Kind = Kind {
    parent_fields: &["parentName", "parent"],
    // Most cohorts are only a name in their ClusterQueues.
    retention: Retention::Watch,
    ..global(GROUP, SINCE_ALPHA, "Cohort", "cohorts").reading(&[
        "spec.parent",
        "spec.parentName",
        "spec.resourceGroups",
    ])
};

pub static RESOURCE_FLAVOR: Kind = global(GROUP, VERSIONS, "ResourceFlavor", "resourceflavors").reading(&["spec"]);
pub static WORKLOAD: Kind =
    namespaced(GROUP, VERSIONS, "Workload", "workloads").uncached().reading(&["status.conditions"]);
pub static WORKLOAD_PRIORITY_CLASS: Kind = global(GROUP, VERSIONS, "WorkloadPriorityClass", "workloadpriorityclasses");
pub static ADMISSION_CHECK: Kind = global(GROUP, VERSIONS, "AdmissionCheck", "admissionchecks").reading(&[
    "metadata.uid",
    "spec.controllerName",
    "spec.parameters",
    "status.conditions",
]);
pub static TOPOLOGY: Kind = global(GROUP, SINCE_ALPHA, "Topology", "topologies").optional().reading(&["spec"]);
pub static PROVISIONING_REQUEST_CONFIG: Kind =
    global(GROUP, VERSIONS, "ProvisioningRequestConfig", "provisioningrequestconfigs").optional();
pub static MULTIKUEUE_CONFIG: Kind =
    global(GROUP, SINCE_ALPHA, "MultiKueueConfig", "multikueueconfigs").optional().reading(&["spec.clusters"]);
pub static MULTIKUEUE_CLUSTER: Kind = global(GROUP, SINCE_ALPHA, "MultiKueueCluster", "multikueueclusters").optional();
