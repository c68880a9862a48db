//! The organizer's acts. Each is checked, stored together with its record, and then takes effect.

use banqi_protocol::clean_text;
use banqi_store::{Counter, Entry, StoredAct};
use banqi_tournament::{
    Entrant, Format, Key, PauseCause, PlayerId, Playoff, Profile, Row, TokenHash, check_name,
    double_round_robin, format_clock, parse_clock,
};

use super::Lobby;
use super::change::Change;
use crate::admin::{Act, AdminError};
use crate::error::HostError;
use crate::planning::{owed_pairings, table_of};
use crate::tournament::Event;
use crate::wire;

const MOST_PLAYOFF_CYCLES: u32 = 100;

/// Why an act was not carried out.
pub(super) enum Failure {
    /// Nothing has changed.
    Admin(AdminError),
    /// The tournament cannot go on.
    Fatal(Box<HostError>),
}

/// What was done, in words.
pub(super) type Summary = Result<String, Failure>;

pub(super) fn refused<T>(why: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Admin(AdminError::Refused(why.into())))
}

impl Lobby {
    pub(super) async fn carry_out(
        &mut self,
        act: Act,
        reason: Option<String>,
    ) -> Result<Result<StoredAct, AdminError>, HostError> {
        // The first write, so that a failing database refuses the act before it has begun.
        let id = match self
            .context
            .store
            .counters()
            .reserve(Counter::Acts, 1)
            .await
        {
            Ok(ids) => ids.start,
            Err(error) => return Ok(Err(error.into())),
        };
        let reason = reason
            .as_deref()
            .map(clean_text)
            .filter(|reason| !reason.trim().is_empty());
        let mut change = self.draft();
        let summary = match self.prepare(&mut change, &act, reason.as_deref()).await {
            Ok(summary) => summary,
            Err(Failure::Admin(error)) => return Ok(Err(error)),
            Err(Failure::Fatal(error)) => return Err(*error),
        };
        let is_reopened = self.tournament.course.is_finished && !change.new_games.is_empty();
        let summary = if is_reopened {
            summary + ". The players must connect again"
        } else {
            summary
        };
        let time = super::now_in_milliseconds();
        let stored = StoredAct {
            time,
            act: act.name().into(),
            summary: summary.clone(),
            reason,
        };
        change
            .entries
            .push(Entry::act(self.context.id, id, &stored));
        self.apply(change).await?;
        self.take_effect(&act);
        tracing::info!(reason = stored.reason, "{summary}");
        self.tell(Event::Acted {
            summary,
            games_left: self.games_left(),
        });
        Ok(Ok(stored))
    }

    async fn prepare(&mut self, change: &mut Change, act: &Act, reason: Option<&str>) -> Summary {
        let course = &mut change.tournament.course;
        match act {
            _ if self.context.terms.format == Format::Match => refused("a match cannot be steered"),
            Act::Start if course.is_started => refused("it has started already"),
            Act::Start => {
                course.is_started = true;
                Ok("Started".into())
            }
            Act::Pause if course.is_paused => refused("it is paused already"),
            Act::Pause if course.is_finished => refused("it is finished"),
            Act::Resume if !course.is_paused => refused("it is not paused"),
            Act::Pause | Act::Resume => {
                course.is_paused = !course.is_paused;
                Ok(if course.is_paused {
                    "Paused, with every clock stopped"
                } else {
                    "Resumed"
                }
                .into())
            }
            Act::Add {
                player,
                token_sha256,
                profile,
            } => self.add(change, player, token_sha256, profile).await,
            Act::Token {
                player,
                token_sha256,
            } => {
                self.find(player)?;
                let Some(key) = change.tournament.hosting.keys.get_mut(player) else {
                    return refused(format!(
                        "the server starts {player} itself, so it has no token"
                    ));
                };
                key.token = Some(token_sha256.clone());
                Ok(format!("Changed the token of {player}"))
            }
            Act::Withdraw { player } => self.withdraw(change, player).await,
            Act::Adjudicate { game, result } => {
                self.adjudicate(change, *game, *result, reason).await
            }
            Act::Replay { game } => self.replay(change, *game).await,
            Act::ReplayForfeits { player } => self.replay_forfeits(change, player).await,
            Act::Playoff {
                players,
                clock,
                cycles,
            } => {
                self.playoff(change, players, clock, cycles.unwrap_or(1))
                    .await
            }
        }
    }

    fn take_effect(&mut self, act: &Act) {
        // The table may have changed, so it is derived anew.
        self.farewell = None;
        self.context
            .pace
            .set(PauseCause::Organizer, self.tournament.course.is_paused);
        match act {
            Act::Start => self.scheduler.begin(self.context.pace.now()),
            Act::Add { player, .. } | Act::Token { player, .. } => {
                let Some(id) = self
                    .tournament
                    .definition
                    .id_of(player)
                    .filter(|&id| self.is_remote(id))
                else {
                    return;
                };
                self.handle
                    .enrol(&self.server.door, &self.tournament, player, None);
                if let (Act::Token { .. }, Some(link)) = (act, &self.players[id.0].link) {
                    link.outbox.close_with(&wire::token_changed());
                }
            }
            _ => {}
        }
    }

    pub(super) fn find(&self, name: &str) -> Result<PlayerId, Failure> {
        let unknown = || format!("{name:?} is not entered; `banqi admin status` lists the players");
        self.tournament
            .definition
            .id_of(name)
            .ok_or_else(|| Failure::Admin(AdminError::Unknown(unknown())))
    }

    async fn add(
        &self,
        change: &mut Change,
        name: &str,
        token: &TokenHash,
        profile: &Profile,
    ) -> Summary {
        let tournament = &mut change.tournament;
        if let Some(player) = tournament.definition.id_of(name) {
            let entrant = &mut tournament.definition.entrants[player.0];
            if !std::mem::take(&mut entrant.is_withdrawn) {
                return refused(format!("{name} is entered already"));
            }
            if let Some(key) = tournament.hosting.keys.get_mut(name) {
                key.token = Some(token.clone());
            }
            let schedule = self.stored_schedule().await;
            let has_met = |other: &str| {
                schedule.iter().any(|game| {
                    game.plan.players.first == name && game.plan.players.second == other
                })
            };
            let pairings = owed_pairings(&tournament.definition, player, has_met);
            self.append(change, pairings, 0).await;
            return Ok(format!(
                "Took {name} back; its forfeits stand unless they are replayed"
            ));
        }
        let Profile {
            short,
            authors,
            operator,
            country,
        } = profile;
        check_name(name).or_else(refused)?;
        if [short, authors, operator, country]
            .into_iter()
            .flatten()
            .any(|text| *text != clean_text(text))
        {
            return refused(
                "a detail of the player is over 256 bytes, or holds a control character",
            );
        }
        if self.context.terms.deal_mode() != banqi_rules::DealMode::Independent
            && !tournament.hosting.is_trusted
        {
            return refused(
                "a remote player could know a seeded or paired deal; restart with trusted = true",
            );
        }
        if matches!(self.context.terms.format, Format::Swiss { rounds } if self.tally.rounds >= rounds)
        {
            return refused("the last round has been paired");
        }
        let newcomer = PlayerId(tournament.definition.entrants.len());
        let entrant = Entrant {
            name: name.into(),
            is_added: true,
            profile: profile.clone(),
            ..Entrant::default()
        };
        tournament.definition.entrants.push(entrant);
        tournament
            .hosting
            .keys
            .insert(name.into(), Key::new(Some(token.clone())));
        let pairings = owed_pairings(&tournament.definition, newcomer, |_| false);
        Ok(match self.append(change, pairings, 0).await {
            0 => format!("Added {name}, with no game yet"),
            games => format!("Added {name}, with {games} games"),
        })
    }

    async fn playoff(
        &self,
        change: &mut Change,
        names: &[String],
        clock: &str,
        cycles: u32,
    ) -> Summary {
        let clock = parse_clock(clock).or_else(|cause| refused(cause.to_string()))?;
        if !(1..=MOST_PLAYOFF_CYCLES).contains(&cycles) {
            return refused(format!("a play-off has 1 to {MOST_PLAYOFF_CYCLES} cycles"));
        }
        let players = self.tied_players(names).await?;
        let playoffs = &mut change.tournament.course.playoffs;
        playoffs.push(Playoff { clock });
        let number = u32::try_from(playoffs.len()).unwrap_or(u32::MAX);
        let mut pairings = double_round_robin(players.len(), cycles);
        for pairing in &mut pairings {
            pairing.players = pairing.players.map(|place| players[place.0]);
        }
        let games = self.append(change, pairings, number).await;
        let names: Vec<_> = players.iter().map(|&player| self.name_of(player)).collect();
        Ok(format!(
            "Scheduled a play-off of {games} games for {}, at {}",
            names.join(", "),
            format_clock(clock)
        ))
    }

    /// A whole group that is level on points and after any earlier play-offs.
    async fn tied_players(&self, names: &[String]) -> Result<Vec<PlayerId>, Failure> {
        names
            .iter()
            .try_for_each(|name| self.find(name).map(drop))?;
        let mut rows = table_of(&self.tournament, &self.stored_schedule().await).ranked(&[]);
        rows.retain(|row| self.find_active(&row.name).is_ok());
        let ties: Vec<_> = rows
            .chunk_by(|a, b| a.rank == b.rank)
            .filter(|tie| tie.len() > 1)
            .collect();
        let names_of = |tie: &[Row]| tie.iter().map(|row| row.name.clone()).collect::<Vec<_>>();
        let is_meant = |tie: &Vec<String>| {
            (names.is_empty() && tie.contains(&rows[0].name))
                || (names.iter().all(|name| tie.contains(name))
                    && tie.iter().all(|name| names.contains(name)))
        };
        let Some(tie) = ties.iter().map(|tie| names_of(tie)).find(is_meant) else {
            let ties: Vec<_> = ties.iter().map(|tie| names_of(tie).join(" and ")).collect();
            let level = if ties.is_empty() {
                "nobody".into()
            } else {
                ties.join("; ")
            };
            return refused(format!(
                "a play-off is for all who are level on points, and now that is: {level}"
            ));
        };
        let players = tie
            .iter()
            .map(|name| self.find_active(name))
            .collect::<Result<Vec<_>, _>>()?;
        let has_games = |&player: &PlayerId| {
            !self.players[player.0].games.is_empty()
                || self.waiting.values().any(|game| {
                    game.fixture.players.first == player || game.fixture.players.second == player
                })
        };
        if players.iter().any(has_games)
            || self.tally.unpaired_games(&self.tournament.definition) > 0
        {
            return refused(format!("{} still have games to play", tie.join(" and ")));
        }
        Ok(players)
    }

    pub(super) fn find_active(&self, name: &str) -> Result<PlayerId, Failure> {
        let player = self.find(name)?;
        if self.tournament.definition.entrants[player.0].is_withdrawn {
            return refused(format!(
                "{name} is withdrawn; `banqi admin add` takes it back"
            ));
        }
        Ok(player)
    }
}
