//! Workload. Written by `make schemas` from the CRDs; do not edit.

use super::*;
use crate::core::schema::*;

pub const SERVED: Served = Served { release, versions: &[("v1beta2", since(0, 15)), ("v1beta1", since(0, 6))] };
const V1BETA2: u8 = 1;
const V1BETA1: u8 = 2;

const POD_SETS_TEMPLATE_METADATA: Schema = open_object(&[("annotations", map(&STRING)), ("labels", map(&STRING))]);
const RESOURCES: Schema = open_object(&[("limits", map(&QUANTITY)), ("requests", map(&QUANTITY))]);
const CONTAINERS: Schema = open_object(&[
    ("ports", list(&open_object(&[("protocol", STRING.default(r#""TCP""#))]))),
    ("resources", RESOURCES),
]);
const POD_SETS_TEMPLATE_SPEC: Schema = open_object(&[
    ("containers", list(&CONTAINERS).required()),
    ("initContainers", list(&CONTAINERS)),
    ("resources", RESOURCES.since(0, 11)),
]);
const POD_SETS_TEMPLATE: Schema = open_object(&[("metadata", POD_SETS_TEMPLATE_METADATA), ("spec", POD_SETS_TEMPLATE_SPEC)]);
const PODSET_SLICE_REQUIRED_TOPOLOGY_CONSTRAINTS: Schema = object(&[
    ("size", INT32.required().range(1, UNBOUNDED)),
    ("topology", STRING.required().length(1, 63)),
]);
const TOPOLOGY_REQUEST: Schema = object(&[
    ("podIndexLabel", STRING.only(V1BETA1)),
    ("podIndexLabel", STRING.length(0, 317).only(V1BETA2)),
    ("podSetGroupName", STRING.since(0, 13).only(V1BETA1)),
    ("podSetGroupName", STRING.length(0, 256).only(V1BETA2)),
    ("podSetSliceRequiredTopology", STRING.since(0, 13).only(V1BETA1)),
    ("podSetSliceRequiredTopology", STRING.length(0, 63).only(V1BETA2)),
    ("podSetSliceSize", INT32.since(0, 13)),
    ("podsetSliceRequiredTopologyConstraints", list(&PODSET_SLICE_REQUIRED_TOPOLOGY_CONSTRAINTS).length(0, 3).since(0, 17).only(V1BETA2)),
    ("preferred", STRING.only(V1BETA1)),
    ("preferred", STRING.length(0, 63).only(V1BETA2)),
    ("required", STRING.only(V1BETA1)),
    ("required", STRING.length(0, 63).only(V1BETA2)),
    ("subGroupCount", INT32),
    ("subGroupIndexLabel", STRING.only(V1BETA1)),
    ("subGroupIndexLabel", STRING.length(0, 317).only(V1BETA2)),
    ("unconstrained", BOOLEAN.since(0, 11)),
]);
const POD_SETS: Schema = object(&[
    ("count", INT32.required().range(1, UNBOUNDED).until(0, 6)),
    ("count", INT32.required().range(0, UNBOUNDED).default("1").since(0, 10).only(V1BETA1)),
    ("count", INT32.range(0, UNBOUNDED).default("1").only(V1BETA2)),
    ("minCount", INT32.until(0, 6)),
    ("minCount", INT32.range(1, UNBOUNDED).since(0, 10)),
    ("name", STRING.required().until(0, 6)),
    ("name", STRING.length(0, 63).default(r#""main""#).format(&patterns::LABEL).since(0, 10)),
    ("template", POD_SETS_TEMPLATE.required()),
    ("topologyRequest", TOPOLOGY_REQUEST.since(0, 10)),
]).checks(&[pod_sets::MIN_COUNT.since(0, 10)]);
const PRIORITY_CLASS_REF: Schema = object(&[
    ("group", STRING.required().one_of(&["kueue.x-k8s.io", "scheduling.k8s.io"])),
    ("kind", STRING.required().one_of(&["WorkloadPriorityClass", "PriorityClass"])),
    ("name", STRING.required().length(1, 253).format(&patterns::DOTTED_LABELS)),
]).checks(&[queueing::CLASS_KIND]);
const SPEC: Schema = object(&[
    ("active", BOOLEAN.default("true")),
    ("maximumExecutionTimeSeconds", INT32.range(1, UNBOUNDED).since(0, 10)),
    ("podSets", list(&POD_SETS).required().length(1, 8).unique(&["name"]).until(0, 17).only(V1BETA1)),
    ("podSets", list(&POD_SETS).length(1, 8).unique(&["name"]).until(0, 17).only(V1BETA2)),
    ("podSets", list(&POD_SETS).required().length(1, 10).unique(&["name"]).since(0, 18).until(0, 18).only(V1BETA1)),
    ("podSets", list(&POD_SETS).length(1, 10).unique(&["name"]).since(0, 18).until(0, 18).only(V1BETA2)),
    ("podSets", list(&POD_SETS).required().length(1, 18).unique(&["name"]).since(0, 19).only(V1BETA1)),
    ("podSets", list(&POD_SETS).length(1, 18).unique(&["name"]).since(0, 19).only(V1BETA2)),
    ("preemptionGates", list(&object(&[("name", STRING.required().length(1, 63))])).length(0, 8).unique(&["name"]).since(0, 17).only(V1BETA2)),
    ("priority", INT32),
    ("priorityClassName", STRING.until(0, 6)),
    ("priorityClassName", STRING.length(0, 253).format(&patterns::DOTTED_LABELS).since(0, 10).only(V1BETA1)),
    ("priorityClassRef", PRIORITY_CLASS_REF.only(V1BETA2)),
    ("priorityClassSource", STRING.one_of(&["kueue.x-k8s.io/workloadpriorityclass", "scheduling.k8s.io/priorityclass", ""]).default(r#""""#).only(V1BETA1)),
    ("queueName", STRING.until(0, 6)),
    ("queueName", STRING.length(0, 253).format(&patterns::DOTTED_LABELS).since(0, 10)),
]).checks(&[
    queueing::CLASS_NAME_HAS_PRIORITY.since(0, 10).only(V1BETA1),
    queueing::CLASS_HAS_PRIORITY.only(V1BETA2),
]);
const DOMAINS: Schema = object(&[
    ("count", INT32.required().range(1, UNBOUNDED)),
    ("values", list(&STRING).required().length(1, 8).until(0, 12)),
    ("values", list(&STRING).required().length(1, 16).since(0, 13)),
]);
const POD_COUNTS: Schema = object(&[
    ("individual", list(&INT32.range(1, UNBOUNDED)).length(1, 100000)),
    ("universal", INT32.range(1, UNBOUNDED)),
]).checks(&[topology_assignment::ONE_FORM]);
const INDIVIDUAL: Schema = object(&[
    ("prefix", STRING.length(0, 63)),
    ("roots", list(&STRING.length(0, 63)).required().length(1, 100000)),
    ("suffix", STRING.length(0, 63)),
]);
const VALUES_PER_LEVEL: Schema = object(&[("individual", INDIVIDUAL), ("universal", STRING.length(0, 63))]).checks(&[topology_assignment::ONE_FORM]);
const SLICES: Schema = object(&[
    ("domainCount", INT32.required().range(1, UNBOUNDED)),
    ("podCounts", POD_COUNTS.required()),
    ("valuesPerLevel", list(&VALUES_PER_LEVEL).required().length(1, 16)),
]).checks(&[topology_assignment::COVERS_DOMAINS]);
const TOPOLOGY_ASSIGNMENT: Schema = object(&[
    ("domains", list(&DOMAINS).required().only(V1BETA1)),
    ("levels", list(&STRING).required().length(1, 8).until(0, 12)),
    ("levels", list(&STRING).required().length(1, 16).since(0, 13).only(V1BETA1)),
    ("levels", list(&STRING.length(0, 317)).required().length(1, 16).only(V1BETA2)),
    ("slices", list(&SLICES).required().length(0, 1000).only(V1BETA2)),
]).checks(&[topology_assignment::COVERS_LEVELS.only(V1BETA2)]);
const POD_SET_ASSIGNMENTS: Schema = object(&[
    ("count", INT32.range(0, UNBOUNDED)),
    ("delayedTopologyRequest", STRING.since(0, 12).only(V1BETA1)),
    ("delayedTopologyRequest", STRING.length(0, 7).one_of(&["Pending", "Ready"]).only(V1BETA2)),
    ("flavors", map(&STRING).until(0, 6)),
    ("flavors", map(&STRING.length(0, 253).format(&patterns::DOTTED_LABELS)).since(0, 10)),
    ("name", STRING.required().default(r#""main""#).until(0, 6)),
    ("name", STRING.required().length(0, 63).default(r#""main""#).format(&patterns::LABEL_IN_ANY_CASE).since(0, 10).until(0, 10)),
    ("name", STRING.required().length(0, 63).default(r#""main""#).format(&patterns::LABEL).since(0, 11).only(V1BETA1)),
    ("name", STRING.length(0, 63).default(r#""main""#).format(&patterns::LABEL).only(V1BETA2)),
    ("resourceUsage", map(&QUANTITY)),
    ("topologyAssignment", TOPOLOGY_ASSIGNMENT.since(0, 10)),
]);
const ADMISSION: Schema = object(&[
    ("clusterQueue", STRING.required().until(0, 6)),
    ("clusterQueue", STRING.required().length(0, 253).format(&patterns::DOTTED_LABELS).since(0, 10).only(V1BETA1)),
    ("clusterQueue", STRING.length(0, 253).format(&patterns::DOTTED_LABELS).only(V1BETA2)),
    ("podSetAssignments", list(&POD_SET_ASSIGNMENTS).required().unique(&["name"]).until(0, 6)),
    ("podSetAssignments", list(&POD_SET_ASSIGNMENTS).required().length(0, 8).unique(&["name"]).since(0, 10).until(0, 17).only(V1BETA1)),
    ("podSetAssignments", list(&POD_SET_ASSIGNMENTS).length(0, 8).unique(&["name"]).until(0, 17).only(V1BETA2)),
    ("podSetAssignments", list(&POD_SET_ASSIGNMENTS).required().length(0, 10).unique(&["name"]).since(0, 18).until(0, 18).only(V1BETA1)),
    ("podSetAssignments", list(&POD_SET_ASSIGNMENTS).length(0, 10).unique(&["name"]).since(0, 18).until(0, 18).only(V1BETA2)),
    ("podSetAssignments", list(&POD_SET_ASSIGNMENTS).required().length(0, 18).unique(&["name"]).since(0, 19).only(V1BETA1)),
    ("podSetAssignments", list(&POD_SET_ASSIGNMENTS).length(0, 18).unique(&["name"]).since(0, 19).only(V1BETA2)),
]);
const TOLERATIONS: Schema = object(&[
    ("effect", STRING),
    ("key", STRING),
    ("operator", STRING),
    ("tolerationSeconds", INT64),
    ("value", STRING),
]);
const POD_SET_UPDATES: Schema = object(&[
    ("annotations", map(&STRING)),
    ("labels", map(&STRING)),
    ("name", STRING.required().until(0, 10)),
    ("name", STRING.required().length(0, 63).format(&patterns::LABEL).since(0, 11)),
    ("nodeSelector", map(&STRING)),
    ("tolerations", list(&TOLERATIONS).until(0, 6)),
    ("tolerations", list(&TOLERATIONS).length(0, 8).checks(&[tolerations::FIELDS_AGREE]).since(0, 10)),
]);
const ADMISSION_CHECKS: Schema = object(&[
    ("lastTransitionTime", TIME.required()),
    ("message", STRING.required().length(0, 32768)),
    ("name", STRING.required().length(0, 316).only(V1BETA1)),
    ("name", STRING.required().length(1, 316).only(V1BETA2)),
    ("podSetUpdates", list(&POD_SET_UPDATES).until(0, 6)),
    ("podSetUpdates", list(&POD_SET_UPDATES).length(0, 8).since(0, 10).until(0, 17)),
    ("podSetUpdates", list(&POD_SET_UPDATES).length(0, 10).since(0, 18).until(0, 18)),
    ("podSetUpdates", list(&POD_SET_UPDATES).length(0, 18).since(0, 19)),
    ("requeueAfterSeconds", INT32.range(0, UNBOUNDED).since(0, 15)),
    ("retryCount", INT32.range(0, UNBOUNDED).since(0, 15)),
    ("state", STRING.required().one_of(&["Pending", "Ready", "Retry", "Rejected"])),
]);
const CONDITIONS: Schema = object(&[
    ("lastTransitionTime", TIME.required()),
    ("message", STRING.required().length(0, 32768)),
    ("observedGeneration", INT64.range(0, UNBOUNDED)),
    ("reason", STRING.required().length(1, 1024).format(&patterns::REASON)),
    ("status", STRING.required().one_of(&["True", "False", "Unknown"])),
    ("type", STRING.required().length(0, 316).format(&patterns::KEY)),
]);
const PREEMPTION_GATES: Schema = object(&[
    ("lastTransitionTime", TIME.required()),
    ("name", STRING.required().length(1, 63)),
    ("position", STRING.required().one_of(&["Closed", "Open"])),
]);
const RECLAIMABLE_PODS: Schema = object(&[
    ("count", INT32.required().range(0, UNBOUNDED)),
    ("name", STRING.required().until(0, 10)),
    ("name", STRING.required().length(0, 63).format(&patterns::LABEL).since(0, 11)),
]);
const REQUEUE_STATE: Schema = object(&[("count", INT32.range(0, UNBOUNDED)), ("requeueAt", TIME)]);
const RESOURCE_REQUESTS: Schema = object(&[
    ("name", STRING.required().length(0, 63).default(r#""main""#).format(&patterns::LABEL_IN_ANY_CASE).until(0, 10)),
    ("name", STRING.required().length(0, 63).default(r#""main""#).format(&patterns::LABEL).since(0, 11).until(0, 13)),
    ("name", STRING.required().length(0, 63).format(&patterns::LABEL).since(0, 14)),
    ("resources", map(&QUANTITY)),
]);
const EVICTIONS: Schema = object(&[
    ("count", INT32.required().range(0, UNBOUNDED)),
    ("reason", STRING.required().length(0, 316)),
    ("underlyingCause", STRING.required().length(0, 316)),
]);
const SCHEDULING_STATS: Schema = object(&[
    ("evictions", list(&EVICTIONS).unique(&["reason", "underlyingCause"]).only(V1BETA1)),
    ("evictions", list(&EVICTIONS).length(0, 256).unique(&["reason", "underlyingCause"]).only(V1BETA2)),
]);
const UNHEALTHY_NODES: Schema = object(&[
    ("name", STRING.required().only(V1BETA1)),
    ("name", STRING.required().length(0, 63).only(V1BETA2)),
]);
const STATUS: Schema = object(&[
    ("accumulatedPastExecutionTimeSeconds", INT32.only(V1BETA2)),
    ("accumulatedPastExexcutionTimeSeconds", INT32.since(0, 10).only(V1BETA1)),
    ("admission", ADMISSION),
    ("admissionChecks", list(&ADMISSION_CHECKS).unique(&["name"]).until(0, 6)),
    ("admissionChecks", list(&ADMISSION_CHECKS).length(0, 8).unique(&["name"]).since(0, 10)),
    ("clusterName", STRING.since(0, 13).only(V1BETA1)),
    ("clusterName", STRING.length(0, 256).only(V1BETA2)),
    ("conditions", list(&CONDITIONS).unique(&["type"]).only(V1BETA1)),
    ("conditions", list(&CONDITIONS).length(0, 16).unique(&["type"]).only(V1BETA2)),
    ("nominatedClusterNames", list(&STRING).length(0, 10).since(0, 13).until(0, 15).only(V1BETA1)),
    ("nominatedClusterNames", list(&STRING.length(0, 256)).length(0, 10).until(0, 15).only(V1BETA2)),
    ("nominatedClusterNames", list(&STRING).length(0, 20).since(0, 16).only(V1BETA1)),
    ("nominatedClusterNames", list(&STRING.length(0, 256)).length(0, 20).since(0, 16).only(V1BETA2)),
    ("preemptionGates", list(&PREEMPTION_GATES).length(0, 8).unique(&["name"]).since(0, 17).only(V1BETA2)),
    ("reclaimablePods", list(&RECLAIMABLE_PODS).unique(&["name"]).until(0, 6)),
    ("reclaimablePods", list(&RECLAIMABLE_PODS).length(0, 8).unique(&["name"]).since(0, 10).until(0, 17)),
    ("reclaimablePods", list(&RECLAIMABLE_PODS).length(0, 10).unique(&["name"]).since(0, 18).until(0, 18)),
    ("reclaimablePods", list(&RECLAIMABLE_PODS).length(0, 18).unique(&["name"]).since(0, 19)),
    ("requeueState", REQUEUE_STATE),
    ("resourceRequests", list(&RESOURCE_REQUESTS).length(0, 8).unique(&["name"]).since(0, 10).until(0, 17)),
    ("resourceRequests", list(&RESOURCE_REQUESTS).length(0, 10).unique(&["name"]).since(0, 18).until(0, 18)),
    ("resourceRequests", list(&RESOURCE_REQUESTS).length(0, 18).unique(&["name"]).since(0, 19)),
    ("schedulingStats", SCHEDULING_STATS.since(0, 12)),
    ("unhealthyNodes", list(&UNHEALTHY_NODES).since(0, 14).only(V1BETA1)),
    ("unhealthyNodes", list(&UNHEALTHY_NODES).length(0, 8).unique(&["name"]).only(V1BETA2)),
]).checks(&[cluster::NAME_STAYS.since(0, 13), cluster::CHOICE_IS_FINAL.since(0, 13)]);
pub const SCHEMA: Schema = open_object(&[("spec", SPEC), ("status", STATUS)]).checks(&[
    admission::ONE_PER_POD_SET.since(0, 10),
    queueing::CLASS_SOURCE_STAYS.since(0, 10).only(V1BETA1),
    queueing::CLASS_NAME_STAYS.since(0, 10).until(0, 14),
    queueing::NAMED_QUEUE_STAYS.since(0, 10).until(0, 17),
    queueing::TIME_LIMIT_STAYS.since(0, 10),
    queueing::POD_CLASS_NAME_STAYS.since(0, 15).only(V1BETA1),
    queueing::CLASS_STAYS.only(V1BETA2),
    queueing::QUEUE_STAYS.since(0, 18),
]).served(&SERVED);
