//! The date line, and the time of each ply.

use std::time::Duration;

use banqi_rules::{BySeat, Seat};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::record::Record;

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
/// Unix times in milliseconds, from 2001 to 2286. Some clients wrote another kind of count.
const PLAUSIBLE_STAMPS: std::ops::Range<i64> = 1_000_000_000_000..10_000_000_000_000;

/// Reads `3:27am Jan 10, 2022`. It is local time in an unknown zone, and is taken as UTC.
pub(super) fn date(line: &str) -> Option<Timestamp> {
    let words: Vec<_> = line
        .split([' ', ',', ':'])
        .filter(|word| !word.is_empty())
        .take(6)
        .collect();
    let [hour, minute, month, day, year] = words[..] else {
        return None;
    };

    let (minute, half) = minute.split_at_checked(minute.len().checked_sub(2)?)?;
    let hour = hour.parse::<i8>().ok()? % 12 + if half == "pm" { 12 } else { 0 };
    let months_before = MONTHS.iter().position(|name| month.starts_with(name))?;
    let month = i8::try_from(months_before + 1).ok()?;
    let civil = DateTime::new(
        year.parse().ok()?,
        month,
        day.parse().ok()?,
        hour,
        minute.parse().ok()?,
        0,
        0,
    );
    Offset::UTC.to_timestamp(civil.ok()?).ok()
}

/// Reads a line such as `3. 1484498832500`.
pub(super) fn parse_stamp(line: &str) -> Option<i64> {
    let (_, stamp) = line.split_once(". ")?;
    stamp.trim().parse().ok()
}

/// Takes the start and the clocks from `stamps`: the start, then each ply, in milliseconds.
pub(super) fn apply(stamps: &[i64], record: &mut Record) {
    let start = stamps
        .first()
        .filter(|start| PLAUSIBLE_STAMPS.contains(start));
    record.started = start
        .and_then(|&start| Timestamp::from_millisecond(start).ok())
        .or(record.started);
    let is_complete = stamps.len() > record.plies.len() && stamps.is_sorted() && start.is_some();
    let Some(control) = record.time_control.filter(|_| is_complete) else {
        return;
    };

    let mut clocks = BySeat::from_fn(|_| control.base);
    for (index, (ply, pair)) in record.plies.iter_mut().zip(stamps.windows(2)).enumerate() {
        let clock = &mut clocks[Seat::after(index)];
        *clock = clock.saturating_sub(Duration::from_millis(pair[1].abs_diff(pair[0])));
        ply.clock = Some(*clock);
    }
}

/// The reverse of [`apply`], as far as the record allows.
pub(super) fn stamps(record: &Record) -> Vec<i64> {
    let Some(start) = record.started.map(Timestamp::as_millisecond) else {
        return Vec::new();
    };
    let mut stamps = vec![start];

    // The format has no increment, so a reader would work out other clocks from the stamps.
    if record
        .time_control
        .is_some_and(|control| control.increment.is_zero())
    {
        let mut stamp = start;
        for time in record.thinking_times().unwrap_or_default() {
            stamp = stamp.saturating_add(time.as_millis().try_into().unwrap_or(0));
            stamps.push(stamp);
        }
    }
    stamps
}
