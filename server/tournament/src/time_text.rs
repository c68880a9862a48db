//! Times as people write them: `15m`, `1h30m`, `60s+0.5s`.

use std::sync::LazyLock;
use std::time::Duration;

use banqi_rules::TimeControl;
use fundu::{CustomDurationParser, CustomTimeUnit, SaturatingInto, TimeUnit};

/// This is far beyond any event, and far below where adding to an instant overflows.
const LONGEST: Duration = Duration::from_hours(10_000);
const NANOSECONDS_IN_MILLISECOND: u32 = 1_000_000;
/// Each unit with its milliseconds, largest first.
const UNITS: [(&str, u64); 4] = [("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    #[error(
        "{0:?} is not a time: write a number and a unit (h, m, s or ms), such as \"15m\", \"90s\" or \"500ms\""
    )]
    Malformed(String),
    #[error("{0:?} is too long: the most is 10000h")]
    TooLong(String),
    #[error("{0:?} is finer than a millisecond")]
    TooFine(String),
    #[error("{0:?} leaves no time for the first move: start with at least 1ms")]
    NoTime(String),
}

static PARSER: LazyLock<CustomDurationParser> = LazyLock::new(|| {
    CustomDurationParser::builder()
        .time_units(&[
            CustomTimeUnit::with_default(TimeUnit::Hour, &["h"]),
            CustomTimeUnit::with_default(TimeUnit::Minute, &["m", "min"]),
            CustomTimeUnit::with_default(TimeUnit::Second, &["s", "sec"]),
            CustomTimeUnit::with_default(TimeUnit::MilliSecond, &["ms"]),
        ])
        .allow_time_unit_delimiter()
        .parse_multiple(None)
        .disable_exponent()
        .disable_infinity()
        .build()
});

pub fn parse_duration(text: &str) -> Result<Duration, TimeError> {
    let typed = text.trim().to_ascii_lowercase();
    let time: Duration = match PARSER.parse(&typed) {
        Ok(time) if has_unit_after_each_number(&typed) => time.saturating_into(),
        _ => return Err(TimeError::Malformed(text.into())),
    };

    if time > LONGEST {
        Err(TimeError::TooLong(text.into()))
    } else if !time
        .subsec_nanos()
        .is_multiple_of(NANOSECONDS_IN_MILLISECOND)
    {
        Err(TimeError::TooFine(text.into()))
    } else {
        Ok(time)
    }
}

/// The parser would take a bare number for seconds, though its writer may have meant minutes.
fn has_unit_after_each_number(text: &str) -> bool {
    let mut between_units = text.split(char::is_alphabetic).map(str::trim);
    text.ends_with(char::is_alphabetic)
        && between_units.all(|part| part.is_empty() || part.parse::<f64>().is_ok())
}

pub fn parse_clock(text: &str) -> Result<TimeControl, TimeError> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0s"));
    match parse_duration(base)? {
        Duration::ZERO => Err(TimeError::NoTime(text.to_owned())),
        base => Ok(TimeControl::new(base, parse_duration(increment)?)),
    }
}

pub fn parse_move_time(text: &str) -> Result<Duration, TimeError> {
    match parse_duration(text)? {
        Duration::ZERO => Err(TimeError::NoTime(text.to_owned())),
        limit => Ok(limit),
    }
}

/// Writes `time` in the largest unit that holds it exactly.
pub fn format_duration(time: Duration) -> String {
    let ms = time.as_millis();
    let fits = |&(_, unit_ms): &(&str, u64)| ms > 0 && ms.is_multiple_of(unit_ms.into());
    let (unit, unit_ms) = UNITS.into_iter().find(fits).unwrap_or(("s", 1000));
    format!("{}{unit}", ms / u128::from(unit_ms))
}

pub fn format_clock(control: TimeControl) -> String {
    if control.increment.is_zero() {
        format_duration(control.base)
    } else {
        format!(
            "{}+{}",
            format_duration(control.base),
            format_duration(control.increment)
        )
    }
}

/// Stores a value as the text that a tournament file would give.
macro_rules! stored_as_text {
    ($module:ident, $type:ty, $format:ident, $parse:ident) => {
        pub(crate) mod $module {
            use serde::{Deserialize, Deserializer, Serializer};

            pub(crate) fn serialize<S: Serializer>(
                value: &$type,
                out: S,
            ) -> Result<S::Ok, S::Error> {
                out.serialize_str(&super::$format(*value))
            }

            pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
                input: D,
            ) -> Result<$type, D::Error> {
                super::$parse(&String::deserialize(input)?).map_err(serde::de::Error::custom)
            }
        }
    };
}

stored_as_text!(
    stored_duration,
    std::time::Duration,
    format_duration,
    parse_duration
);
stored_as_text!(
    stored_clock,
    banqi_rules::TimeControl,
    format_clock,
    parse_clock
);
