//! `banqi games`: lists games.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use banqi_rules::Seat;
use banqi_source::{ABSENT_SUCCESSOR, Found};
use banqi_store::Location;

use crate::draw::{self, LongTable, printable};
use crate::input::{Games, Input};
use crate::output::{note, say, write_error};

const HEADINGS: [&str; 9] = [
    "Id",
    "Tournament",
    "Round",
    "First",
    "Second",
    "Result",
    "Reason",
    "Plies",
    "Started (UTC)",
];
/// These are all the columns but those of numbers.
const LEFT_ALIGNED: [usize; 6] = [1, 3, 4, 5, 6, 8];
/// The columns are fitted to this many rows, and widen later if they must.
const ROWS_AT_A_TIME: usize = 2000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print a JSON array of the games, each as `export --format jsonl` writes it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut games = self.input.open(db).await?;
        if self.json {
            print_as_json(&mut games).await?;
        } else {
            print_as_table(&mut games).await?;
        }
        games.finish().await
    }
}

async fn print_as_json(games: &mut Games) -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    let mut separator = "";
    write!(out, "[").map_err(write_error)?;
    while let Some(mut found) = games.next().await? {
        found.record.id = Some(found.id);
        let object = serde_json::to_string(&found.record)?;
        write!(out, "{separator}{object}").map_err(write_error)?;
        separator = ",";
    }
    writeln!(out, "]").map_err(write_error)?;
    out.flush().map_err(write_error)
}

async fn print_as_table(games: &mut Games) -> Result<()> {
    let mut table = LongTable::new(HEADINGS, &LEFT_ALIGNED);
    let mut rows = next_rows(games).await?;
    if rows.is_empty() {
        note!("No game matches.");
    }
    while !rows.is_empty() {
        say!("{}", table.lay_out(rows))?;
        rows = next_rows(games).await?;
    }
    Ok(())
}

async fn next_rows(games: &mut Games) -> Result<Vec<Vec<String>>> {
    let mut rows = Vec::new();
    while rows.len() < ROWS_AT_A_TIME
        && let Some(found) = games.next().await?
    {
        rows.push(row(&found));
    }
    Ok(rows)
}

fn row(Found { id, record, .. }: &Found) -> Vec<String> {
    let successor = match record.superseded_by {
        None => String::new(),
        Some(ABSENT_SUCCESSOR) => ", superseded".into(),
        Some(id) => format!(", see {id}"),
    };
    vec![
        id.to_string(),
        printable(record.tournament.as_deref().unwrap_or_default()),
        record
            .round
            .map_or_else(String::new, |round| round.to_string()),
        draw::player(record, Seat::First),
        draw::player(record, Seat::Second),
        record.result.to_string(),
        format!("{}{successor}", draw::reason(record)),
        record.plies.len().to_string(),
        record.started.map_or_else(String::new, |started| {
            started.strftime("%Y-%m-%d %H:%M").to_string()
        }),
    ]
}
