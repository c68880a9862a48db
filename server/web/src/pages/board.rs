//! A board. The style sheet draws each piece from its letter, so a script need only change those.

use banqi_rules::{Piece, Ply, Position, Square};
use maud::{Markup, html};

/// From a1 to d8: a piece's letter, `X` face down, `?` face up but unknown, or `-`.
pub(super) type Cells = [char; 32];

pub(super) fn cells(position: &Position) -> Cells {
    let mut cells = ['-'; 32];
    for square in position.occupied() {
        cells[square.index()] = position.piece_at(square).map_or('X', Piece::letter);
    }
    cells
}

pub(super) fn touched(ply: Option<Ply>) -> Vec<Square> {
    match ply {
        Some(Ply::Flip(square, _)) => vec![square],
        Some(Ply::Move(from, to)) => vec![from, to],
        None => Vec::new(),
    }
}

/// `link` may make a square lead somewhere, with a number on it.
pub(super) fn draw(
    cells: &Cells,
    marked: &[Square],
    link: &dyn Fn(Square) -> Option<(String, u32)>,
) -> Markup {
    let squares = (0..8)
        .rev()
        .flat_map(|rank| (0..4).filter_map(move |file| Square::new(file, rank)));
    html! {
        div .board {
            @for square in squares {
                div .cell.last[marked.contains(&square)] data-square=(square) {
                    (piece(cells[square.index()]))
                    @if let Some((href, games)) = link(square) { a href=(href) aria-label=(square) { (games) } }
                }
            }
        }
    }
}

pub(super) fn piece(letter: char) -> Markup {
    html! { span .piece data-piece=(letter) {} }
}
