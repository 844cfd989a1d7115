//! The default mode. No upstream webhook runs here, so a test suspends its own jobs.

use anyhow::{Result, ensure};
use batchwarden_e2e::apiserver::{Crds, Kubectl, Output};
use batchwarden_e2e::kubewarden::PolicyServer;
use batchwarden_e2e::{chart, programs};
use serde_json::json;

use crate::objects::*;
use crate::{assert_refused, assert_warned, audit, new_cluster, programs_available, send};

/// One test, because each step changes the installation.
#[test]
#[ignore = "needs an API server: make e2e-tests"]
fn advises_from_live_lookups_and_blocks_nothing_when_down() -> Result<()> {
    if !programs_available()? {
        return Ok(());
    }
    let trainer = ["ClusterTrainingRuntime", "JobSet", "TrainJob", "TrainingRuntime"];
    let first = [&trainer[..], &["ClusterAdmissionPolicy", "PolicyServer"]].concat();
    let cluster = new_cluster(Crds::Own, &first, &["team"])?;
    let kubectl = cluster.kubectl();
    let releases = json!({"kueue": {"version": "0.19"}, "trainer": {"version": "2.3"}});
    chart::install(&kubectl, &json!({"timeoutSeconds": {"failOpen": 30}, "settings": releases}))?.ok()?;
    let server = PolicyServer::start(&cluster)?;

    works_without_kueue(&kubectl)?;
    let rest = Crds::kinds().into_iter().filter(|kind| !first.contains(kind));
    Crds::Own.install(&kubectl, &Vec::from_iter(rest))?;
    send(&kubectl, "create", &queues())?.ok()?;

    audit::reports_only_the_jobs_that_can_never_start(&kubectl, &server)?;
    a_cohort_lends_from_when_it_is_created_until_it_is_deleted(&kubectl)?;
    preflight_warns(&kubectl)?;
    validates_but_does_not_mutate(&kubectl)?;
    a_forbidden_lookup_is_not_read_as_not_found(&kubectl)?;

    drop(server);
    let output = submit(&kubectl, "gpsu", 1)?;
    assert_eq!((output.success, output.stderr.as_str()), (true, ""));
    send(&kubectl, "create", &train_job("team/during-outage", "torch"))?.ok().map(drop)
}

fn submit(kubectl: &Kubectl, queue: &str, gpus: u32) -> Result<Output> {
    let job =
        job("team/train").label(QUEUE, queue).with(&["spec", "suspend"], true).with(&["spec", "parallelism"], gpus);
    send(kubectl, "create --dry-run=server", &job)
}

fn works_without_kueue(kubectl: &Kubectl) -> Result<()> {
    let output = send(kubectl, "create", &list([runtime("plain"), train_job("team/without-kueue", "plain")]))?;
    assert_eq!((output.success, output.stderr.as_str()), (true, ""));
    assert_warned(&submit(kubectl, "gpus", 1)?, "the kind is not installed");
    Ok(())
}

/// The queues name the cohort `lab`, which has no object at first.
fn a_cohort_lends_from_when_it_is_created_until_it_is_deleted(kubectl: &Kubectl) -> Result<()> {
    let wait_for_reach = |gpus: u32| {
        programs::eventually(&format!("the queue to reach {gpus} GPUs"), || {
            let output = submit(kubectl, "gpus", 99)?;
            ensure!(output.stderr.contains(&format!("at most {gpus}:")), "{output:?}");
            Ok(())
        })
    };
    wait_for_reach(12)?;
    send(kubectl, "create", &list([cohort("elsewhere", 50), cohort("lab", 3)]))?.ok()?;
    wait_for_reach(15)?;
    kubectl.run(&["delete", "cohort", "lab"])?;
    wait_for_reach(12)
}

fn preflight_warns(kubectl: &Kubectl) -> Result<()> {
    assert_eq!(submit(kubectl, "gpus", 12)?.stderr, "");
    assert_warned(&submit(kubectl, "gpus", 13)?, "[exceeds-quota]");
    assert_warned(&submit(kubectl, "gpsu", 1)?, "[unknown-queue]");

    let misplaced = misqueued_job("team/misplaced");
    assert_warned(&send(kubectl, "create", &misplaced)?, "[queue-name-ignored]");

    let limits = json!({"limits": [{"type": "Pod", "max": {"nvidia.com/gpu": "0"}}]});
    send(kubectl, "create", &object("v1", "LimitRange", "team/no-gpus", limits))?.ok()?;
    // policy-server answers a list from a watch, and caches the answer.
    programs::eventually("the LimitRange to be seen", || {
        let output = submit(kubectl, "gpus", 1)?;
        ensure!(output.stderr.contains("[outside-limit-range]"), "{output:?}");
        Ok(())
    })
}

fn validates_but_does_not_mutate(kubectl: &Kubectl) -> Result<()> {
    assert_refused(&send(kubectl, "create", &cluster_queue("negative", -1))?, "nominalQuota: Invalid value");
    let output = send(kubectl, "create", &job("team/unsuspended").label(QUEUE, "gpus"))?;
    assert_warned(&output, "[queued-but-not-suspended]");
    assert_eq!(output.json()?["spec"]["suspend"], false);
    Ok(())
}

fn a_forbidden_lookup_is_not_read_as_not_found(kubectl: &Kubectl) -> Result<()> {
    kubectl.run(&["delete", "clusterrolebinding", "batchwarden-lookups"])?;
    programs::eventually("the rights to be gone", || {
        let account = "--as=system:serviceaccount:kubewarden:batchwarden";
        ensure!(!kubectl.attempt(&["auth", "can-i", "get", "namespaces", account], "")?.success);
        Ok(())
    })?;

    let refusal = send(kubectl, "create", &train_job("team/blind", "torch"))?;
    assert_refused(&refusal, "forbidden");
    let verbose = send(kubectl, "create -v=6", &train_job("team/blind", "torch"))?;
    assert_refused(&verbose, "500 Internal Server Error");

    let advice = submit(kubectl, "never-asked-for", 1)?;
    assert_warned(&advice, "could not check");
    assert_warned(&advice, "forbidden");
    Ok(())
}
