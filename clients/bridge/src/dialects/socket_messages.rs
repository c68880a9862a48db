//! The text of the two socket dialects.

use banqi_rules::{Action, Color, Piece, Ply, Position, Square};

use super::dialect::{Answer, View, color_number, words};

/// Engines read each of a frame's two length bytes as a signed character.
pub(crate) const LONGEST_FRAME: usize = 128 * 128 - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Numeric,
    Text,
}

impl Notation {
    pub(crate) fn start(self, view: View) -> String {
        let position = view.game.position();
        let message = |plies: &[Ply]| {
            let mut fields: Vec<_> = Square::all().map(|at| self.content(position, at)).collect();
            fields.extend(Piece::all().map(|piece| position.alive(piece).to_string()));
            fields.push(plies.len().to_string());
            fields.extend(plies.iter().map(|&ply| self.earlier_ply(ply)));
            fields.push(view.milliseconds(view.seat).to_string());
            format!("/start {}", fields.join(","))
        };

        // The message shows the current squares, so the plies may be left out if they do not fit.
        let whole = message(view.game.plies());
        if whole.len() <= LONGEST_FRAME {
            whole
        } else {
            message(&[])
        }
    }

    pub(crate) fn turn(view: View) -> String {
        format!(
            "/turn {} {}",
            u8::from(view.is_on_turn()),
            color_number(view.color())
        )
    }

    pub(crate) fn ply(self, ply: Ply, view: View) -> String {
        let xy = |square: Square| format!("{} {}", square.file(), square.rank());
        let ms = view.milliseconds(view.seat);
        let is_last = u8::from(view.game.outcome().is_some());
        match (self, ply) {
            (Self::Numeric, Ply::Move(from, to)) => format!("/move {} {} {ms}", xy(from), xy(to)),
            (Self::Numeric, Ply::Flip(at, piece)) => {
                format!("/flip {} {} {ms}", xy(at), number(piece))
            }
            (Self::Text, Ply::Move(..)) => format!("/move {ply} {ms} {is_last}"),
            (Self::Text, Ply::Flip(..)) => format!("/flip {ply} {ms} {is_last}"),
        }
    }

    pub(crate) fn parse_answer(self, frame: &[u8]) -> Option<Answer> {
        let words = words(frame);
        let words: Vec<_> = words
            .iter()
            .map(|word| word.trim_end_matches('\0'))
            .collect();
        let xy = |x: &str, y: &str| Square::new(x.parse().ok()?, y.parse().ok()?);
        Some(Answer::Action(match (self, &words[..]) {
            (Self::Numeric, ["/flip", x, y, ..]) => Action::Flip(xy(x, y)?),
            (Self::Numeric, ["/move", x1, y1, x2, y2, ..]) => {
                Action::Move(xy(x1, y1)?, xy(x2, y2)?)
            }
            (Self::Text, ["/flip", "a0", ..]) => return Some(Answer::Resign),
            (Self::Text, ["/flip", at, ..]) => Action::Flip(at.parse().ok()?),
            (Self::Text, ["/move", squares, ..]) => {
                let (from, to) = squares.split_once('-')?;
                Action::Move(from.parse().ok()?, to.parse().ok()?)
            }
            _ => return None,
        }))
    }

    fn content(self, position: &Position, square: Square) -> String {
        let is_face_down = position.face_down().contains(square);
        match (self, position.piece_at(square)) {
            (Self::Numeric, Some(piece)) => number(piece).to_string(),
            (Self::Numeric, None) if is_face_down => "8".into(),
            (Self::Numeric, None) => "0".into(),
            (Self::Text, Some(piece)) => piece.letter().into(),
            (Self::Text, None) if is_face_down => "X".into(),
            (Self::Text, None) => "-".into(),
        }
    }

    fn earlier_ply(self, ply: Ply) -> String {
        match (self, ply) {
            (Self::Text, _) => ply.to_string(),
            (Self::Numeric, Ply::Move(from, to)) => {
                format!("{:02}-{:02}", from.index(), to.index())
            }
            (Self::Numeric, Ply::Flip(at, piece)) => {
                format!("{:02}:{:02}", at.index(), number(piece))
            }
        }
    }
}

/// 1 to 7 for red and 9 to 15 for black, since 8 is a face-down piece.
fn number(piece: Piece) -> usize {
    piece.index() + if piece.color == Color::Red { 1 } else { 2 }
}
