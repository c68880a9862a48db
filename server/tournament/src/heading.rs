//! What is known of a game before its first ply.

use banqi_formats::{PLAYOFF_TAG, Record, RecordedPly};
use banqi_rules::{BySeat, Seat};
use jiff::Timestamp;

use crate::formats;
use crate::referee::GameTerms;
use crate::schedule::ScheduledGame;
use crate::score::BYE_TAG;
use crate::state::StoredTournament;
use crate::time_limits::TimeLimits;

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
    TimeLimits::write_to(time(tournament, game), &mut record);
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

/// The record of a game that is about to be played, with what its opening gives.
pub fn heading_with_opening(
    tournament: &StoredTournament,
    game: &ScheduledGame,
    started: Timestamp,
) -> Record {
    let mut record = heading(tournament, game, started);
    let Some(opening) = tournament.definition.terms.opening_of(game.cycle) else {
        return record;
    };

    let clocks = record.clocks_after(0);
    for (index, ply) in opening.plies(&game.secret).into_iter().enumerate() {
        let mut recorded = RecordedPly::from(ply);
        recorded.clock = clocks[Seat::after(index)];
        record.plies.push(recorded);
    }
    record.opening_plies = record.plies.len();
    record.start = opening.start();
    record.nonces = opening.is_dealt().then(BySeat::default);
    record
}

/// The terms by which a game is refereed.
pub fn game_terms(tournament: &StoredTournament, game: &ScheduledGame) -> GameTerms {
    let terms = &tournament.definition.terms;
    GameTerms {
        rules: terms.rules,
        opening: terms.opening_of(game.cycle).cloned(),
        time: time(tournament, game),
        lag: terms.lag,
        deals: terms.deal_mode(),
        no_show: tournament.hosting.no_show,
        waits_for_absent_players: formats::rules_of(terms.format).waits_for_absent_players(),
    }
}

/// A play-off has one clock of its own for all its players.
fn time(tournament: &StoredTournament, game: &ScheduledGame) -> BySeat<TimeLimits> {
    let index = game.playoff.checked_sub(1);
    let playoff = index.and_then(|index| tournament.state.playoffs.get(index as usize));
    game.players.map(|player| match playoff {
        Some(playoff) => TimeLimits::Clock(playoff.clock),
        None => tournament.definition.time_of(player),
    })
}
