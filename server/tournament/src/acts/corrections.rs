//! The acts that set a result or have a game played again. No result is ever overwritten. A game that
//! has one is superseded by a game with a new id, and so is an open game that is replayed. An open or
//! waiting game that is adjudicated keeps its id.

use banqi_rules::{GameId, GameResult, Outcome, Reason, Seat};

use super::lookup;
use crate::command::Refusal;
use crate::draft::Draft;
use crate::schedule::{GameState, ScheduledGame};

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

pub(super) fn replay(draft: &mut Draft, id: GameId) -> Result<String, Refusal> {
    let view = draft.before;
    let game = lookup::game(view, id)?;
    if game.state == GameState::Waiting {
        return Err(Refusal::impossible(format!(
            "game {id} has not been played yet"
        )));
    }
    for seat in Seat::ALL {
        lookup::active_player(view, view.stored.definition.name_of(game.players[seat]))?;
    }

    let successors = draft.deal_anew(&[game]);
    Ok(format!(
        "Game {id} is to be replayed as game {}",
        successors[0]
    ))
}

pub(super) fn replay_forfeits(draft: &mut Draft, name: &str) -> Result<String, Refusal> {
    let view = draft.before;
    let player = lookup::active_player(view, name)?;
    let can_be_replayed = |game: &&ScheduledGame| {
        game.seat_of(player).is_some_and(|seat| {
            let opponent = &view.stored.definition[game.players[!seat]];
            game.is_forfeited_by(seat) && !opponent.is_withdrawn
        })
    };
    let games: Vec<_> = view.schedule.games().filter(can_be_replayed).collect();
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
