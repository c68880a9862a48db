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

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let position = self.position.unwrap_or_default();
        if self.json {
            let leaves = perft(&position, self.depth);
            return print_json(
                &serde_json::json!({ "position": position, "depth": self.depth, "leaves": leaves }),
            );
        }
        if !self.divide || self.depth == 0 {
            return say!("{}", perft(&position, self.depth));
        }
        let mut total = 0;
        for &action in position.legal_actions().iter() {
            let plies = match action {
                Action::Flip(square) => position
                    .pool()
                    .counts()
                    .map(|(piece, _)| Ply::Flip(square, piece))
                    .collect(),
                Action::Move(from, to) => vec![Ply::Move(from, to)],
            };
            for ply in plies {
                let leaves = perft(&position.play(ply)?, self.depth - 1);
                say!("{ply} {leaves}")?;
                total += leaves;
            }
        }
        say!("{total}")
    }
}
