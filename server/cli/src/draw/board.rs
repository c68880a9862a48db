//! A game at one ply: the board, and beside it the face-down pool with its odds.

use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{Color, Game, Info, Kind, Piece, Ply, Position, Seat, Square};
use console::{Alignment, pad_str, style};

use super::text::{counted, player, printable, reason};

const BOARD_WIDTH: usize = 24;
const POOL_WIDTH: usize = 18;

#[derive(Clone, Copy)]
pub(crate) enum Pieces {
    Chinese,
    Letters,
}

impl Pieces {
    /// Draws a piece two columns wide. Red and black differ even without colour.
    fn draw(self, piece: Piece) -> String {
        let symbol = match self {
            Self::Chinese => piece.character().to_string(),
            Self::Letters => format!("{piece} "),
        };
        let bold = style(symbol).bold();
        match piece.color {
            Color::Red => bold.red().to_string(),
            Color::Black => bold.to_string(),
        }
    }
}

/// Draws `game`, which is `record` played up to the ply that is to be shown.
pub(crate) fn draw(record: &Record, game: &Game, pieces: Pieces) -> String {
    let position = game.position();
    let mut lines = Vec::from(Seat::ALL.map(|seat| player_line(record, game, seat)));
    lines.push(String::new());

    let mut pool_lines = pool(position, pieces).into_iter();
    for rank in grid(position, game.plies().last().copied(), pieces) {
        let line = padded(&rank, BOARD_WIDTH) + &pool_lines.next().unwrap_or_default();
        lines.push(line.trim_end().to_owned());
    }
    lines.push(String::new());

    lines.extend(captured(position, pieces));
    lines.push(format!("Position  {position}"));
    lines.extend(status(record, game));
    lines.join("\n")
}

fn padded(text: &str, width: usize) -> String {
    pad_str(text, width, Alignment::Left, None).into_owned()
}

fn player_line(record: &Record, game: &Game, seat: Seat) -> String {
    let played = game.plies().len();
    let is_over = played == record.plies.len() && record.reason.is_some();

    let mut facts = vec![player(record, seat)];
    facts.extend(game.color_of(seat).map(|color| color.to_string()));
    facts.extend(record.clocks_after(played)[seat].map(clock));
    if seat == game.seat_to_move() && !is_over {
        facts.push("to move".into());
    }

    let label = match seat {
        Seat::First => "First",
        Seat::Second => "Second",
    };
    format!("{label:<10}{}", facts.join(", "))
}

fn clock(time: Duration) -> String {
    let minutes = time.as_secs() / 60;
    let seconds = time.as_secs() % 60;
    let tenths = time.subsec_millis() / 100;
    format!("{minutes}:{seconds:02}.{tenths}")
}

/// Draws the squares, with brackets around those of the last ply.
fn grid(position: &Position, last: Option<Ply>, pieces: Pieces) -> Vec<String> {
    let cell = |square: Square| {
        let content = match position.piece_at(square) {
            Some(piece) => pieces.draw(piece),
            None if position.face_down().contains(square) => style("##").dim().to_string(),
            None => style(". ").dim().to_string(),
        };
        match last {
            Some(Ply::Flip(to, _) | Ply::Move(_, to)) if to == square => format!("[{content}]"),
            Some(Ply::Move(from, _)) if from == square => format!("({content})"),
            _ => format!(" {content} "),
        }
    };

    let mut lines = Vec::new();
    for rank in (0..8).rev() {
        let squares = (0..4).filter_map(|file| Square::new(file, rank));
        let cells: String = squares.map(cell).collect();
        lines.push(format!(" {} {cells}", rank + 1));
    }
    lines.push("    a   b   c   d".into());
    lines
}

fn pool(position: &Position, pieces: Pieces) -> Vec<String> {
    let pool = position.pool();
    let total: u8 = pool.counts().map(|(_, count)| count).sum();
    if total == 0 {
        return vec!["No piece is face down".into()];
    }

    let odds = |piece| {
        let count = pool.count(piece);
        if count == 0 {
            return String::new();
        }
        let chance = 100.0 * f64::from(count) / f64::from(total);
        format!("{} {count}/{total} {chance:5.1}%", pieces.draw(piece))
    };

    let mut lines = vec![format!("{total} face down; the odds of a flip:")];
    for kind in Kind::ALL {
        let [red, black] = Color::ALL.map(|color| odds(Piece::new(color, kind)));
        if !red.is_empty() || !black.is_empty() {
            lines.push(padded(&red, POOL_WIDTH) + &black);
        }
    }
    lines
}

fn captured(position: &Position, pieces: Pieces) -> Option<String> {
    let draw_captured = |piece: Piece| {
        let count = usize::from(piece.kind.starting_count()) - position.alive(piece);
        pieces.draw(piece).repeat(count)
    };
    let all: String = Piece::all().map(draw_captured).collect();
    (!all.is_empty()).then(|| format!("Captured  {}", all.trim_end()))
}

fn status(record: &Record, game: &Game) -> Vec<String> {
    let played = game.plies().len();
    let total = record.plies.len();
    let last = record.plies[..played].last();

    let ply = last.map_or_else(String::new, |last| format!(": {}", last.ply));
    let is_forced = (1..=record.opening_plies).contains(&played);
    let forced = if is_forced { ", forced" } else { "" };
    let quiet = match (game.quiet_plies(), record.no_progress) {
        (0, _) => String::new(),
        (quiet, Some(limit)) => format!("; {quiet} of {limit} plies without a capture or a flip"),
        (quiet, None) => format!("; {} without a capture or a flip", counted(quiet, "ply")),
    };
    let mut lines = vec![format!("Ply       {played} of {total}{ply}{forced}{quiet}")];

    if let Some(info) = last.and_then(|last| last.info.as_deref()) {
        lines.push(format!("Engine    {}", engine(info)));
    }
    if played == total {
        let note = match &record.note {
            Some(note) => format!(": {}", printable(note)),
            None => String::new(),
        };
        lines.push(format!(
            "Result    {} ({}){note}",
            record.result,
            reason(record)
        ));
    }
    lines
}

pub(crate) fn engine(info: &Info) -> String {
    let facts = [
        info.win_rate
            .map(|rate| format!("win rate {:.0}%", 100.0 * rate)),
        info.depth.map(|depth| format!("depth {depth}")),
        info.nodes.map(|nodes| format!("{nodes} nodes")),
        info.comment.as_deref().map(printable),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
