//! Where a game was lost: the plies that cost each side most.

use banqi_rules::Seat;
use serde::Serialize;

use crate::annotation::{Annotation, Comment, NOTABLE_ERROR};

/// Errors and luck are ranked apart, so that a long run of errors hides no flip.
const MOST_FOR_EACH_CAUSE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The side's own choice.
    Error,
    /// What a flip showed, whoever made it.
    Luck,
}

/// A ply at which one side's win rate fell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TurningPoint {
    pub ply: usize,
    pub against: Seat,
    pub cause: Cause,
    /// By how much the win rate fell.
    pub loss: f64,
}

/// Commentary as JSON gives it. The turning points follow from the rest, so they are never stored.
#[derive(Debug, Serialize)]
pub struct AnnotationReport {
    #[serde(flatten)]
    annotation: Annotation,
    turning_points: Vec<TurningPoint>,
}

impl From<Annotation> for AnnotationReport {
    fn from(annotation: Annotation) -> Self {
        Self {
            turning_points: annotation.turning_points(),
            annotation,
        }
    }
}

impl TurningPoint {
    fn of(comment: &Comment, cause: Cause) -> Self {
        let mover = comment.seat();
        let (against, loss) = match cause {
            Cause::Error => (mover, comment.error),
            Cause::Luck if comment.luck < 0.0 => (mover, -comment.luck),
            Cause::Luck => (!mover, comment.luck),
        };
        Self {
            ply: comment.ply,
            against,
            cause,
            loss,
        }
    }
}

impl Annotation {
    /// Each side's worst errors and its worst luck, in the order of the game.
    pub fn turning_points(&self) -> Vec<TurningPoint> {
        let mut chosen = Vec::new();
        for cause in [Cause::Error, Cause::Luck] {
            let all = self.plies.iter().map(|ply| TurningPoint::of(ply, cause));
            let mut notable: Vec<_> = all.filter(|turn| turn.loss >= NOTABLE_ERROR).collect();
            notable.sort_by(|a, b| b.loss.total_cmp(&a.loss));
            for side in Seat::ALL {
                let own = notable.iter().filter(|turn| turn.against == side);
                chosen.extend(own.take(MOST_FOR_EACH_CAUSE));
            }
        }
        chosen.sort_by_key(|turn: &TurningPoint| turn.ply);
        chosen
    }
}
