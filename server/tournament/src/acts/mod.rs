//! The organizer's acts. Each is checked, and becomes one change together with its entry in the log.

mod corrections;
mod field;
mod lookup;
mod playoff;

use crate::change::{Note, Write};
use crate::command::{Act, Refusal};
use crate::draft::Draft;

/// In characters.
const LONGEST_REASON: usize = 4000;

pub(crate) fn decide(draft: &mut Draft, act: &Act, reason: Option<&str>) -> Result<(), Refusal> {
    draft.format.check_takes_acts()?;
    let reason = clean_reason(reason.unwrap_or_default())?;

    let mut summary = match act {
        Act::Start => start(draft),
        Act::Pause => pause(draft),
        Act::Resume => resume(draft),
        Act::Add {
            player,
            token_sha256,
            profile,
        } => field::add(draft, player, token_sha256, profile),
        Act::Withdraw { player } => field::withdraw(draft, player),
        Act::Token {
            player,
            token_sha256,
        } => field::change_token(draft, player, token_sha256),
        Act::Adjudicate { game, result } => {
            corrections::adjudicate(draft, *game, *result, reason.clone())
        }
        Act::Replay { game } => corrections::replay(draft, *game),
        Act::ReplayForfeits { player } => corrections::replay_forfeits(draft, player),
        Act::Playoff {
            players,
            clock,
            cycles,
        } => playoff::schedule(draft, players, clock, cycles.unwrap_or(1)),
    }?;
    if draft.reopens() {
        summary += ". The players must connect again";
    }

    draft.write(Write::LogAct {
        act: act.name(),
        summary,
        reason,
    });
    Ok(())
}

/// The reason as one line, or `None` if it is blank.
fn clean_reason(reason: &str) -> Result<Option<String>, Refusal> {
    if reason.chars().count() > LONGEST_REASON {
        return Err(Refusal::impossible(format!(
            "the reason has over {LONGEST_REASON} characters; shorten it"
        )));
    }
    let line = reason.replace(char::is_control, " ");
    Ok(Some(line).filter(|line| !line.trim().is_empty()))
}

fn start(draft: &mut Draft) -> Result<String, Refusal> {
    if draft.before.stored.state.is_started {
        return Err(Refusal::impossible("it has started already"));
    }
    draft.stored_mut().state.is_started = true;
    draft.note(Note::WaitRestarted);
    Ok("Started".into())
}

fn pause(draft: &mut Draft) -> Result<String, Refusal> {
    let state = &draft.before.stored.state;
    if state.is_paused {
        return Err(Refusal::impossible("it is paused already"));
    }
    if state.is_finished {
        return Err(Refusal::impossible("it is finished"));
    }
    draft.stored_mut().state.is_paused = true;
    Ok("Paused, with every clock stopped".into())
}

fn resume(draft: &mut Draft) -> Result<String, Refusal> {
    if !draft.before.stored.state.is_paused {
        return Err(Refusal::impossible("it is not paused"));
    }
    draft.stored_mut().state.is_paused = false;
    Ok("Resumed".into())
}
