//! A game's start, from a date and a time as people and spreadsheets write them.

use std::collections::BTreeMap;

use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp, ToSpan};

use crate::lenient;

const DATE_TAG: &str = "Date";
const TIME_TAG: &str = "UTCTime";

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
/// Spreadsheets count days from this one.
const DAY_ZERO: Date = Date::constant(1899, 12, 30);
/// Taiwan counts years from this one.
const MINGUO_YEAR_ZERO: i16 = 1911;
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;
const LONGEST_DATE: usize = 100;

#[derive(Debug, thiserror::Error)]
enum DateError {
    #[error("could be {0} or {1}")]
    Ambiguous(Date, Date),
    #[error("is not understood")]
    Unknown,
}

/// Takes the start out of the tags `Date` and `UTCTime`. What is not understood stays a plain tag,
/// and gets a warning.
pub(crate) fn take(
    tags: &mut BTreeMap<String, String>,
    warnings: &mut Vec<String>,
) -> Option<Timestamp> {
    // PGN writes `?` for what is unknown.
    let known = |name| {
        let text = tags.get(name)?.trim();
        (!text.is_empty() && !text.contains('?')).then_some(text)
    };

    let date_text = known(DATE_TAG)?;
    let day = match date_and_time(date_text) {
        Ok(day) => day,
        Err(cause) => {
            warnings.push(format!(
                "the date `{date_text}` {cause}, so the start is unknown; write it as YYYY-MM-DD"
            ));
            return None;
        }
    };

    let mut started = day;
    if let Some(time_text) = known(TIME_TAG) {
        if let Some(time) = time(time_text) {
            let date = Offset::UTC.to_datetime(day).date();
            started = Offset::UTC.to_timestamp(date.to_datetime(time)).ok()?;
            tags.remove(TIME_TAG);
        } else {
            warnings.push(format!(
                "the time `{time_text}` is not understood, so the start has only its date; write \
                 it as HH:MM:SS"
            ));
        }
    }
    tags.remove(DATE_TAG);
    Some(started)
}

/// Whether `text` is a date, or a part of one such as `Jan-00`.
pub(crate) fn looks_like_a_date(text: &str) -> bool {
    let has_month = text
        .split(['-', ' ', '.'])
        .any(|word| month(word).is_some());
    has_month || text.contains('月') || !matches!(date_and_time(text), Err(DateError::Unknown))
}

/// Reads a date, which a time of day may follow.
fn date_and_time(text: &str) -> Result<Timestamp, DateError> {
    if text.len() > LONGEST_DATE {
        return Err(DateError::Unknown);
    }
    let text = lenient::to_ascii(text);
    if let Ok(instant) = text.parse() {
        return Ok(instant);
    }

    let (date, time) = if let Some(serial) = serial_number(&text) {
        serial
    } else if let Some(colon) = text.find(':') {
        let before_hour = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let date_end = before_hour.rfind(|c: char| c.is_ascii_digit());
        let (day, rest) = text.split_at(date_end.map_or(0, |last| last + 1));
        let time = time(rest.trim_start_matches(['T', '日', ',']));
        (date(day)?, time.ok_or(DateError::Unknown)?)
    } else {
        (date(&text)?, Time::midnight())
    };
    Offset::UTC
        .to_timestamp(date.to_datetime(time))
        .map_err(|_| DateError::Unknown)
}

/// Reads a spreadsheet's count of days, such as `46105` or `46105.5`.
fn serial_number(text: &str) -> Option<(Date, Time)> {
    let (days, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let days: u32 = days.parse().ok().filter(|_| days.len() == 5)?;
    let date = DAY_ZERO.checked_add(i64::from(days).days()).ok()?;
    Some((date, fraction_of_a_day(fraction)?))
}

/// Reads the digits after the point.
fn fraction_of_a_day(digits: &str) -> Option<Time> {
    let fraction: f64 = format!("0.{digits}").parse().ok()?;
    let seconds = (fraction * MILLISECONDS_A_DAY).round() / 1000.0;
    let since_midnight = SignedDuration::try_from_secs_f64(seconds).ok()?;
    let time = Time::midnight().checked_add(since_midnight).ok()?;
    time.round(jiff::Unit::Millisecond).ok()
}

fn month(word: &str) -> Option<i8> {
    let start = word.get(..3)?;
    let numbered = (1..).zip(MONTHS);
    numbered
        .filter(|(_, name)| start.eq_ignore_ascii_case(name))
        .map(|(number, _)| number)
        .next()
}

fn year(digits: &str) -> Option<i16> {
    let number: i16 = digits.parse().ok()?;
    match digits.len() {
        2 if number < 70 => Some(2000 + number),
        2 => Some(1900 + number),
        3 if number < 200 => Some(MINGUO_YEAR_ZERO + number),
        4 => Some(number),
        _ => None,
    }
}

/// Tries each order of day, month and year that is in use. Exactly one date must fit.
fn date(text: &str) -> Result<Date, DateError> {
    let numbers: Vec<_> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|number| !number.is_empty())
        .collect();
    let named_month = text
        .split(|c: char| !c.is_ascii_alphabetic())
        .find_map(month);

    let on = |y: &str, m: i8, d: &str| Date::new(year(y)?, m, d.parse().ok()?).ok();
    let ymd = |y: &str, m: &str, d: &str| on(y, m.parse().ok()?, d);
    let readings = match (&numbers[..], named_month) {
        (&[all], None) if all.len() == 8 => vec![ymd(&all[..4], &all[4..6], &all[6..])],
        (&[y, d], Some(m)) if y.len() == 4 => vec![on(y, m, d)],
        (&[d, y], Some(m)) => vec![on(y, m, d)],
        (&[y, m, d], None) if y.len() > 2 || text.contains('年') => vec![ymd(y, m, d)],
        // Wherever a date has points and ends in its year, the day comes first.
        (&[d, m, y], None) if text.contains('.') && y.len() == 4 => vec![ymd(y, m, d)],
        (&[a, b, c], None) => vec![
            ymd(c, b, a),
            ymd(c, a, b),
            ymd(a, b, c).filter(|_| c.len() < 3),
        ],
        _ => Vec::new(),
    };

    let mut readings = readings.into_iter().flatten();
    let first = readings.next().ok_or(DateError::Unknown)?;
    match readings.find(|&other| other != first) {
        Some(other) => Err(DateError::Ambiguous(first, other)),
        None => Ok(first),
    }
}

/// Reads `14:05:09.250`, `2:05 PM`, `下午 02:05:09`, or a spreadsheet's fraction of a day.
fn time(text: &str) -> Option<Time> {
    if let Ok(time) = text.parse() {
        return Some(time);
    }
    let text = lenient::to_ascii(text).to_lowercase().replace(',', ".");
    if let Some(digits) = text.strip_prefix("0.") {
        return fraction_of_a_day(digits);
    }

    let is_other = |c: char| !c.is_ascii_digit();
    let digits = text.trim_matches(is_other);
    let words = text.replace(digits, "").replace('.', "");
    let (hour, rest) = digits.split_once(':')?;
    let hour = match (hour.parse::<u8>().ok()?, words.trim()) {
        (hour, "" | "z" | "utc") => hour,
        (hour @ ..=12, "am" | "上午") => hour % 12,
        (hour @ ..=12, "pm" | "下午") => hour % 12 + 12,
        _ => return None,
    };
    // Excel shortens a time to `05:09.3`, which has no hour and rightly fails here.
    format!("{hour:02}:{rest}").parse().ok()
}
