//! A game at one ply: the board, and beside it the face-down pool with its odds.

use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{Color, Game, Info, Kind, Piece, Ply, Position, Seat, Square};
use console::{Alignment, pad_str, style};

use super::{counted, player, printable, reason};

const BOARD_WIDTH: usize = 24;
const POOL_WIDTH: usize = 18;

#[derive(Clone, Copy)]
pub(crate) enum Pieces {
    Chinese,
    Letters,
}

impl Pieces {
    /// Two columns wide. Red and black differ without colour too.
    fn draw(self, piece: Piece) -> String {
        let symbol = match self {
            Self::Chinese => piece.character().to_string(),
            Self::Letters => format!("{piece} "),
        };
        let symbol = style(symbol).bold();
        if piece.color == Color::Red {
            symbol.red()
        } else {
            symbol
        }
        .to_string()
    }
}

/// `game` is `record` played up to the ply that is to be shown.
pub(crate) fn draw(record: &Record, game: &Game, pieces: Pieces) -> String {
    let position = game.position();
    let mut lines = players(record, game);
    lines.push(String::new());
    let mut panel = pool(position, pieces).into_iter();
    for line in grid(position, game.plies().last().copied(), pieces) {
        let beside = panel.next().unwrap_or_default();
        let line = format!(
            "{}{beside}",
            pad_str(&line, BOARD_WIDTH, Alignment::Left, None)
        );
        lines.push(line.trim_end().to_owned());
    }
    lines.push(String::new());
    lines.extend(captured(position, pieces));
    lines.push(format!("Position  {position}"));
    lines.extend(status(record, game));
    lines.join("\n")
}

fn players(record: &Record, game: &Game) -> Vec<String> {
    let clocks = record.clocks_after(game.plies().len());
    let is_over = game.plies().len() == record.plies.len() && record.reason.is_some();
    let line = |seat: Seat| {
        let facts = [
            Some(player(record, seat)),
            game.color_of(seat).map(|color| color.to_string()),
            clocks[seat].map(clock),
            (seat == game.seat_to_move() && !is_over).then(|| "to move".to_owned()),
        ];
        let label = if seat == Seat::First {
            "First"
        } else {
            "Second"
        };
        format!(
            "{label:<10}{}",
            facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        )
    };
    Seat::ALL.map(line).into()
}

fn clock(time: Duration) -> String {
    format!(
        "{}:{:02}.{}",
        time.as_secs() / 60,
        time.as_secs() % 60,
        time.subsec_millis() / 100
    )
}

/// The last ply's squares are bracketed.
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
    let rank = |rank: u8| {
        let cells: String = (0..4)
            .filter_map(|file| Square::new(file, rank))
            .map(cell)
            .collect();
        format!(" {} {cells}", rank + 1)
    };
    (0..8)
        .rev()
        .map(rank)
        .chain(["    a   b   c   d".to_owned()])
        .collect()
}

fn pool(position: &Position, pieces: Pieces) -> Vec<String> {
    let pool = position.pool();
    let total: u8 = pool.counts().map(|(_, count)| count).sum();
    if total == 0 {
        return vec!["No piece is face down".to_owned()];
    }
    let odds = |piece| match pool.count(piece) {
        0 => String::new(),
        count => format!(
            "{} {count}/{total} {:5.1}%",
            pieces.draw(piece),
            100.0 * f64::from(count) / f64::from(total)
        ),
    };
    let line = |kind| {
        let [red, black] = Color::ALL.map(|color| odds(Piece::new(color, kind)));
        pad_str(&red, POOL_WIDTH, Alignment::Left, None).into_owned() + &black
    };
    let lines = Kind::ALL
        .into_iter()
        .map(line)
        .filter(|line| !line.trim().is_empty());
    [format!("{total} face down; the odds of a flip:")]
        .into_iter()
        .chain(lines)
        .collect()
}

fn captured(position: &Position, pieces: Pieces) -> Option<String> {
    let lost = |piece: Piece| {
        pieces
            .draw(piece)
            .repeat(usize::from(piece.kind.starting_count()) - position.alive(piece))
    };
    let lost: String = Piece::all().map(lost).collect();
    (!lost.is_empty()).then(|| format!("Captured  {}", lost.trim_end()))
}

fn status(record: &Record, game: &Game) -> Vec<String> {
    let (played, all) = (game.plies().len(), record.plies.len());
    let last = record.plies[..played].last();
    let ply = last.map_or_else(String::new, |last| format!(": {}", last.ply));
    let quiet = match (game.quiet_plies(), record.no_progress) {
        (0, _) => String::new(),
        (quiet, Some(limit)) => format!("; {quiet} of {limit} plies without a capture or a flip"),
        (quiet, None) => format!("; {} without a capture or a flip", counted(quiet, "ply")),
    };
    let mut lines = vec![format!("Ply       {played} of {all}{ply}{quiet}")];
    lines.extend(
        last.and_then(|last| last.info.as_deref())
            .map(|info| format!("Engine    {}", engine(info))),
    );
    if played == all {
        let note = record
            .note
            .as_deref()
            .map_or_else(String::new, |note| format!(": {}", printable(note)));
        lines.push(format!(
            "Result    {} ({}){note}",
            record.result,
            reason(record)
        ));
    }
    lines
}

fn engine(info: &Info) -> String {
    let facts = [
        info.win_rate
            .map(|rate| format!("win rate {:.0}%", 100.0 * rate)),
        info.depth.map(|depth| format!("depth {depth}")),
        info.nodes.map(|nodes| format!("{nodes} nodes")),
        info.comment.as_deref().map(printable),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
