//! The quota that each flavor gives for each resource, and the limits on borrowing and lending it.

use super::resource_groups::parent;
use crate::core::json::Json;
use crate::core::schema::{Check, check};
use crate::core::texts::{same_bytes, same_text};
use crate::core::{Node, Problem, Report, Review, Rule, all, rule, shown};
use crate::installation::Gate;
use crate::kinds::COHORT;
use crate::kueue::api::is_loose;

pub const RULES: Rule = all(&[
    rule(ONE_PER_RESOURCE.id, ONE_PER_RESOURCE.summary, counts_match).when(is_loose),
    all(&[
        rule("queue-quota-order", "A flavor lists its quotas in the order of `coveredResources`.", order_matches),
        rule(
            "queue-quota-amount",
            "No quota or limit is negative, and a ClusterQueue lends no more than its `nominalQuota`.",
            amounts_are_in_range,
        ),
    ])
    .when(has_a_doubtful_quota),
    rule(NEEDS_COHORT_ID, NEEDS_COHORT, limits_have_a_cohort),
]);

pub const ONE_PER_RESOURCE: Check =
    check("queue-quota-count", "A flavor has one quota for each covered resource.", |group, report| {
        check_counts(group, &|quotas| quotas.shown_as(&group.path()), report);
    });

const NEEDS_COHORT_ID: &str = "queue-limit-needs-cohort";
const NEEDS_COHORT: &str = "Only a member of a cohort has a `borrowingLimit` or `lendingLimit`.";

pub const BORROWING_NEEDS_COHORT_NAME: Check =
    check(NEEDS_COHORT_ID, NEEDS_COHORT, |spec, report| borrowing_has_a_cohort(spec, "cohortName", report));
pub const BORROWING_NEEDS_COHORT: Check =
    check(NEEDS_COHORT_ID, NEEDS_COHORT, |spec, report| borrowing_has_a_cohort(spec, "cohort", report));

/// Visits each quota with the covered resource in the same position.
fn for_each_quota<'a>(spec: Node<'a>, mut visit: impl FnMut(Node<'a>, &'a str)) {
    for group in spec.field("resourceGroups").items() {
        let covered: Vec<_> = group.field("coveredResources").items().map(Node::text).collect();
        for flavor in group.field("flavors").items() {
            flavor.field("resources").items().zip(&covered).for_each(|(quota, resource)| visit(quota, resource));
        }
    }
}

/// A queue can have thousands of quotas, and one look at the bare JSON clears most queues.
fn has_a_doubtful_quota(review: &Review) -> bool {
    for group in review.object.json().get("spec").get("resourceGroups").items() {
        let covered = Vec::from_iter(group.get("coveredResources").items().map(|name| name.str().unwrap_or_default()));
        for flavor in group.get("flavors").items() {
            let mut names = covered.iter();
            for quota in flavor.get("resources").items() {
                if !names.next().is_some_and(|name| is_plainly_right(quota, name)) {
                    return true;
                }
            }
        }
    }
    false
}

#[inline(always)]
fn is_plainly_right(quota: Json, covered: &str) -> bool {
    let mut is_named = false;
    for member in quota.values() {
        match member.plain_text() {
            Some(name) if member.has_plain_key("name") && same_bytes(name, covered.as_bytes()) => is_named = true,
            Some([b'0'..=b'9', ..])
                if member.has_plain_key("nominalQuota") || member.has_plain_key("borrowingLimit") => {}
            _ => return false,
        }
    }
    is_named
}

/// The limits that the release reads.
fn limits(review: &Review) -> &'static [&'static str] {
    let ignores_lending = !review.kueue().has(Gate::LendingLimit);
    if ignores_lending { &["borrowingLimit"] } else { &["borrowingLimit", "lendingLimit"] }
}

fn counts_match(review: &Review, report: &mut Report) {
    review.object.at("spec.resourceGroups").items().for_each(|group| check_counts(group, &|quotas| quotas, report));
}

fn check_counts<'a>(group: Node<'a>, reported_at: &dyn Fn(Node<'a>) -> Node<'a>, report: &mut Report) {
    let Some(wanted) = group.field("coveredResources").present().map(Node::len) else { return };
    let flavors = group.field("flavors");
    for (index, flavor) in flavors.json().items().enumerate() {
        let given = flavor.get("resources");
        if given.exists() && given.items().count() != wanted {
            let flavor = flavors.item_at(index, flavor);
            let quotas = flavor.field("resources");
            report.error(reported_at(quotas).invalid(format!(
                "the flavor {} must have one quota for each of coveredResources: {wanted}, not {}",
                shown(flavor.field("name").text()),
                quotas.len(),
            )));
        }
    }
}

fn order_matches(review: &Review, report: &mut Report) {
    for_each_quota(review.object.field("spec"), |quota, covered| {
        if !quota.json().get("name").str().is_some_and(|name| same_text(name, covered)) {
            let detail = format!("must be {}; list the quotas in the order of coveredResources", shown(covered));
            report.error(quota.field("name").invalid(detail));
        }
    });
}

fn amounts_are_in_range(review: &Review, report: &mut Report) {
    let limits = limits(review);
    // A Cohort can also lend what its children hold.
    let lends_only_its_own = *review.kind != COHORT;
    for_each_quota(review.object.field("spec"), |quota, _| {
        for name in ["nominalQuota"].iter().chain(limits) {
            let field = quota.field(name);
            let Some(amount) = field.quantity() else { continue };
            if amount.is_negative() {
                report.error(field.invalid("must be 0 or more"));
            }
            if *name == "lendingLimit" && lends_only_its_own && Some(amount) > quota.field("nominalQuota").quantity() {
                report.error(field.invalid("must not be more than nominalQuota; a queue lends only what it has"));
            }
        }
    });
}

fn limits_have_a_cohort(review: &Review, report: &mut Report) {
    let (cohort, limits) = (parent(review), limits(review));
    if cohort.non_empty().is_none() {
        for_each_quota(review.object.field("spec"), |quota, _| {
            for name in limits.iter().filter(|name| quota.json().get(name).exists()) {
                report.error(needs_cohort(quota.field(name), name, cohort));
            }
        });
    }
}

/// The CRD checks borrowing only, and reports it at `spec`.
fn borrowing_has_a_cohort<'a>(spec: Node<'a>, cohort: &'a str, report: &mut Report) {
    let cohort = spec.field(cohort);
    if !cohort.exists() {
        let flavors = spec.field("resourceGroups").items().flat_map(|group| group.field("flavors").items());
        let quotas = flavors.flat_map(|flavor| flavor.field("resources").items());
        for quota in quotas.filter(|quota| quota.json().get("borrowingLimit").exists()) {
            let limit = quota.field("borrowingLimit");
            report.error(needs_cohort(limit.shown_as("spec"), &limit.path(), cohort));
        }
    }
}

fn needs_cohort(limit: Node, name: &str, cohort: Node) -> Problem {
    limit.invalid(format!("{name} only works within a cohort; set {} or remove the limit", cohort.path()))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use crate::core::testing::*;
    use crate::kueue::api::fixtures::*;
    use crate::kueue::queues::{CLUSTER_QUEUE_RULES, COHORT_RULES};

    const NOMINAL: &str = "spec.resourceGroups[0].flavors[0].resources[0].nominalQuota";
    const BORROWING: &str = "spec.resourceGroups[0].flavors[0].resources[0].borrowingLimit";
    const LENDING: &str = "spec.resourceGroups[0].flavors[0].resources[0].lendingLimit";

    fn groups(covered: &[&str], changes: Value) -> Value {
        let mut quota = json!({"name": "cpu", "nominalQuota": 1});
        json_patch::merge(&mut quota, &changes);
        json!([{"coveredResources": covered, "flavors": [{"name": "x86", "resources": [quota]}]}])
    }

    #[rstest]
    #[case::zero(json!({"nominalQuota": 0, "borrowingLimit": 0, "lendingLimit": "-0"}), &[])]
    #[case::negative(json!({"nominalQuota": "-1n"}), &[(NOMINAL, Invalid)])]
    #[case::negative_limits(json!({"borrowingLimit": -1, "lendingLimit": -1}), &[(BORROWING, Invalid), (LENDING, Invalid)])]
    #[case::lends_all(json!({"lendingLimit": "1000m"}), &[])]
    #[case::lends_more(json!({"lendingLimit": "1001m"}), &[(LENDING, Invalid)])]
    #[case::other_resource(json!({"name": "gpu"}), &[("spec.resourceGroups[0].flavors[0].resources[0].name", Invalid)])]
    fn in_a_cohort(#[case] quota: Value, #[case] expected: &Errors) {
        let queue = v1beta2("ClusterQueue", json!({"cohortName": "all", "resourceGroups": groups(&["cpu"], quota)}));
        assert_eq!(create(queue).run(CLUSTER_QUEUE_RULES).errors(), expected);
    }

    #[rstest]
    #[case::borrows("borrowingLimit", release("0.19"), &[("spec", Invalid)])]
    #[case::lends("lendingLimit", release("0.19"), &[(LENDING, Invalid)])]
    #[case::borrows_with_a_loose_crd("borrowingLimit", release("0.6"), &[(BORROWING, Invalid)])]
    #[case::lends_without_the_gate("lendingLimit", release("0.6"), &[])]
    #[case::lends_with_the_gate(
        "lendingLimit",
        json!({"kueue": {"version": "0.6", "featureGates": {"LendingLimit": true}}}),
        &[(LENDING, Invalid)]
    )]
    fn outside_a_cohort(#[case] limit: &str, #[case] settings: Value, #[case] expected: &Errors) {
        let queue = v1beta1("ClusterQueue", json!({"resourceGroups": groups(&["cpu"], json!({limit: 1}))}));
        assert_eq!(create(queue).settings(settings).run(CLUSTER_QUEUE_RULES).errors(), expected);
    }

    #[rstest]
    #[case::child(Some("root"), &[])]
    #[case::root(None, &[(BORROWING, Invalid), (LENDING, Invalid)])]
    fn a_cohort_with_limits_above_its_quota(#[case] parent: Option<&str>, #[case] expected: &Errors) {
        let groups = groups(&["cpu"], json!({"borrowingLimit": 2, "lendingLimit": 2}));
        let cohort = v1beta2("Cohort", json!({"parentName": parent, "resourceGroups": groups}));
        assert_eq!(create(cohort).run(COHORT_RULES).errors(), expected);
    }

    #[rstest]
    #[case::by_the_crd("0.19", "spec.resourceGroups[0]")]
    #[case::by_the_webhook("0.6", "spec.resourceGroups[0].flavors[0].resources")]
    fn a_missing_quota_is_refused(#[case] version: &str, #[case] path: &str) {
        let queue = v1beta1("ClusterQueue", json!({"resourceGroups": groups(&["cpu", "memory"], json!({}))}));
        assert_eq!(create(queue).settings(release(version)).run(CLUSTER_QUEUE_RULES).errors(), [(path, Invalid)]);
    }
}
