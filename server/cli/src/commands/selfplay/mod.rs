//! `banqi selfplay`: a built-in bot plays itself in this process, and its positions are written.

mod folder;
mod table;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, Result};
use banqi_bots::{LoadedBot, SelfPlay};
use banqi_rules::{Repetition, Rules};
use clap::builder::RangedU64ValueParser;
use rayon::prelude::*;

use self::folder::{Folder, Settings};
use crate::draw::counted;
use crate::output::{note, say};
use crate::progress::live_line;

const MOST_GAMES: u64 = 100_000_000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A bot that searches, such as nnue:nodes=2000 or zero:nodes=400,net=FILE
    #[arg(value_parser = parse_bot)]
    bot: LoadedBot,
    /// How many games this run is to have written in the end
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(1..=MOST_GAMES))]
    games: usize,
    /// The folder for the Parquet files; run the same command again to resume
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    /// Play the same games as another run with this seed [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// The quiet plies that draw; a short limit spends less time on endings
    #[arg(long, value_name = "N", default_value_t = 50)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    no_progress: u32,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,
}

/// The prefix that `match` needs is welcome here too.
fn parse_bot(text: &str) -> Result<LoadedBot, banqi_bots::LoadError> {
    text.strip_prefix("bot:").unwrap_or(text).parse()
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let settings = Settings {
            bot: self.bot.spec().without_net().to_string(),
            network: self.bot.network_checksum(),
            no_progress: self.no_progress,
        };
        let rules = Rules::new(self.no_progress, Repetition::Position);
        let player = SelfPlay::new(self.bot, rules).context(
            "selfplay needs a bot that searches to a limit, since it has no clock; write nnue:nodes=2000",
        )?;
        let folder = Folder::open(&self.output, settings, self.seed)?;

        let batches = folder.missing_batches(self.games)?;
        let missing: usize = batches.iter().map(ExactSizeIterator::len).sum();
        let written = self.games - missing;
        if written > 0 {
            note!("Resuming, with {} written", counted(written, "game"));
        }

        let began = Instant::now();
        let template = "{wide_bar} {pos} of {len} games, {eta} left";
        let progress = live_line(template, self.games, written);
        let positions = AtomicUsize::new(0);
        let play = |number: usize| {
            let samples = player.play(folder.seed().into(), number as u64);
            positions.fetch_add(samples.len(), Relaxed);
            progress.inc(1);
            (number, samples)
        };

        let threads = self.concurrency.map_or(0, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?;
        pool.install(|| {
            batches.into_iter().par_bridge().try_for_each(|batch| {
                let games: Vec<_> = batch.clone().into_par_iter().map(play).collect();
                folder.write(
                    &batch,
                    &table::encode(&games, folder.seed(), self.no_progress)?,
                )
            })
        })?;
        progress.finish_and_clear();

        say!(
            "Wrote {} with {} to {} in {:.1} s",
            counted(missing, "game"),
            counted(positions.into_inner(), "position"),
            self.output.display(),
            began.elapsed().as_secs_f64()
        )
    }
}
