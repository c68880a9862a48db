use anyhow::{Result, bail};
use banqi_rules::GameResult;
use banqi_store::Location;

use crate::draw::{self, counted};
use crate::input::Input;
use crate::output::{print_json, say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print a line for every sound game too
    #[arg(long, short, conflicts_with = "json")]
    verbose: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Default, serde::Serialize)]
struct Counts {
    sound: usize,
    failed: usize,
    ended_on_board: usize,
    ended_off_board: usize,
    /// With a result that neither a rule nor a stated reason explains.
    unexplained: usize,
    unfinished: usize,
    deals_checked: usize,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut games = self.input.open(db).await?;
        let mut counts = Counts::default();
        while let Some((found, verified)) = games.next_verified().await? {
            let record = &found.record;
            counts.sound += 1;
            counts.deals_checked += usize::from(verified.deal_checked);
            *match (verified.board_ending, record.reason, record.result) {
                (Some(_), ..) => &mut counts.ended_on_board,
                (None, Some(_), _) => &mut counts.ended_off_board,
                (None, None, GameResult::Unfinished) => &mut counts.unfinished,
                (None, None, _) => &mut counts.unexplained,
            } += 1;
            if self.verbose {
                let deal = if verified.deal_checked {
                    ", deal checked"
                } else {
                    ""
                };
                let plies = counted(record.plies.len(), "ply");
                say!(
                    "{}: {} ({}), {plies}{deal}",
                    found.label(),
                    record.result,
                    draw::reason(record)
                )?;
            }
        }
        counts.failed = games.damaged();
        if counts.sound + counts.failed == 0 {
            games.finish().await?;
            bail!("no game matches, so nothing was verified");
        }
        if self.json {
            print_json(&counts)
        } else {
            print(&counts)
        }?;
        games.finish().await
    }
}

fn print(counts: &Counts) -> Result<()> {
    say!(
        "{} verified, {} failed",
        counted(counts.sound, "game"),
        counts.failed
    )?;
    let lines = [
        (
            counts.ended_on_board,
            "with the ending derived from the board",
        ),
        (
            counts.ended_off_board,
            "ended off the board, such as by timeout or resignation",
        ),
        (
            counts.unexplained,
            "with a result that no rule explains, taken as stated",
        ),
        (counts.unfinished, "unfinished"),
        (
            counts.deals_checked,
            "with the deal checked against its secret",
        ),
    ];
    lines
        .iter()
        .filter(|(count, _)| *count > 0)
        .try_for_each(|(count, what)| say!("  {count} {what}"))
}
