use std::io::{self, BufRead};

use super::game::{Damage, OnGame, OtherGame, parse_result};
use super::lines::for_each_line;

/// Splits a line into its moves and its last word, which is read as a result.
fn split(line: &[u8]) -> (&[u8], Option<banqi_rules::GameResult>) {
    let last_space = line.iter().rposition(u8::is_ascii_whitespace);
    let (moves, last) = line.split_at(last_space.map_or(0, |space| space + 1));
    (moves, parse_result(last))
}

/// Most of the first lines must end in a result, so that a damaged one does not hide the format.
pub(super) fn recognizes(head: &[u8]) -> bool {
    let lines = head
        .split(|byte| b"\r\n".contains(byte))
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .take(20);
    let games = lines.clone().filter(|line| split(line).1.is_some()).count();
    games > 0 && 2 * games >= lines.count()
}

pub(super) fn read(input: &mut dyn BufRead, each: OnGame) -> io::Result<()> {
    let mut game = OtherGame::default();
    for_each_line(input, |number, line| match split(line) {
        _ if line.is_empty() => {}
        (moves, Some(result)) => {
            moves.clone_into(&mut game.moves);
            game.line = number;
            game.heading.result = result;
            each(Ok(&game));
        }
        (_, None) => each(Err(Damage {
            line: number,
            cause: "the line does not end in 1-0, 0-1, 1/2-1/2 or *".into(),
        })),
    })
}
