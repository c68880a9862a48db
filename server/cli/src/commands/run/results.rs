//! What `run` prints at the end: the table, and the most common openings.

use anyhow::Result;
use banqi_analysis::openings::{Corpus, Growth, Lens, View};
use banqi_host::StandingsReply;
use banqi_store::Location;
use banqi_tournament::Standings;

use crate::draw::standings::{self, SheetFormat};
use crate::draw::{counted, openings};
use crate::output::{print_json, say};
use crate::stored::PlayedTournament;

const OPENING_DEPTH: usize = 2;
const OPENINGS_SHOWN: usize = 3;

pub(super) async fn print(db: &Location, name: &str, json: bool) -> Result<()> {
    let mut played = PlayedTournament::open(db, name).await?;
    let mut table = Standings::for_tournament(&played.tournament);
    let mut corpus = Corpus::new(OPENING_DEPTH);
    let mut lens = Lens::new(View::Decisions, true);
    while let Some(found) = played.games.next().await? {
        table.add_record(&found.record);
        lens.add(&mut corpus, &found.record);
    }
    played.games.finish().await?;

    if json {
        return print_json(&StandingsReply::new(&table, false));
    }
    say!(
        "\n{}",
        standings::draw(&table, SheetFormat::Text, false, &[])?
    )?;
    if corpus.games() == 0 {
        return Ok(());
    }

    let heading = console::style("Openings").bold();
    let games = counted(corpus.games(), "game");
    let tree = corpus.tree(&[], OPENING_DEPTH, Growth::Pruned);
    say!("\n{heading} of {games}, mirror images merged; results are the first player's")?;
    say!("{}", openings::draw(&tree, OPENINGS_SHOWN))
}
