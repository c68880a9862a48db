//! One tournament: its live boards, its table and its schedule.

use banqi_host::LiveGame;
use banqi_rules::{GameResult, Seat};
use banqi_tournament::{Terms, TournamentId, format_duration};
use maud::{Markup, html};

use super::frame::Frame;
use super::schedule::{SwissRounds, schedule};
use super::standings::standings;
use super::{board, sequential_test, words};
use crate::app::PlayersPort;
use crate::feeds::MOST_BOARDS;
use crate::tournament_view::{Fixture, FixtureState, TournamentView};
use crate::tournament_views::Presence;

/// What a served page has, and a published one has not.
pub(crate) struct Live {
    pub(super) id: TournamentId,
    pub(super) version: String,
    /// It is `None` unless the tournament is being played on this server.
    pub(super) presence: Option<Presence>,
    pub(super) games: Vec<LiveGame>,
    pub(super) port: PlayersPort,
}

pub(crate) fn tournament(frame: &Frame, view: &TournamentView, live: Option<&Live>) -> Markup {
    let name = view.name.as_deref().unwrap_or(frame.t("Games", "棋局"));
    let presence = live.and_then(|live| live.presence.as_ref());
    let games = live.map(|live| &live.games[..]).unwrap_or_default();
    let snapshot = live.map(|live| frame.link(&format!("api/tournaments/{}/snapshot", live.id.0)));

    let content = html! {
        div #tournament data-snapshot=[snapshot] data-version=[live.map(|live| &live.version)]
            data-finished[view.is_finished] {
            header {
                h1 { (name) }
                p .facts { (progress(frame, view, presence)) (facts(frame, view)) }
            }
            div #stage .with-boards[!games.is_empty()] {
                @if !games.is_empty() { (boards(frame, games, presence)) }
                section #table {
                    h2 { (frame.t("Standings", "積分表")) }
                    (standings(frame, view, presence))
                }
            }
            @if let Some(test) = &view.test { (sequential_test::section(frame, test)) }
            h2 #schedule { (frame.t("Schedule", "賽程")) }
            (schedule(frame, view, presence))
            @if let Some(live) = live.filter(|_| presence.is_some()) { (how_to_connect(frame, live.port)) }
        }
    };
    frame.page(name, &content)
}

fn progress(frame: &Frame, view: &TournamentView, presence: Option<&Presence>) -> Markup {
    let state = match presence.map(|presence| presence.state) {
        _ if view.is_cancelled => frame.t("Cancelled", "已取消"),
        _ if view.is_finished => frame.t("Finished", "已結束"),
        Some(state) => words::state(frame, state),
        None => frame.t("Unfinished", "未結束"),
    };

    // The games of play-offs are in nobody's points, so they are counted apart.
    let (main, playoffs) = view
        .fixtures
        .split_at(view.fixtures.partition_point(|game| game.playoff == 0));
    let has_ended = |game: &&Fixture| matches!(game.state, FixtureState::Ended(result, _) if result != GameResult::Unfinished);
    let ended = |games: &[Fixture]| games.iter().filter(has_ended).count();
    let expected = view.expected_games.saturating_sub(playoffs.len());
    let is_limit = !view.is_finished
        && view
            .terms
            .as_ref()
            .is_some_and(|terms| terms.sprt.is_some());

    html! {
        @if presence.is_some() {
            strong .live #state { (state) }
            strong .cut-off { (frame.t("Cut off", "連線中斷")) }
        } @else {
            strong #state { (state) }
        }
        span #progress {
            (ended(main)) " / " @if is_limit { (frame.t("at most ", "至多 ")) } (expected) (frame.t(" games", " 局"))
        }
        @if let Some(SwissRounds { paired, all }) = SwissRounds::of(view) {
            span #round { (frame.t(format!("Round {paired} of {all}"), format!("第 {paired} 輪，共 {all} 輪"))) }
        }
        @if !playoffs.is_empty() {
            span #playoffs .tag { (frame.t("Play-off: ", "加賽：")) (ended(playoffs)) " / " (words::games(frame, playoffs.len())) }
        }
    }
}

fn facts(frame: &Frame, view: &TournamentView) -> Markup {
    html! {
        @if let Some(terms) = &view.terms { (terms_in_words(frame, terms)) }
        @if frame.is_served() {
            a .jump href="#table" { (frame.t("Standings ↓", "積分表 ↓")) }
        } @else {
            a href="games.cdc" download { (frame.t("All records", "下載全部棋譜")) }
        }
    }
}

pub(super) fn terms_in_words(frame: &Frame, terms: &Terms) -> Markup {
    html! {
        span { (words::format(frame, terms.format)) }
        span { (frame.t("Clock ", "時限 ")) (words::time(frame, terms.time)) }
        @if !terms.openings.is_empty() {
            span { (frame.t("Set openings: ", "指定開局：")) (terms.openings.len()) }
        }
        @if !terms.lag.is_zero() {
            span { (frame.t("Free time a move ", "每手寬限 ")) (format_duration(terms.lag)) }
        }
        span { (frame.t("Draw after ", "連續 ")) (terms.rules.no_progress) (frame.t(" quiet plies", " 手未吃未翻判和")) }
        span { (frame.t("Repetition ", "重複判和：")) (words::repetition(frame, terms.rules.repetition)) }
    }
}

/// A square grid of boards that lie on their sides has about the shape of the room beside the table.
fn boards(frame: &Frame, games: &[LiveGame], presence: Option<&Presence>) -> Markup {
    let columns = (games.len() - 1).isqrt() + 1;
    let open = presence.map_or(0, |presence| presence.open_games.len());
    html! {
        section #boards aria-label=(frame.t("Games in play", "進行中的棋局")) {
            div .boards data-columns=(columns.max(2)) {
                @for game in games { (small_board(frame, game)) }
            }
            @if games.len() == MOST_BOARDS && open > MOST_BOARDS {
                p .faint { (frame.t(
                    format!("These are the first {MOST_BOARDS} of {open} games in play."),
                    format!("以上是進行中的 {open} 局的前 {MOST_BOARDS} 局。"),
                )) }
            }
        }
    }
}

pub(super) fn small_board(frame: &Frame, game: &LiveGame) -> Markup {
    let seat = |seat: Seat| board::seat(seat, &html! { (game.players[seat]) });
    html! {
        a .table href=(frame.game_link(game.id)) data-key=(game.id) data-game=(game.id) {
            (seat(Seat::Second))
            (board::draw(&board::cells_of(&game.position), &board::squares_of(game.last_ply)))
            (seat(Seat::First))
        }
    }
}

fn how_to_connect(frame: &Frame, port: PlayersPort) -> Markup {
    html! {
        h2 { (frame.t("How to connect", "如何連線")) }
        p { (frame.t("With the name and the token that the organizer has given you:", "使用主辦方提供的名稱與權杖：")) }
        pre { "banqi connect " (players_address(port)) " --name NAME --token TOKEN -- ./engine" }
    }
}

pub(super) fn players_address(PlayersPort { address, has_tls }: PlayersPort) -> Markup {
    html! {
        @if has_tls { "tls://" }
        // Behind a proxy, only the browser knows by which name it has reached this machine.
        @if address.ip().is_unspecified() { span .host { "HOST" } ":" (address.port()) } @else { (address) }
    }
}
