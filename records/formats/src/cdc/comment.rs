//! The comment after a ply: `{[%clk 0:14:58.310] [%win 0.62] free text}`.

use std::fmt::Write;

use banqi_rules::Info;

use super::time;
use crate::record::RecordedPly;

/// Whether `text` comes back the same from a comment, however the lines are wrapped.
fn survives_wrapping(text: &str) -> bool {
    let awkward = |c: char| c.is_control() || c.is_whitespace() || "{}[]\u{feff}".contains(c);
    text.split(' ')
        .all(|word| !word.is_empty() && !word.contains(awkward))
}

/// `text` as a JSON string with no space or bracket in it.
fn quote(text: &str) -> String {
    let mut quoted = String::new();
    for c in serde_json::Value::from(text).to_string().chars() {
        if c.is_whitespace() || "{}[]".contains(c) {
            let _ = write!(quoted, "\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted
}

/// The comment for `recorded`, with its braces, if there is anything to say.
pub(super) fn write(recorded: &RecordedPly) -> Option<String> {
    let mut parts = Vec::new();
    parts.extend(
        recorded
            .clock
            .map(|clock| format!("[%clk {}]", time::write_clock(clock))),
    );
    if let Some(info) = &recorded.info {
        parts.extend(info.win_rate.map(|rate| format!("[%win {rate}]")));
        parts.extend(info.depth.map(|depth| format!("[%depth {depth}]")));
        parts.extend(info.nodes.map(|nodes| format!("[%nodes {nodes}]")));
        parts.extend(info.comment.as_deref().map(|text| {
            if survives_wrapping(text) {
                text.to_owned()
            } else {
                format!("[%text {}]", quote(text))
            }
        }));
    }
    (!parts.is_empty()).then(|| format!("{{{}}}", parts.join(" ")))
}

/// Adds a comment, without its braces, to `recorded`. What is no known command stays free text.
pub(super) fn apply(recorded: &mut RecordedPly, comment: &str) {
    let mut info = recorded.info.take().map(|info| *info).unwrap_or_default();
    let mut free_text = String::new();
    for piece in comment.split_inclusive(']') {
        let command = piece
            .strip_suffix(']')
            .and_then(|piece| piece.rsplit_once("[%"));
        let text = match command {
            Some((before, command)) if apply_command(command, recorded, &mut info).is_some() => {
                before
            }
            _ => piece,
        };
        free_text.push_str(text);
    }

    let mut text = String::new();
    for word in free_text.split_whitespace() {
        text.extend([word, " "]);
    }
    text.pop();
    if !text.is_empty() {
        add_text(&mut info, text);
    }
    recorded.info = (!info.is_empty()).then(|| Box::new(info));
}

/// Applies a command such as `depth 7`. Returns `None` if it is unknown or malformed.
fn apply_command(command: &str, recorded: &mut RecordedPly, info: &mut Info) -> Option<()> {
    let (name, value) = command.split_once(char::is_whitespace)?;
    let value = value.trim();
    match name {
        "clk" => recorded.clock = Some(time::parse_clock(value)?),
        "win" => info.win_rate = Some(value.parse().ok().filter(|rate: &f64| rate.is_finite())?),
        "depth" => info.depth = Some(value.parse().ok()?),
        "nodes" => info.nodes = Some(value.parse().ok()?),
        "text" => add_text(info, serde_json::from_str(value).ok()?),
        _ => return None,
    }
    Some(())
}

fn add_text(info: &mut Info, text: String) {
    match &mut info.comment {
        Some(earlier) => earlier.extend([" ", &text]),
        None => info.comment = Some(text),
    }
}
