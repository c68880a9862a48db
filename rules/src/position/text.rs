//! The notation of a position.

use std::fmt;
use std::str::FromStr;

use super::Position;
use crate::notation::{ParseError, serde_as_text};
use crate::piece::{Color, Kind, Piece};
use crate::pool::Pool;
use crate::square::{Square, Squares};

/// Marks an empty square among the letters of a board.
const EMPTY: u8 = 0;

/// A position's text. A server sends one with every turn, so it is made without a branch that the
/// processor would have to guess.
struct Text {
    /// Each rank has four letters and a separator, the side two, and the pool at most 32.
    bytes: [u8; 8 * 5 + 2 + 32 + MOST_ALIKE],
    length: usize,
}

/// There are five pawns of each colour.
const MOST_ALIKE: usize = 5;

impl Text {
    fn of(position: &Position) -> Self {
        let mut text = Self {
            bytes: [0; _],
            length: 0,
        };
        for (rank, letters) in letters_of(position).chunks(4).enumerate().rev() {
            text.add_rank(letters);
            text.add(if rank > 0 { b'/' } else { b' ' }, 1);
        }

        let side = match position.side_to_move {
            Some(Color::Red) => b'r',
            Some(Color::Black) => b'b',
            None => b'-',
        };
        text.add(side, 1);
        text.add(b' ', 1);
        text.add(b'-', position.pool.is_empty().into());
        for piece in Piece::all() {
            text.add(piece.letter() as u8, position.pool.count(piece).into());
        }
        text
    }

    /// Adds a letter for each piece, and a digit for each run of empty squares.
    fn add_rank(&mut self, letters: &[u8]) {
        let mut gap = 0;
        for &letter in letters {
            let is_piece = letter != EMPTY;
            self.add(b'0' + gap, usize::from(is_piece && gap > 0));
            self.add(letter, is_piece.into());
            gap = (gap + 1) * u8::from(!is_piece);
        }
        self.add(b'0' + gap, usize::from(gap > 0));
    }

    /// Adds `byte` from 0 to [`MOST_ALIKE`] times.
    fn add(&mut self, byte: u8, times: usize) {
        self.bytes[self.length..][..MOST_ALIKE].fill(byte);
        self.length += times;
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The text is written in one call, because a JSON serializer escapes each call's text
        // separately.
        let Text { bytes, length } = Text::of(self);
        f.write_str(str::from_utf8(&bytes[..length]).map_err(|_| fmt::Error)?)
    }
}

/// The letter on each square.
fn letters_of(position: &Position) -> [u8; 32] {
    let mut letters = [EMPTY; 32];
    for square in position.face_down {
        letters[square.index()] = b'X';
    }
    for square in position.face_up(Color::Red) | position.face_up(Color::Black) {
        let is_of = |kind: Kind| usize::from(position.by_kind[kind as usize].contains(square));
        let kind: usize = Kind::ALL
            .map(|kind| kind as usize * is_of(kind))
            .iter()
            .sum();
        let is_red = position.face_up(Color::Red).contains(square);
        let color = if is_red { Color::Red } else { Color::Black };
        letters[square.index()] = Piece::new(color, Kind::ALL[kind]).letter() as u8;
    }
    letters
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text).map_err(|hint| ParseError::new(text, "a position", hint))
    }
}

serde_as_text!(Position);

fn parse(text: &str) -> Result<Position, String> {
    let [board, side, pool] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(
            "it takes three parts: the ranks, the side to move and the face-down pieces, \
                    as in `1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp`"
                .into(),
        );
    };
    let mut position = Position {
        face_down: Squares::EMPTY,
        pool: Pool::EMPTY,
        ..Position::START
    };

    let ranks: Vec<_> = board.split('/').collect();
    if ranks.len() != 8 {
        return Err(format!(
            "it has {} ranks, and needs 8 with `/` between them",
            ranks.len()
        ));
    }

    for (rank, row) in (0..8).rev().zip(ranks) {
        place_rank(&mut position, rank, row)?;
    }

    position.side_to_move = match side {
        "r" => Some(Color::Red),
        "b" => Some(Color::Black),
        "-" => None,
        _ => return Err("the side to move is `r`, `b`, or `-` before the first flip".into()),
    };
    if pool != "-" {
        for letter in pool.chars() {
            position.pool.add(piece(letter)?);
        }
    }
    check_counts(&position)?;
    Ok(position)
}

fn piece(letter: char) -> Result<Piece, String> {
    Piece::from_letter(letter)
        .ok_or_else(|| format!("{letter:?} is none of the pieces KGMRNCPkgmrncp"))
}

fn place_rank(position: &mut Position, rank: u8, row: &str) -> Result<(), String> {
    let wrong_width = || format!("rank {} does not have 4 squares", rank + 1);
    let mut file = 0;
    for symbol in row.chars() {
        let square = Square::new(file, rank).ok_or_else(wrong_width)?;
        if let '1'..='4' = symbol {
            file += symbol as u8 - b'0';
            continue;
        }
        if symbol == 'X' {
            position.face_down |= square.into();
        } else {
            position.toggle(square, piece(symbol)?);
        }
        file += 1;
    }

    if file == 4 {
        Ok(())
    } else {
        Err(wrong_width())
    }
}

fn check_counts(position: &Position) -> Result<(), String> {
    let squares = position.face_down.len();
    let listed = position.pool.len();
    if squares != listed {
        return Err(format!(
            "{squares} squares are face down, but {listed} pieces are listed"
        ));
    }

    for piece in Piece::all() {
        let found = position.alive(piece);
        let most = piece.kind.starting_count();
        if found > most.into() {
            return Err(format!(
                "it has {found} of {piece}, and a set has only {most}"
            ));
        }
    }

    if position.side_to_move.is_none() != (position.face_down == Squares::ALL) {
        return Err(
            "the side to move is `-` before the first flip, and `r` or `b` after it".into(),
        );
    }
    Ok(())
}
