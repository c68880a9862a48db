//! The two lines that a server sends for every ply.
//!
//! They are written by hand, since serde would search each of their keys and values for characters
//! to escape, and none has any. A test compares them with what serde writes.

use std::io::Write;

use banqi_rules::Color;

use crate::game::{Clock, Moved, YourTurn};

pub(crate) fn write_moved(moved: &Moved, line: &mut Vec<u8>) {
    let Moved {
        game,
        ply,
        played,
        clock,
    } = moved;
    write_number(line, r#"{"type":"moved","game":"#, game.0);
    write_number(line, r#","ply":"#, *ply);
    let _ = write!(line, r#","move":"{played}""#);
    write_clock(line, clock);
    line.extend_from_slice(b"}\n");
}

pub(crate) fn write_your_turn(turn: &YourTurn, line: &mut Vec<u8>) {
    let YourTurn {
        game,
        ply,
        color,
        position,
        clock,
        legal,
    } = turn;
    write_number(line, r#"{"type":"your_turn","game":"#, game.0);
    write_number(line, r#","ply":"#, *ply);
    line.extend_from_slice(match color {
        Some(Color::Red) => br#","color":"red""#,
        Some(Color::Black) => br#","color":"black""#,
        None => br#","color":null"#,
    });
    let _ = write!(line, r#","position":"{position}""#);
    write_clock(line, clock);
    if let Some(legal) = legal {
        line.extend_from_slice(br#","legal":"#);
        let _ = serde_json::to_writer(&mut *line, legal);
    }
    line.extend_from_slice(b"}\n");
}

fn write_clock(line: &mut Vec<u8>, clock: &Clock) {
    write_number(line, r#","clock":{"first_ms":"#, clock.first_ms);
    write_number(line, r#","second_ms":"#, clock.second_ms);
    line.push(b'}');
}

/// Once it is inlined, the length of `before` is known, and copying it takes no call.
#[inline]
fn write_number(line: &mut Vec<u8>, before: &str, number: impl itoa::Integer) {
    line.extend_from_slice(before.as_bytes());
    line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
