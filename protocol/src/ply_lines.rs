//! The two lines that a server sends for every ply.
//!
//! They are written by hand, since serde would search each of their keys and values for characters
//! to escape, and none has any. A test compares them with what serde writes.

use std::io::Write;

use crate::game::{Clock, Moved, YourTurn};

pub(crate) fn write_moved(moved: &Moved, line: &mut Vec<u8>) {
    let Moved {
        game,
        ply,
        played,
        clock,
    } = moved;
    write_value(line, r#"{"type":"moved","game":"#, game);
    write_value(line, r#","ply":"#, ply);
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
    write_value(line, r#"{"type":"your_turn","game":"#, game);
    write_value(line, r#","ply":"#, ply);
    write_value(line, r#","color":"#, color);
    let _ = write!(line, r#","position":"{position}""#);
    write_clock(line, clock);
    if let Some(legal) = legal {
        write_value(line, r#","legal":"#, legal);
    }
    line.extend_from_slice(b"}\n");
}

fn write_clock(line: &mut Vec<u8>, clock: &Clock) {
    write_value(line, r#","clock":{"first_ms":"#, &clock.first_ms);
    write_value(line, r#","second_ms":"#, &clock.second_ms);
    line.push(b'}');
}

fn write_value(line: &mut Vec<u8>, before: &str, value: &impl serde::Serialize) {
    line.extend_from_slice(before.as_bytes());
    let _ = serde_json::to_writer(line, value);
}
