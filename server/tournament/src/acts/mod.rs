//! The organizer's acts. Each is checked, and becomes one change together with its entry in the log.

mod corrections;
pub(crate) mod field;
mod flow;
pub(crate) mod lookup;
mod playoff;

use crate::change::Write;
use crate::command::{Act, Refusal};
use crate::draft::Draft;

/// In characters.
const LONGEST_REASON: usize = 4000;

pub(crate) fn decide(draft: &mut Draft, act: &Act, reason: Option<&str>) -> Result<(), Refusal> {
    draft.format.check_takes_acts()?;
    let only_corrects_the_table = matches!(act, Act::Adjudicate { .. } | Act::Withdraw { .. });
    if draft.before.stored.state.is_cancelled && !only_corrects_the_table {
        return Err(Refusal::impossible(
            "it has been cancelled, so it takes only `adjudicate` and `withdraw`",
        ));
    }
    if draft.before.ladder.is_some() && adds_games(act) {
        return Err(Refusal::impossible(
            "a ladder has no schedule to add games to; `adjudicate GAME 0-0` takes a game out of the ratings",
        ));
    }
    let reason = clean_reason(reason.unwrap_or_default())?;

    let mut summary = match act {
        Act::Start => flow::start(draft),
        Act::Pause => flow::pause(draft),
        Act::Drain => flow::drain(draft),
        Act::Resume => flow::resume(draft),
        Act::Cancel => flow::cancel(draft),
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
        Act::Replay { game } => corrections::replay(draft, &[*game]),
        Act::ReplayGames { games } => corrections::replay(draft, games),
        Act::ReplayGamesOf { player, ended } => corrections::replay_games_of(draft, player, *ended),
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

const fn adds_games(act: &Act) -> bool {
    matches!(
        act,
        Act::Replay { .. }
            | Act::ReplayGames { .. }
            | Act::ReplayGamesOf { .. }
            | Act::ReplayForfeits { .. }
            | Act::Playoff { .. }
    )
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
