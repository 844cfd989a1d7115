//! What stands in a table for each CEL rule and pattern of a CRD.
//!
//! A rule is known by the digest of its text, so one that a release rewords is listed as unanswered until someone has
//! read it again. The names are those that `schemas.rs`, beside the tables' folder, has in scope.

use sha2::{Digest, Sha256};

#[derive(Clone, Copy)]
pub enum Answer {
    /// Words of `Schema` that say the same.
    Words(&'static str),
    /// A function of ours.
    Check(&'static str),
}

use Answer::{Check, Words};

/// Each answer, and the digests of the texts that it stands for.
const ANSWERS: &[(Answer, &str)] = &[
    (Words(".frozen()"), "f4f4adcf"),
    (Words(".range(1, UNBOUNDED)"), "db79007b"),
    (Words(".format(&patterns::LABEL)"), "6b262956"),
    (Words(".format(&patterns::LABEL_IN_ANY_CASE)"), "017693ef"),
    (Words(".format(&patterns::KIND)"), "0bb1960c"),
    (Words(".format(&patterns::REASON)"), "17a48b19"),
    (Words(".format(&patterns::KEY)"), "c3e4e12a"),
    (Words(".format(&patterns::DOTTED_LABELS)"), "6b388265"),
    (Check("quotas::BORROWING_NEEDS_COHORT"), "5a7dbbb3"),
    (Check("quotas::BORROWING_NEEDS_COHORT_NAME"), "3a49ea04"),
    (Check("quotas::ONE_PER_RESOURCE"), "0449c7db"),
    (Check("scheduling::PREFERENCE"), "3dc4708b"),
    (Check("scheduling::PREEMPTION"), "26e49911"),
    (Check("flavor::SPEC_STAYS"), "9f46d635"),
    (Check("flavor::TOPOLOGY_STAYS"), "0ab0c0b5 5ecfc71e 2f1cb8b5"),
    (Check("flavor::TOPOLOGY_HAS_NODES"), "d272e5da"),
    (Check("flavor::TAINT_EFFECT"), "46acb8fb"),
    (Check("tolerations::FIELDS_AGREE"), "c2fb40d6 c90c92e3 9f7ed454 3a5ef78b 3da74dc5"),
    (Check("ONE_CLUSTER_SOURCE"), "277ab324"),
    (Check("NO_REPEATS"), "b8039f41"),
    (Check("HOSTNAME_IS_LAST"), "d78c80cc"),
    (Check("queueing::TIME_LIMIT_STAYS"), "2edb6bd8"),
    (Check("queueing::QUEUE_STAYS"), "350b3b4f"),
    (Check("queueing::NAMED_QUEUE_STAYS"), "3b4f7bc4"),
    (Check("queueing::POD_CLASS_NAME_STAYS"), "cacc843d e03d95d8"),
    (Check("queueing::CLASS_NAME_STAYS"), "6391839e"),
    (Check("queueing::CLASS_SOURCE_STAYS"), "0a689ee1 46feacf3"),
    (Check("queueing::CLASS_STAYS"), "c112939b 770f081d 1c5493b4 75465fd9"),
    (Check("queueing::CLASS_HAS_PRIORITY"), "4ccce28e"),
    (Check("queueing::CLASS_NAME_HAS_PRIORITY"), "04493873"),
    (Check("queueing::CLASS_KIND"), "5f7b39c0 bd4977c1"),
    (Check("admission::ONE_PER_POD_SET"), "d62e2785"),
    (Check("pod_sets::MIN_COUNT"), "ff46278a"),
    (Check("cluster::NAME_STAYS"), "a697c7ca"),
    (Check("cluster::CHOICE_IS_FINAL"), "50bda3d8"),
    (Check("topology_assignment::COVERS_LEVELS"), "d3b3bda1"),
    (Check("topology_assignment::COVERS_DOMAINS"), "aa6d6464 eb02cf9e"),
    (Check("topology_assignment::ONE_FORM"), "1eeba6ce 93a4e2ec"),
    (Check("NAME_SUITS_A_SERVICE"), "43ba58b4 d7c81dd7"),
    (Words(".format(&STORAGE_URI)"), "8f8719b2"),
    (Check("CONTROLLER_IS_KNOWN"), "fd68d6fb"),
    (Check("PROGRESS_IS_DATED"), "322aa080"),
    (Check("ELASTIC_OR_COUNTED"), "4b3f685d"),
    (Check("ONE_FRAMEWORK"), "25356e26"),
    (Check("TORCH_OR_MPI"), "b7d68846"),
    (Check("MAIN_CONTAINER_IS_NO_TARGET"), "94d855f7"),
    (Check("PROCESSES_ARE_COUNTED"), "7eb793d9"),
    (Check("ONE_WAY_TO_ORDER"), "1d1e35e4"),
    (Check("CLAIMS_HAVE_NO_NAMESPACE"), "e921f63d"),
];

pub fn find(text: &str) -> Option<Answer> {
    let digest = digest(text);
    ANSWERS.iter().find(|(_, digests)| digests.split(' ').any(|known| known == digest)).map(|(answer, _)| *answer)
}

pub fn digest(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace());
    Sha256::digest(words.join(" ")).iter().take(4).map(|byte| format!("{byte:02x}")).collect()
}
