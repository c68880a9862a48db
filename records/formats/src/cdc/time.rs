//! Times as tags and comments write them.

use std::time::Duration;

use banqi_rules::TimeControl;

pub(super) fn write_seconds(time: Duration) -> String {
    let text = format!("{}.{:03}", time.as_secs(), time.subsec_millis());
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub(super) fn parse_seconds(text: &str) -> Option<Duration> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let milliseconds: u64 = format!("{fraction:0<3.3}").parse().ok()?;
    Duration::from_secs(whole.parse().ok()?).checked_add(Duration::from_millis(milliseconds))
}

/// `900` or `60+0.5`, in seconds.
pub(super) fn write_control(control: TimeControl) -> String {
    if control.increment.is_zero() {
        write_seconds(control.base)
    } else {
        format!(
            "{}+{}",
            write_seconds(control.base),
            write_seconds(control.increment)
        )
    }
}

pub(super) fn parse_control(text: &str) -> Option<TimeControl> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    Some(TimeControl::new(
        parse_seconds(base)?,
        parse_seconds(increment)?,
    ))
}

/// `0:14:58.310`.
pub(super) fn write_clock(time: Duration) -> String {
    let seconds = time.as_secs();
    let hours = seconds / 3600;
    let minutes = seconds / 60 % 60;
    format!(
        "{hours}:{minutes:02}:{:02}.{:03}",
        seconds % 60,
        time.subsec_millis()
    )
}

pub(super) fn parse_clock(text: &str) -> Option<Duration> {
    text.split(':').try_fold(Duration::ZERO, |time, part| {
        time.checked_mul(60)?.checked_add(parse_seconds(part)?)
    })
}
