//! A Workload's conditions.

use super::parts::status;
use crate::core::names::QUALIFIED_NAME;
use crate::core::{Report, Review, Rule, STATUS, UPDATE, rule};

pub const RULES: Rule = rule(
    "workload-conditions",
    "A condition's type is a valid label key, its time is set, and its message has at most 32768 bytes.",
    conditions_are_valid,
)
.on(UPDATE.and(STATUS));

const MAX_MESSAGE: usize = 32768;

/// What Go writes for a time that was never set.
const ZERO_TIME: &str = "0001-01-01T00:00:00Z";

fn conditions_are_valid(review: &Review, report: &mut Report) {
    for condition in status(review).field("conditions").items() {
        QUALIFIED_NAME.require(condition.field("type"), report);
        let (time, message) = (condition.field("lastTransitionTime"), condition.field("message"));
        if time.text() == ZERO_TIME {
            report.error(time.required("set the time at which the condition last changed"));
        }
        let bytes = message.text().len();
        if bytes > MAX_MESSAGE {
            report.error(message.too_long(format!("has {bytes} bytes; the most allowed is {MAX_MESSAGE}")));
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::super::fixtures::*;
    use super::*;

    #[rstest]
    #[case::prefixed(json!({"type": format!("a.io/{}", "B".repeat(63))}), None)]
    #[case::long_type(json!({"type": "B".repeat(64)}), Some(403))]
    #[case::bad_type(json!({"type": "a.io/B-"}), Some(422))]
    #[case::bad_prefix(json!({"type": "A/b"}), Some(422))]
    #[case::joined_reasons(json!({"reason": "A:b,c_"}), None)]
    #[case::unfinished_reason(json!({"reason": "A,"}), Some(422))]
    #[case::reason_in_words(json!({"reason": "No quota"}), Some(422))]
    #[case::most_bytes(json!({"message": "é".repeat(16384)}), None)]
    #[case::too_many_bytes(json!({"message": "é".repeat(16385)}), Some(403))]
    #[case::last_second(json!({"lastTransitionTime": "2016-12-31T23:59:59.999Z"}), None)]
    #[case::leap_second(json!({"lastTransitionTime": "2016-12-31T23:59:60Z"}), Some(422))]
    #[case::never_set(json!({"lastTransitionTime": ZERO_TIME}), Some(403))]
    fn one_condition(#[case] changes: Value, #[case] code: Option<u16>) {
        let request = write_status(pending(json!({})), json!({"conditions": [with(condition("Evicted"), changes)]}));
        assert_eq!(request.run(super::super::RULES).code(), code);
    }
}
