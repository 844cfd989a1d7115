//! The resources and flavors that a ClusterQueue or Cohort names, and how many it may have.

use crate::core::names::{DNS_SUBDOMAIN, QUALIFIED_NAME};
use crate::core::texts::Seen;
use crate::core::{Node, Report, Review, Rule, all, rule};
use crate::installation::behaviour;
use crate::kinds::COHORT;
use crate::kueue::api::{is_loose, is_v1beta2};

pub const RULES: Rule = all(&[
    rule("queue-resource-name", "Each covered resource has a valid name.", resource_names_are_valid),
    rule("queue-resource-unique", "A resource is covered once, by one resource group.", resources_are_unique),
    rule("queue-flavor-unique", "A flavor belongs to one resource group.", flavors_are_unique),
]);

pub const CLUSTER_QUEUE: Rule = all(&[
    rule("queue-references", "A ClusterQueue's cohort and flavors have valid names.", references_are_names)
        .when(is_loose),
    rule(
        "queue-size",
        "A ClusterQueue has at most 256 flavors and 256 resources, and a resource group at most 512 quotas.",
        totals_are_within_limits,
    )
    .when(|review| review.kueue().does(behaviour::LIMITS_QUEUE_TOTALS)),
]);

const MAX_PER_QUEUE: usize = 256;
const MAX_QUOTAS_PER_GROUP: usize = 512;

/// The field that names the cohort which the object belongs to.
pub fn parent<'a>(review: &Review<'a>) -> Node<'a> {
    review.object.at(match review.kind {
        kind if *kind == COHORT && review.version == "v1alpha1" => "spec.parent",
        kind if *kind == COHORT => "spec.parentName",
        _ if is_v1beta2(review) => "spec.cohortName",
        _ => "spec.cohort",
    })
}

pub fn flavor_names<'a>(queue: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    in_all_groups(queue, "flavors").map(|flavor| flavor.field("name"))
}

fn in_all_groups<'a>(queue: Node<'a>, list: &'static str) -> impl Iterator<Item = Node<'a>> {
    queue.at("spec.resourceGroups").items().flat_map(move |group| group.field(list).items())
}

fn resource_names_are_valid(review: &Review, report: &mut Report) {
    in_all_groups(review.object, "coveredResources").for_each(|name| QUALIFIED_NAME.check(name, report));
}

/// Visits the name of each item that an earlier item of any group's `list` has too. There can be hundreds, so only
/// these get a `Node`.
fn each_repeat<'a>(queue: Node<'a>, list: &'static str, key: Option<&'static str>, visit: &mut dyn FnMut(Node<'a>)) {
    let lists = queue.at("spec.resourceGroups").items().map(|group| group.field(list));
    let mut seen = Seen::new(lists.clone().map(Node::len).sum(), queue.scratch());
    for list in lists {
        for (index, item) in list.json().items().enumerate() {
            if !seen.insert(key.map_or(item, |key| item.get(key)).str().unwrap_or_default()) {
                let item = list.item_at(index, item);
                visit(key.map_or(item, |key| item.field(key)));
            }
        }
    }
}

fn resources_are_unique(review: &Review, report: &mut Report) {
    each_repeat(review.object, "coveredResources", None, &mut |name| {
        report.error(name.duplicate("is covered already; list each resource once, in one resource group"));
    });
}

fn flavors_are_unique(review: &Review, report: &mut Report) {
    each_repeat(review.object, "flavors", Some("name"), &mut |name| {
        report.error(name.duplicate("is in another resource group already; merge the groups or use another flavor"));
    });
}

fn references_are_names(review: &Review, report: &mut Report) {
    let cohort = Some(parent(review)).filter(|cohort| cohort.non_empty().is_some());
    flavor_names(review.object).chain(cohort).for_each(|name| DNS_SUBDOMAIN.check(name, report));
}

fn totals_are_within_limits(review: &Review, report: &mut Report) {
    let groups = review.object.at("spec.resourceGroups");
    for list in ["flavors", "coveredResources"] {
        let total: usize = groups.items().map(|group| group.field(list).len()).sum();
        if total > MAX_PER_QUEUE {
            report.error(groups.invalid(format!("has {total} {list} in all; the most allowed is {MAX_PER_QUEUE}")));
        }
    }
    for group in groups.items() {
        // The CRD gives each flavor one quota for each resource.
        let total = group.field("flavors").len() * group.field("coveredResources").len();
        if total > MAX_QUOTAS_PER_GROUP {
            report.error(group.invalid(format!(
                "has {total} quotas (flavors times resources); the most allowed is {MAX_QUOTAS_PER_GROUP}"
            )));
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::*;
    use crate::core::testing::*;
    use crate::kueue::api::fixtures::*;
    use crate::kueue::queues::CLUSTER_QUEUE_RULES;

    fn group(resources: &[impl AsRef<str>], flavors: &[impl AsRef<str>]) -> Value {
        let resources: Vec<_> = resources.iter().map(AsRef::as_ref).collect();
        let quotas: Vec<_> = resources.iter().map(|name| json!({"name": name, "nominalQuota": 1})).collect();
        let flavors: Vec<_> = flavors.iter().map(|name| json!({"name": name.as_ref(), "resources": quotas})).collect();
        json!({"coveredResources": resources, "flavors": flavors})
    }

    #[rstest]
    #[case::distinct(group(&["nvidia.com/gpu"], &["a100"]), &[])]
    #[case::bad_resource(group(&["@gpu"], &["a100"]), &[("spec.resourceGroups[1].coveredResources[0]", Invalid)])]
    #[case::same_resource(group(&["cpu"], &["arm"]), &[("spec.resourceGroups[1].coveredResources[0]", Duplicate)])]
    #[case::same_flavor(group(&["memory"], &["x86"]), &[("spec.resourceGroups[1].flavors[0].name", Duplicate)])]
    fn second_group(#[case] second: Value, #[case] expected: &Errors) {
        let cohort = v1beta2("Cohort", json!({"resourceGroups": [group(&["cpu"], &["x86"]), second]}));
        assert_eq!(create(cohort).run(RULES).errors(), expected);
    }

    #[rstest]
    #[case::most_flavors("0.19", &[(1, 64); 4], &[])]
    #[case::too_many_flavors("0.19", &[(1, 64), (1, 64), (1, 64), (1, 64), (1, 1)], &[("spec.resourceGroups", Invalid)])]
    #[case::most_resources("0.19", &[(64, 1); 4], &[])]
    #[case::too_many_resources("0.19", &[(64, 1), (64, 1), (64, 1), (64, 1), (1, 1)], &[("spec.resourceGroups", Invalid)])]
    #[case::most_quotas("0.19", &[(16, 32)], &[])]
    #[case::too_many_quotas("0.19", &[(19, 27)], &[("spec.resourceGroups[0]", Invalid)])]
    #[case::most_groups("0.19", &[(1, 1); 16], &[])]
    #[case::too_many_groups("0.19", &[(1, 1); 17], &[("spec.resourceGroups", TooMany)])]
    #[case::long_group("0.19", &[(1, 65)], &[("spec.resourceGroups[0].flavors", TooMany)])]
    #[case::longest_loose_group("0.6", &[(16, 16)], &[])]
    #[case::long_loose_group("0.6", &[(1, 17)], &[("spec.resourceGroups[0].flavors", TooMany)])]
    fn sizes(#[case] version: &str, #[case] resources_and_flavors: &[(usize, usize)], #[case] expected: &Errors) {
        let groups = resources_and_flavors.iter().enumerate().map(|(index, (resources, flavors))| {
            let names = |count: usize| Vec::from_iter((0..count).map(|number| format!("n{index}-{number}")));
            group(&names(*resources), &names(*flavors))
        });
        let queue = v1beta1("ClusterQueue", json!({"resourceGroups": Vec::from_iter(groups)}));
        assert_eq!(create(queue).settings(release(version)).run(CLUSTER_QUEUE_RULES).errors(), expected);
    }

    #[rstest]
    #[case::by_the_crd("0.19", 422)]
    #[case::by_the_webhook("0.6", 403)]
    fn bad_references_are_refused(#[case] version: &str, #[case] code: u16) {
        let queue = v1beta1("ClusterQueue", json!({"cohort": "A", "resourceGroups": [group(&["cpu"], &["a_b"])]}));
        let outcome = create(queue).settings(release(version)).run(CLUSTER_QUEUE_RULES);
        assert_eq!(outcome.errors(), [("spec.cohort", Invalid), ("spec.resourceGroups[0].flavors[0].name", Invalid)]);
        assert_eq!(outcome.code(), Some(code));
    }
}
