//! How a game went, ply by ply.

#![allow(clippy::cast_precision_loss, reason = "plies and pieces are few")]

use banqi_bots::Annotation;
use banqi_formats::Record;
use banqi_rules::{Piece, Position, Seat};
use maud::{Markup, html};

use super::Frame;

/// From king to pawn. Only for showing who is ahead.
const WORTH: [f64; 7] = [7.0, 6.0, 4.0, 3.0, 2.0, 5.0, 1.0];

/// The first player's share of the material, and each engine's own view of the first player's chances.
pub(super) fn draw(
    frame: &Frame,
    record: &Record,
    positions: &[Position],
    annotation: Option<&Annotation>,
) -> Markup {
    let first = record.color_of(Seat::First);
    let material = positions.iter().map(|position| {
        let worth = |piece: Piece| WORTH[piece.kind as usize] * position.alive(piece) as f64;
        Piece::all()
            .filter(|piece| Some(piece.color) == first)
            .map(worth)
            .sum::<f64>()
            / Piece::all().map(worth).sum::<f64>()
    });
    let opinion = |seat: Seat| {
        let own = (1..)
            .zip(&record.plies)
            .filter(|&(number, _)| Seat::after(number - 1) == seat);
        let rates = own.filter_map(|(number, ply)| Some((number, ply.info.as_ref()?.win_rate?)));
        rates
            .map(|(number, rate)| {
                (
                    number,
                    if seat == Seat::First {
                        rate
                    } else {
                        1.0 - rate
                    },
                )
            })
            .collect::<Vec<_>>()
    };
    let name = |seat| {
        format!(
            "{}{}",
            record.players[seat].as_deref().unwrap_or("?"),
            frame.t("’s own win rate", " 自評勝率")
        )
    };
    let lines = [
        (
            "c2",
            frame.t("Material", "子力").to_owned(),
            material.enumerate().collect(),
        ),
        (
            "c3",
            frame.t("Commentary’s win rate", "評註勝率").to_owned(),
            annotation
                .iter()
                .flat_map(|all| &all.plies)
                .map(|comment| (comment.ply, comment.win_rate))
                .collect(),
        ),
        ("c0", name(Seat::First), opinion(Seat::First)),
        ("c1", name(Seat::Second), opinion(Seat::Second)),
    ];
    let lines = lines.iter().filter(|(.., points)| !points.is_empty());
    let plies = record.plies.len();
    html! {
        svg #graph viewBox={ "0 0 " (plies) " 100" } preserveAspectRatio="none" role="img" aria-label=(frame.t("The course of the game", "局勢圖")) {
            path .level d={ "M0 50H" (plies) } {}
            @for (color, _, points) in lines.clone() {
                polyline class=(color) points={ @for (ply, share) in points { (ply) "," (format!("{:.1} ", 98.0 - 96.0 * share)) } } {}
            }
            path #cursor d="" {}
        }
        p .legend {
            @for (color, label, _) in lines { span class=(color) { (label) } }
            (frame.t("Up is good for the first player.", "越高對先手越有利。"))
        }
    }
}
