//! One player's errors and luck, summed up over many games.

use banqi_bots::{Annotation, Comment, points};
use banqi_formats::{Record, normal_name};
use banqi_rules::{GameId, Ply, Position, Seat};
use console::style;
use serde::Serialize;

use crate::draw::{columns, counted, printable};

const WORST_PLIES: usize = 10;
/// With fewer pieces than this, and none face down, the game is in its ending.
const PIECES_IN_AN_ENDING: usize = 12;

#[derive(Default, Serialize)]
pub(super) struct PlayerTotals {
    player: String,
    games: usize,
    luck: f64,
    #[serde(flatten)]
    all: Errors,
    flips: Errors,
    captures: Errors,
    steps: Errors,
    with_pieces_face_down: Errors,
    all_face_up: Errors,
    ending: Errors,
    worst: Vec<WorstPly>,
}

#[derive(Default, Serialize)]
struct Errors {
    plies: usize,
    mistakes: usize,
    error: f64,
}

#[derive(Serialize)]
struct WorstPly {
    game: GameId,
    #[serde(flatten)]
    comment: Comment,
}

impl Errors {
    fn add(&mut self, comment: &Comment) {
        self.plies += 1;
        self.mistakes += usize::from(comment.is_mistake());
        self.error += comment.error;
    }

    #[expect(clippy::cast_precision_loss, reason = "plies are far below 2^52")]
    fn row(&self, name: &str) -> Vec<String> {
        let for_each_ply = 100.0 * self.error / self.plies.max(1) as f64;
        vec![
            name.into(),
            self.plies.to_string(),
            self.mistakes.to_string(),
            points(-self.error),
            format!("{for_each_ply:.2}"),
        ]
    }
}

impl PlayerTotals {
    pub(super) fn new(player: &str) -> Self {
        Self {
            player: normal_name(player).into(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, game: GameId, record: &Record, annotation: &Annotation) {
        let is_own = |seat: Seat| {
            let name = record.players[seat].as_deref();
            name.is_some_and(|name| normal_name(name) == self.player)
        };
        let own_seats = banqi_rules::BySeat::from_fn(is_own);
        self.games += 1;

        let mut position = record.start.unwrap_or_default();
        for comment in &annotation.plies {
            if own_seats[comment.seat()] && !comment.is_forced {
                self.add_ply(game, comment, &position);
            }
            position = position.play(comment.played).unwrap_or(position);
        }
        self.worst
            .sort_by(|a, b| b.comment.error.total_cmp(&a.comment.error));
        self.worst.truncate(WORST_PLIES);
    }

    fn add_ply(&mut self, game: GameId, comment: &Comment, before: &Position) {
        self.luck += comment.luck;
        self.all.add(comment);
        match comment.played {
            Ply::Flip(..) => self.flips.add(comment),
            Ply::Move(_, to) if before.occupied().contains(to) => self.captures.add(comment),
            Ply::Move(..) => self.steps.add(comment),
        }

        if !before.face_down().is_empty() {
            self.with_pieces_face_down.add(comment);
        } else if before.occupied().len() >= PIECES_IN_AN_ENDING {
            self.all_face_up.add(comment);
        } else {
            self.ending.add(comment);
        }
        if comment.is_mistake() {
            let comment = comment.clone();
            self.worst.push(WorstPly { game, comment });
        }
    }

    pub(super) fn text(&self) -> String {
        let title = format!(
            "{} in {}",
            printable(&self.player),
            counted(self.games, "game")
        );
        let rows = [
            self.all.row("All plies"),
            self.flips.row("  flips"),
            self.captures.row("  captures"),
            self.steps.row("  steps"),
            self.with_pieces_face_down.row("With pieces face down"),
            self.all_face_up.row("With all face up"),
            self.ending
                .row(&format!("With under {PIECES_IN_AN_ENDING} pieces")),
        ];
        let mut lines = vec![
            format!(
                "{}; luck {}, in points of win rate",
                style(title).bold(),
                points(self.luck)
            ),
            columns(["", "Plies", "Mistakes", "Error", "Lost a ply"], rows, &[0]),
        ];

        if !self.worst.is_empty() {
            lines.push("The worst plies:".into());
        }
        lines.extend(self.worst.iter().map(|WorstPly { game, comment }| {
            let remark = super::words::remark(comment).unwrap_or_default();
            format!(
                "  game {game}, ply {}: {}, {remark}",
                comment.ply, comment.played
            )
        }));
        lines.join("\n")
    }
}
