//! `banqi verify`: checks games against the rules and against their deals.

use anyhow::{Result, bail};
use banqi_formats::{Record, Verified};
use banqi_rules::GameResult;
use banqi_source::Found;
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
    /// Games with a result that neither a rule nor a stated reason explains.
    unexplained: usize,
    unfinished: usize,
    deals_checked: usize,
}

impl Counts {
    fn add_sound(&mut self, record: &Record, verified: Verified) {
        self.sound += 1;
        if verified.deal_checked {
            self.deals_checked += 1;
        }

        if verified.board_ending.is_some() {
            self.ended_on_board += 1;
        } else if record.reason.is_some() {
            self.ended_off_board += 1;
        } else if record.result == GameResult::Unfinished {
            self.unfinished += 1;
        } else {
            self.unexplained += 1;
        }
    }
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut games = self.input.open(db).await?;
        let mut counts = Counts::default();
        while let Some((found, verified)) = games.next_verified().await? {
            counts.add_sound(&found.record, verified);
            if self.verbose {
                print_sound_game(&found, verified)?;
            }
        }
        counts.failed = games.damaged();

        if counts.sound + counts.failed == 0 {
            games.finish().await?;
            bail!("no game matches, so nothing was verified");
        }
        if self.json {
            print_json(&counts)?;
        } else {
            print_counts(&counts)?;
        }
        games.finish().await
    }
}

fn print_sound_game(found: &Found, verified: Verified) -> Result<()> {
    let record = &found.record;
    let ending = format!("{} ({})", record.result, draw::reason(record));
    let plies = counted(record.plies.len(), "ply");
    let deal = if verified.deal_checked {
        ", deal checked"
    } else {
        ""
    };
    say!("{}: {ending}, {plies}{deal}", found.label())
}

fn print_counts(counts: &Counts) -> Result<()> {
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
    for (count, what) in lines {
        if count > 0 {
            say!("  {count} {what}")?;
        }
    }
    Ok(())
}
