//! A tournament's games, round by round, with its play-offs apart.

use banqi_rules::GameResult;
use banqi_tournament::Format;
use maud::{Markup, html};

use super::frame::Frame;
use super::words;
use crate::params::GameParams;
use crate::tournament_view::{Fixture, FixtureState, TournamentView};
use crate::tournament_views::Presence;

/// Of a longer schedule, a served page shows the part around the games that are being played.
const MOST_LISTED: usize = 200;

/// How far a Swiss has come.
pub(super) struct SwissRounds {
    pub(super) paired: u32,
    pub(super) all: u32,
}

impl SwissRounds {
    pub(super) fn of(view: &TournamentView) -> Option<Self> {
        let Format::Swiss { rounds: all } = view.terms.as_ref()?.format else {
            return None;
        };
        let last_game = view.fixtures.iter().rfind(|game| game.playoff == 0);
        let paired = last_game.and_then(|game| game.round).unwrap_or(0);
        Some(Self { paired, all })
    }
}

pub(super) fn schedule(
    frame: &Frame,
    view: &TournamentView,
    presence: Option<&Presence>,
) -> Markup {
    let all = &view.fixtures[..];
    let shown = if frame.is_served() {
        around_current_game(all)
    } else {
        all
    };
    let is_together =
        |a: &Fixture, b: &Fixture| a.playoff == b.playoff && (a.playoff > 0 || a.round == b.round);
    let to_pair =
        SwissRounds::of(view).filter(|rounds| rounds.paired < rounds.all && !view.is_finished);
    let games = GameParams::of_tournament(view.name.as_deref().unwrap_or_default());

    html! {
        div .rounds {
            @for games in shown.chunk_by(is_together) { (section(frame, view, games, presence)) }
            @if let Some(rounds) = to_pair { (rounds_to_pair(frame, &rounds)) }
        }
        @if shown.len() < all.len() {
            p {
                (frame.t(
                    format!("These are {} of the {} games that are scheduled. ", shown.len(), all.len()),
                    format!("以上是已排定的 {} 局中的 {} 局。", all.len(), shown.len()),
                ))
                a href=(frame.link_with("games", &games)) { (frame.t("All that have started →", "所有已開始的棋局 →")) }
            }
        }
    }
}

fn around_current_game(games: &[Fixture]) -> &[Fixture] {
    let is_unfinished = |game: &Fixture| !matches!(game.state, FixtureState::Ended(..));
    let current = games.iter().position(is_unfinished).unwrap_or(games.len());
    let end = (current.saturating_sub(MOST_LISTED / 2) + MOST_LISTED).min(games.len());
    &games[end.saturating_sub(MOST_LISTED)..end]
}

fn section(
    frame: &Frame,
    view: &TournamentView,
    games: &[Fixture],
    presence: Option<&Presence>,
) -> Markup {
    let Fixture { round, playoff, .. } = games[0];
    let heading = match round {
        _ if playoff > 0 => words::playoff(frame, playoff),
        Some(round) => words::round(frame, round),
        None => frame.t("Games", "棋局").into(),
    };
    let byes = view
        .byes
        .iter()
        .filter(|bye| playoff == 0 && Some(bye.round) == round);
    let is_open =
        |game: &Fixture| presence.is_some_and(|presence| presence.open_games.contains(&game.id));

    html! {
        section .playoff[playoff > 0] data-key=(heading) {
            h3 { (heading) }
            @for bye in byes {
                span .fixture { span { (bye.player) } strong { (frame.t("bye", "輪空")) } }
            }
            @for game in games { (fixture(frame, view, game, is_open(game))) }
        }
    }
}

fn rounds_to_pair(frame: &Frame, &SwissRounds { paired, all }: &SwissRounds) -> Markup {
    let next = paired + 1;
    let heading = if next == all {
        words::round(frame, all)
    } else {
        frame.t(
            format!("Rounds {next} to {all}"),
            format!("第 {next} 至 {all} 輪"),
        )
    };
    html! {
        section #to-pair {
            h3 { (heading) }
            p .faint { (frame.t("A round is paired when the one before it has ended.", "每一輪都在上一輪結束後才配對。")) }
        }
    }
}

/// A game `is_open` if the host says so, even before the database does.
pub(super) fn fixture(
    frame: &Frame,
    view: &TournamentView,
    game: &Fixture,
    is_open: bool,
) -> Markup {
    let names = view.players_of(game);
    let has_started = is_open || game.state != FixtureState::Waiting;
    let (result, reason) = match game.state {
        FixtureState::Ended(GameResult::Unfinished, reason) => ("×", reason),
        FixtureState::Ended(result, reason) => (words::result(result), reason),
        _ if has_started => (words::result(GameResult::Unfinished), None),
        _ => ("–", None),
    };
    html! {
        a .fixture data-key=(game.id) href=[has_started.then(|| frame.game_link(game.id))]
            title=[reason.map(|reason| words::reason(frame, reason))] {
            span { (names.first) }
            strong { (result) }
            span { (names.second) }
        }
    }
}
