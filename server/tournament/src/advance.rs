//! What a tournament does by itself: it begins, starts games, forfeits them, pairs more, and ends.

use crate::absence::{self, Forfeit};
use crate::change::Note;
use crate::draft::Draft;
use crate::hosting::Concurrency;
use crate::ladder;

/// More forfeits than this are spread over several changes, so that no commit is long.
const MOST_FORFEITS_AT_ONCE: usize = 500;

/// Drafts the first step that is due. The draft stays empty if the tournament can only wait.
pub(crate) fn advance(draft: &mut Draft, limit: Concurrency) {
    // A paused tournament does not even end, so that its organizer can still correct it.
    if draft.before.stored.state.is_paused {
        return;
    }
    if draft.before.stored.state.is_cancelled {
        finish(draft);
        return;
    }
    if let Some(own) = draft.before.ladder {
        ladder::advance(draft, own, limit);
        return;
    }
    if draft.before.stored.state.is_draining {
        let _has_stepped = extend_schedule(draft) || finish(draft);
        return;
    }
    let _has_stepped = begin_play(draft)
        || claim_bye(draft)
        || start_game(draft, limit)
        || forfeit_games(draft)
        || extend_schedule(draft)
        || finish(draft);
}

/// Play begins once every player has connected, or `no_show` after the first did.
fn begin_play(draft: &mut Draft) -> bool {
    let view = draft.before;
    let state = &view.stored.state;
    let has_anyone_come = view.scheduler.idle_since().is_some();
    if state.is_started || state.is_finished || view.stored.is_held() || !has_anyone_come {
        return false;
    }

    let deadline = absence::next_deadline(view, draft.format, draft.now);
    let is_due = deadline.is_some_and(|deadline| draft.now >= deadline)
        || absence::awaited_players(view).is_empty();
    if is_due {
        draft.stored_mut().state.is_started = true;
    }
    is_due
}

/// A bye scores if its player shows up while a game of that round is still to start. That game's
/// record then names the bye, so that the records alone give the table.
fn claim_bye(draft: &mut Draft) -> bool {
    let view = draft.before;
    let Some(bye) = &view.stored.state.unclaimed_bye else {
        return false;
    };

    let definition = &view.stored.definition;
    let is_there = definition
        .id_of(&bye.player)
        .is_some_and(|player| !definition[player].is_withdrawn && view.has_shown_up(player));
    let last_waiting = view.schedule.waiting().next_back();
    let is_in_time = last_waiting.is_some_and(|game| game.round == bye.round);
    let is_claimed = view.stored.state.is_started && is_there && is_in_time;
    if is_claimed {
        let state = &mut draft.stored_mut().state;
        state.byes.extend(state.unclaimed_bye.take());
    }
    is_claimed
}

fn start_game(draft: &mut Draft, limit: Concurrency) -> bool {
    let view = draft.before;
    match view.scheduler.next_game(limit) {
        Some(place) if view.stored.state.is_started => {
            draft.note(Note::GameStarted(view.schedule.at(place).id));
            true
        }
        _ => false,
    }
}

fn forfeit_games(draft: &mut Draft) -> bool {
    let view = draft.before;
    if !view.stored.state.is_started || draft.format.waits_for_absent_players() {
        return false;
    }

    let withdrawn = view.scheduler.withdrawn();
    let mut forfeits: Vec<Forfeit> = withdrawn
        .flat_map(|player| absence::forfeits_of_withdrawn(view, player))
        .take(MOST_FORFEITS_AT_ONCE)
        .collect();
    if forfeits.is_empty() && view.scheduler.is_idle() {
        let overdue = absence::forfeits_of_absentees(view, draft.now);
        forfeits.extend(overdue.take(MOST_FORFEITS_AT_ONCE));
        if !forfeits.is_empty() && view.stored.state.games_in_backlog() > 0 {
            for player in absence::overdue_players(view, draft.now) {
                draft.note(Note::GivenUp(player));
            }
        }
    }
    forfeits.sort_by_key(|forfeit| forfeit.game.place);
    forfeits.dedup_by_key(|forfeit| forfeit.game.place);

    let has_forfeits = !forfeits.is_empty();
    for forfeit in forfeits {
        draft.end(forfeit.game, forfeit.outcome, forfeit.note);
    }
    has_forfeits
}

fn extend_schedule(draft: &mut Draft) -> bool {
    let backlog = draft.before.stored.state.backlog.as_ref();
    if backlog.is_some_and(|backlog| backlog.is_batch_due(draft.before)) {
        draft.schedule_from_backlog();
        return true;
    }

    let batch = draft.format.next_games(draft.before);
    let has_games = !batch.pairings.is_empty();
    if has_games {
        draft.schedule_batch(batch);
    }
    has_games
}

fn finish(draft: &mut Draft) -> bool {
    let view = draft.before;
    // Before a manual start, the organizer may withdraw every player and then add others.
    let awaits_field = view.stored.is_held() && view.schedule.games().len() == 0;
    let is_over =
        !view.stored.state.is_finished && view.schedule.games_left() == 0 && !awaits_field;
    if is_over {
        let state = &mut draft.stored_mut().state;
        state.is_finished = true;
        state.is_draining = false;
    }
    is_over
}
