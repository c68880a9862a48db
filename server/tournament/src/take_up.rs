//! Taking a stored tournament up again, after a restart or on another server.

use std::collections::BTreeSet;

use banqi_rules::Seat;

use crate::change::Write;
use crate::command::Refusal;
use crate::definition::{Definition, Entrant};
use crate::draft::Draft;
use crate::formats;
use crate::hosting::Hosting;
use crate::name::{NameError, check_new_name};
use crate::schedule::{ABORTED, GameState, ScheduledGame};
use crate::state::StoredTournament;
use crate::terms::{Durability, Terms};
use crate::time_text::{format_clock, format_duration};

/// Checks that `given` may continue the `stored` tournament of its name.
pub fn check_continues(given: &Definition, stored: &Definition) -> Result<(), Refusal> {
    Refusal::unless_none(&given.name, differences(given, stored))
}

/// One sentence for each reason why `given` cannot continue `stored`.
pub(crate) fn differences(given: &Definition, stored: &Definition) -> Vec<String> {
    let mut differences = differences_of_terms(&given.terms, &stored.terms);
    differences.extend(formats::rules_of(stored.terms.format).differences(given, stored));
    if !stored.terms.format.is_endless() {
        differences.extend(differences_of_field(given, stored));
    }
    differences
}

/// One sentence for each setting that differs, and that no format lets change.
pub(crate) fn differences_of_terms(given: &Terms, stored: &Terms) -> Vec<String> {
    let mut differences = Vec::new();
    for ((key, now), (_, then)) in settings(given).iter().zip(settings(stored)) {
        if *now != then {
            differences.push(format!("{key} is now {now}, but was {then}"));
        }
    }

    let mut openings = (1..).zip(given.openings.iter().zip(&*stored.openings));
    if let Some((number, (now, then))) = openings.find(|(_, (now, then))| now != then) {
        differences.push(format!("opening {number} is now `{now}`, but was `{then}`"));
    }
    differences
}

pub(crate) fn take_up(
    draft: &mut Draft,
    given: &Definition,
    hosting: &Hosting,
) -> Result<(), Refusal> {
    let before = draft.before;
    if before.stored.hosting.is_shared {
        return Err(Refusal::impossible(format!(
            "{:?} is a match that workers share; give --share to work on it, or choose a new name",
            given.name
        )));
    }
    check_continues(given, &before.stored.definition)?;

    let length = draft.format.length_on_resuming(before, given.terms.cycles);
    let hosting = hosting.clone().spelled_as_in(&before.stored.definition);
    let stored = draft.stored_mut();
    stored.hosting = hosting.continuing(&before.stored.hosting);
    stored.definition.terms.cycles = length.cycles;
    if before.ladder.is_some() {
        follow_field(stored, given)?;
    }
    for entrant in &mut stored.definition.entrants {
        if let Some(corrected) = given.entrant(&entrant.name) {
            entrant.take_details_of(corrected);
            // A known hash stays until an update has had the games of the old files replayed.
            entrant.files = entrant.files.take().or(corrected.files.clone());
        }
    }

    // A seed promises the same deals every time, so a backup of a seeded tournament keeps them.
    let terms = &before.stored.definition.terms;
    let are_secrets_exposed = before.stored.hosting.is_copy && terms.seed.is_none();
    let needs_new_deal = |game: &&ScheduledGame| match game.state {
        GameState::Open => are_secrets_exposed || terms.durability == Durability::Game,
        GameState::Waiting => are_secrets_exposed,
        GameState::Ended(_) => false,
    };
    if before.ladder.is_some() {
        drop_games(draft, |game| needs_new_deal(&game));
        return Ok(());
    }
    let games: Vec<_> = before.schedule.games().filter(needs_new_deal).collect();
    draft.deal_anew(&games);

    for game in length.surplus {
        draft.write(Write::Cancel(game));
    }
    Ok(())
}

/// A ladder has no schedule that a change of its players could upset, so it takes them as its file
/// has them now. Those who have registered themselves stay.
fn follow_field(stored: &mut StoredTournament, given: &Definition) -> Result<(), Refusal> {
    let definition = &mut stored.definition;
    for then in &mut definition.entrants {
        if then.belongs_in_file() && given.entrant(&then.name).is_none() {
            then.is_withdrawn = true;
            then.is_dropped = true;
        }
    }

    for now in &given.entrants {
        let name = definition.spelling_of(&now.name);
        if !now.kind.is_remote() {
            stored.hosting.credentials.remove(&name);
        }
        let Some(player) = definition.id_of(&name) else {
            check_new_name(&name)?;
            definition.entrants.push(Entrant {
                name,
                ..now.clone()
            });
            continue;
        };

        let then = &definition[player];
        if then.is_added && !now.kind.is_remote() {
            return Err(Refusal::impossible(format!(
                "{name} is the name of a remote player of this ladder; give the new player another"
            )));
        }
        definition[player] = Entrant {
            name,
            is_added: then.is_added,
            // The organizer's own withdrawal stands, whatever the file says.
            is_withdrawn: then.is_withdrawn && !then.is_dropped,
            ..now.clone()
        };
    }
    Ok(definition.check_names_differ()?)
}

/// Gives up those of a ladder's games that cannot go on. Their players are simply paired anew.
fn drop_games(draft: &mut Draft, needs_new_deal: impl Fn(&ScheduledGame) -> bool) {
    for game in draft.before.schedule.games() {
        let definition = &draft.view().stored.definition;
        let is_withdrawn = |seat| definition[game.players[seat]].is_withdrawn;
        if game.state == GameState::Waiting {
            draft.write(Write::Cancel(game.id));
        } else if needs_new_deal(game) || Seat::ALL.into_iter().any(is_withdrawn) {
            let note = "the game could not go on after a restart of the server";
            draft.end(game, ABORTED, Some(note.into()));
        }
    }
}

/// Each setting that no format lets change, under its key in the tournament file.
fn settings(terms: &Terms) -> [(&'static str, String); 12] {
    // Every field is named here, so that a new one cannot be forgotten.
    let Terms {
        format,
        cycles: _,
        sprt,
        rules,
        time,
        lag,
        deals,
        openings,
        seed,
        durability,
        tiebreaks,
    } = terms;
    let not_set = || "not set".to_owned();
    let tiebreaks: Vec<_> = tiebreaks.iter().map(|tiebreak| tiebreak.as_str()).collect();
    [
        ("format", format.to_string()),
        ("sprt", sprt.map_or_else(not_set, |sprt| sprt.to_string())),
        ("no_progress", rules.no_progress.to_string()),
        ("repetition", rules.repetition.to_string()),
        ("clock", time.clock().map_or_else(not_set, format_clock)),
        (
            "move_time",
            time.move_time().map_or_else(not_set, format_duration),
        ),
        ("lag", format_duration(*lag)),
        ("deals", deals.as_str().into()),
        ("the number of openings", openings.len().to_string()),
        ("seed", seed.map_or_else(not_set, |seed| seed.to_string())),
        ("durability", durability.as_str().into()),
        ("tiebreaks", format!("{tiebreaks:?}")),
    ]
}

fn differences_of_field(given: &Definition, stored: &Definition) -> Vec<String> {
    let mut differences = Vec::new();
    let mut given_players = BTreeSet::new();
    for now in &given.entrants {
        let name = &now.name;
        let Some(player) = stored.id_of(name) else {
            differences.push(format!("{name} is new, and was not entered"));
            continue;
        };

        let then = &stored[player];
        if !given_players.insert(player) {
            differences.push(NameError::Twice(name.clone()).to_string());
        } else if !now.plays_as(then) || now.is_anchor != then.is_anchor {
            differences.push(format!(
                "{name} is now {}, but was {}",
                describe(now),
                describe(then)
            ));
        }
    }

    for player in stored.players() {
        let then = &stored[player];
        if then.belongs_in_file() && !given_players.contains(&player) {
            differences.push(format!("{} was entered, but is now missing", then.name));
        }
    }
    differences
}

fn describe(entrant: &Entrant) -> String {
    let role = if entrant.is_anchor { ", an anchor" } else { "" };
    let time = entrant.time.map(|time| format!(" with {time}"));
    format!("{}{}{role}", entrant.kind, time.unwrap_or_default())
}
