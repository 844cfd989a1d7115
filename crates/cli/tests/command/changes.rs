//! Pull requests: `--old`, `--old-rev`, `--new-only` and `--fix`.

use std::process::Command;

use rstest::rstest;

use crate::support::*;

fn without_the_local_queue() -> String {
    queues(16).split("---\n").filter(|object| !object.contains("LocalQueue")).collect::<Vec<_>>().join("---\n")
}

#[rstest]
#[case::nothing(queues(16), queues(16), &[])]
#[case::a_smaller_quota(queues(16), queues(8), &["error exceeds-quota"])]
#[case::stranded_before(queues(8), queues(4), &[])]
#[case::a_renamed_queue(queues(16), queues(16).replace("name: main", "name: other"), &["error unknown-queue"])]
#[case::the_last_queue_is_deleted(queues(16), without_the_local_queue(), &["error unknown-queue"])]
fn a_change_strands_a_job(#[case] old: String, #[case] new: String, #[case] expected: &[&str]) {
    let folder = Folder::new().with("old/q.yaml", old).with("new/q.yaml", new);
    let folder = folder.with("old/job.yaml", gpu_job("main", 16)).with("new/job.yaml", gpu_job("main", 16));
    assert_eq!(folder.check("new --old old").findings(), expected);
}

#[rstest]
#[case::by_this_change(true, "error")]
#[case::before_it(false, "warning")]
fn a_runtime_is_deleted(#[case] was_there: bool, #[case] severity: &str) {
    let (job, runtimes) = (example("jobs/finetune-asr.yaml"), example("cluster/runtimes.yaml"));
    let fewer = runtimes.replace("torch-legacy", "another");
    let folder =
        Folder::new().with("old/r.yaml", if was_there { &runtimes } else { &fewer }).with("new/r.yaml", &fewer);
    let run = folder.with("old/job.yaml", &job).with("new/job.yaml", &job).check("new --old old");
    assert!(
        run.findings().contains(&format!("{severity} trainjob-runtime")) && (run.code == 1) == was_there,
        "{run:?}"
    );
}

#[test]
fn new_only_follows_a_finding_that_moves_and_shows_its_twin() {
    let folder = Folder::new().with("old/a.yaml", BAD_QUEUE).with("new/b.yaml", format!("# Moved.\n{BAD_QUEUE}"));
    let run = folder.check("new --old old --new-only");
    assert_eq!((run.code, run.json()["summary"]["old"].as_u64()), (0, Some(1)));
    let run = folder.with("new/a.yaml", BAD_QUEUE).check("new --old old --new-only");
    assert_eq!(run.columns(&["file"]), ["new/b.yaml"]);
}

fn committed(folder: Folder) -> Folder {
    for line in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm a"]
    {
        assert!(Command::new("git").args(line.split(' ')).current_dir(folder.path()).status().unwrap().success());
    }
    folder
}

#[test]
fn old_rev_takes_the_files_from_git() {
    let folder = Folder::new().with("a/q.yaml", queues(16)).with("a/job.yaml", gpu_job("main", 16));
    let folder = committed(folder.with("a/bad.yaml", BAD_QUEUE)).with("a/q.yaml", queues(8));
    let run = run_in(&folder.path().join("a"), "check . --old-rev HEAD --new-only --format json", "");
    assert_eq!(run.findings(), ["error exceeds-quota"]);
    let run = folder.check("a --old-rev gone");
    assert!(run.code == 2 && run.stderr.contains("no commit \"gone\""), "{run:?}");
}

#[cfg(unix)]
#[test]
fn the_action_gates_a_change() {
    let folder = committed(Folder::new().with("a b/all.yaml", queues(16) + &gpu_job("main", 16)));
    let folder = folder.with("a b/all.yaml", queues(8) + &gpu_job("main", 16));
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_batchwarden")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let inputs =
        [("PATH", &*path), ("PATHS", "a b\n"), ("OLD_REV", "HEAD"), ("NEW_ONLY", "true"), ("SARIF_FILE", "out")];
    let output =
        Command::new(root().join("scripts/action.sh")).envs(inputs).current_dir(folder.path()).output().unwrap();
    assert!(output.status.code() == Some(1) && output.stdout.starts_with(b"::error file=a b/all.yaml,"), "{output:?}");
    assert!(folder.read("out").contains("primaryLocationLineHash"));
}

#[rstest]
#[case::field("parallelism", "paralelism")]
#[case::kind("kind: ClusterQueue", "kind: Clusterqueue")]
#[case::label_key("queue-name", "queue_name")]
#[case::label_domain("kueue.x-k8s.io/queue-name", "kueue.k8s.io/queue-name")]
#[case::renamed("cohortName", "cohort")]
#[case::quotes("\"1.10\"", "1.10")]
#[case::quantity("nominalQuota: 8", "nominalQuota: 8000m")]
fn fix_mends_only_the_fault(#[case] right: &str, #[case] wrong: &str, #[values("\n", "\r\n")] line_end: &str) {
    let sound = format!("\u{feff}# é\n{}{}", queues(8), gpu_job("main", 1)).replace('\n', line_end);
    let broken = sound.replace(right, wrong);
    let folder = Folder::new().with("a.yaml", &broken);
    let diff = folder.run("check a.yaml --fix --diff").stdout;
    assert!(diff.lines().any(|line| line.starts_with('+') && line.contains(right)), "{diff}");
    assert_eq!(folder.read("a.yaml"), broken);
    assert_eq!((folder.check("a.yaml --fix").findings(), folder.read("a.yaml")), (vec![], sound));
}

#[rstest]
#[case::the_nearest_queue("queue-name: main", "queue-name: mian")]
#[case::the_right_key_is_there_too("parallelism: 1", "parallelism: 1\n  paralelism: 2")]
#[case::far_from_any_name("parallelism", "parallel")]
#[case::two_are_as_near("restartPolicy: Never", "restartPolicy: Never\n      hostIPD: true")]
#[case::an_anchor("\"1.10\"", "&a 1.10")]
fn fix_leaves_a_guess_alone(#[case] right: &str, #[case] wrong: &str) {
    let broken = queues(8) + &gpu_job("main", 1).replace(right, wrong);
    let folder = Folder::new().with("a.yaml", &broken);
    assert_eq!((folder.check("a.yaml --fix").findings().len(), folder.read("a.yaml")), (1, broken));
}

#[rstest]
#[case::sound(8, 0, "")]
#[case::too_large(17, 1, "warning: no finding has a safe fix; run without --fix --diff to see them\n")]
fn an_empty_diff_says_why_it_fails(#[case] gpus: u32, #[case] code: i32, #[case] stderr: &str) {
    let run =
        Folder::new().with("q.yaml", queues(16)).with("job.yaml", gpu_job("main", gpus)).run("check . --fix --diff");
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (code, "", stderr));
}
