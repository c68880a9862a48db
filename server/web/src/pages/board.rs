//! A board. The style sheet draws each piece from its letter, so a script need only change those.

use banqi_rules::{Piece, Ply, Position, Seat, Square};
use maud::{Markup, html};

pub(super) const EMPTY: char = '-';
pub(super) const FACE_DOWN: char = 'X';
/// A piece that is face up, but that the page does not know.
pub(super) const UNKNOWN: char = '?';

/// The squares from a1 to d8. Each holds a piece's letter, or one of the constants above.
pub(super) type Cells = [char; 32];

/// A link on a square, which shows the number of games that it leads to.
pub(super) struct SquareLink {
    pub(super) href: String,
    pub(super) games: u32,
}

pub(super) fn cells_of(position: &Position) -> Cells {
    let mut cells = [EMPTY; 32];
    for square in position.occupied() {
        cells[square.index()] = position.piece_at(square).map_or(FACE_DOWN, Piece::letter);
    }
    cells
}

/// The squares that are marked after a ply.
pub(super) fn squares_of(ply: Option<Ply>) -> Vec<Square> {
    match ply {
        Some(Ply::Flip(square, _)) => vec![square],
        Some(Ply::Move(from, to)) => vec![from, to],
        None => Vec::new(),
    }
}

/// A player beside a board. The script fills in its colour and its clock.
pub(super) fn seat(seat: Seat, name: &Markup) -> Markup {
    html! {
        div .seat data-seat=(seat) {
            (piece(FACE_DOWN))
            span .name { (name) }
            span .clock {}
        }
    }
}

pub(super) fn draw(cells: &Cells, marked: &[Square]) -> Markup {
    draw_with_links(cells, marked, |_| None)
}

pub(super) fn draw_with_links(
    cells: &Cells,
    marked: &[Square],
    link: impl Fn(Square) -> Option<SquareLink>,
) -> Markup {
    html! {
        div .board {
            @for square in from_the_top() {
                div .cell.last[marked.contains(&square)] data-square=(square) {
                    (piece(cells[square.index()]))
                    @if let Some(link) = link(square) {
                        // The table beside the board has the same links, for the keyboard.
                        a href=(link.href) aria-label={ (square) " " (link.games) } tabindex="-1" data-step { (link.games) }
                    }
                }
            }
        }
    }
}

/// A board whose squares are buttons. The script names them, and moves the focus among them.
pub(super) fn playable(label: &str) -> Markup {
    html! {
        div .board role="group" aria-label=(label) {
            @for square in from_the_top() {
                button .cell type="button" data-square=(square) aria-label=(square) tabindex="-1" { (piece(FACE_DOWN)) }
            }
        }
    }
}

fn from_the_top() -> impl Iterator<Item = Square> {
    (0..8)
        .rev()
        .flat_map(|rank| (0..4).filter_map(move |file| Square::new(file, rank)))
}

pub(super) fn piece(letter: char) -> Markup {
    html! { span .piece data-piece=(letter) {} }
}
