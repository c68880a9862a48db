//! What is known of a game before its first ply.

use banqi_formats::{PLAYOFF_TAG, Record};
use banqi_rules::TimeControl;
use jiff::Timestamp;

use crate::formats;
use crate::referee::GameTerms;
use crate::schedule::ScheduledGame;
use crate::score::BYE_TAG;
use crate::state::StoredTournament;

/// The record of a game that starts at `started`. It has the commitment, but not the secret.
pub fn heading(tournament: &StoredTournament, game: &ScheduledGame, started: Timestamp) -> Record {
    let definition = &tournament.definition;
    let rules = definition.terms.rules;

    let mut record = Record::default();
    record.id = Some(game.id);
    record.tournament = Some(definition.name.clone());
    record.round = Some(game.round);
    record.players = game
        .players
        .map(|player| Some(definition.name_of(player).into()));
    record.no_progress = Some(rules.no_progress);
    record.repetition = Some(rules.repetition);
    record.time_control = Some(clock(tournament, game));
    record.started = Some(started);
    record.commitment = Some(game.secret.commitment());

    if game.playoff > 0 {
        let number = game.playoff.to_string();
        record.tags.insert(PLAYOFF_TAG.into(), number);
    }
    let mut byes = tournament.state.byes.iter();
    if let Some(bye) = byes.find(|bye| bye.round == game.round) {
        record.tags.insert(BYE_TAG.into(), bye.player.clone());
    }
    record
}

/// The terms by which a game is refereed.
pub fn game_terms(tournament: &StoredTournament, game: &ScheduledGame) -> GameTerms {
    let terms = &tournament.definition.terms;
    GameTerms {
        rules: terms.rules,
        clock: clock(tournament, game),
        lag: terms.lag,
        deals: terms.deal_mode(),
        no_show: tournament.hosting.no_show,
        waits_for_absent_players: formats::rules_of(terms.format).waits_for_absent_players(),
    }
}

/// A play-off has a clock of its own.
fn clock(tournament: &StoredTournament, game: &ScheduledGame) -> TimeControl {
    let index = game.playoff.checked_sub(1);
    let playoff = index.and_then(|index| tournament.state.playoffs.get(index as usize));
    playoff.map_or(tournament.definition.terms.clock, |playoff| playoff.clock)
}
