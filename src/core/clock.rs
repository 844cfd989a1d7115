//! The time, as the `clock` setting gives it.

use std::time::SystemTime;

use chrono::{DateTime, SecondsFormat, Utc};

use super::Node;
use super::names::Format;

const SYSTEM: &str = "system";

pub const TIMESTAMP: Format = Format {
    description: "an RFC 3339 time, such as \"2025-06-15T12:00:00Z\"",
    // The API server takes no leap second, which chrono holds as a second too many nanoseconds.
    test: |text| parse(text).is_some_and(|time| time.timestamp_subsec_nanos() < 1_000_000_000),
};

pub const SETTING: Format = Format {
    description: "\"system\" or an RFC 3339 time, such as \"2025-06-15T12:00:00Z\"",
    test: |text| text == SYSTEM || parse(text).is_some(),
};

pub fn parse(text: &str) -> Option<DateTime<Utc>> {
    DateTime::parse_from_rfc3339(text).ok().map(|time| time.to_utc())
}

/// An instant, or a day such as `2026-06-30`, which stands for its last instant in UTC.
pub fn parse_date_or_time(text: &str) -> Option<DateTime<Utc>> {
    parse(text).or_else(|| parse(&format!("{text}T23:59:59.999999999Z")))
}

/// The instant that the settings fix, or else the real time.
pub fn now(settings: Node) -> DateTime<Utc> {
    parse(settings.field("clock").text()).unwrap_or_else(|| {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        DateTime::from_timestamp(elapsed.as_secs().cast_signed(), elapsed.subsec_nanos()).unwrap_or_default()
    })
}

/// A time as Kubernetes writes it: in UTC, cut to whole seconds.
pub fn timestamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::core::testing::node;

    #[test]
    fn a_fixed_clock_is_written_in_utc_and_whole_seconds() {
        assert_eq!(timestamp(now(node(json!({"clock": "2025-06-15T14:00:00.750+02:00"})))), "2025-06-15T12:00:00Z");
    }

    #[test]
    fn the_system_clock_is_the_real_time() {
        let seconds = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs().cast_signed();
        let (before, read, after) = (seconds(), now(node(json!({"clock": SYSTEM}))).timestamp(), seconds());
        assert!((before..=after).contains(&read));
    }
}
