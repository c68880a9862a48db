//! How a game went, ply by ply.

#![allow(clippy::cast_precision_loss, reason = "plies and pieces are few")]

use banqi_bots::Annotation;
use banqi_formats::Record;
use banqi_rules::{Piece, Position, Seat};
use maud::{Markup, html};

use super::frame::Frame;
use super::moments::Moment;

/// The worth of each kind of piece, from king to pawn. It serves only to show who is ahead.
const WORTH: [f64; 7] = [7.0, 6.0, 4.0, 3.0, 2.0, 5.0, 1.0];

struct Line {
    /// The class by which the style sheet gives it a colour.
    class: &'static str,
    label: String,
    points: Vec<Point>,
}

struct Point {
    ply: usize,
    /// How well the first player stands, from 0 to 1.
    share: f64,
}

/// Draws the first player's share of the material, and the win rates that the commentary and each
/// engine gave.
pub(super) fn draw(
    frame: &Frame,
    record: &Record,
    moments: &[Moment],
    annotation: Option<&Annotation>,
) -> Markup {
    let mut lines = vec![
        material_line(frame, record, moments),
        commentary_line(frame, annotation),
        engine_line(frame, record, Seat::First),
        engine_line(frame, record, Seat::Second),
    ];
    lines.retain(|line| !line.points.is_empty());

    let plies = record.plies.len();
    let description = frame.t("The course of the game", "局勢圖");
    html! {
        svg #graph viewBox={ "0 0 " (plies) " 100" } preserveAspectRatio="none" role="img" aria-label=(description) {
            path .level d={ "M0 50H" (plies) } {}
            @for line in &lines {
                polyline class=(line.class) points={ @for point in &line.points { (coordinates(point)) } } {}
            }
            path #cursor d="" {}
        }
        p .legend {
            @for line in &lines { span class=(line.class) { (line.label) } }
            (frame.t("Up is good for the first player.", "越高對先手越有利。"))
        }
    }
}

/// Leaves a margin of 2 at the top and at the bottom.
fn coordinates(point: &Point) -> String {
    format!("{},{:.1} ", point.ply, 98.0 - 96.0 * point.share)
}

fn material_line(frame: &Frame, record: &Record, moments: &[Moment]) -> Line {
    let first_color = record.color_of(Seat::First);
    let share_in = |position: &Position| {
        let worth = |piece: Piece| WORTH[piece.kind as usize] * position.alive(piece) as f64;
        let own_pieces = Piece::all().filter(|piece| Some(piece.color) == first_color);
        own_pieces.map(worth).sum::<f64>() / Piece::all().map(worth).sum::<f64>()
    };

    let points = moments.iter().enumerate().map(|(ply, moment)| Point {
        ply,
        share: share_in(&moment.position),
    });
    Line {
        class: "c2",
        label: frame.t("Material", "子力").into(),
        points: points.collect(),
    }
}

fn commentary_line(frame: &Frame, annotation: Option<&Annotation>) -> Line {
    let comments = annotation.iter().flat_map(|annotation| &annotation.plies);
    let points = comments.map(|comment| Point {
        ply: comment.ply,
        share: comment.win_rate,
    });
    Line {
        class: "c3",
        label: frame.t("Commentary’s win rate", "評註勝率").into(),
        points: points.collect(),
    }
}

fn engine_line(frame: &Frame, record: &Record, seat: Seat) -> Line {
    let mut points = Vec::new();
    for (index, recorded) in record.plies.iter().enumerate() {
        if Seat::after(index) == seat
            && let Some(own_rate) = recorded.info.as_ref().and_then(|info| info.win_rate)
        {
            let share = match seat {
                Seat::First => own_rate,
                Seat::Second => 1.0 - own_rate,
            };
            points.push(Point {
                ply: index + 1,
                share,
            });
        }
    }

    let name = record.players[seat].as_deref().unwrap_or("?");
    Line {
        class: if seat == Seat::First { "c0" } else { "c1" },
        label: format!("{name}{}", frame.t("’s own win rate", " 自評勝率")),
        points,
    }
}
