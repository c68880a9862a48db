//! The lines that give the position from which a game starts.

use banqi_rules::{Color, Piece, Position, Square};

/// The line of the pieces that are alive, and a line for each rank from the top.
pub(super) fn write(start: &Position) -> String {
    let counts: Vec<_> = Piece::all()
        .map(|piece| start.alive(piece).to_string())
        .collect();
    let symbol = |square: Square| match start.piece_at(square) {
        Some(piece) => piece.to_string(),
        None if start.face_down().contains(square) => "X".into(),
        None => "-".into(),
    };

    let mut lines = vec![counts.join(" ")];
    for rank in (0..8).rev() {
        let squares = Square::all().filter(|square| square.rank() == rank);
        lines.push(squares.map(symbol).collect::<Vec<_>>().join(" "));
    }
    format!("* {}\n", lines.join("\n* "))
}

/// What a file has said of its start so far.
#[derive(Default)]
pub(super) struct Board {
    alive: Vec<usize>,
    /// Each is written as in a position's text, with a `1` for each empty square.
    ranks: Vec<String>,
    first_color: Option<Color>,
}

impl Board {
    pub(super) fn new(counts: &str) -> Self {
        Self {
            alive: counts.split_whitespace().flat_map(str::parse).collect(),
            ..Self::default()
        }
    }

    pub(super) fn add_rank<'a>(&mut self, squares: impl Iterator<Item = &'a str>) {
        // One more than a board has is enough for the error.
        if self.ranks.len() <= 8 {
            self.ranks
                .push(squares.collect::<String>().replace('-', "1"));
        }
    }

    pub(super) fn set_first_color(&mut self, number: &str) {
        self.first_color = match number {
            "0" => Some(Color::Red),
            "1" => Some(Color::Black),
            _ => None,
        };
    }

    /// The start, unless it is the usual one.
    pub(super) fn position(&self) -> Result<Option<Position>, String> {
        let full_set = Piece::all().map(|piece| Position::START.alive(piece));
        if self.ranks.iter().all(|rank| rank == "XXXX") && full_set.eq(self.alive.iter().copied()) {
            return Ok(None);
        }

        let board = self.ranks.join("/");
        let mut pool = String::new();
        for (piece, alive) in Piece::all().zip(&self.alive) {
            let face_up = board.matches(piece.letter()).count();
            let face_down = alive.checked_sub(face_up).ok_or_else(|| {
                format!("the start shows {face_up} of {piece}, but only {alive} are counted")
            })?;
            pool += &piece.to_string().repeat(face_down);
        }
        if pool.is_empty() {
            pool.push('-');
        }

        let side = match self.first_color {
            Some(Color::Red) => 'r',
            Some(Color::Black) => 'b',
            None => '-',
        };
        match format!("{board} {side} {pool}").parse() {
            Ok(position) => Ok(Some(position)),
            Err(cause) => Err(format!("the start cannot be read, since {cause}")),
        }
    }
}
