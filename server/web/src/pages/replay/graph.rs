//! How a game went, ply by ply.

#![allow(clippy::cast_precision_loss, reason = "plies and pieces are few")]

use banqi_bots::{Annotation, Cause, TurningPoint};
use banqi_rules::{Piece, Position, Seat};
use maud::{Markup, html};

use super::Replay;
use crate::pages::frame::Frame;

/// No screen shows more points of a line.
const MOST_POINTS: usize = 1000;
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
/// engine gave. For the second player's side, the style sheet turns it upside down.
pub(super) fn draw(frame: &Frame, replay: &Replay) -> Markup {
    let mut lines = vec![
        material_line(frame, replay),
        commentary_line(frame, replay),
        engine_line(frame, replay, Seat::First),
        engine_line(frame, replay, Seat::Second),
    ];
    lines.retain(|line| !line.points.is_empty());

    let plies = replay.record.plies.len();
    let turning_points = replay.annotation().map(Annotation::turning_points);
    let description = frame.t("The course of the game", "局勢圖");
    html! {
        svg #graph role="img" aria-label=(description) {
            svg viewBox={ "0 0 " (plies) " 100" } preserveAspectRatio="none" {
                path .level d={ "M0 50H" (plies) } {}
                @for line in &lines { polyline class=(line.class) points=(coordinates(&line.points)) {} }
                path #cursor d="" {}
            }
            @for turn in turning_points.iter().flatten() { (mark(replay, turn)) }
        }
        p .scale { span { "0" } span { (frame.t("ply", "手數")) } span { (plies) } }
        p .legend {
            @for seat in Seat::ALL {
                @let name = replay.name(frame, seat);
                strong data-for=(seat) { (frame.t(format!("From {name}’s side: 100% at the top, 50% in the middle. "), format!("{name} 的觀點：頂端為 100%，中線為 50%。"))) }
            }
            @for line in &lines { span class=(line.class) { (line.label) } " " }
        }
    }
}

/// Leaves a margin of 4 at the top and at the bottom.
fn height(share: f64) -> f64 {
    96.0 - 92.0 * share
}

fn coordinates(points: &[Point]) -> String {
    let stride = points.len().div_ceil(MOST_POINTS);
    let drawn = points.iter().rev().step_by(stride).rev();
    let drawn: Vec<_> = drawn
        .map(|point| format!("{},{:.1}", point.ply, height(point.share)))
        .collect();
    drawn.join(" ")
}

fn mark(replay: &Replay, turn: &TurningPoint) -> Markup {
    let comment = replay
        .annotation()
        .and_then(|annotation| annotation.plies.get(turn.ply - 1));
    let across = 100.0 * turn.ply as f64 / replay.record.plies.len() as f64;
    let down = height(comment.map_or(0.5, |comment| comment.win_rate));
    html! {
        circle .luck[turn.cause == Cause::Luck] data-ply=(turn.ply) data-for=(turn.against) r="5"
            cx=(format!("{across:.2}%")) cy=(format!("{down:.1}%")) {}
    }
}

fn material_line(frame: &Frame, replay: &Replay) -> Line {
    // The first seat has the side to move in the start, and else is not on turn after the first flip.
    let mut sides = replay.positions().map(|position| position.side_to_move());
    let first_color = sides.next().flatten().or_else(|| Some(!sides.next()??));
    let share_in = |position: Position| {
        let worth = |piece: Piece| WORTH[piece.kind as usize] * position.alive(piece) as f64;
        let own_pieces = Piece::all().filter(|piece| Some(piece.color) == first_color);
        own_pieces.map(worth).sum::<f64>() / Piece::all().map(worth).sum::<f64>()
    };

    let points = replay.positions().enumerate().map(|(ply, position)| Point {
        ply,
        share: share_in(position),
    });
    Line {
        class: "c2",
        label: frame.t("Material", "子力").into(),
        points: points.collect(),
    }
}

fn commentary_line(frame: &Frame, replay: &Replay) -> Line {
    let comments = replay
        .annotation()
        .into_iter()
        .flat_map(|annotation| &annotation.plies);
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

fn engine_line(frame: &Frame, replay: &Replay, seat: Seat) -> Line {
    let mut points = Vec::new();
    for (index, recorded) in replay.record.plies.iter().enumerate() {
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

    let name = replay.name(frame, seat);
    Line {
        class: if seat == Seat::First { "c0" } else { "c1" },
        label: frame.t(format!("As {name} saw it"), format!("{name} 的評估")),
        points,
    }
}
