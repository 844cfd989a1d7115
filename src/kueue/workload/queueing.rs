//! A Workload's queue, priority and time limit, and when they may change.

use super::parts::{has_quota, is_true, keeps_quota, latest_status, spec};
use crate::core::names::DNS_SUBDOMAIN;
use crate::core::schema::{Check, check, transition};
use crate::core::{ANY_WRITE, Node, Report, Review, Rule, UPDATE, all, equivalent, rule, shown};
use crate::installation::Gate;
use crate::kueue::api::is_loose;

pub const RULES: Rule = all(&[
    rule("workload-priority-boost", "The annotation `priority-boost` is a 32-bit integer.", boost_is_an_integer)
        .on(ANY_WRITE)
        .when(|review| review.kueue().has(Gate::PriorityBoost)),
    LOOSE_RULES.when(is_loose),
]);

const LOOSE_RULES: Rule = all(&[
    rule("workload-references", "A Workload's queue and priority class have valid names.", references_are_names)
        .on(ANY_WRITE),
    rule(PRIORITY_ID, PRIORITY_SUMMARY, |review, report| {
        let spec = spec(review);
        if spec.field("priorityClassName").non_empty().is_some() && !spec.field("priority").exists() {
            report.error(spec.field("priority").invalid(NEEDS_PRIORITY));
        }
    })
    .on(ANY_WRITE),
    rule(CLASS_ID, CLASS_SUMMARY, |review, report| {
        for name in [CLASS_SOURCE, "spec.priorityClassName"] {
            stays(name, review.object, review.old, RESERVED, report);
        }
    })
    .on(UPDATE)
    .when(|review| has_quota(review.old.field("status"))),
    rule(QUEUE_STAYS.id, QUEUE_STAYS.summary, |review, report| {
        stays(QUEUE, review.object, review.old, RESERVED, report);
    })
    .on(UPDATE)
    .when(keeps_quota),
]);

const PRIORITY_ID: &str = "workload-priority";
const PRIORITY_SUMMARY: &str = "A Workload with a priority class has a `priority`.";
pub const CLASS_HAS_PRIORITY: Check =
    check(PRIORITY_ID, PRIORITY_SUMMARY, |spec, report| has_priority(spec, "priorityClassRef", report));
pub const CLASS_NAME_HAS_PRIORITY: Check =
    check(PRIORITY_ID, PRIORITY_SUMMARY, |spec, report| has_priority(spec, "priorityClassName", report));

/// The API server drops the other version's field for the class.
fn has_priority<'a>(spec: Node<'a>, class: &'a str, report: &mut Report) {
    if spec.field(class).exists() && !spec.field("priority").exists() {
        report.error(spec.invalid(NEEDS_PRIORITY));
    }
}

pub const CLASS_KIND: Check =
    check("workload-priority-class-kind", "A priority class's `kind` is the one in its `group`.", kind_suits_group);

const CLASS_ID: &str = "workload-priority-class-immutable";
const CLASS_SUMMARY: &str =
    "While quota is reserved a Workload keeps its priority class, but may swap WorkloadPriorityClasses (since 0.15).";
pub const CLASS_STAYS: Check = transition(CLASS_ID, CLASS_SUMMARY, class_stays);
pub const CLASS_NAME_STAYS: Check = transition(CLASS_ID, CLASS_SUMMARY, class_name_stays);

pub const POD_CLASS_NAME_STAYS: Check = transition(CLASS_ID, CLASS_SUMMARY, |new, old, report| {
    if new.at(CLASS_SOURCE).text() != WORKLOAD_CLASS_SOURCE {
        class_name_stays(new, old, report);
    }
});

pub const CLASS_SOURCE_STAYS: Check = transition(CLASS_ID, CLASS_SUMMARY, |new, old, report| {
    if has_quota(old.field("status")) {
        stays(CLASS_SOURCE, new, old, RESERVED, report);
    }
});

pub const QUEUE_STAYS: Check =
    transition("workload-queue-immutable", "While quota is reserved a Workload keeps its queue.", queue_stays);

/// A queue may be added or removed.
pub const NAMED_QUEUE_STAYS: Check = transition(QUEUE_STAYS.id, QUEUE_STAYS.summary, |new, old, report| {
    if new.at(QUEUE).exists() && old.at(QUEUE).exists() {
        queue_stays(new, old, report);
    }
});

pub const TIME_LIMIT_STAYS: Check =
    transition("workload-time-limit-immutable", "An admitted Workload keeps its time limit.", |new, old, report| {
        if is_true(old.field("status"), "Admitted") && is_true(latest_status(new, old), "Admitted") {
            stays("spec.maximumExecutionTimeSeconds", new, old, "the Workload is admitted", report);
        }
    });

const CLASS_SOURCE: &str = "spec.priorityClassSource";
const WORKLOAD_CLASS_SOURCE: &str = "kueue.x-k8s.io/workloadpriorityclass";
const QUEUE: &str = "spec.queueName";
const RESERVED: &str = "quota is reserved";
const NEEDS_PRIORITY: &str = "a priority class needs spec.priority too; set it to the class's value";

fn stays(field: &'static str, new: Node, old: Node, state: &str, report: &mut Report) {
    let value = new.at(field);
    if !equivalent("", value.json(), old.at(field).json()) {
        report.error(value.invalid(format!("cannot change while {state}; deactivate the Workload first")));
    }
}

fn boost_is_an_integer(review: &Review, report: &mut Report) {
    let boost = review.annotation("kueue.x-k8s.io/priority-boost");
    if boost.str().is_some_and(|text| text.parse::<i32>().is_err()) {
        report.error(boost.invalid("must be a whole number that fits 32 bits, such as \"-10\" or \"0\""));
    }
}

fn references_are_names(review: &Review, report: &mut Report) {
    for name in ["priorityClassName", "queueName"].map(|field| spec(review).field(field)) {
        if name.non_empty().is_some() {
            DNS_SUBDOMAIN.check(name, report);
        }
    }
}

fn kind_suits_group(class: Node, report: &mut Report) {
    let (group, kind) = (class.field("group").text(), class.field("kind"));
    let wanted = match group {
        "kueue.x-k8s.io" => "WorkloadPriorityClass",
        "scheduling.k8s.io" => "PriorityClass",
        _ => return,
    };
    if kind.str().is_some_and(|kind| kind != wanted) {
        let detail = format!("the kind in the group {} is {}", shown(group), shown(wanted));
        report.error(kind.shown_as(&class.path()).invalid(detail));
    }
}

fn class_stays(new: Node, old: Node, report: &mut Report) {
    let kind = |workload: Node| workload.at("spec.priorityClassRef.kind").text() == "WorkloadPriorityClass";
    if has_quota(old.field("status")) && !(kind(new) && kind(old)) {
        stays("spec.priorityClassRef", new, old, RESERVED, report);
    }
}

/// In v1beta1, a name may also be added or removed.
fn class_name_stays(new: Node, old: Node, report: &mut Report) {
    const NAME: &str = "spec.priorityClassName";
    if has_quota(old.field("status")) && new.at(NAME).exists() && old.at(NAME).exists() {
        stays(NAME, new, old, RESERVED, report);
    }
}

fn queue_stays(new: Node, old: Node, report: &mut Report) {
    if has_quota(old.field("status")) && has_quota(latest_status(new, old)) {
        stays(QUEUE, new, old, RESERVED, report);
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::super::fixtures::*;
    use super::*;
    use crate::core::testing::*;

    const POD_SOURCE: &str = "scheduling.k8s.io/priorityclass";
    const CLASS: &Errors = &[("spec.priorityClassRef", Invalid)];
    const NAME: &Errors = &[("spec.priorityClassName", Invalid)];
    const SOURCE: &Errors = &[("spec.priorityClassSource", Invalid)];
    const BOOST: &Errors = &[("metadata.annotations[kueue.x-k8s.io/priority-boost]", Invalid)];

    fn pod_class(name: &str) -> Value {
        json!({"group": "scheduling.k8s.io", "kind": "PriorityClass", "name": name})
    }

    fn workload_class(name: &str) -> Value {
        json!({"group": "kueue.x-k8s.io", "kind": "WorkloadPriorityClass", "name": name})
    }

    #[rstest]
    #[case::lowest("-2147483648", &[])]
    #[case::signed("+0", &[])]
    #[case::too_high("2147483648", BOOST)]
    #[case::empty("", BOOST)]
    fn priority_boost(#[case] boost: &str, #[case] expected: &Errors) {
        let request = || create(annotated(pending(json!({})), "priority-boost", boost));
        assert_errors(request(), gate("PriorityBoost", true), expected);
        assert_errors(request(), json!({}), &[]);
    }

    #[rstest]
    #[case::class(json!({"priorityClassName": "high", "priority": 0}), &[], &[])]
    #[case::no_priority(json!({"priorityClassName": "high"}), &[("spec", Invalid)], &[("spec.priority", Invalid)])]
    #[case::bad_class(json!({"priorityClassName": "High", "priority": 0}), NAME, NAME)]
    #[case::bad_queue(json!({"queueName": "A"}), &[(QUEUE, Invalid)], &[(QUEUE, Invalid)])]
    #[case::empty_queue(json!({"queueName": ""}), &[(QUEUE, Invalid)], &[])]
    fn names(#[case] spec: Value, #[case] strict: &Errors, #[case] loose: &Errors) {
        assert_errors(create(pending(spec.clone())), release("0.19"), strict);
        assert_errors(create(pending(spec)), release("0.6"), loose);
    }

    #[rstest]
    #[case::its_own("PriorityClass", &[])]
    #[case::kueues("WorkloadPriorityClass", CLASS)]
    fn class_kind(#[case] kind: &str, #[case] expected: &Errors) {
        let spec = json!({"priority": 1, "priorityClassRef": with(pod_class("a"), json!({"kind": kind}))});
        assert_errors(create(in_v1beta2(pending(spec))), json!({}), expected);
    }

    #[rstest]
    #[case::other_workload_class(workload_class("a"), workload_class("b"), &[])]
    #[case::other_pod_class(pod_class("a"), pod_class("b"), CLASS)]
    #[case::other_kind(workload_class("a"), pod_class("a"), CLASS)]
    #[case::added(json!(null), workload_class("a"), CLASS)]
    #[case::removed(workload_class("a"), json!(null), CLASS)]
    fn class_changes(#[case] old: Value, #[case] new: Value, #[case] under_quota: &Errors) {
        let workload = in_v1beta2(pending(json!({"priority": 1, "priorityClassRef": old})));
        let changed = |workload| write_spec(workload, json!({"priority": 2, "priorityClassRef": new}));
        assert_errors(changed(reserved(workload.clone())), json!({}), under_quota);
        assert_errors(changed(workload), json!({}), &[]);
    }

    #[rstest]
    #[case::other_workload_class(WORKLOAD_CLASS_SOURCE, json!({"priorityClassName": "b"}), &[], NAME)]
    #[case::other_pod_class(POD_SOURCE, json!({"priorityClassName": "b"}), NAME, NAME)]
    #[case::name_removed(POD_SOURCE, json!({"priorityClassName": null}), &[], NAME)]
    #[case::other_source(POD_SOURCE, json!({"priorityClassSource": null}), SOURCE, SOURCE)]
    #[case::queue_added("", json!({"queueName": "a"}), &[(QUEUE, Invalid)], &[(QUEUE, Invalid)])]
    fn v1beta1_changes(#[case] source: &str, #[case] changes: Value, #[case] strict: &Errors, #[case] loose: &Errors) {
        let workload = pending(json!({"priority": 1, "priorityClassName": "a", "priorityClassSource": source}));
        for (version, under_quota) in [("0.19", strict), ("0.6", loose)] {
            assert_errors(write_spec(reserved(workload.clone()), changes.clone()), release(version), under_quota);
            assert_errors(write_spec(workload.clone(), changes.clone()), release(version), &[]);
        }
    }

    #[rstest]
    #[case::ready_to_start("PodsReady", &[])]
    #[case::admitted("Admitted", &[("spec.maximumExecutionTimeSeconds", Invalid)])]
    fn time_limit(#[case] state: &str, #[case] expected: &Errors) {
        let workload = with_status(pending(json!({})), json!({"conditions": [condition(state)]}));
        assert_errors(write_spec(workload, json!({"maximumExecutionTimeSeconds": 60})), json!({}), expected);
    }
}
