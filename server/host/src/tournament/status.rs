//! Telling the organizer how things stand.

use std::time::Instant;

use banqi_rules::Seat;
use banqi_tournament::{PlayerId, ScheduledGame, Tournament, Wait};

use super::event::Event;
use super::sessions::Sessions;
use crate::admin::{OpenGame, PlayerStatus, State, Status, WaitingGame};
use crate::context::Context;
use crate::game::live::LiveGame;
use crate::wire;

const NEXT_GAMES: usize = 20;

pub(super) fn status(tournament: &Tournament, sessions: &Sessions, context: &Context) -> Status {
    let now = context.clock.now();
    let definition = &tournament.stored().definition;
    let player_status = |player: PlayerId| PlayerStatus {
        name: definition.name_of(player).into(),
        address: sessions.get(player).map(|session| session.address),
        games_open: tournament.scheduler().games_open(player),
        withdrawn: definition[player].is_withdrawn,
    };
    let patience = tournament
        .no_show_deadline(now)
        .map(|at| at.saturating_duration_since(now));
    let playing = context.live_games.first(usize::MAX, now);
    let next = tournament.schedule().waiting().take(NEXT_GAMES);

    Status {
        tournament: context.name.clone(),
        state: state(tournament, context),
        error: None,
        games_ended: tournament.games_ended(),
        endless: definition.terms.format.is_endless(),
        games_left: tournament.games_left(),
        no_show_in_ms: patience.map(wire::milliseconds),
        players: definition.players().map(player_status).collect(),
        playing: playing.into_iter().map(open_game).collect(),
        next: next.map(|game| waiting_game(tournament, game)).collect(),
    }
}

pub(super) fn event_for_wait(tournament: &Tournament, wait: &Wait, now: Instant) -> Event {
    let stored = tournament.stored();
    match wait {
        Wait::Start => Event::WaitingForStart,
        Wait::Resume => Event::WaitingForResume,
        Wait::Players(absent) => Event::WaitingForPlayers {
            players: absent
                .iter()
                .map(|&player| stored.definition.name_of(player).into())
                .collect(),
            has_begun: stored.state.is_started,
            patience: tournament
                .no_show_deadline(now)
                .map(|at| at.saturating_duration_since(now)),
        },
    }
}

pub(super) fn state(tournament: &Tournament, context: &Context) -> State {
    if tournament.stored().state.is_finished {
        State::Finished
    } else if context.clock.is_paused() {
        State::Paused
    } else if tournament.stored().state.is_draining {
        State::Draining
    } else if tournament.stored().is_held() {
        State::Held
    } else if tournament.scheduler().is_idle() {
        State::Waiting
    } else {
        State::Playing
    }
}

fn open_game(game: LiveGame) -> OpenGame {
    OpenGame {
        id: game.id,
        round: game.round,
        first: game.players.first,
        second: game.players.second,
        plies: game.plies,
        clock: game.clocks.into(),
    }
}

fn waiting_game(tournament: &Tournament, game: &ScheduledGame) -> WaitingGame {
    let scheduler = tournament.scheduler();
    let name_of = |player| tournament.stored().definition.name_of(player).to_owned();
    let players = Seat::ALL.map(|seat| game.players[seat]);
    let absent = players
        .into_iter()
        .filter(|&player| !scheduler.is_connected(player));
    let busy = players
        .into_iter()
        .filter(|&player| scheduler.is_busy(player));
    WaitingGame {
        id: game.id,
        round: game.round,
        first: name_of(game.players.first),
        second: name_of(game.players.second),
        absent: absent.map(name_of).collect(),
        busy: busy.map(name_of).collect(),
    }
}
