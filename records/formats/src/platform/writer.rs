use std::fmt::Write;

use banqi_rules::{Color, Seat};

use super::syntax::{VERSUS, VERSUS_IN_A_NAME};
use super::{board, ending, times};
use crate::record::Record;

/// A name on one line, in which a reader will not find the word that parts the two names.
fn written_name(name: Option<&str>) -> String {
    let name = name.unwrap_or_default().replace(char::is_control, " ");
    if name.trim().is_empty() {
        return "?".into();
    }
    let words = name
        .trim()
        .split(' ')
        .map(|word| if word == "vs" { VERSUS_IN_A_NAME } else { word });
    words.collect::<Vec<_>>().join(" ")
}

pub(crate) fn write(record: &Record) -> String {
    let names = record
        .players
        .as_ref()
        .map(|name| written_name(name.as_deref()));
    let date = record.started.map_or("?".into(), |time| {
        time.strftime("%-I:%M%P %b %-d, %Y").to_string()
    });
    let color = match record.color_of(Seat::First) {
        Some(Color::Red) => 0,
        Some(Color::Black) => 1,
        None => 2,
    };
    let seconds = record
        .time_control
        .map_or(0, |control| control.base.as_secs());
    let mut text = format!(
        "INITIAL\n* {date}\n* {}{VERSUS}{}\n{}* first {color}\n* time {seconds}\n",
        names.first,
        names.second,
        board::write(&record.start.unwrap_or_default()),
    );

    for (number, pair) in (1..).zip(record.plies.chunks(2)) {
        let plies: Vec<_> = pair
            .iter()
            .map(|recorded| recorded.ply.to_string())
            .collect();
        let _ = writeln!(text, "* {number}. {}", plies.join(" "));
    }

    text.extend(ending::line(record, &names).map(|line| format!("* {line}\n")));
    text.push_str("* Comment 0 0\n");
    for (number, stamp) in times::stamps(record).iter().enumerate() {
        let _ = writeln!(text, "{number}. {stamp}");
    }
    text
}
