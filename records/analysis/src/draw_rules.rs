//! Guesses the draw rules that a record does not name.

use banqi_formats::Record;
use banqi_rules::{Game, Reason, Repetition, Rules};

/// Returns the game before its first ply, under the draw rules that it was probably played by.
pub fn likely_start(record: &Record) -> Game {
    let no_progress = record.no_progress.or_else(|| likely_no_progress(record));
    let repetition = record.repetition.or_else(|| likely_repetition(record));
    record.game_at_start(no_progress, repetition)
}

/// A game that was drawn for lack of progress shows its limit. Any other is taken to have had the
/// usual one, if that fits.
fn likely_no_progress(record: &Record) -> Option<u32> {
    let shown = play_out(record, record.game_at_start(None, None))
        .filter(|_| record.reason == Some(Reason::NoProgress))
        .and_then(|game| game.quiet_plies().try_into().ok());
    let limit = shown.unwrap_or(Rules::default().no_progress);
    fits(record, record.game_at_start(Some(limit), None)).then_some(limit)
}

fn likely_repetition(record: &Record) -> Option<Repetition> {
    [Repetition::Position, Repetition::Cycle]
        .into_iter()
        .find(|&rule| fits(record, record.game_at_start(None, Some(rule))))
}

/// Returns whether the rules of `start` let the game go on to its last ply, and end as it did.
fn fits(record: &Record, start: Game) -> bool {
    play_out(record, start).is_some_and(|game| {
        game.outcome()
            .is_none_or(|ending| ending.result == record.result)
    })
}

/// Plays all the plies, or returns `None` if the game does not allow one.
fn play_out(record: &Record, mut game: Game) -> Option<Game> {
    for ply in record.bare_plies() {
        game.play(ply).ok()?;
    }
    Some(game)
}
