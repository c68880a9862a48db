//! Turning a dark chess game into the tokens from which a tree grows.

use std::fmt;

use banqi_formats::Record;
use banqi_rules::{Action, Color, GameResult, Piece, Ply, Square, Squares};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::corpus::{Corpus, Token};
use super::symmetry::Symmetry;

/// The names that plies have in the view of habits.
pub(super) const HABITS: [&str; 9] = [
    "flip",
    "beside-own",
    "beside-enemy",
    "two-away-own",
    "two-away-enemy",
    "elsewhere-own",
    "elsewhere-enemy",
    "step",
    "capture",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// Actions without what a flip revealed, since that is chance and not choice.
    Decisions,
    /// Whole plies, so that a vertex is one position.
    Outcomes,
    /// Only the kind of each ply, so that games share lines for longer.
    Habits,
}

/// An edge of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Edge {
    Decision(Action),
    Outcome(Ply),
    Habit(&'static str),
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decision(action) => action.fmt(f),
            Self::Outcome(ply) => ply.fmt(f),
            Self::Habit(habit) => habit.fmt(f),
        }
    }
}

/// Turns games into the tokens of one view. It remembers tokens, so use it for only one corpus.
#[derive(Clone, Debug)]
pub struct Lens {
    view: View,
    folds_symmetry: bool,
    tokens: FxHashMap<Edge, Token>,
    game: Vec<Token>,
}

impl Lens {
    pub fn new(view: View, folds_symmetry: bool) -> Self {
        Self {
            view,
            folds_symmetry,
            tokens: FxHashMap::default(),
            game: Vec::new(),
        }
    }

    pub(super) const fn view(&self) -> View {
        self.view
    }

    pub(super) fn with_view(&self, view: View) -> Self {
        Self::new(view, self.folds_symmetry)
    }

    /// Adds a game, unless it has no result, no ply, or was superseded. One that was given its
    /// opening is left out too, since the tree is of the players' choices from the usual start.
    pub fn add(&mut self, corpus: &mut Corpus, record: &Record) {
        if record.counts() && !record.plies.is_empty() && !record.has_opening() {
            self.add_plies(corpus, record.bare_plies(), record.result);
        }
    }

    /// Turns a line as a user has typed it into the names that the tree has for it.
    pub fn line(&self, words: &[String]) -> Vec<String> {
        let plies: Option<Vec<_>> = words.iter().map(|word| self.typed_ply(word)).collect();
        match plies {
            Some(plies) => self
                .edges(plies.into_iter())
                .map(|edge| edge.to_string())
                .collect(),
            None => words.to_vec(),
        }
    }

    pub(super) fn typed_ply(&self, word: &str) -> Option<Ply> {
        // The case of a piece's letter is its colour, but that of a square means nothing.
        let (squares, piece) = word.split_at(word.find('(').unwrap_or(word.len()));
        let word = squares.to_ascii_lowercase() + piece;

        match word.parse() {
            // The view of decisions drops the revealed piece, so any will do.
            Ok(Action::Flip(square)) if self.view == View::Decisions => {
                Some(Ply::Flip(square, Piece::all().next()?))
            }
            _ => word.parse().ok(),
        }
    }

    pub(super) fn add_plies(
        &mut self,
        corpus: &mut Corpus,
        plies: impl Iterator<Item = Ply>,
        result: GameResult,
    ) {
        for edge in self.edges(plies).take(corpus.depth()) {
            let token = self
                .tokens
                .entry(edge)
                .or_insert_with(|| corpus.intern(edge.to_string().as_bytes()));
            self.game.push(*token);
        }
        corpus.add_tokens(self.game.drain(..), result);
    }

    fn edges<I: Iterator<Item = Ply>>(&self, plies: I) -> impl Iterator<Item = Edge> + use<I> {
        let view = self.view;
        let mut plies = plies.peekable();
        let first = plies.peek().copied().filter(|_| self.folds_symmetry);
        let symmetry = first.map(Symmetry::of_first_ply).unwrap_or_default();
        let mut habits = Habits::default();
        plies.map(move |ply| match view {
            View::Decisions => Edge::Decision(symmetry.ply(ply).action()),
            View::Outcomes => Edge::Outcome(symmetry.ply(ply)),
            View::Habits => Edge::Habit(habits.name(ply)),
        })
    }
}

/// Just enough of a game to tell the kind of its next ply.
#[derive(Default)]
struct Habits {
    empty: Squares,
    /// The last ply's square, and the colour that is now on turn.
    last: Option<(Square, Color)>,
}

impl Habits {
    fn name(&mut self, ply: Ply) -> &'static str {
        let (name, square, mover) = match (ply, self.last) {
            (Ply::Flip(square, piece), None) => ("flip", square, piece.color),
            (Ply::Flip(square, piece), Some((last, mover))) => {
                let is_in_line = last.file() == square.file() || last.rank() == square.rank();
                let is_own = piece.color == mover;
                let name = match last.distance(square) {
                    1 if is_own => "beside-own",
                    1 => "beside-enemy",
                    2 if is_in_line && is_own => "two-away-own",
                    2 if is_in_line => "two-away-enemy",
                    _ if is_own => "elsewhere-own",
                    _ => "elsewhere-enemy",
                };
                (name, square, mover)
            }
            (Ply::Move(from, to), last) => {
                let name = if self.empty.contains(to) {
                    "step"
                } else {
                    "capture"
                };
                self.empty = (self.empty | from.into()) & !Squares::from(to);
                (name, to, last.map_or(Color::Red, |(_, mover)| mover))
            }
        };
        self.last = Some((square, !mover));
        name
    }
}
