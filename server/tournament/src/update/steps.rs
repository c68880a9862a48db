//! What each step of an update changes.

use std::net::Ipv4Addr;
use std::time::Instant;

use banqi_rules::Secret;

use super::plan::{ReplayCause, UpdateStep};
use crate::acts::{field, lookup};
use crate::backlog::LARGEST_SCHEDULE;
use crate::change::Write;
use crate::command::{Command, Refusal};
use crate::definition::{Entrant, PlayerId};
use crate::draft::Draft;
use crate::name::check_new_name;
use crate::schedule::{GameState, ScheduledGame};
use crate::state::StoredTournament;
use crate::tournament::{Environment, Tournament};

pub(crate) fn decide(draft: &mut Draft, step: &UpdateStep) -> Result<(), Refusal> {
    let summary = match step {
        UpdateStep::Withdraw(name) => withdraw(draft, name)?,
        UpdateStep::Replay(entrant, cause) => replay(draft, entrant, *cause)?,
        UpdateStep::Correct(entrant) => correct(draft, entrant)?,
        UpdateStep::RaiseCycles(cycles) => raise_cycles(draft, *cycles),
        UpdateStep::Add(entrant) => add(draft, entrant)?,
    };
    draft.write(Write::LogAct {
        act: "update",
        summary,
        reason: None,
    });
    Ok(())
}

/// Says what each step would do, by taking it in a copy of the tournament that is never stored.
pub fn preview_update(
    stored: StoredTournament,
    games: Vec<ScheduledGame>,
    steps: &[UpdateStep],
    now: Instant,
) -> Result<Vec<String>, Refusal> {
    let first_unused = games.iter().map(|game| game.id.0 + 1).max().unwrap_or(1);
    let environment = Environment {
        address: (Ipv4Addr::LOCALHOST, 0).into(),
        cores: 1,
        largest_schedule: LARGEST_SCHEDULE,
        entropy: Secret::from_bytes([0; 32]),
    };
    let mut copy = Tournament::load(stored, games, environment, now);

    let mut summaries = Vec::new();
    let updates = steps.iter().cloned().map(Command::Update);
    for command in [Command::SupplyIds(first_unused..u64::MAX)]
        .into_iter()
        .chain(updates)
    {
        let change = copy.decide(&command, now)?;
        if let Some(Write::LogAct { summary, .. }) = change.writes().last() {
            summaries.push(summary.clone());
        }
        let _effects = copy.apply(change);
    }
    Ok(summaries)
}

fn withdraw(draft: &mut Draft, name: &str) -> Result<String, Refusal> {
    let player = lookup::player(draft.before, name)?;
    field::withdraw(draft, name)?;
    draft.stored_mut().definition[player].is_dropped = true;
    Ok(format!("Withdraw {name}, which the file no longer has"))
}

fn replay(draft: &mut Draft, given: &Entrant, cause: ReplayCause) -> Result<String, Refusal> {
    let before = draft.before;
    let definition = &before.stored.definition;
    let player = lookup::player(before, &given.name)?;
    let then = &definition[player];
    let name = &then.name;

    // The organizer's own withdrawal stands, whatever the file says.
    let is_withdrawn = then.is_withdrawn && !then.is_dropped;
    let stored = draft.stored_mut();
    stored.definition[player] = Entrant {
        name: name.clone(),
        is_withdrawn,
        ..given.clone()
    };
    if !given.kind.is_remote() {
        stored.hosting.credentials.remove(name);
    }
    if is_withdrawn {
        return Ok(format!(
            "Take the new keys of {name}, which stays withdrawn"
        ));
    }

    let is_replayed = |game: &&ScheduledGame| {
        let opponent = game.seat_of(player).map(|seat| game.players[!seat]);
        game.state != GameState::Waiting
            && opponent.is_some_and(|own| !definition[own].is_withdrawn)
    };
    let games: Vec<_> = before.schedule.games().filter(is_replayed).collect();
    draft.replay_on_same_deals(&games);
    if then.is_withdrawn {
        field::give_games(draft, player);
        draft.expect_more_play();
    }
    Ok(format!(
        "Replay {} of {name}, since {cause}",
        games_in_words(games.len())
    ))
}

fn correct(draft: &mut Draft, given: &Entrant) -> Result<String, Refusal> {
    let player = lookup::player(draft.before, &given.name)?;
    draft.stored_mut().definition[player].take_details_of(given);
    Ok(format!("Correct the details of {}", given.name))
}

fn raise_cycles(draft: &mut Draft, cycles: u32) -> String {
    let mut more = draft.before.stored.definition.clone();
    more.terms.cycles = cycles.saturating_sub(more.terms.cycles);

    let terms = &mut draft.stored_mut().definition.terms;
    terms.cycles += more.terms.cycles;
    let games = draft.add_cycles(&more);
    format!(
        "Raise cycles to {cycles}, with {} more",
        games_in_words(games)
    )
}

fn add(draft: &mut Draft, entrant: &Entrant) -> Result<String, Refusal> {
    let definition = &draft.before.stored.definition;
    let name = &entrant.name;
    check_new_name(name)?;
    if definition.id_of(name).is_some() {
        return Err(Refusal::impossible(format!("{name} is entered already")));
    }
    draft.format.check_takes_newcomers(draft.before)?;

    draft.stored_mut().definition.entrants.push(entrant.clone());
    Ok(
        match field::give_games(draft, PlayerId(definition.entrants.len())) {
            field::Entry::Redrawn => format!("Add {name}, and pair the first round anew"),
            field::Entry::Games(games) => format!("Add {name}, with {}", games_in_words(games)),
        },
    )
}

fn games_in_words(count: usize) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}
