//! One tournament: its live boards, its table and its schedule.

use banqi_host::LiveGame;
use banqi_host::admin::{State, Status};
use banqi_rules::{GameResult, Seat};
use banqi_tournament::{GameState, format_clock, format_duration};
use maud::{Markup, html};

use super::board;
use super::frame::{Frame, Site};
use super::game_list::result_text;
use super::standings::standings;
use super::tournament_list::format_name;
use crate::app::PlayersPort;
use crate::params::GameParams;
use crate::tournament_view::{ListedGame, TournamentView};

/// Of a longer schedule, a served page shows the part around the games that are being played.
const MOST_LISTED: usize = 200;

/// What only the server that hosts a tournament knows of it.
pub(crate) struct Live {
    pub(crate) status: Status,
    pub(crate) games: Vec<LiveGame>,
    pub(crate) port: PlayersPort,
}

pub(crate) fn tournament(frame: &Frame, view: &TournamentView, live: Option<&Live>) -> Markup {
    let definition = &view.tournament.definition;
    let terms = &definition.terms;
    let running = live
        .filter(|live| live.status.state != State::Finished || !view.tournament.state.is_finished);
    let state = match running.map(|live| live.status.state) {
        _ if view.tournament.state.is_finished => frame.t("Finished", "已結束"),
        Some(State::Playing) => frame.t("Live", "進行中"),
        Some(State::Paused) => frame.t("Paused", "暫停"),
        Some(_) => frame.t("Waiting", "等待中"),
        None => frame.t("Unfinished", "未結束"),
    };
    let events = live.map(|_| format!("/api/tournaments/{}/events", view.tournament.id.0));

    let content = html! {
        h1 { (definition.name) }
        div #tournament data-events=[events] {
            p .facts {
                strong .live[running.is_some()] #state { (state) }
                span { (view.standings.games) " / " (view.schedule.len()) (frame.t(" games", " 局")) }
                span { (format_name(frame, terms.format)) }
                span { (frame.t("Clock ", "時限 ")) (format_clock(terms.clock)) }
                @if !terms.lag.is_zero() {
                    span { (frame.t("Free time a move ", "每手寬限 ")) (format_duration(terms.lag)) }
                }
                span { (frame.t("Draw after ", "連續 ")) (terms.rules.no_progress) (frame.t(" quiet plies", " 手未吃未翻判和")) }
                span { (frame.t("Repetition ", "重複判和：")) (frame.language.repetition(terms.rules.repetition)) }
                @if !frame.is_served() { a href="games.cdc" download { (frame.t("All records", "下載全部棋譜")) } }
            }
            @if let Some(live) = running {
                div .boards { @for game in &live.games { (small_board(frame, game)) } }
            }
            h2 { (frame.t("Standings", "積分表")) }
            (standings(frame, view, running.map(|live| &live.status)))
            h2 { (frame.t("Schedule", "賽程")) }
            (schedule(frame, view))
            @if let Some(live) = running { (how_to_connect(frame, live.port)) }
        }
    };
    frame.page(&definition.name, &content)
}

fn small_board(frame: &Frame, game: &LiveGame) -> Markup {
    let seat = |seat: Seat| {
        html! {
            div .seat data-seat=(seat) {
                (board::piece(board::FACE_DOWN))
                span .name { (game.players[seat]) }
                span .clock {}
            }
        }
    };
    html! {
        a .table href=(frame.game_link(game.id)) data-game=(game.id) {
            (seat(Seat::Second))
            (board::draw_position(&game.position, game.last_ply))
            (seat(Seat::First))
        }
    }
}

fn schedule(frame: &Frame, view: &TournamentView) -> Markup {
    let all = &view.schedule[..];
    let shown = if frame.is_served() {
        around_current_game(all)
    } else {
        all
    };
    let games = GameParams::of_tournament(&view.tournament.definition.name);
    html! {
        div .rounds {
            @for games in shown.chunk_by(|a, b| a.round == b.round) { (round(frame, view, games)) }
        }
        @if shown.len() < all.len() {
            p { a href={ "/games?" (games.encode()) } { (frame.t("All games →", "全部棋局 →")) } }
        }
    }
}

fn around_current_game(games: &[ListedGame]) -> &[ListedGame] {
    let is_unfinished = |game: &ListedGame| !matches!(game.state, GameState::Ended(_));
    let current = games.iter().position(is_unfinished).unwrap_or(games.len());
    let end = (current.saturating_sub(MOST_LISTED / 2) + MOST_LISTED).min(games.len());
    &games[end.saturating_sub(MOST_LISTED)..end]
}

fn round(frame: &Frame, view: &TournamentView, games: &[ListedGame]) -> Markup {
    let number = games[0].round;
    let byes = view.tournament.state.byes.iter();
    html! {
        section {
            h3 { (frame.t("Round ", "第 ")) (number) (frame.t("", " 輪")) }
            @for bye in byes.filter(|bye| bye.round == number) {
                span .fixture { span { (bye.player) } strong { (frame.t("bye", "輪空")) } }
            }
            @for game in games { (fixture(frame, view, game)) }
        }
    }
}

fn fixture(frame: &Frame, view: &TournamentView, game: &ListedGame) -> Markup {
    let names = game
        .players
        .map(|player| view.tournament.definition.name_of(player));
    let link = (game.state != GameState::Waiting).then(|| frame.game_link(game.id));
    let (result, reason) = match game.state {
        GameState::Waiting => ("–", None),
        GameState::Open => (result_text(GameResult::Unfinished), None),
        GameState::Ended(outcome) => (result_text(outcome.result), Some(outcome.reason)),
    };
    html! {
        a .fixture href=[link] title=[reason.map(|reason| frame.language.reason(reason))] {
            span { (names.first) }
            strong { (result) }
            span { (names.second) }
        }
    }
}

fn how_to_connect(frame: &Frame, port: PlayersPort) -> Markup {
    let PlayersPort { address, has_tls } = port;
    let host = match &frame.site {
        Site::Served { host, .. } if address.ip().is_unspecified() => {
            format!("{host}:{}", address.port())
        }
        _ => address.to_string(),
    };
    html! {
        h2 { (frame.t("How to connect", "如何連線")) }
        p { (frame.t("With the name and the token that the organizer has given you:", "使用主辦方提供的名稱與權杖：")) }
        pre { "banqi connect " @if has_tls { "tls://" } (host) " --name NAME --token TOKEN -- ./engine" }
    }
}
