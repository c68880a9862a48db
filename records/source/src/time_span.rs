//! Dates and times as a user writes them.

use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

/// All the time that a date or a time stands for: `2026-07-31` is a whole day, and
/// `2026-07-31T14:00` a whole minute. It is in UTC unless it has an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeSpan {
    pub first: Timestamp,
    pub last: Timestamp,
}

/// The text is neither a date nor a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write a date as 2026-07-31, or a time as 2026-07-31T14:00")]
pub struct TimeSpanError;

impl FromStr for TimeSpan {
    type Err = TimeSpanError;

    fn from_str(text: &str) -> Result<Self, TimeSpanError> {
        let first = parse_start(text).map_err(|_| TimeSpanError)?;
        let rest = smallest_unit(text) - SignedDuration::from_nanos(1);
        let last = first.checked_add(rest).unwrap_or(Timestamp::MAX);
        Ok(Self { first, last })
    }
}

fn parse_start(text: &str) -> Result<Timestamp, jiff::Error> {
    if let Ok(with_offset) = text.parse() {
        return Ok(with_offset);
    }
    let civil = match jiff::civil::Date::strptime("%Y-%m-%d", text) {
        Ok(date) => DateTime::from(date),
        Err(_) => text.parse()?,
    };
    Offset::UTC.to_timestamp(civil)
}

/// Returns the length of the last unit that a valid date or time spells out.
fn smallest_unit(text: &str) -> SignedDuration {
    let Some((_date, time)) = text.split_once(['T', 't', ' ']) else {
        return SignedDuration::from_hours(24);
    };
    let digits = time
        .chars()
        .take_while(|&c| c.is_ascii_digit() || matches!(c, ':' | '.' | ','))
        .filter(char::is_ascii_digit)
        .count();

    match digits {
        ..=2 => SignedDuration::from_hours(1),
        3..=4 => SignedDuration::from_mins(1),
        5..=6 => SignedDuration::from_secs(1),
        // A time with a fraction of a second is taken as exact.
        _ => SignedDuration::from_nanos(1),
    }
}
