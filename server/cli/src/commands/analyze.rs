use std::collections::HashSet;

use anyhow::Result;
use banqi_analysis::{Branch, Growth, OpeningTree, Openings, Tally, View};
use banqi_store::Location;
use clap::value_parser;
use serde::{Serialize, Serializer};

use crate::draw::{counted, openings};
use crate::input::Input;
use crate::output::{print_json, say};

const JSON_DEPTH: u8 = 40;
const TEXT_DEPTH: u8 = 2;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ViewName {
    /// Actions, without what a flip revealed
    Decisions,
    /// Whole plies, so that a line is one position
    Outcomes,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many plies deep to go [default: 2, and 40 with --json]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    depth: Option<u8>,
    /// What counts as the same opening
    #[arg(long, default_value = "decisions")]
    view: ViewName,
    /// Keep mirrored openings apart, and colours as they were played
    #[arg(long)]
    no_symmetry: bool,
    /// Follow a line on where only one game is left in it
    #[arg(long)]
    full: bool,
    /// How many continuations of each line to print; --json has all
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    top: u16,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    tally: Tally,
    score: Option<f64>,
    view: View,
    symmetry: bool,
    depth: u8,
    #[serde(serialize_with = "weights")]
    first_moves: &'a [Branch],
    tree: &'a [Branch],
}

fn weights<S: Serializer>(branches: &[Branch], serializer: S) -> Result<S::Ok, S::Error> {
    serializer
        .collect_map(branches.iter().map(|branch| (branch.token.to_string(), branch.tally.games)))
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let depth = self.depth.unwrap_or(if self.json { JSON_DEPTH } else { TEXT_DEPTH });
        let view = match self.view {
            ViewName::Decisions => View::Decisions,
            ViewName::Outcomes => View::Outcomes,
        };
        let symmetry = !self.no_symmetry;
        let mut openings = Openings::new(view, symmetry, depth.into());
        let mut games = self.input.open(db).await?;
        let mut seen = HashSet::new();
        while let Some(found) = games.next().await? {
            if found.record.counts() && seen.insert(found.record.fingerprint()) {
                openings.add(&found.record);
            }
        }
        let tree = openings.grow(if self.full { Growth::Full } else { Growth::Pruned });
        if self.json {
            let (tally, tree) = (tree.tally, &tree.branches[..]);
            print_json(&Json {
                tally,
                score: tally.score(),
                view,
                symmetry,
                depth,
                first_moves: tree,
                tree,
            })?;
        } else {
            print(&tree, self.top.into(), symmetry)?;
        }
        games.finish().await
    }
}

pub(super) fn print(tree: &OpeningTree, top: usize, symmetry: bool) -> Result<()> {
    if tree.tally.games == 0 {
        return say!("No finished game has an opening to count.");
    }
    let folded = if symmetry { ", mirror images merged" } else { "" };
    let games = counted(tree.tally.games as usize, "game");
    say!(
        "{} of {games}{folded}; results are the first player's",
        console::style("Openings").bold()
    )?;
    say!("{}", openings::draw(tree, top))
}
