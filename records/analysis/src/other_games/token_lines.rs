//! Any game as a line of tokens, of which the last is the result.

use std::io::{self, BufRead};

use banqi_rules::GameResult;

use super::game::{Damage, OnGame, OtherGame, check_moves, parse_result};
use super::limits::{self, MOST_MOVES};
use super::lines::{for_each_line, is_space};

/// Splits a line into its moves and its last word, which is read as a result.
fn split(line: &str) -> (&str, Option<GameResult>) {
    let (moves, last) = line.rsplit_once(is_space).unwrap_or(("", line));
    (moves, parse_result(last))
}

/// Most of the first lines must end in a result, so that a damaged one does not hide the format.
pub(super) fn recognizes(head: &str) -> bool {
    let lines = head
        .split(['\r', '\n'])
        .map(|line| line.trim_matches(is_space))
        .filter(|line| !line.is_empty())
        .take(20);
    let games = lines.clone().filter(|line| split(line).1.is_some()).count();
    games > 0 && 2 * games >= lines.count()
}

pub(super) fn read(input: &mut dyn BufRead, each: OnGame) -> io::Result<()> {
    let mut game = OtherGame::default();
    let mut blank_bytes = 0;

    for_each_line(input, |number, line| {
        let text = line.trim_matches(is_space);
        if text.is_empty() {
            blank_bytes += line.len() + 1;
            return limits::check(number, blank_bytes, 0);
        }
        blank_bytes = 0;

        game.line = number;
        each(match read_line(text, &mut game) {
            Ok(()) => Ok(&game),
            Err(cause) => Err(Damage {
                line: number,
                cause,
            }),
        });
        Ok(())
    })
}

fn read_line(text: &str, game: &mut OtherGame) -> Result<(), String> {
    let (moves, result) = split(text);
    game.heading.result = result.ok_or("the line does not end in 1-0, 0-1, 1/2-1/2 or *")?;
    moves.as_bytes().clone_into(&mut game.moves);

    // A shorter line cannot have too many moves, and counting them takes time.
    if moves.len() > MOST_MOVES {
        check_moves(game.moves().count())?;
    }
    Ok(())
}
