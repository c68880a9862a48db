//! One game: its replay, which follows the game while it is played.
//!
//! The page holds only the plies. The script steps through them, so that a long game stays small.

mod commentary;
mod facts;
mod graph;
mod panels;
mod script_data;

use banqi_analysis::openings::Symmetry;
use banqi_bots::Annotation;
use banqi_formats::Record;
use banqi_rules::{GameId, Ply, Position, Seat};
use banqi_store::Ending;
use maud::{Markup, html};

use self::script_data::ScriptData;
use super::frame::Frame;
use super::upload::Shown;
use super::{board, pool, words};
use crate::commentator::Commentary;
use crate::snapshot::GameVersion;

/// A game, and how it is to be shown.
pub(crate) struct Replay<'a> {
    pub(crate) record: &'a Record,
    pub(crate) source: Source<'a>,
    pub(crate) commentary: Commentary,
    /// Whether it is shown in the mirror image that the explorer has of it.
    pub(crate) is_turned: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// This server is hosting the game now.
    Live(GameId),
    Stored(GameId),
    Uploaded(&'a Shown<'a>),
}

impl Replay<'_> {
    /// A live game is never turned, since its further plies come as they are played. Nor is one
    /// with an opening, which the explorer does not have.
    fn symmetry(&self) -> Symmetry {
        let first_ply = self.record.bare_plies().next();
        let is_turned =
            self.is_turned && !self.record.has_opening() && !matches!(self.source, Source::Live(_));
        first_ply
            .filter(|_| is_turned)
            .map(Symmetry::of_first_ply)
            .unwrap_or_default()
    }

    /// The plies as they are shown.
    fn plies(&self) -> impl Iterator<Item = Ply> {
        let symmetry = self.symmetry();
        self.record.bare_plies().map(move |ply| symmetry.ply(ply))
    }

    /// The start, and the position after each ply as it is shown.
    fn positions(&self) -> impl Iterator<Item = Position> {
        let mut plies = self.plies();
        std::iter::successors(
            Some(self.record.start.unwrap_or_default()),
            move |position| position.play(plies.next()?).ok(),
        )
    }

    fn annotation(&self) -> Option<&Annotation> {
        match &self.commentary {
            Commentary::Ready(annotation) => Some(annotation),
            _ => None,
        }
    }

    /// The player's name, or else its seat's.
    fn name(&self, frame: &Frame, seat: Seat) -> &str {
        self.record.players[seat]
            .as_deref()
            .unwrap_or(words::seat(frame, seat))
    }

    /// An uploaded game's players have no pages.
    fn linked_name(&self, frame: &Frame, seat: Seat) -> Markup {
        let name = self.record.players[seat].as_deref();
        match self.source {
            Source::Uploaded(_) => html! { (name.unwrap_or("?")) },
            _ => frame.player_name(name),
        }
    }

    /// The side from which the page first tells the game: the loser's, if there is one.
    fn first_side(&self) -> Seat {
        self.record
            .result
            .winner()
            .map_or(Seat::First, |winner| !winner)
    }

    /// The game that the page asks the server about, and how it stood when the page was made.
    fn followed(&self, frame: &Frame) -> Option<(GameId, GameVersion)> {
        match self.source {
            Source::Live(id) => Some((id, GameVersion::Live)),
            Source::Stored(id) if frame.is_served() => {
                Some((id, GameVersion::of_stored(Ending::of(self.record))))
            }
            _ => None,
        }
    }
}

pub(crate) fn game(frame: &Frame, replay: &Replay) -> Markup {
    let data = serde_json::to_string(&ScriptData::of(frame, replay)).unwrap_or_default();
    let (id, version) = replay.followed(frame).unzip();
    let is_live = matches!(replay.source, Source::Live(_));
    let end = board::cells_of(&replay.positions().last().unwrap_or(Position::START));
    let seat = |seat| board::seat(seat, &replay.linked_name(frame, seat));

    let content = html! {
        h1 { (replay.linked_name(frame, Seat::First)) " – " (replay.linked_name(frame, Seat::Second)) }
        p .facts { (facts::result(frame, replay)) (facts::facts(frame, replay)) }
        @if let Source::Uploaded(shown) = replay.source { (shown.around_game(frame)) }
        div #replay data-game=(data) data-side=(replay.first_side())
            data-plies=[id.map(|id| frame.link(&format!("api/games/{id}/plies")))]
            data-state=[version.map(GameVersion::as_str)]
            data-refresh[matches!(replay.commentary, Commentary::Coming(_))] {
            div .table {
                (seat(Seat::Second))
                (board::draw(&end, &board::squares_of(replay.plies().last())))
                (seat(Seat::First))
            }
            div .panel {
                (panels::controls(frame))
                p #remark aria-live="polite" {}
                p #info data-win_rate=(frame.t("win rate", "勝率")) data-depth=(frame.t("depth", "深度")) data-nodes=(frame.t("nodes", "節點數")) {}
                ol #moves data-keep tabindex="0" aria-label=(frame.t("Moves", "著法")) {}
                @if replay.record.plies.len() > 1 && !is_live { (graph::draw(frame, replay)) }
            }
            div .panel {
                (commentary::panel(frame, replay))
                (pool::pool(frame, replay.record.no_progress))
                (panels::deal(frame, replay))
            }
        }
    };
    let names = replay
        .record
        .players
        .as_ref()
        .map(|name| name.as_deref().unwrap_or("?"));
    frame.page(&format!("{} – {}", names.first, names.second), &content)
}
