use super::{comment, tags};
use crate::record::Record;

const WIDTH: usize = 100;

pub(crate) fn write(record: &Record) -> String {
    let mut text: String = tags::of(record)
        .iter()
        .map(|(name, value)| tags::write(name, value))
        .collect();
    // Without a flip, only a tag of our own tells a reader that this is not chess.
    if record.plies.is_empty() && !text.lines().any(super::recognizes) {
        text += &tags::write(tags::GAME.0, tags::GAME.1);
    }
    let plies = record.plies.iter().enumerate().map(|(before, recorded)| {
        let number = (before % 2 == 0).then(|| format!("{}.", before / 2 + 1));
        let parts = [
            number,
            Some(recorded.ply.to_string()),
            comment::write(recorded),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    });
    let mut column = WIDTH;
    for unit in plies.chain([record.result.to_string()]) {
        let wraps = column + 1 + unit.len() > WIDTH;
        text.push(if wraps { '\n' } else { ' ' });
        text += &unit;
        column = unit.len() + if wraps { 0 } else { column + 1 };
    }
    text + "\n\n"
}
