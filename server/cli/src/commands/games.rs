use anyhow::Result;
use banqi_rules::Seat;
use banqi_source::Found;
use banqi_store::Location;

use crate::draw::{self, printable};
use crate::input::Input;
use crate::output::{note, say};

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
        let (mut rows, mut objects) = (Vec::new(), Vec::new());
        while let Some(mut found) = games.next().await? {
            if self.json {
                found.record.id = Some(found.id);
                objects.push(serde_json::to_string(&found.record)?);
            } else {
                rows.push(row(&found));
            }
        }
        if self.json {
            say!("[{}]", objects.join(","))?;
        } else if rows.is_empty() {
            note!("No game matches.");
        } else {
            let headings = [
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
            say!("{}", draw::columns(headings, rows, &[1, 3, 4, 5, 6, 8]))?;
        }
        games.finish().await
    }
}

fn row(Found { id, record, .. }: &Found) -> Vec<String> {
    let successor = record
        .superseded_by
        .map_or_else(String::new, |id| format!(", see {id}"));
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
