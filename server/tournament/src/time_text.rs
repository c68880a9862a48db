//! Times as people write them: `15m`, `1h30m`, `60s+0.5s`.

use std::time::Duration;

use banqi_rules::TimeControl;

/// Far beyond any event, and far below where adding to an instant overflows.
const LONGEST: Duration = Duration::from_hours(10_000);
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

pub fn parse_duration(text: &str) -> Result<Duration, TimeError> {
    let malformed = || TimeError::Malformed(text.to_owned());
    let mut rest = text.trim();
    let mut total = Duration::ZERO;
    loop {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic).ok_or_else(malformed)?);
        let (unit, after) = after.split_at(
            after
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(after.len()),
        );
        let unit = unit.to_ascii_lowercase();
        let unit = match unit.as_str() {
            "min" => "m",
            "sec" => "s",
            unit => unit,
        };
        let (_, unit_ms) = UNITS
            .into_iter()
            .find(|&(name, _)| name == unit)
            .ok_or_else(malformed)?;
        let (whole, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || digits.len() > 20 || !digits.bytes().all(|b| b.is_ascii_digit()) {
            return Err(malformed());
        }
        let scaled = digits.parse::<u128>().map_err(|_| malformed())? * u128::from(unit_ms);
        let scale = fraction.bytes().fold(1, |scale, _| scale * 10);
        if !scaled.is_multiple_of(scale) {
            return Err(TimeError::TooFine(text.to_owned()));
        }
        total += Duration::from_millis(u64::try_from(scaled / scale).unwrap_or(u64::MAX));
        if total > LONGEST {
            return Err(TimeError::TooLong(text.to_owned()));
        }
        rest = after.trim_start();
        if rest.is_empty() {
            return Ok(total);
        }
    }
}

pub fn parse_clock(text: &str) -> Result<TimeControl, TimeError> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0s"));
    match parse_duration(base)? {
        Duration::ZERO => Err(TimeError::NoTime(text.to_owned())),
        base => Ok(TimeControl::new(base, parse_duration(increment)?)),
    }
}

/// `time` in the largest unit that holds it exactly.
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
