//! `exceeds-quota`

use crate::core::flaw::Flaw;
use crate::core::{Node, Review, Rule};
use crate::kinds::CLUSTER_QUEUE;
use crate::preflight::check::{Checked, Flaws, Stop, check};
use crate::preflight::queue;
use crate::preflight::quota::ceiling::Grid;
use crate::preflight::quota::demand::{Demand, size_field};
use crate::preflight::quota::overflow::Overflow;
use crate::preflight::quota::placement::{self, Load, MAX_STEPS};
use crate::preflight::quota::{choices, peers, spelt};

pub const RULE: Rule = check!(
    "exceeds-quota",
    "A job fits in what its ClusterQueue can reach in an idle cluster, borrowing included.",
    job_fits
);

const MAX_GROUPS: usize = 16;

/// Above the 64 by 64 that a resource group can have.
const MAX_CELLS: usize = 8192;

fn job_fits(review: &Review, flaws: &mut Flaws) -> Checked {
    let queue = queue::of(review)?;
    if queue::groups(queue).nth(MAX_GROUPS).is_some() {
        return Err(Stop::Unknown("a ClusterQueue has more resource groups than Kueue allows"));
    }
    let all = Demand::of(review)?;
    let (peers, mut steps) = (peers::of(review, queue, &all), MAX_STEPS);
    for group in queue::groups(queue) {
        let demands: Vec<_> = all.iter().chain(&peers).filter(|demand| demand.needs_flavor_of(group)).collect();
        let Some(overflow) = flaws.or_note(overflow(review, queue, group, demands, &mut steps)).flatten() else {
            continue;
        };
        let field = overflow.largest().map(|demand| size_field(review, demand.set));
        let amounts: Vec<_> =
            overflow.loads.iter().flat_map(|load| &load.amounts).map(|amount| spelt(*amount)).collect();
        let key = format!("{} {}", queue.name(), amounts.join(" "));
        flaws.push(Flaw::about(key, field.unwrap_or(review.job().queue_field()).note(overflow.explained())));
    }
    Ok(())
}

/// What the pod sets ask of one resource group, if it is certain that they cannot have it.
fn overflow<'a, 'd>(
    review: &Review<'a>,
    queue: Node<'a>,
    group: Node<'a>,
    demands: Vec<&'d Demand<'a>>,
    steps: &mut usize,
) -> Checked<Option<Overflow<'a, 'd>>> {
    let is_requested = |resource: &&str| demands.iter().any(|demand| demand.per_pod.contains_key(resource));
    let resources: Vec<_> = queue::covered(group).filter(is_requested).collect();
    let grid = Grid { flavors: queue::flavor_names(group).map(Node::text).collect(), resources };
    if grid.flavors.len().saturating_mul(grid.resources.len()) > MAX_CELLS {
        return Err(Stop::Unknown("a resource group is larger than Kueue allows"));
    }
    let load = |demand: &&Demand<'a>| Load {
        amounts: grid.resources.iter().map(|resource| demand.total(resource)).collect(),
        may_use: grid.flavors.iter().map(|name| choices::may_use(review, demand, group, name)).collect(),
    };
    let mut loads: Vec<_> = demands.iter().map(load).collect();
    join_groups(&Demand::of(review)?, &demands, &mut loads);
    // That a set has no flavor at all is for `no-flavor-fits` to say.
    if loads.is_empty() || loads.iter().any(|load| !load.may_use.contains(&true)) {
        return Ok(None);
    }
    let mut fits = |table: &[_]| {
        placement::exists(&loads, table, steps)
            .ok_or(Stop::Unknown("the pod sets can be placed on flavors in too many ways"))
    };
    let mut tried = Vec::new();
    for ceilings in grid.ceilings(review, queue) {
        let ceilings = ceilings?;
        if tried.last() != Some(&ceilings) && fits(&ceilings)? {
            return Ok(None);
        }
        tried.push(ceilings);
    }
    let (ceilings, own) = (tried.pop().unwrap_or_default(), tried.into_iter().next().unwrap_or_default());
    let has_cohort = CLUSTER_QUEUE.parent_of(queue.json()).is_some();
    Ok(Some(Overflow { queue: queue.name(), has_cohort, grid, own, ceilings, demands, loads }))
}

/// The two pod sets of a topology group share a flavor, so the larger carries the load of both.
fn join_groups<'a>(all: &[Demand<'a>], demands: &[&Demand<'a>], loads: &mut [Load]) {
    for (index, leader) in demands.iter().enumerate() {
        let workers = leader.partner(all).filter(|workers| leader.leads(workers));
        if let Some(other) = workers.and_then(|workers| demands.iter().position(|it| std::ptr::eq(*it, workers)))
            && let Ok([own, joint]) = loads.get_disjoint_mut([index, other])
        {
            joint.amounts.iter_mut().zip(&mut own.amounts).for_each(|(sum, own)| *sum = *sum + std::mem::take(own));
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::*;
    use crate::core::testing::create;
    use crate::jobs::JOB_SET;
    use crate::jobs::keys::MIN_PARALLELISM;
    use crate::jobs::topology::{GROUP_NAME, REQUIRED};
    use crate::kinds::{COHORT, RESOURCE_FLAVOR, RUNTIME_CLASS};
    use crate::preflight::fixtures::*;

    /// The spec of a member of `cohort`, with a nominal quota and these limits.
    fn member(field: &str, cohort: Option<&str>, quota: i64, limits: Value) -> Value {
        with(gpu_quota(&[("a", with(nominal(quota), limits))]), json!({field: cohort}))
    }

    fn ours(limits: Value) -> Value {
        member("cohortName", Some("lab"), 8, limits)
    }

    fn peer(name: &str, cohort: &str, quota: i64, limits: Value) -> Value {
        object(&CLUSTER_QUEUE, name, member("cohortName", Some(cohort), quota, limits))
    }

    fn cohort(name: &str, parent: Option<&str>, quota: i64, limits: Value) -> Value {
        object(&COHORT, name, member("parentName", parent, quota, limits))
    }

    #[rstest]
    #[case::no_cohort(json!({}), vec![peer("b", "lab", 4, json!({}))], 8)]
    #[case::a_peer(ours(json!({})), vec![peer("b", "lab", 4, json!({})), peer("c", "other", 9, json!({}))], 12)]
    #[case::borrowing_limit(ours(json!({"borrowingLimit": 1})), vec![peer("b", "lab", 4, json!({}))], 9)]
    #[case::lending_limit(ours(json!({"lendingLimit": 0})), vec![peer("b", "lab", 4, json!({"lendingLimit": 3}))], 11)]
    #[case::the_cohorts_own(ours(json!({})), vec![cohort("lab", None, 5, json!({}))], 13)]
    #[case::a_cousin(
        ours(json!({})),
        vec![cohort("lab", Some("top"), 0, json!({})), cohort("aunt", Some("top"), 1, json!({"lendingLimit": 3})), peer("b", "aunt", 4, json!({}))],
        11
    )]
    #[case::the_cohort_may_borrow_little(
        ours(json!({})),
        vec![cohort("lab", Some("top"), 0, json!({"borrowingLimit": 2})), cohort("top", None, 9, json!({}))],
        10
    )]
    #[case::v1beta1(
        member("cohort", Some("lab"), 8, json!({})),
        vec![with(object(&CLUSTER_QUEUE, "b", member("cohort", Some("lab"), 4, json!({}))), json!({"apiVersion": "kueue.x-k8s.io/v1beta1"}))],
        12
    )]
    #[case::many_peers(ours(json!({})), (0..300).map(|index| peer(&format!("q{index}"), "lab", 1, json!({}))).collect(), 308)]
    fn ceiling(#[case] spec: Value, #[case] others: Vec<Value>, #[case] most: i64) {
        let catalog = cluster_and(spec, others);
        assert_says(RULE, gpu_job(most), catalog.clone(), "");
        assert_says(RULE, gpu_job(most + 1), catalog, &format!("team-a can reach at most {most}:"));
    }

    #[test]
    fn gives_the_numbers_and_the_fix() {
        let catalog = cluster_and(ours(json!({})), [peer("b", "lab", 4, json!({}))]);
        assert_eq!(
            create(job(4, pod_spec(json!({GPU: 4})))).catalog(catalog).run(RULE).messages(),
            [
                "spec.parallelism: asks for 16 nvidia.com/gpu; team-a can reach at most 12: 8 of its own and 4 borrowed; \
              run at most 3 such pods at once, or have the quota raised"
            ]
        );
    }

    #[test]
    fn a_loop_of_cohorts_goes_unchecked() {
        let cohorts = [cohort("lab", Some("top"), 0, json!({})), cohort("top", Some("lab"), 0, json!({}))];
        let outcome = create(gpu_job(9)).catalog(cluster_and(ours(json!({})), cohorts)).run(RULE);
        assert_eq!(outcome.messages(), ["the cohorts form a loop, or are over 100 deep"]);
    }

    #[rstest]
    #[case::ignored(false, 0)]
    #[case::heeded(true, 1)]
    fn kueue_0_6_gates_lending_limits(#[case] gate: bool, #[case] findings: usize) {
        let catalog = cluster_and(ours(json!({})), [peer("b", "lab", 4, json!({"lendingLimit": 0}))]);
        let settings = json!({"kueue": {"version": "0.6", "featureGates": {"LendingLimit": gate}}});
        assert_eq!(said(RULE, create(gpu_job(12)).catalog(catalog).settings(settings)).len(), findings);
    }

    #[rstest]
    #[case::the_minimum_fits("8", "")]
    #[case::it_does_not("9", "asks for 9 nvidia.com/gpu even at its minimum of 9 pods;")]
    fn partial_admission(#[case] minimum: &str, #[case] expected: &str) {
        let job = with(gpu_job(20), json!({"metadata": {"annotations": {MIN_PARALLELISM: minimum}}}));
        assert_says(RULE, job, cluster(json!({})), expected);
    }

    #[rstest]
    #[case::a_flavor_each(&[4, 6], "")]
    #[case::never_split(&[7], r#"asks for 7 nvidia.com/gpu; team-a can reach at most 6 in the flavor "a":"#)]
    #[case::one_of_several(&[1, 7], r#"the pod set "set-1" asks for 7"#)]
    #[case::only_the_sum_fits(&[5, 5], r#"ask for 5 + 5 nvidia.com/gpu; team-a can reach at most 6 in "a" and 4 in "b""#)]
    fn several_flavors(#[case] sizes: &[i64], #[case] expected: &str) {
        let set = |(index, size)| json!({"name": format!("set-{index}"), "replicas": size, "template": {"spec": {"template": gpu_template(1)}}});
        let job = queued(&JOB_SET, json!({"replicatedJobs": Vec::from_iter(sizes.iter().enumerate().map(set))}));
        assert_says(RULE, job, cluster(gpu_quota(&[("a", nominal(6)), ("b", nominal(4))])), expected);
    }

    #[rstest]
    #[case::apart(None, "")]
    #[case::in_a_group(Some("gang"), "asks for 5 nvidia.com/gpu; team-a can reach at most 4")]
    fn a_topology_group_shares_its_flavor(#[case] group: Option<&str>, #[case] expected: &str) {
        let set = |pods| json!({"template": asking(gpu_job(pods), json!({REQUIRED: RACK, GROUP_NAME: group}))});
        let catalog = cluster_and(gpu_quota(&[("a", nominal(4)), ("b", nominal(4))]), fabric());
        assert_says(RULE, queued(&JOB_SET, json!({"replicatedJobs": [set(1), set(4)]})), catalog, expected);
    }

    #[rstest]
    #[case::selected("h100", "")]
    #[case::ruled_out("t4", r#"the flavor "b" has room, but a taint, selector, affinity or topology rules it out"#)]
    fn a_flavor_that_is_ruled_out_gives_nothing(#[case] chip: &str, #[case] expected: &str) {
        let large = object(&RESOURCE_FLAVOR, "b", json!({"nodeLabels": {"chip": "h100"}}));
        let job = job(9, with(pod_spec(json!({GPU: 1})), json!({"nodeSelector": {"chip": chip}})));
        assert_says(RULE, job, cluster_and(gpu_quota(&[("a", nominal(8)), ("b", nominal(9))]), [large]), expected);
    }

    #[rstest]
    #[case::fits(2, json!({"runtimeClassName": "unknown"}), "")]
    #[case::each_pod_costs_one(3, json!({}), "asks for 3 pods;")]
    #[case::overhead(2, json!({"runtimeClassName": "kata"}), "asks for 2200m cpu;")]
    #[case::its_own_overhead(2, json!({"runtimeClassName": "kata", "overhead": {"cpu": 0}}), "")]
    fn pods_and_overhead(#[case] pods: i64, #[case] pod: Value, #[case] expected: &str) {
        let quotas = json!([{"name": "pods", "nominalQuota": 2}, {"name": "cpu", "nominalQuota": 2}]);
        let group = json!({"coveredResources": ["pods", "cpu"], "flavors": [{"name": "a", "resources": quotas}]});
        let class =
            with(object(&RUNTIME_CLASS, "kata", json!(null)), json!({"overhead": {"podFixed": {"cpu": "100m"}}}));
        let job = job(pods, with(pod_spec(json!({"cpu": 1})), pod));
        assert_says(RULE, job, cluster_and(json!({"resourceGroups": [group]}), [class]), expected);
    }
}
