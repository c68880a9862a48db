//! One round: who is sent away, and whose games start.

use std::time::{Duration, Instant};

use super::Ladder;
use super::pairing::{Candidate, Conditions, pair};
use crate::change::{Farewell, Note};
use crate::definition::{PlayerId, PlayerKind};
use crate::draft::Draft;
use crate::hosting::Concurrency;
use crate::terms::Format;
use crate::view::View;

/// A player that fails to get ready for this many games in a row is set aside.
const MOST_FAILURES: u32 = 3;
/// A local player cannot log in again, so it is given another game after this time. It also waits
/// this long between its games with other local players, once its rating has settled.
const REST: Duration = Duration::from_mins(1);
const GAMES_TO_SETTLE: u32 = 200;
/// No remote player has more games at once, so that none can crowd out the others.
const MOST_GAMES_AT_ONCE: usize = 16;

/// Drafts the next round, if it is due.
pub(crate) fn advance(draft: &mut Draft, ladder: &Ladder, limit: Concurrency) {
    let view = draft.before;
    let state = &view.stored.state;
    if view.stored.is_held() || ladder.next_round.is_none_or(|due| draft.now < due) {
        return;
    }
    if !state.is_started {
        draft.stored_mut().state.is_started = true;
    }

    let definition = &view.stored.definition;
    let mut present = Vec::new();
    for player in definition.players() {
        if !view.scheduler.is_connected(player) {
            continue;
        }
        match farewell(view, ladder, player) {
            Some(farewell) => draft.note(Note::SentAway(player, farewell)),
            None => present.push(player),
        }
    }
    draft.note(Note::RoundEnded {
        is_anyone_there: !present.is_empty(),
    });
    if state.is_draining {
        return;
    }

    let running = view.scheduler.running();
    let is_remote_there = present.iter().any(|&own| definition[own].kind.is_remote());
    let conditions = Conditions {
        room: limit.all.saturating_sub(running.all),
        local_room: limit.local.saturating_sub(running.local),
        kept_for_remote: usize::from(is_remote_there),
        is_casual: definition.terms.format == Format::Casual,
        are_more_coming: running.all > 0,
        seed: view.next_place(),
    };
    let candidates = present
        .into_iter()
        .filter_map(|player| candidate(view, ladder, player, draft.now));
    let is_person = |player| definition[player].kind == PlayerKind::Human;
    for players in pair(candidates.collect(), conditions, is_person) {
        draft.start_at_once(players);
    }
}

/// Why a player who is connected must go, if it must.
fn farewell(view: View, ladder: &Ladder, player: PlayerId) -> Option<Farewell> {
    let entrant = &view.stored.definition[player];
    let attendee = &ladder.lobby[player];
    if !entrant.kind.is_remote() || view.scheduler.games_open(player) > 0 {
        None
    } else if entrant.is_withdrawn {
        Some(Farewell::Removed)
    } else if attendee.games_left == Some(0) {
        Some(Farewell::Done)
    } else {
        (attendee.failures >= MOST_FAILURES).then_some(Farewell::SetAside(MOST_FAILURES))
    }
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "a whole Elo is exact enough"
)]
fn candidate(view: View, ladder: &Ladder, player: PlayerId, now: Instant) -> Option<Candidate> {
    let definition = &view.stored.definition;
    let attendee = &ladder.lobby[player];
    let career = &ladder.estimates[player];
    let is_local = !definition[player].kind.is_remote();
    let has_rested = attendee.waited(now) >= REST;

    let mut room = view.scheduler.room(player);
    room = room.min(attendee.games_left.unwrap_or(usize::MAX));
    if !is_local {
        room = room.min(MOST_GAMES_AT_ONCE.saturating_sub(view.scheduler.games_open(player)));
    }
    let is_set_aside = attendee.failures >= MOST_FAILURES && !(is_local && has_rested);
    if room == 0 || is_set_aside {
        return None;
    }

    let wish = match &attendee.opponent {
        Some(name) => Some(ladder.field.find(name)?),
        None => None,
    };
    let is_seeking = match definition.terms.format {
        Format::Casual => definition[player].kind == PlayerKind::Human,
        _ => !is_local || has_rested || career.games() < GAMES_TO_SETTLE,
    };
    Some(Candidate {
        player,
        rating: career.strength.rating() as i32,
        first_seat_lead: career.first_seat_lead,
        room,
        is_local,
        is_seeking,
        wish,
        waited: attendee.waited(now),
        patience: attendee.patience,
        recent_opponents: attendee.recent_opponents.clone(),
    })
}
