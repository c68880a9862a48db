//! How a stranger gets in: a bot claims a name, and a visitor takes a seat.

use std::net::IpAddr;
use std::time::Duration;

use banqi_formats::normal_name;
use serde::{Deserialize, Serialize};

use super::Ladder;
use crate::change::Note;
use crate::command::Refusal;
use crate::definition::{Entrant, PlayerId, PlayerKind};
use crate::draft::Draft;
use crate::hosting::Credential;
use crate::name::check_new_name;
use crate::schedule::ABORTED;
use crate::token::TokenHash;

/// A shorter token could be guessed.
const SHORTEST_TOKEN: usize = 16;
/// A visitor who has been away from its game this long may lose its seat to another.
const LONGEST_ABSENCE: Duration = Duration::from_mins(10);

/// Who may enter without the organizer. It is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Registration {
    #[default]
    Closed,
    Open(OpenRegistration),
    /// Each of the people is a seat, which any visitor may take while it is free.
    Visitors,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenRegistration {
    pub join_code: Option<TokenHash>,
    pub max_players: usize,
    pub max_players_per_address: usize,
}

impl Default for OpenRegistration {
    fn default() -> Self {
        Self {
            join_code: None,
            max_players: 5000,
            max_players_per_address: 200,
        }
    }
}

/// What a login offers that fits no player.
#[derive(Clone, Debug)]
pub struct Applicant {
    pub name: String,
    token: Option<TokenHash>,
    is_token_long: bool,
    join_code: Option<TokenHash>,
    network: IpAddr,
}

impl Applicant {
    pub fn new(name: &str, token: Option<&str>, join_code: Option<&str>, network: IpAddr) -> Self {
        Self {
            name: normal_name(name).into(),
            token: token.map(TokenHash::of),
            is_token_long: token.is_some_and(|token| token.chars().count() >= SHORTEST_TOKEN),
            join_code: join_code.map(TokenHash::of),
            network,
        }
    }

    fn credential(&self) -> Result<Credential, Refusal> {
        if !self.is_token_long {
            return Err(Refusal::impossible(format!(
                "to register, give a token of your own with {SHORTEST_TOKEN} characters or more, \
                 and keep it secret; `banqi token` makes one"
            )));
        }
        let mut credential = Credential::new(None);
        credential.token.clone_from(&self.token);
        credential.network = Some(self.network);
        Ok(credential)
    }
}

/// Finds or makes the player that the applicant is to log in as.
pub(crate) fn register(draft: &mut Draft, applicant: &Applicant) -> Result<(), Refusal> {
    let view = draft.before;
    let closed = || Refusal::impossible("registration is closed; ask the organizer for a token");
    let ladder = view.ladder.filter(|_| !view.stored.state.is_cancelled);
    let ladder = ladder.ok_or_else(closed)?;

    let player = match &view.stored.hosting.registration {
        Registration::Closed => return Err(closed()),
        Registration::Open(terms) => claim_name(draft, ladder, terms, applicant)?,
        Registration::Visitors => take_seat(draft, ladder, applicant)?,
    };
    draft.note(Note::Registered(player));
    Ok(())
}

fn claim_name(
    draft: &mut Draft,
    ladder: &Ladder,
    terms: &OpenRegistration,
    applicant: &Applicant,
) -> Result<PlayerId, Refusal> {
    let stored = draft.before.stored;
    if let Some(owner) = ladder.field.find(&applicant.name) {
        let name = stored.definition.name_of(owner);
        return match stored.hosting.credentials.get(name) {
            Some(credential) if credential.admits(applicant.token.as_ref()) => Ok(owner),
            _ => Err(Refusal::impossible(format!(
                "the name {name} is taken; choose another, or give its token, which the organizer can \
                 replace"
            ))),
        };
    }

    if terms.join_code.is_some() && terms.join_code != applicant.join_code {
        return Err(Refusal::impossible(
            "the join code is missing or wrong; ask the organizer for it, and give it with \
             --join-code or as `join_code` in hello",
        ));
    }
    check_new_name(&applicant.name)?;
    let credential = applicant.credential()?;

    if stored.definition.active_players().count() >= terms.max_players {
        return Err(Refusal::impossible(format!(
            "the ladder is full, with {} players; the organizer can raise `max_players`",
            terms.max_players
        )));
    }
    let credentials = stored.hosting.credentials.values();
    let neighbours = credentials.filter(|other| other.network == credential.network);
    if neighbours.count() >= terms.max_players_per_address {
        return Err(Refusal::impossible(format!(
            "{} names have been registered from your address; use one of those, or ask the \
             organizer to raise `max_players_per_address`",
            terms.max_players_per_address
        )));
    }

    let after = draft.stored_mut();
    after.definition.entrants.push(Entrant {
        name: applicant.name.clone(),
        is_added: true,
        ..Entrant::default()
    });
    let name = applicant.name.clone();
    after.hosting.credentials.insert(name, credential);
    Ok(PlayerId(stored.definition.entrants.len()))
}

fn take_seat(
    draft: &mut Draft,
    ladder: &Ladder,
    applicant: &Applicant,
) -> Result<PlayerId, Refusal> {
    let view = draft.before;
    let now = draft.now;
    let credential = applicant.credential()?;
    let definition = &view.stored.definition;
    let holder_of = |seat| {
        view.stored
            .hosting
            .credentials
            .get(definition.name_of(seat))
    };
    let seats: Vec<_> = definition
        .active_players()
        .filter(|&player| definition[player].kind == PlayerKind::Human)
        .collect();

    let is_own =
        |&&seat: &&PlayerId| holder_of(seat).is_some_and(|own| own.token == credential.token);
    if let Some(&own) = seats.iter().find(is_own) {
        return Ok(own);
    }

    let has_game = |seat| view.scheduler.games_open(seat) > 0;
    let is_taken = |&seat: &PlayerId| {
        let attendee = &ladder.lobby[seat];
        let may_come_back = has_game(seat) && now < attendee.last_seen + LONGEST_ABSENCE;
        view.scheduler.is_connected(seat) || attendee.is_reserved(now) || may_come_back
    };
    let (taken, free): (Vec<_>, Vec<_>) = seats.iter().copied().partition(is_taken);

    // Behind a proxy, every visitor comes from loopback.
    let is_neighbour =
        |&&seat: &&PlayerId| holder_of(seat).is_some_and(|own| own.network == credential.network);
    let has_its_share = !applicant.network.is_loopback()
        && taken.iter().filter(is_neighbour).count() >= seats.len().div_ceil(2);
    let seat = free
        .into_iter()
        .filter(|_| !has_its_share)
        .min_by_key(|&seat| (has_game(seat), ladder.lobby[seat].last_seen))
        .ok_or(Refusal::NoFreeSeat)?;

    for game in view
        .schedule
        .open()
        .filter(|game| game.seat_of(seat).is_some())
    {
        draft.end(game, ABORTED, Some("the visitor did not come back".into()));
    }
    let credentials = &mut draft.stored_mut().hosting.credentials;
    credentials.insert(definition.name_of(seat).into(), credential);
    Ok(seat)
}
