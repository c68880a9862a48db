use super::recognize::recognizes;
use super::{comment, tags};
use crate::record::{Record, RecordedPly};

const WIDTH: usize = 100;

pub(crate) fn write(record: &Record) -> String {
    let mut text = String::new();
    for (name, value) in tags::of(record) {
        text += &tags::write(name, &value);
    }

    // Without a flip, only a tag of our own tells a reader that this is not chess.
    if record.plies.is_empty() && !text.lines().any(recognizes) {
        text += &tags::write(tags::GAME_TAG, tags::GAME_NAME);
    }

    // Starting at the full width puts a blank line before the first ply.
    let mut column = WIDTH;
    let plies = record
        .plies
        .iter()
        .enumerate()
        .map(|(index, recorded)| write_ply(index, recorded));

    for unit in plies.chain([record.result.to_string()]) {
        if column + 1 + unit.len() > WIDTH {
            text.push('\n');
            column = 0;
        } else {
            text.push(' ');
            column += 1;
        }
        text += &unit;
        column += unit.len();
    }
    text + "\n\n"
}

/// A ply with its move number and its comment, which stay on one line.
fn write_ply(index: usize, recorded: &RecordedPly) -> String {
    let mut text = if index.is_multiple_of(2) {
        format!("{}. {}", index / 2 + 1, recorded.ply)
    } else {
        recorded.ply.to_string()
    };
    if let Some(comment) = comment::write(recorded) {
        text.extend([" ", &comment]);
    }
    text
}
