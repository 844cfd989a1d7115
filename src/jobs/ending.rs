//! Whether a stored job has ended.

use crate::core::json::Json;

/// How the kinds spell it, as a condition or a phase. A failure comes first, for a job that reports both.
const WORDS: [&str; 6] = ["Failed", "FAILED", "Complete", "Completed", "Succeeded", "COMPLETED"];

pub struct End<'a> {
    pub has_failed: bool,
    pub message: &'a str,
    /// Otherwise a phase says so, and the operator may run the job again once its spec changes.
    pub is_a_condition: bool,
}

pub fn of(job: Json<'_>) -> Option<End<'_>> {
    let status = Some(job.get("status")).filter(|status| status.exists())?;
    let phases = [status.get("phase"), status.get("jobDeploymentStatus"), status.get("applicationState").get("state")];
    WORDS.into_iter().find_map(|word| {
        let condition = true_condition(job, word);
        let source = condition.or(phases.iter().any(|phase| phase.str() == Some(word)).then_some(status))?;
        let (has_failed, message) = (word.starts_with('F'), source.get("message").str().unwrap_or_default());
        Some(End { has_failed, message, is_a_condition: condition.is_some() })
    })
}

pub fn true_condition<'a>(object: Json<'a>, name: &str) -> Option<Json<'a>> {
    let mut conditions = object.get("status").get("conditions").items();
    conditions.find(|it| it.get("type").str() == Some(name) && it.get("status").str() == Some("True"))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use crate::core::testing::node;

    #[rstest]
    #[case::new(json!(null), None)]
    #[case::not_yet(json!({"conditions": [{"type": "Complete", "status": "False"}]}), None)]
    #[case::job(json!({"conditions": [{"type": "Failed", "status": "True", "message": "a"}]}), Some((true, "a", true)))]
    #[case::pod(json!({"phase": "Succeeded"}), Some((false, "", false)))]
    #[case::ray(json!({"jobDeploymentStatus": "Failed", "message": "b"}), Some((true, "b", false)))]
    #[case::spark(json!({"applicationState": {"state": "COMPLETED"}}), Some((false, "", false)))]
    #[case::spark_between_attempts(json!({"applicationState": {"state": "FAILING"}}), None)]
    fn by_status(#[case] status: Value, #[case] expected: Option<(bool, &str, bool)>) {
        let end = super::of(node(json!({"status": status})).json());
        assert_eq!(end.map(|end| (end.has_failed, end.message, end.is_a_condition)), expected);
    }
}
