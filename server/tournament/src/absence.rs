//! What staying away costs, and how long play waits.

use std::time::Instant;

use banqi_rules::{GameResult, Outcome, Reason};

use crate::definition::PlayerId;
use crate::formats::FormatRules;
use crate::schedule::ScheduledGame;
use crate::view::View;

/// A game that will not be played.
pub(crate) struct Forfeit<'a> {
    pub(crate) game: &'a ScheduledGame,
    pub(crate) outcome: Outcome,
    pub(crate) note: Option<String>,
}

impl<'a> Forfeit<'a> {
    /// `absentee` loses the game. Its opponent wins it only if `is_opponent_there`.
    pub(crate) fn by(
        view: View,
        game: &'a ScheduledGame,
        absentee: PlayerId,
        is_opponent_there: bool,
    ) -> Self {
        let result = match game.seat_of(absentee) {
            Some(seat) if is_opponent_there => GameResult::win_for(!seat),
            _ => GameResult::BothLose,
        };
        let entrant = &view.stored.definition[absentee];
        let note = if entrant.is_withdrawn {
            format!("{} was withdrawn", entrant.name)
        } else if is_opponent_there {
            format!("{} was absent", entrant.name)
        } else {
            "neither player was there".into()
        };
        Self {
            game,
            outcome: Outcome {
                result,
                reason: Reason::Forfeit,
            },
            note: Some(note),
        }
    }
}

/// The waiting games that a withdrawn player forfeits now.
///
/// A game against a player who has never shown up stays in the schedule. That player wins it by
/// connecting, and otherwise loses it too once `no_show` has passed.
pub(crate) fn forfeits_of_withdrawn(
    view: View<'_>,
    withdrawn: PlayerId,
) -> impl Iterator<Item = Forfeit<'_>> {
    view.scheduler
        .opponents(withdrawn)
        .filter_map(move |opponent| {
            let is_withdrawn = view.stored.definition[opponent].is_withdrawn;
            let is_there = !is_withdrawn && view.has_shown_up(opponent);
            (is_there || is_withdrawn).then(|| forfeit_all(view, withdrawn, opponent, is_there))
        })
        .flatten()
}

/// The waiting games of players for whom play has waited `no_show`. A game between two such
/// players is listed twice.
///
/// A game against an opponent who left later stays until that one's time is up too, so that a
/// short drop does not turn a win into a loss.
pub(crate) fn forfeits_of_absentees(
    view: View<'_>,
    now: Instant,
) -> impl Iterator<Item = Forfeit<'_>> {
    let against = move |absentee, opponent| {
        let is_withdrawn = view.stored.definition[opponent].is_withdrawn;
        let is_there = !is_withdrawn && view.scheduler.is_connected(opponent);
        let is_settled = is_there || is_withdrawn || is_overdue(view, opponent, now);
        is_settled.then(|| forfeit_all(view, absentee, opponent, is_there))
    };
    overdue_players(view, now)
        .flat_map(move |absentee| {
            let opponents = view.scheduler.opponents(absentee);
            opponents.filter_map(move |opponent| against(absentee, opponent))
        })
        .flatten()
}

/// The players with games to start for whom play has waited long enough.
pub(crate) fn overdue_players(view: View<'_>, now: Instant) -> impl Iterator<Item = PlayerId> {
    let awaited = view.scheduler.awaited();
    awaited.filter(move |&player| is_overdue(view, player, now))
}

fn is_overdue(view: View, player: PlayerId, now: Instant) -> bool {
    let deadline = view
        .scheduler
        .no_show_deadline(player, view.stored.hosting.no_show);
    deadline.is_some_and(|deadline| now >= deadline)
}

fn forfeit_all(
    view: View<'_>,
    absentee: PlayerId,
    opponent: PlayerId,
    is_opponent_there: bool,
) -> impl Iterator<Item = Forfeit<'_>> {
    view.scheduler
        .waiting_between(absentee, opponent)
        .map(move |place| Forfeit::by(view, view.schedule.at(place), absentee, is_opponent_there))
}

/// The absent players for whom play is waiting. The start waits for a player with a bye too.
pub(crate) fn awaited_players(view: View) -> Vec<PlayerId> {
    let mut awaited: Vec<_> = view.scheduler.awaited().collect();
    let state = &view.stored.state;
    if !state.is_started
        && let Some(bye) = &state.unclaimed_bye
        && let Some(player) = view.stored.definition.id_of(&bye.player)
        && !view.scheduler.is_connected(player)
    {
        awaited.push(player);
    }
    awaited
}

/// When time alone next changes something: play starts without those who are absent, or one of
/// them forfeits.
pub(crate) fn next_deadline(view: View, format: &dyn FormatRules, now: Instant) -> Option<Instant> {
    let idle_since = view.scheduler.idle_since()?;
    let no_show = view.stored.hosting.no_show;
    let state = &view.stored.state;
    let waits_without_limit = format.waits_for_absent_players() || view.ladder.is_some();
    if waits_without_limit || state.is_finished || state.is_draining {
        return None;
    }
    if !state.is_started {
        return Some(idle_since + no_show);
    }
    view.scheduler
        .awaited()
        .filter_map(|player| view.scheduler.no_show_deadline(player, no_show))
        .filter(|&deadline| deadline > now)
        .min()
}
