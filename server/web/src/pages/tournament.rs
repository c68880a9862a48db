//! One tournament: its live boards, its table and its schedule.

use banqi_formats::Record;
use banqi_host::LiveGame;
use banqi_host::admin::{State, Status};
use banqi_rules::Seat;
use banqi_tournament::{Criterion, Row, Tiebreak, format_clock, format_duration};
use maud::{Markup, html};

use super::board;
use super::frame::{Frame, Site};
use super::game_list::result;
use super::tournament_list::format_name;
use crate::app::PlayersPort;
use crate::params::GameParams;
use crate::tournament_view::TournamentView;

/// With more players, the standings have no cross-table.
const MOST_CROSSED: usize = 24;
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
        .filter(|live| live.status.state != State::Finished || !view.tournament.course.is_finished);
    let state = match running.map(|live| live.status.state) {
        _ if view.tournament.course.is_finished => frame.t("Finished", "已結束"),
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
                span { (view.results.games) " / " (view.schedule.len()) (frame.t(" games", " 局")) }
                span { (format_name(frame, terms.format)) }
                span { (frame.t("Clock ", "時限 ")) (format_clock(terms.clock)) }
                @if !terms.lag.is_zero() { span { (frame.t("Free time a move ", "每手寬限 ")) (format_duration(terms.lag)) } }
                span { (frame.t("Draw after ", "連續 ")) (terms.rules.no_progress) (frame.t(" quiet plies", " 手未吃未翻判和")) }
                span { (frame.t("Repetition ", "重複判和：")) (frame.language.repetition(terms.rules.repetition)) }
                @if !frame.is_served() { a href="games.cdc" download { (frame.t("All records", "下載全部棋譜")) } }
            }
            @if let Some(live) = running { div .boards { @for game in &live.games { (small_board(frame, game)) } } }
            h2 { (frame.t("Standings", "積分表")) }
            (standings(frame, view, running))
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

fn standings(frame: &Frame, view: &TournamentView, live: Option<&Live>) -> Markup {
    let results = &view.results;
    let rows = results.rows();
    let ratings = results.ratings();
    let crossed = if rows.len() <= MOST_CROSSED {
        &rows[..]
    } else {
        &[]
    };
    let is_connected = |name| {
        live.map(|live| {
            live.status
                .players
                .iter()
                .any(|player| player.name == name && player.address.is_some())
        })
    };
    let has_ties = rows
        .iter()
        .any(|row| !row.tiebreaks.is_empty() && !row.against.is_empty());
    html! {
        div .scroll { table #standings {
            tr {
                th { (frame.t("Rank", "名次")) } th .text { (frame.t("Player", "參賽者")) } th { (frame.t("Points", "積分")) }
                th { (frame.t("W-D-L", "勝-和-負")) } th title=(frame.t("Only among players who have taken points from each other", "僅適用於彼此互有得分的參賽者")) { "Elo" }
                @for row in crossed { th .middle title=(row.name) { (heading(view, row)) } }
                @if has_ties { th .text { (frame.t("Tie-breaks", "輔分")) } }
            }
            @for (place, row) in (1..).zip(&rows) {
                @let entrant = results.entrant(&row.name).cloned().unwrap_or_default();
                @let profile = &entrant.profile;
                tr {
                    td { span class={ "rank " (results.medal(row).unwrap_or_default()) } title=[results.medal(row)] { (row.rank) } }
                    td .text {
                        @if let Some(is_on) = is_connected(row.name.as_str()) {
                            span .lamp.on[is_on] title=(if is_on { frame.t("Connected", "已連線") } else { frame.t("Not connected", "未連線") }) {}
                        }
                        strong { (frame.player_name(Some(&row.name))) }
                        @if entrant.is_withdrawn { " " small { (frame.t("withdrawn", "已退賽")) } }
                        @for text in [&profile.authors, &profile.country].into_iter().flatten() { " " small { (text) } }
                    }
                    td { strong { (row.points) } @if !row.byes.is_empty() { " " small { (frame.t("with a bye", "含輪空")) } } }
                    td { (row.wins) "-" (row.draws) "-" (row.losses) }
                    td { @if let Some(rating) = ratings.get(&row.name) {
                        (format!("{:+.0}", rating.elo)) @if let Some(error) = rating.error { small { (format!(" ±{error:.0}")) } }
                    } }
                    @for (column, other) in (1..).zip(crossed) {
                        @if column == place { td .middle.own {} } @else { td .middle { (cell(frame, view, row, other)) } }
                    }
                    @if has_ties { td .text { small { @for (criterion, value) in &row.tiebreaks { (criterion_name(frame, *criterion)) " " (value) "　" } } } }
                }
            }
        } }
    }
}

/// Returns the heading of a player's column in the cross-table. A long name keeps both its ends,
/// since names that begin alike mostly differ at the end.
fn heading(view: &TournamentView, row: &Row) -> String {
    let short = view
        .results
        .entrant(&row.name)
        .and_then(|entrant| entrant.profile.short.clone());
    let letters: Vec<_> = row.name.chars().collect();
    short.unwrap_or_else(|| match &letters[..] {
        long if long.len() > 7 => long[..3]
            .iter()
            .chain(&['…'])
            .chain(&long[long.len() - 2..])
            .collect(),
        _ => row.name.clone(),
    })
}

const fn criterion_name(frame: &Frame, criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::Playoff(_) => frame.t("play-off", "加賽"),
        Criterion::Tiebreak(Tiebreak::HeadToHead) => frame.t("head to head", "對戰成績"),
        Criterion::Tiebreak(Tiebreak::SonnebornBerger) => frame.t("S-B", "索伯分"),
        Criterion::Tiebreak(Tiebreak::Wins) => frame.t("wins", "勝局"),
    }
}

/// Shows the points that `row` took from `other`, as links to their games.
fn cell(frame: &Frame, view: &TournamentView, row: &Row, other: &Row) -> Markup {
    let Some(points) = row.against.get(&other.name) else {
        return html! {};
    };
    let theirs = other.against.get(&row.name).copied().unwrap_or_default();
    let class = match points.cmp(&theirs) {
        std::cmp::Ordering::Greater => "won",
        std::cmp::Ordering::Equal => "level",
        std::cmp::Ordering::Less => "lost",
    };
    if frame.is_served() {
        let games = GameParams {
            player: row.name.clone(),
            opponent: other.name.clone(),
            ..GameParams::of_tournament(&view.tournament.definition.name)
        };
        return html! { a class={ "points " (class) } href={ "/games?" (games.encode()) } { (points) } };
    }
    // A published page has no lists, so each game has its own link.
    let seat_in = |game: &Record| {
        Seat::ALL.into_iter().find(|&seat| {
            game.players[seat].as_ref() == Some(&row.name)
                && game.players[!seat].as_ref() == Some(&other.name)
        })
    };
    html! {
        @for (game, id, seat) in view.schedule.iter().filter_map(|(game, _)| Some((game, game.id?, seat_in(game)?))).take(8) {
            @let text = game.result.winner().map_or(if result(game) == "0-0" { "0" } else { "½" }, |winner| if winner == seat { "1" } else { "0" });
            a class={ "points " (class) } href=(frame.game_link(id)) { (text) }
        }
    }
}

fn schedule(frame: &Frame, view: &TournamentView) -> Markup {
    let all = &view.schedule;
    let current = all
        .iter()
        .position(|(game, _)| game.reason.is_none())
        .unwrap_or(all.len());
    let start = current
        .saturating_sub(MOST_LISTED / 2)
        .min(all.len().saturating_sub(MOST_LISTED));
    let shown = if frame.is_served() {
        &all[start..all.len().min(start + MOST_LISTED)]
    } else {
        all
    };
    let games = GameParams::of_tournament(&view.tournament.definition.name);
    html! {
        div .rounds {
            @for round in shown.chunk_by(|a, b| a.0.round == b.0.round) {
                section {
                    h3 { (frame.t("Round ", "第 ")) (round[0].0.round.unwrap_or(0)) (frame.t("", " 輪")) }
                    @for (_, name) in view.tournament.course.byes.iter().filter(|bye| Some(bye.0) == round[0].0.round) {
                        span .fixture { span { (name) } strong { (frame.t("bye", "輪空")) } }
                    }
                    @for (game, has_started) in round {
                        a .fixture href=[game.id.filter(|_| *has_started).map(|id| frame.game_link(id))] title=[game.reason.map(|reason| frame.language.reason(reason))] {
                            span { (game.players.first.as_deref().unwrap_or_default()) }
                            strong { @if *has_started { (result(game)) } @else { "–" } }
                            span { (game.players.second.as_deref().unwrap_or_default()) }
                        }
                    }
                }
            }
        }
        @if shown.len() < all.len() { p { a href={ "/games?" (games.encode()) } { (frame.t("All games →", "全部棋局 →")) } } }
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
