//! The flags that say where games start and when they are drawn.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use banqi_config::{ChosenRules, MOST_NO_PROGRESS, TextFile, read_openings};
use banqi_formats::Opening;
use banqi_rules::{Repetition, Rules};
use banqi_tournament::Terms;

#[derive(clap::Args)]
pub(crate) struct BoardArgs {
    /// Start each pair of games from the next opening in this file
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Start every game from this position, or after these plies
    #[arg(long, value_name = "TEXT", conflicts_with = "openings")]
    position: Option<Opening>,
    /// The repetition rule: position or cycle [default: position]
    #[arg(long, value_name = "RULE")]
    repetition: Option<Repetition>,
    /// A draw after this many plies without a capture or a flip [default: 180]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_NO_PROGRESS)))]
    no_progress: Option<u32>,
}

impl BoardArgs {
    /// The default terms, with these openings and rules.
    pub(crate) fn terms(&self) -> Result<Terms> {
        let mut terms = Terms::default();
        terms.rules.no_progress = self.no_progress.unwrap_or(terms.rules.no_progress);
        terms.rules.repetition = self.repetition.unwrap_or(terms.rules.repetition);
        terms.openings = self.openings(terms.rules)?.into();
        Ok(terms)
    }

    pub(crate) const fn chosen_rules(&self) -> ChosenRules {
        ChosenRules {
            no_progress: self.no_progress.is_some(),
            repetition: self.repetition.is_some(),
        }
    }

    fn openings(&self, rules: Rules) -> Result<Vec<Opening>> {
        if let Some(path) = &self.openings {
            let openings = read_openings(&TextFile::read(path)?, rules);
            return openings.map_err(|fault| anyhow!(fault.with_place(path)));
        }
        if let Some(opening) = &self.position {
            opening.check(rules)?;
        }
        Ok(Vec::from_iter(self.position.clone()))
    }
}
