//! `banqi perft`: counts the lines of play from a position, to check a move generator.

use anyhow::Result;
use banqi_rules::{Action, Ply, Position, perft};

use crate::output::{print_json, say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many plies deep to count
    #[arg(value_parser = clap::value_parser!(u32).range(0..=64))]
    depth: u32,
    /// The position, such as "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp" [default: the start]
    #[arg(long, value_name = "TEXT")]
    position: Option<Position>,
    /// First print the count below each ply, to find where two generators differ
    #[arg(long, conflicts_with = "json")]
    divide: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Json {
    depth: u32,
    leaves: u64,
    position: Position,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let position = self.position.unwrap_or_default();
        let depth = self.depth;
        if self.divide && depth > 0 {
            return print_divided(&position, depth);
        }

        let leaves = perft(&position, depth);
        if self.json {
            print_json(&Json {
                depth,
                leaves,
                position,
            })
        } else {
            say!("{leaves}")
        }
    }
}

fn print_divided(position: &Position, depth: u32) -> Result<()> {
    let mut total = 0;
    for &action in position.legal_actions().iter() {
        for ply in plies_of(position, action) {
            let leaves = perft(&position.play(ply)?, depth - 1);
            say!("{ply} {leaves}")?;
            total += leaves;
        }
    }
    say!("{total}")
}

/// Lists the plies that an action can become. A flip has one for each piece that it may reveal.
fn plies_of(position: &Position, action: Action) -> Vec<Ply> {
    match action {
        Action::Flip(square) => position
            .pool()
            .counts()
            .map(|(piece, _)| Ply::Flip(square, piece))
            .collect(),
        Action::Move(from, to) => vec![Ply::Move(from, to)],
    }
}
