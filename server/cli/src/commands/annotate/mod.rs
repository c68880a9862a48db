//! `banqi annotate`: comments on games, and tells luck from error.

mod totals;
mod words;

use anyhow::{Context, Result, bail};
use banqi_analysis::likely_start;
use banqi_bots::{Annotation, AnnotationReport, Comment};
use banqi_formats::{Format, Record};
use banqi_rules::{Game, GameId, GameResult};
use banqi_source::Found;
use banqi_store::{Access, Location, Store};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde::Serialize;

use self::totals::PlayerTotals;
use crate::draw::counted;
use crate::input::Input;
use crate::output::{note, print_json, say};

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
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
    /// Print only the sum of the first --player's errors, which otherwise follows the games
    #[arg(long, requires = "player", conflicts_with_all = ["ply", "cdc"])]
    summary: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Keep the commentary in the database, for the replay page
    #[arg(long, conflicts_with = "paths")]
    pub(super) store: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Annotated {
    id: GameId,
    #[serde(flatten)]
    report: AnnotationReport,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let mut games = self.input.open(db).await?;
        let store = if self.store {
            Some(Store::open(db, Access::Write).await?)
        } else {
            None
        };

        let mut for_json = Vec::new();
        let mut totals = self
            .input
            .query()
            .players
            .first()
            .map(|name| PlayerTotals::new(name));
        let mut annotated = 0;
        let mut stored = 0;
        while let Some(Found { id, record, .. }) = games.next().await? {
            if record.plies.is_empty() {
                continue;
            }
            let annotation = annotate(&record, self.nodes).with_context(|| format!("game {id}"))?;
            annotated += 1;

            // A game that goes on would outgrow its commentary.
            if let Some(store) = &store
                && record.result != GameResult::Unfinished
            {
                store.annotations().put(id, &annotation).await?;
                stored += 1;
            }
            if let Some(totals) = totals.as_mut().filter(|_| record.superseded_by.is_none()) {
                totals.add(id, &record, &annotation);
            }
            if self.summary {
                continue;
            }
            if self.json {
                let report = annotation.into();
                for_json.push(Annotated { id, report });
            } else {
                say!("{}\n", self.text(id, record, &annotation)?)?;
            }
        }

        if let Some(store) = store {
            store.close().await;
            if annotated > 0 {
                note!(
                    "Stored the commentary on {}.",
                    counted(stored, "finished game")
                );
            }
        }
        let follows_games = annotated > 1 && !self.cdc && self.ply.is_none();
        match totals.filter(|_| annotated > 0) {
            Some(totals) if self.summary && self.json => print_json(&totals)?,
            _ if self.json => print_json(&for_json)?,
            Some(totals) if self.summary || follows_games => say!("{}", totals.text())?,
            _ => {}
        }
        games.finish().await?;
        if annotated == 0 {
            bail!("no game matches that has a ply; `banqi games` lists the games with their ids");
        }
        Ok(())
    }

    fn text(&self, id: GameId, record: Record, annotation: &Annotation) -> Result<String> {
        if self.cdc {
            let commented = words::commented(record, annotation);
            return Ok(Format::Cdc.write(&commented).trim_end().into());
        }
        match self.ply {
            Some(ply) => words::one_ply(id, &record, annotation, ply),
            None => Ok(words::summary(id, &record, annotation)),
        }
    }
}

fn annotate(record: &Record, nodes: u64) -> Result<Annotation> {
    let progress =
        ProgressBar::new(record.plies.len() as u64).with_finish(ProgressFinish::AndClear);
    let start = likely_start(record);

    // Each thread replays the game for itself, since a copy for every ply would be quadratic.
    let comment = |game: &mut Game, index: usize| {
        if game.plies().len() > index {
            game.clone_from(&start);
        }
        for earlier in &record.plies[game.plies().len()..index] {
            game.play(earlier.ply).ok()?;
        }
        progress.inc(1);
        Comment::on(game, record.plies[index].ply, nodes)
    };
    let comments: Option<_> = (0..record.plies.len())
        .into_par_iter()
        .map_init(|| start.clone(), comment)
        .collect();

    let comments = comments.context("it has an illegal ply; `banqi verify` names it")?;
    Ok(Annotation::new(comments, record.opening_plies, nodes))
}
