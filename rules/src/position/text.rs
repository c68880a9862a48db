//! The notation of a position.

use std::fmt::{self, Write};
use std::str::FromStr;

use arrayvec::ArrayString;

use super::Position;
use crate::notation::{ParseError, serde_as_text};
use crate::piece::{Color, Piece};
use crate::pool::Pool;
use crate::square::{Square, Squares};

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The text is written in one call, because a JSON serializer escapes each call's text
        // separately, and a server sends a position with every turn.
        let mut text = ArrayString::<80>::new();
        write_position(self, &mut text)?;
        f.write_str(&text)
    }
}

fn write_position(position: &Position, text: &mut impl Write) -> fmt::Result {
    for rank in (0..8).rev() {
        write_rank(position, rank, text)?;
        text.write_char(if rank > 0 { '/' } else { ' ' })?;
    }
    text.write_str(match position.side_to_move {
        Some(Color::Red) => "r ",
        Some(Color::Black) => "b ",
        None => "- ",
    })?;
    position.pool.write(text)
}

/// Writes a letter for each piece, and a digit for each run of empty squares.
fn write_rank(position: &Position, rank: u8, text: &mut impl Write) -> fmt::Result {
    let mut gap = 0;
    for square in (0..4).map(|file| Square(4 * rank + file)) {
        if !position.occupied().contains(square) {
            gap += 1;
            continue;
        }
        if gap > 0 {
            text.write_char(char::from(b'0' + gap))?;
            gap = 0;
        }
        text.write_char(position.piece_at(square).map_or('X', Piece::letter))?;
    }

    if gap > 0 {
        text.write_char(char::from(b'0' + gap))?;
    }
    Ok(())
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
