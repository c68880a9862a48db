//! What the properties of a game's main line say.

use banqi_formats::Encoding;

use super::result;
use crate::other_games::game::{Damage, OtherGame, shown};

/// The game being read.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) game: OtherGame,
    pub(super) fault: Option<Damage>,
    /// The encoding that the property `CA` declares.
    pub(super) charset: Option<Encoding>,
}

impl Draft {
    pub(super) fn fail(&mut self, line: usize, cause: String) {
        self.fault.get_or_insert(Damage { line, cause });
    }

    pub(super) fn apply(&mut self, line: usize, name: &[u8], value: &str) {
        let game = &mut self.game;
        match name {
            b"B" | b"W" if !game.is_variant && self.fault.is_none() => {
                let is_blacks_turn = game.count.is_multiple_of(2);
                game.has_move_out_of_turn |= is_blacks_turn != (name == b"B");
                if let Err(cause) = play(game, value) {
                    self.fail(line, cause);
                }
            }
            b"AB" | b"AW" | b"AE" => game.has_setup |= !value.is_empty(),
            b"HA" => game.has_setup |= value.parse::<u32>().is_ok_and(|stones| stones > 1),
            b"GM" => game.is_variant = value.parse::<u32>().is_ok_and(|number| number != 1),
            b"SZ" if !value.is_empty() => game.board_size = Some(board_size(value)),
            b"PB" => game.heading.players.first = Some(value.into()),
            b"PW" => game.heading.players.second = Some(value.into()),
            b"EV" => game.heading.tournament = Some(value.into()),
            b"DT" => game.set_date(value),
            b"RE" => game.set_result(value, result::parse(value)),
            b"CA" => self.charset = value.parse().ok(),
            _ => {}
        }
    }
}

fn play(game: &mut OtherGame, value: &str) -> Result<(), String> {
    match *value.replace(' ', "").as_bytes() {
        [] => game.push(b"tt"),
        [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => game.push(&[x, y]),
        _ if value.eq_ignore_ascii_case("pass") => game.push(b"tt"),
        _ => Err(format!(
            "move {}: `{}` is not a point",
            game.count + 1,
            shown(value)
        )),
    }
}

/// Turns `19:19` into `19`.
fn board_size(value: &str) -> String {
    match value.split_once(':') {
        Some((columns, rows)) if columns.trim() == rows.trim() => columns.trim().into(),
        _ => value.into(),
    }
}
