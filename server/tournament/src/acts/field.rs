//! The acts that change who plays: adding a player, withdrawing one, and changing its token.

use banqi_formats::normal_name;
use banqi_rules::DealMode;

use super::lookup;
use crate::absence::{self, Forfeit};
use crate::change::Write;
use crate::command::Refusal;
use crate::definition::{Entrant, PlayerId, Profile};
use crate::draft::Draft;
use crate::hosting::Credential;
use crate::name::check_new_name;
use crate::token::TokenHash;

/// In bytes.
const LONGEST_DETAIL: usize = 256;

pub(super) fn add(
    draft: &mut Draft,
    name: &str,
    token: &TokenHash,
    profile: &Profile,
) -> Result<String, Refusal> {
    let before = draft.before.stored;
    if let Some(player) = before.definition.id_of(name) {
        return take_back(draft, player, token);
    }

    let name = &*normal_name(name);
    check_new_name(name)?;
    check_profile(profile)?;
    let is_deal_secret = before.definition.terms.deal_mode() == DealMode::Independent;
    if !is_deal_secret && !before.hosting.is_trusted {
        return Err(Refusal::impossible(
            "a remote player could know a seeded, paired or shared deal; restart with trusted = true",
        ));
    }
    draft.format.check_takes_newcomers(draft.before)?;

    let newcomer = PlayerId(before.definition.entrants.len());
    let stored = draft.stored_mut();
    stored.definition.entrants.push(Entrant {
        name: name.into(),
        is_added: true,
        profile: profile.clone(),
        ..Entrant::default()
    });
    let credential = Credential::new(Some(token.clone()));
    stored.hosting.credentials.insert(name.into(), credential);
    stored.definition.check_names_differ()?;

    Ok(match give_games(draft, newcomer) {
        Entry::Redrawn => format!("Added {name}, and paired the first round anew"),
        Entry::Games(0) => format!("Added {name}, with no game yet"),
        Entry::Games(games) => format!("Added {name}, with {games} games"),
    })
}

fn take_back(draft: &mut Draft, player: PlayerId, token: &TokenHash) -> Result<String, Refusal> {
    let entrant = &draft.before.stored.definition[player];
    let name = &entrant.name;
    if !entrant.is_withdrawn {
        return Err(Refusal::impossible(format!("{name} is entered already")));
    }

    let stored = draft.stored_mut();
    stored.definition[player].is_withdrawn = false;
    stored.definition[player].is_dropped = false;
    if let Some(credential) = stored.hosting.credentials.get_mut(name) {
        credential.set_token(token);
    }
    give_games(draft, player);
    // Games that it had not forfeited yet are now to be played.
    if draft.before.scheduler.opponents(player).next().is_some() {
        draft.expect_more_play();
    }
    if draft.before.ladder.is_some() {
        return Ok(format!("Took {name} back"));
    }
    Ok(format!(
        "Took {name} back; its forfeits stand unless they are replayed"
    ))
}

/// How a player has been fitted into the schedule.
pub(crate) enum Entry {
    Redrawn,
    Games(usize),
}

pub(crate) fn give_games(draft: &mut Draft, player: PlayerId) -> Entry {
    if draft.needs_redraw() {
        draft.redraw();
        return Entry::Redrawn;
    }
    let pairings = draft.format.games_owed_by(draft.view(), player);
    draft.schedule(&pairings, 0);
    Entry::Games(pairings.len())
}

fn check_profile(profile: &Profile) -> Result<(), Refusal> {
    let Profile {
        short,
        authors,
        operator,
        country,
    } = profile;
    for detail in [short, authors, operator, country].into_iter().flatten() {
        if detail.len() > LONGEST_DETAIL || detail.contains(char::is_control) {
            return Err(Refusal::impossible(format!(
                "a detail of the player is over {LONGEST_DETAIL} bytes, or holds a control character"
            )));
        }
    }
    Ok(())
}

pub(crate) fn withdraw(draft: &mut Draft, name: &str) -> Result<String, Refusal> {
    let before = draft.before;
    let player = lookup::active_player(before, name)?;
    let name = before.stored.definition.name_of(player);
    draft.stored_mut().definition[player].is_withdrawn = true;

    if before.is_before_play() && before.ladder.is_none() {
        cancel_games(draft, player);
        return Ok(format!(
            "Withdrew {name} before the start; nobody plays it, and nobody scores against it"
        ));
    }

    let after = draft.view();
    let mut forfeits: Vec<_> = before
        .schedule
        .open()
        .filter(|game| game.seat_of(player).is_some())
        .map(|game| Forfeit::by(after, game, player, true))
        .collect();
    forfeits.extend(absence::forfeits_of_withdrawn(after, player));
    forfeits.sort_by_key(|forfeit| forfeit.game.place);
    let endings: Vec<_> = forfeits
        .into_iter()
        .map(|forfeit| Write::End {
            game: forfeit.game.clone(),
            outcome: forfeit.outcome,
            note: forfeit.note,
        })
        .collect();

    let forfeited = endings.len();
    for ending in endings {
        draft.write(ending);
    }
    let waiting = before.schedule.waiting();
    let own_waiting = waiting.filter(|game| game.seat_of(player).is_some());
    let postponed = own_waiting.count() + before.scheduler.games_open(player) - forfeited;
    let summary = format!("Withdrew {name}; games forfeited: {forfeited}");
    if before.stored.state.games_in_backlog() > 0 {
        return Ok(format!("{summary}, and the rest as their rounds come"));
    }
    if postponed == 0 {
        return Ok(summary);
    }
    Ok(format!(
        "{summary}, and {postponed} more once their opponents have connected"
    ))
}

fn cancel_games(draft: &mut Draft, player: PlayerId) {
    if draft.needs_redraw() {
        return draft.redraw();
    }
    for game in draft.before.schedule.games() {
        if game.seat_of(player).is_some() {
            draft.write(Write::Cancel(game.id));
        }
    }
}

pub(super) fn change_token(
    draft: &mut Draft,
    name: &str,
    token: &TokenHash,
) -> Result<String, Refusal> {
    let before = draft.before;
    let name = before
        .stored
        .definition
        .name_of(lookup::player(before, name)?);
    let Some(credential) = draft.stored_mut().hosting.credentials.get_mut(name) else {
        return Err(Refusal::impossible(format!(
            "the server starts {name} itself, so it has no token"
        )));
    };
    credential.set_token(token);
    Ok(format!("Changed the token of {name}"))
}
