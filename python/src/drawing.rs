//! A position as a picture, and as text for a terminal.

use std::fmt::Write;

use banqi_rules::{Color, Piece, Position, Square};

/// The side of a square, in pixels.
const CELL: u32 = 40;
/// The room for the names of the ranks and the files.
const MARGIN: u32 = 20;

pub(crate) fn letter_at(position: &Position, square: Square) -> Option<char> {
    let face_down = position.face_down().contains(square).then_some('X');
    position.piece_at(square).map(Piece::letter).or(face_down)
}

pub(crate) fn diagram(position: &Position) -> String {
    let mut text = String::new();
    for rank in (0..8).rev() {
        let _ = write!(text, "{}", rank + 1);
        for square in (0..4).filter_map(|file| Square::new(file, rank)) {
            text.extend([' ', letter_at(position, square).unwrap_or('.')]);
        }
        text.push('\n');
    }
    text + "  a b c d"
}

pub(crate) fn svg(position: &Position) -> String {
    let width = MARGIN + 4 * CELL + 1;
    let height = 8 * CELL + 2 * MARGIN + 1;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"
            font-family="sans-serif" font-size="12" text-anchor="middle" dominant-baseline="central">
            <title>{position}</title><rect width="100%" height="100%" fill="#fff"/>"##
    );
    for square in Square::all() {
        draw_square(&mut svg, position, square);
    }

    let turn = match position.side_to_move() {
        Some(Color::Red) => "Red to move",
        Some(Color::Black) => "Black to move",
        None => "Before the first flip",
    };
    draw_label(&mut svg, MARGIN + 2 * CELL, height - MARGIN / 2, turn);
    svg + "</svg>"
}

fn draw_square(svg: &mut String, position: &Position, square: Square) {
    let left = MARGIN + CELL * u32::from(square.file());
    let top = CELL * u32::from(7 - square.rank());
    let x = left + CELL / 2;
    let y = top + CELL / 2;
    let _ = write!(
        svg,
        r##"<rect x="{left}" y="{top}" width="{CELL}" height="{CELL}" fill="#ecd5a4" stroke="#8a6d3b"/>"##
    );

    let name = square.to_string();
    let (file, rank) = name.split_at(1);
    if square.file() == 0 {
        draw_label(svg, MARGIN / 2, y, rank);
    }
    if square.rank() == 0 {
        draw_label(svg, x, top + CELL + MARGIN / 2, file);
    }

    if position.face_down().contains(square) {
        let _ = write!(
            svg,
            r##"<circle cx="{x}" cy="{y}" r="17" fill="#2f6b4f"/>"##
        );
    } else if let Some(piece) = position.piece_at(square) {
        let ink = if piece.color == Color::Red {
            "#b3201b"
        } else {
            "#111"
        };
        let _ = write!(
            svg,
            r##"<circle cx="{x}" cy="{y}" r="16" fill="#fffaf0" stroke="{ink}" stroke-width="2"/>
            <text x="{x}" y="{}" font-size="17" fill="{ink}">{}</text>
            <text x="{x}" y="{}" font-size="8" fill="{ink}">{piece}</text>"##,
            y - 3,
            piece.character(),
            y + 10,
        );
    }
}

fn draw_label(svg: &mut String, x: u32, y: u32, label: &str) {
    let _ = write!(svg, r#"<text x="{x}" y="{y}">{label}</text>"#);
}
