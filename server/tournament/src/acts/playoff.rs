//! A play-off between players who are level on points.

use std::collections::HashMap;

use banqi_rules::Seat;

use super::lookup;
use crate::command::Refusal;
use crate::definition::PlayerId;
use crate::draft::Draft;
use crate::formats::{double_round_robin, games_to_come};
use crate::row::{Points, Row};
use crate::scoreboard::Scoreboard;
use crate::state::Playoff;
use crate::time_text::{format_clock, parse_clock};
use crate::view::View;

const MOST_CYCLES: u32 = 100;

pub(super) fn schedule(
    draft: &mut Draft,
    names: &[String],
    clock: &str,
    cycles: u32,
) -> Result<String, Refusal> {
    let view = draft.before;
    let clock = parse_clock(clock).map_err(|cause| Refusal::impossible(cause.to_string()))?;
    if !(1..=MOST_CYCLES).contains(&cycles) {
        return Err(Refusal::impossible(format!(
            "a play-off has 1 to {MOST_CYCLES} cycles"
        )));
    }
    let mut stored_names = Vec::new();
    for name in names {
        let player = lookup::player(view, name)?;
        stored_names.push(view.stored.definition.name_of(player));
    }

    let mut rows = Scoreboard::of_schedule(view.stored, view.schedule.games()).ranked(&[]);
    rows.retain(|row| !row.is_withdrawn && !row.is_baseline);
    let tie = find_tie(&rows, &stored_names)?;
    if games_to_come(view.stored, view.schedule.last_round()) > 0 {
        return Err(still_playing(tie));
    }
    check_tie_is_final(view, &rows, tie)?;

    let players = tie
        .iter()
        .map(|row| lookup::player(view, &row.name))
        .collect::<Result<Vec<_>, _>>()?;
    let pairings = double_round_robin(&players, cycles);
    let playoffs = &mut draft.stored_mut().state.playoffs;
    playoffs.push(Playoff { clock });
    let number = u32::try_from(playoffs.len()).unwrap_or(u32::MAX);
    draft.schedule(&pairings, number);

    Ok(format!(
        "Scheduled a play-off of {} games for {}, at {}",
        pairings.len(),
        names_in(tie).join(", "),
        format_clock(clock)
    ))
}

/// The whole group that is level on points and after any earlier play-offs, and that has exactly
/// these names. With no names, it is the leader's group.
fn find_tie<'a>(rows: &'a [Row], names: &[&str]) -> Result<&'a [Row], Refusal> {
    let ties: Vec<_> = rows
        .chunk_by(|a, b| a.rank == b.rank)
        .filter(|group| group.len() > 1)
        .collect();
    let is_meant = |tie: &&[Row]| {
        if names.is_empty() {
            return tie[0].rank == rows[0].rank;
        }
        let members = names_in(tie);
        names.iter().all(|name| members.contains(name))
            && members.iter().all(|member| names.contains(member))
    };
    if let Some(tie) = ties.iter().copied().find(is_meant) {
        return Ok(tie);
    }

    let groups: Vec<_> = ties.iter().map(|tie| names_in(tie).join(" and ")).collect();
    let level = if groups.is_empty() {
        "nobody".into()
    } else {
        groups.join("; ")
    };
    Err(Refusal::impossible(format!(
        "a play-off is for all who are level on points, and now that is: {level}"
    )))
}

/// A play-off separates only players who all took part in it. So it must wait until none of them
/// can gain points, and nobody else can draw level with them.
fn check_tie_is_final(view: View, rows: &[Row], tie: &[Row]) -> Result<(), Refusal> {
    let mut games_left = HashMap::<PlayerId, u64>::new();
    for game in view.schedule.waiting().chain(view.schedule.open()) {
        for seat in Seat::ALL {
            // A play-off that is still being played keeps its players busy, but brings no points.
            *games_left.entry(game.players[seat]).or_default() += u64::from(game.playoff == 0);
        }
    }

    let level = tie[0].points;
    let tied = names_in(tie);
    for row in rows {
        let Some(&games) = games_left.get(&lookup::player(view, &row.name)?) else {
            continue;
        };
        if tied.contains(&row.name.as_str()) {
            return Err(still_playing(tie));
        }
        let within_reach = row.points..=row.points + Points::of_wins(games);
        if games > 0 && within_reach.contains(&level) {
            return Err(Refusal::impossible(format!(
                "{} can still draw level with {}; wait until it has played its games",
                row.name,
                tied.join(" and ")
            )));
        }
    }
    Ok(())
}

fn still_playing(tie: &[Row]) -> Refusal {
    let names = names_in(tie).join(" and ");
    Refusal::impossible(format!("{names} still have games to play"))
}

fn names_in(rows: &[Row]) -> Vec<&str> {
    rows.iter().map(|row| row.name.as_str()).collect()
}
