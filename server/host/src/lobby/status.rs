//! Telling the organizer how things stand.

use std::time::Instant;

use banqi_rules::{BySeat, Seat};
use banqi_tournament::PlayerId;

use super::{Lobby, Player};
use crate::admin::{OpenGame, PlayerStatus, State, Status, WaitingGame};
use crate::live::LiveGame;
use crate::planning::Pending;
use crate::tournament::Event;
use crate::wire;

const NEXT_GAMES: usize = 20;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Wait {
    Organizer {
        is_paused: bool,
    },
    Players {
        absent: Vec<PlayerId>,
        is_timed: bool,
    },
}

impl Lobby {
    pub(super) fn report_wait(&mut self, now: Instant) {
        let (deadline, is_paused) = (self.deadline(now), self.tournament.course.is_paused);
        let wait = if is_paused || self.scheduler.is_held() {
            Some(Wait::Organizer { is_paused })
        } else if self.scheduler.is_idle() {
            let mut absent = self.scheduler.awaited();
            absent.retain(|&player| self.is_remote(player));
            (!absent.is_empty()).then(|| Wait::Players {
                absent,
                is_timed: deadline.is_some(),
            })
        } else {
            None
        };
        match &wait {
            _ if wait == self.reported_wait => {}
            &Some(Wait::Organizer { is_paused }) => self.tell(Event::Held { is_paused }),
            Some(Wait::Players { absent, .. }) => self.tell(Event::Waiting {
                players: absent
                    .iter()
                    .map(|&player| self.name_of(player).into())
                    .collect(),
                has_begun: self.scheduler.has_begun(),
                patience: deadline.map(|deadline| deadline - now),
            }),
            None => {}
        }
        self.reported_wait = wait;
    }

    pub(super) fn status(&self) -> Status {
        let now = self.context.pace.now();
        let player = |(entrant, player): (&banqi_tournament::Entrant, &Player)| PlayerStatus {
            name: entrant.name.clone(),
            address: player.link.as_ref().map(|link| link.address),
            games_open: player.games.len(),
            withdrawn: entrant.is_withdrawn,
        };
        let open = |game: LiveGame| {
            let LiveGame {
                id,
                round,
                players: BySeat { first, second },
                plies,
                clocks,
                ..
            } = game;
            OpenGame {
                id,
                round,
                first,
                second,
                plies,
                clock: clocks.into(),
            }
        };
        Status {
            tournament: self.context.name.clone(),
            state: self.state(),
            games_ended: self.tally.ended,
            games_left: self.games_left(),
            no_show_in_ms: self
                .deadline(now)
                .map(|at| wire::milliseconds(at.saturating_duration_since(now))),
            players: self
                .tournament
                .definition
                .entrants
                .iter()
                .zip(&self.players)
                .map(player)
                .collect(),
            playing: self
                .context
                .boards
                .at(now, usize::MAX)
                .into_iter()
                .map(open)
                .collect(),
            next: self
                .waiting
                .values()
                .take(NEXT_GAMES)
                .map(|game| self.waiting_game(game))
                .collect(),
        }
    }

    fn state(&self) -> State {
        match &self.scheduler {
            _ if self.farewell.is_some() => State::Finished,
            _ if self.context.pace.is_paused() => State::Paused,
            scheduler if scheduler.is_held() => State::Held,
            scheduler if scheduler.is_idle() => State::Waiting,
            _ => State::Playing,
        }
    }

    fn waiting_game(&self, Pending { fixture, plan }: &Pending) -> WaitingGame {
        let those = |holds: fn(&Player) -> bool| {
            let seats = Seat::ALL
                .into_iter()
                .filter(|&seat| holds(&self.players[fixture.players[seat].0]));
            seats.map(|seat| plan.players[seat].clone()).collect()
        };
        let BySeat { first, second } = plan.players.clone();
        WaitingGame {
            id: fixture.id,
            round: plan.round,
            first,
            second,
            absent: those(|player| player.link.is_none()),
            busy: those(|player| {
                player
                    .link
                    .as_ref()
                    .is_some_and(|link| player.games.len() >= link.max_games)
            }),
        }
    }
}
