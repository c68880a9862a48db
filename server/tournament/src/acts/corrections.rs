//! The acts that set a result or have a game played again. No result is ever overwritten. A game that
//! has one is superseded by a game with a new id, and so is an open game that is replayed. An open or
//! waiting game that is adjudicated keeps its id.

use std::collections::BTreeSet;

use banqi_rules::{GameId, GameResult, Outcome, Reason, Seat};

use super::lookup;
use crate::command::Refusal;
use crate::draft::Draft;
use crate::schedule::{GameState, ScheduledGame};
use crate::view::View;

pub(super) fn adjudicate(
    draft: &mut Draft,
    id: GameId,
    result: GameResult,
    reason: Option<String>,
) -> Result<String, Refusal> {
    if result == GameResult::Unfinished {
        return Err(Refusal::impossible("give 1-0, 0-1, 1/2-1/2 or 0-0"));
    }
    let game = lookup::game(draft.before, id)?;
    let definition = &draft.before.stored.definition;
    let names = game.players.map(|player| definition.name_of(player));
    let summary = format!(
        "Adjudicated game {id}, {} against {}, as {result}",
        names.first, names.second
    );

    let outcome = Outcome {
        result,
        reason: Reason::Adjudication,
    };
    if game.outcome().is_none() {
        draft.end(game, outcome, reason);
        return Ok(summary);
    }
    let successor = draft.overrule(game, outcome, reason);
    Ok(format!("{summary}; it is now game {successor}"))
}

/// Has all these games played again, or none if one of them cannot be.
pub(super) fn replay(draft: &mut Draft, ids: &[GameId]) -> Result<String, Refusal> {
    let ids: BTreeSet<_> = ids.iter().copied().collect();
    let games: Result<Vec<_>, _> = ids.iter().map(|&id| replayable(draft.before, id)).collect();
    let games = games?;

    match (&games[..], &draft.deal_anew(&games)[..]) {
        ([game], [successor]) => Ok(format!(
            "Game {} is to be replayed as game {successor}",
            game.id
        )),
        (_, [first, .., last]) => Ok(format!(
            "{} games are to be replayed, as games {first} to {last}",
            games.len()
        )),
        _ => Err(Refusal::impossible("name at least one game")),
    }
}

fn replayable(view: View<'_>, id: GameId) -> Result<&ScheduledGame, Refusal> {
    let game = lookup::game(view, id)?;
    if game.state == GameState::Waiting {
        return Err(Refusal::impossible(format!(
            "game {id} has not been played yet"
        )));
    }
    for seat in Seat::ALL {
        lookup::active_player(view, view.stored.definition.name_of(game.players[seat]))?;
    }
    Ok(game)
}

/// Has a player's open and ended games played again, or only those that `ended` for that reason.
pub(super) fn replay_games_of(
    draft: &mut Draft,
    name: &str,
    ended: Option<Reason>,
) -> Result<String, Refusal> {
    let is_meant = |game: &ScheduledGame, _| match ended {
        Some(reason) => game
            .outcome()
            .is_some_and(|outcome| outcome.reason == reason),
        None => game.state != GameState::Waiting,
    };
    let games = games_of(draft.before, name, is_meant)?;
    let which = ended
        .map(|reason| format!(" that ended by {reason}"))
        .unwrap_or_default();
    if games.is_empty() {
        return Err(Refusal::impossible(format!(
            "{name} has had no game{which} against a player who is still entered"
        )));
    }

    draft.deal_anew(&games);
    Ok(format!(
        "The games of {name}{which} are to be replayed; games: {}",
        games.len()
    ))
}

pub(super) fn replay_forfeits(draft: &mut Draft, name: &str) -> Result<String, Refusal> {
    let games = games_of(draft.before, name, ScheduledGame::is_forfeited_by)?;
    if games.is_empty() {
        return Err(Refusal::impossible(format!(
            "{name} has forfeited no game against a player who is still entered"
        )));
    }

    draft.deal_anew(&games);
    Ok(format!(
        "The forfeits of {name} are to be replayed; games: {}",
        games.len()
    ))
}

/// Those of a player's games that are meant, apart from any against a player who has withdrawn.
/// `is_meant` is also given the player's seat.
fn games_of<'a>(
    view: View<'a>,
    name: &str,
    is_meant: impl Fn(&ScheduledGame, Seat) -> bool,
) -> Result<Vec<&'a ScheduledGame>, Refusal> {
    let player = lookup::active_player(view, name)?;
    let can_be_replayed = |game: &&ScheduledGame| {
        game.seat_of(player).is_some_and(|seat| {
            let opponent = &view.stored.definition[game.players[!seat]];
            is_meant(game, seat) && !opponent.is_withdrawn
        })
    };
    Ok(view.schedule.games().filter(can_be_replayed).collect())
}
