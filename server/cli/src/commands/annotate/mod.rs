mod words;

use anyhow::{Context, Result, bail};
use banqi_bots::{Annotation, Comment};
use banqi_formats::{Format, Record};
use banqi_rules::{Game, GameId, GameResult, Reason, Repetition, Rules};
use banqi_source::Found;
use banqi_store::{Access, Location, Store};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde::Serialize;

use crate::draw::counted;
use crate::input::Input;
use crate::output::{note, print_json, say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many positions to search for each ply
    #[arg(long, value_name = "N", default_value_t = Comment::USUAL_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Show only this ply, with the odds of its flip
    #[arg(long, value_name = "N", conflicts_with_all = ["json", "cdc"])]
    ply: Option<usize>,
    /// Print the records, with the commentary as comments
    #[arg(long, conflicts_with = "json")]
    cdc: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Keep the commentary in the database, for the replay page
    #[arg(long, conflicts_with = "paths")]
    store: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Annotated {
    id: GameId,
    #[serde(flatten)]
    annotation: Annotation,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut games = self.input.open(db).await?;
        let store = if self.store {
            Some(Store::open(db, Access::Write).await?)
        } else {
            None
        };
        let (mut all, mut count, mut stored) = (Vec::new(), 0, 0);
        while let Some(Found { id, record, .. }) = games.next().await? {
            if record.plies.is_empty() {
                continue;
            }
            let annotation = annotate(&record, self.nodes).with_context(|| format!("game {id}"))?;
            count += 1;
            if let Some(store) = &store {
                // A game that goes on would outgrow its commentary.
                if record.result != GameResult::Unfinished {
                    store.annotations().put(id, &annotation).await?;
                    stored += 1;
                }
            }
            match self.ply {
                _ if self.json => all.push(Annotated { id, annotation }),
                _ if self.cdc => say!(
                    "{}\n",
                    Format::Cdc
                        .write(&words::commented(record, &annotation))
                        .trim_end()
                )?,
                Some(ply) => say!("{}\n", words::one_ply(id, &record, &annotation, ply)?)?,
                None => say!("{}\n", words::summary(id, &record, &annotation))?,
            }
        }
        if let Some(store) = store {
            store.close().await;
            if count > 0 {
                note!(
                    "Stored the commentary on {}.",
                    counted(stored, "finished game")
                );
            }
        }
        if self.json {
            print_json(&all)?;
        }
        games.finish().await?;
        if count == 0 {
            bail!("no game matches that has a ply; `banqi games` lists the games with their ids");
        }
        Ok(())
    }
}

fn annotate(record: &Record, nodes: u64) -> Result<Annotation> {
    let progress =
        ProgressBar::new(record.plies.len() as u64).with_finish(ProgressFinish::AndClear);
    let start = likely_start(record);
    // Each thread replays the game for itself, since a copy for every ply would be quadratic.
    let comment = |game: &mut Game, before: usize| {
        if game.plies().len() > before {
            game.clone_from(&start);
        }
        record.plies[game.plies().len()..before]
            .iter()
            .try_for_each(|earlier| game.play(earlier.ply))
            .ok()?;
        progress.inc(1);
        Comment::on(game, record.plies[before].ply, nodes)
    };
    let comments = (0..record.plies.len())
        .into_par_iter()
        .map_init(|| start.clone(), comment)
        .collect::<Option<_>>();
    Ok(Annotation::new(
        comments.context("it has an illegal ply; `banqi verify` names it")?,
        nodes,
    ))
}

/// The game before its first ply. A draw rule that the record does not name is taken to be the
/// usual one, or else any that lets the game go on to its last ply and end as it did.
fn likely_start(record: &Record) -> Game {
    let end = |mut game: Game| {
        record
            .bare_plies()
            .try_for_each(|ply| game.play(ply))
            .ok()
            .map(|()| game)
    };
    let lasts = |no_progress, repetition| {
        let ending = end(Game::with_draws(no_progress, repetition)).map(|game| game.outcome());
        ending.is_some_and(|ending| ending.is_none_or(|ending| ending.result == record.result))
    };
    let last =
        end(Game::with_draws(None, None)).filter(|_| record.reason == Some(Reason::NoProgress));
    let limit = last
        .and_then(|game| game.quiet_plies().try_into().ok())
        .unwrap_or(Rules::default().no_progress);
    let no_progress = record
        .no_progress
        .or(Some(limit).filter(|&limit| lasts(Some(limit), None)));
    let readings = [Repetition::Position, Repetition::Cycle];
    Game::with_draws(
        no_progress,
        record
            .repetition
            .or_else(|| readings.into_iter().find(|&rule| lasts(None, Some(rule)))),
    )
}
