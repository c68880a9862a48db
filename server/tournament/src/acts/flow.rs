//! The acts that start, hold and end play.

use crate::change::{Note, Write};
use crate::command::Refusal;
use crate::draft::Draft;
use crate::schedule::ABORTED;

pub(super) fn start(draft: &mut Draft) -> Result<String, Refusal> {
    if draft.before.stored.state.is_started {
        return Err(Refusal::impossible("it has started already"));
    }
    draft.stored_mut().state.is_started = true;
    draft.note(Note::WaitRestarted);
    Ok("Started".into())
}

pub(super) fn pause(draft: &mut Draft) -> Result<String, Refusal> {
    if draft.before.stored.state.is_paused {
        return Err(Refusal::impossible("it is paused already"));
    }
    check_is_unfinished(draft)?;
    draft.stored_mut().state.is_paused = true;
    Ok("Paused, with every clock stopped".into())
}

pub(super) fn drain(draft: &mut Draft) -> Result<String, Refusal> {
    check_is_unfinished(draft)?;
    let state = &draft.before.stored.state;
    if state.is_draining {
        return Err(Refusal::impossible("it is draining already"));
    }
    if !state.is_started {
        return Err(Refusal::impossible(
            "play has not begun; `banqi admin pause` holds it back",
        ));
    }

    draft.stored_mut().state.is_draining = true;
    let open = draft.before.schedule.open().len();
    Ok(format!(
        "Draining, so no game starts; games still open: {open}"
    ))
}

/// A pause within a drain is ended first, so that ending it starts no game by surprise.
pub(super) fn resume(draft: &mut Draft) -> Result<String, Refusal> {
    let state = &draft.before.stored.state;
    if state.is_paused {
        draft.stored_mut().state.is_paused = false;
        let summary = if state.is_draining {
            "Resumed the open games. It is still draining, until another `resume`"
        } else {
            "Resumed"
        };
        return Ok(summary.into());
    }
    if !state.is_draining {
        return Err(Refusal::impossible("it is not paused"));
    }

    draft.stored_mut().state.is_draining = false;
    // Players may have left during the drain, and that time is not held against them.
    draft.note(Note::WaitRestarted);
    Ok("Resumed".into())
}

/// Leaves nothing to play. The tournament then finishes as any other does, so that its players hear
/// the ends of their games before the table.
pub(super) fn cancel(draft: &mut Draft) -> Result<String, Refusal> {
    check_is_unfinished(draft)?;
    let state = &mut draft.stored_mut().state;
    state.is_cancelled = true;
    state.is_started = true;
    state.is_paused = false;
    state.is_draining = false;

    let schedule = draft.before.schedule;
    for game in schedule.open() {
        draft.end(game, ABORTED, Some("the tournament was cancelled".into()));
    }
    for game in schedule.waiting() {
        draft.write(Write::Cancel(game.id));
    }
    Ok(format!(
        "Cancelled; games aborted: {}, and not started: {}",
        schedule.open().len(),
        schedule.waiting().len() + draft.before.stored.state.games_in_backlog()
    ))
}

fn check_is_unfinished(draft: &Draft) -> Result<(), Refusal> {
    if draft.before.stored.state.is_finished {
        return Err(Refusal::impossible("it is finished"));
    }
    Ok(())
}
