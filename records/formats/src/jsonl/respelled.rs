//! A record that has been through a data frame or a table, and has come back as JSON.

use serde_json::Value;

use crate::spreadsheet;

const NUMBER_FIELDS: [&str; 9] = [
    "id",
    "round",
    "superseded_by",
    "no_progress",
    "base_ms",
    "increment_ms",
    "clocks_ms",
    "depth",
    "nodes",
];
const KEYWORD_FIELDS: [&str; 2] = ["reason", "repetition"];

/// The JSON of `text`, with each value spelled as a record needs it.
pub(super) fn parse(text: &str) -> Option<Value> {
    let mut object = serde_json::from_str(&with_null_for_nan(text)).ok()?;
    restore("", &mut object);
    Some(object)
}

/// Python writes a data frame's empty cell as `NaN`, which is not JSON.
fn with_null_for_nan(text: &str) -> String {
    let mut json = String::new();
    let mut is_in_string = false;
    for piece in text.split_inclusive('"') {
        if is_in_string {
            let before_quote = piece.strip_suffix('"').unwrap_or(piece);
            let backslashes = before_quote.len() - before_quote.trim_end_matches('\\').len();
            is_in_string = !backslashes.is_multiple_of(2);
            json.push_str(piece);
        } else {
            is_in_string = true;
            json.push_str(&piece.replace("NaN", "null"));
        }
    }
    json
}

fn restore(field: &str, value: &mut Value) {
    match value {
        // pandas writes `2.0` in any column of numbers that has a null.
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().and_then(spreadsheet::exactly_whole) {
                *number = whole.into();
            }
        }
        Value::String(text) if NUMBER_FIELDS.contains(&field) => {
            match spreadsheet::value(text).map(spreadsheet::whole_number) {
                None => *value = Value::Null,
                Some(Some(whole)) => *value = whole.into(),
                Some(None) => {}
            }
        }
        Value::String(text) if KEYWORD_FIELDS.contains(&field) => {
            *value = spreadsheet::value(text).map(spreadsheet::keyword).into();
        }
        Value::Array(items) => {
            for item in items {
                restore(field, item);
            }
        }
        // A tag is text, whatever its name.
        Value::Object(fields) if field != "tags" => {
            for (name, value) in fields {
                restore(name, value);
            }
        }
        _ => {}
    }
}
