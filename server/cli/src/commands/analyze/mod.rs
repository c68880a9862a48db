//! `banqi analyze`: the opening tree of many games, and its statistics.

mod gather;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use banqi_analysis::openings::{
    Branch, Growth, Headline, Index, Lens, Opening, OpeningTree, Statistics, View, random_play,
};
use banqi_analysis::report::Report;
use banqi_analysis::{Interval, Language};
use banqi_store::Location;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

use self::gather::{Game, Gatherer};
use crate::draw::{columns, counted, openings, printable};
use crate::input::Input;
use crate::output::{note, print_json, say};

/// How many plies of the tree the page of plots shows.
const REPORTED_LEVELS: usize = 5;
/// How many continuations are listed if `--top` does not say.
const DEFAULT_TOP: usize = 8;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ViewName {
    /// Actions, without what a flip revealed
    Decisions,
    /// Whole plies, so that a line is one position
    Outcomes,
    /// Kinds of ply: a flip beside the last ply, two away or elsewhere; a step; a capture
    Habits,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many plies of each game to take
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u8).range(1..))]
    depth: u8,
    /// The game, if the files are of several; `go` also folds the symmetries of one game a line
    #[arg(long)]
    game: Option<Game>,
    /// What counts as the same opening of dark chess
    #[arg(long, default_value = "decisions")]
    view: ViewName,
    /// Keep mirrored openings apart, and colours as they were played
    #[arg(long)]
    no_symmetry: bool,
    /// Take only this many games, evenly spaced
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The fewest games of a parent whose branching ratios count in q(r)
    #[arg(long, value_name = "N", default_value_t = 100)]
    min_parent: u32,
    /// Test the power law against this many samples of itself
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    bootstrap: Option<u32>,
    /// List only what follows this line, such as "b2 b3"
    #[arg(long, value_name = "MOVES", conflicts_with = "bootstrap")]
    line: Option<String>,
    /// How many plies of the tree to list
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    levels: u8,
    /// List a line on where only one game is left in it
    #[arg(long)]
    full: bool,
    /// How many continuations of each line to list; --json has all [default: 8, or all of a --line]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    top: Option<u16>,
    /// Also write the plots to this file, as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Json<'a> {
    game: Game,
    view: Option<View>,
    symmetry: bool,
    depth: u8,
    left_out: &'a BTreeMap<&'static str, usize>,
    wins: u32,
    draws: u32,
    losses: u32,
    score: Option<f64>,
    score_interval: Option<Interval>,
    #[serde(flatten)]
    figures: Figures<'a>,
    tree: &'a [Branch],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Figures<'a> {
    Line {
        line: &'a [String],
        games: u32,
    },
    All {
        #[serde(flatten)]
        statistics: &'a Statistics,
        baseline: Option<Headline>,
    },
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let words: Option<Vec<_>> = self
            .line
            .as_ref()
            .map(|line| line.split_whitespace().map(String::from).collect());
        if words
            .as_ref()
            .is_some_and(|words| words.len() >= self.depth.into())
        {
            bail!("the line is as long as --depth {}; raise that", self.depth);
        }
        if let Some(html) = &self.html {
            self.input.refuse_to_overwrite(html, "--html", db)?;
        }

        let mut gatherer =
            Gatherer::new(self.depth.into(), self.lens(), self.game, !self.no_symmetry);
        let mut games = self.input.open(db).await?.finished_once();
        gatherer.gather(&mut games, &self.input).await?;
        if let Some(size) = self.sample {
            gatherer.corpus = gatherer.corpus.sample(size as usize);
        }

        match words {
            Some(words) => {
                let line = gatherer.line(&words);
                self.print_line(&gatherer, &words, &line)?;
                self.write_plots_after(gatherer, line)?;
            }
            None => self.print_all(gatherer)?,
        }
        games.finish().await
    }

    const fn view(&self) -> View {
        match self.view {
            ViewName::Decisions => View::Decisions,
            ViewName::Outcomes => View::Outcomes,
            ViewName::Habits => View::Habits,
        }
    }

    fn lens(&self) -> Lens {
        Lens::new(self.view(), !self.no_symmetry)
    }

    fn tree(&self, gatherer: &Gatherer, line: &[String]) -> OpeningTree {
        let growth = if self.full {
            Growth::Full
        } else {
            Growth::Pruned
        };
        gatherer.corpus.tree(line, self.levels.into(), growth)
    }

    /// Returns whether mirror images are merged.
    fn is_folded(&self, game: Option<Game>) -> bool {
        !self.no_symmetry && matches!(game, None | Some(Game::Banqi | Game::Go))
    }

    fn print_line(&self, gatherer: &Gatherer, words: &[String], line: &[String]) -> Result<()> {
        let tree = self.tree(gatherer, line);
        if self.json {
            let games = tree.tally.games;
            return self.print_json(gatherer, &tree, Figures::Line { line, games });
        }

        let name = printable(&line.join(" "));
        let all = counted(gatherer.corpus.games(), "game");
        if tree.tally.games == 0 {
            if gatherer.game == Some(Game::Banqi)
                && let Err(cause) = Opening::parse(&self.lens(), words, None)
            {
                note!("No game can have this line: {cause}.");
            }
            return say!(
                "None of {all} begins with {name}; without --line, the first moves are listed."
            );
        }

        let folded = if self.is_folded(gatherer.game) {
            ", mirror images merged"
        } else {
            ""
        };
        say!(
            "After {} in {all}{folded}; results are the first player's",
            console::style(name).bold()
        )?;
        say!(
            "{}",
            openings::draw(&tree, self.top.map_or(usize::MAX, usize::from))
        )
    }

    /// Writes the plots of the tree that has `line` as its root, if they are asked for.
    fn write_plots_after(&self, mut gatherer: Gatherer, line: Vec<String>) -> Result<()> {
        let Some(path) = &self.html else {
            return Ok(());
        };
        let opening = Opening { line, flip: None };
        let index = Index::new(std::mem::take(&mut gatherer.corpus));
        let subtree = index.select(&opening).subtree();

        let report = Report {
            statistics: &Statistics::of(&subtree, self.min_parent),
            random: None,
            language: Language::English,
        };
        let subject = self.subject(&gatherer, subtree.games());
        let subject = format!("{subject}, after {}", opening.line.join(" "));
        let top_levels = subtree.tree(&[], REPORTED_LEVELS, Growth::Pruned);
        write_page(path, &report.page(&subject, &top_levels))
    }

    fn print_all(&self, mut gatherer: Gatherer) -> Result<()> {
        let tree = self.tree(&gatherer, &[]);
        let game = gatherer.game.unwrap_or(Game::Banqi);
        let top_levels = self
            .html
            .as_ref()
            .map(|_| gatherer.corpus.tree(&[], REPORTED_LEVELS, Growth::Pruned));

        // The corpus is taken, so that its memory is free before as many random games are played.
        let mut statistics = Statistics::of(&std::mem::take(&mut gatherer.corpus), self.min_parent);
        if let Some(samples) = self.bootstrap {
            let bar = ProgressBar::new(samples.into()).with_finish(ProgressFinish::AndClear);
            statistics.run_bootstrap(samples, &|| bar.inc(1));
        }
        let random = (game == Game::Banqi).then(|| {
            let corpus = random_play(statistics.games, self.depth.into(), self.lens());
            Statistics::of(&corpus, self.min_parent)
        });

        let subject = self.subject(&gatherer, statistics.games);
        let report = Report {
            statistics: &statistics,
            random: random.as_ref(),
            language: Language::English,
        };
        if let Some((path, top_levels)) = self.html.as_ref().zip(top_levels) {
            write_page(path, &report.page(&subject, &top_levels))?;
        }

        if self.json {
            let figures = Figures::All {
                statistics: &statistics,
                baseline: random.as_ref().map(Statistics::headline),
            };
            return self.print_json(&gatherer, &tree, figures);
        }
        if statistics.games == 0 {
            return say!("{subject}. No finished game has an opening to count.");
        }

        let mut summary = report.summary();
        let headings = summary.remove(0);
        say!("{}: {subject}\n", console::style("Openings").bold())?;
        say!("{}\n", columns(headings, summary, &[0]))?;
        say!("{}\n", report.remarks().join("\n"))?;
        say!(
            "{}",
            openings::draw(&tree, self.top.map_or(DEFAULT_TOP, usize::from))
        )?;
        say!(
            "Results are the first player's. --line follows an opening, and --html FILE draws the plots."
        )
    }

    /// Says which games were counted, and how.
    fn subject(&self, gatherer: &Gatherer, games: usize) -> String {
        let mut parts = vec![match gatherer.game {
            Some(Game::Lines) => counted(games, "game"),
            game => format!(
                "{} of {}",
                counted(games, "game"),
                game.unwrap_or(Game::Banqi).name()
            ),
        }];
        parts.push(format!("to ply {}", self.depth));
        if gatherer.game == Some(Game::Banqi) {
            parts.push(format!("by {:?}", self.view()).to_lowercase());
        }
        if self.is_folded(gatherer.game) {
            parts.push("mirror images merged".into());
        }

        let left_out: Vec<_> = gatherer
            .left_out
            .iter()
            .map(|(cause, count)| format!("{cause}: {count}"))
            .collect();
        let left_out = if left_out.is_empty() {
            String::new()
        } else {
            format!(" (left out, {})", left_out.join("; "))
        };
        parts.join(", ") + &left_out
    }

    fn print_json(&self, gatherer: &Gatherer, tree: &OpeningTree, figures: Figures) -> Result<()> {
        let game = gatherer.game.unwrap_or(Game::Banqi);
        let tally = tree.tally;
        print_json(&Json {
            game,
            view: (game == Game::Banqi).then(|| self.view()),
            symmetry: self.is_folded(gatherer.game),
            depth: self.depth,
            left_out: &gatherer.left_out,
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            score: tally.score(),
            score_interval: tally.score_interval(),
            figures,
            tree: &tree.branches,
        })
    }
}

fn write_page(path: &Path, page: &str) -> Result<()> {
    std::fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))?;
    note!("Wrote {}", path.display());
    Ok(())
}
