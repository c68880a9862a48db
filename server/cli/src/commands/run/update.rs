//! What `run` does about a file or an engine that has changed since the tournament was stored.

use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use banqi_store::Location;
use banqi_tournament::{
    Definition, StoredTournament, UpdateStep, check_continues, plan_update, preview_update,
};
use clap::ArgGroup;

use crate::output::{note, say};
use crate::stored::PlayedTournament;

#[derive(clap::Args)]
#[command(next_help_heading = "Changes", group(ArgGroup::new("change").multiple(true)))]
pub(super) struct UpdateArgs {
    /// Take the file's changes: add and withdraw players, and replay the games of those that changed
    #[arg(long, group = "change")]
    update: bool,
    /// Replay this player's games on the same deals; it may be repeated
    #[arg(long, value_name = "NAME", group = "change")]
    regrade: Vec<String>,
    /// Only say what --update or --regrade would do
    #[arg(long, requires = "change")]
    pub(super) dry_run: bool,
}

impl UpdateArgs {
    pub(super) const fn is_wanted(&self) -> bool {
        self.update || self.is_regrading()
    }

    pub(super) const fn is_regrading(&self) -> bool {
        !self.regrade.is_empty()
    }

    /// An update of a tournament that is not stored yet simply plays it.
    pub(super) const fn needs_games(&self) -> bool {
        self.dry_run || self.is_regrading()
    }

    /// The steps that the flags ask for.
    pub(super) fn steps(
        &self,
        given: &Definition,
        stored: &StoredTournament,
    ) -> Result<Vec<UpdateStep>> {
        let steps = plan_update(given, stored, &self.regrade)?;
        if !self.update && steps.iter().any(UpdateStep::needs_consent) {
            bail!(
                "the file or an engine has other changes too; `--update --dry-run` lists them, and \
                 --update takes them"
            );
        }
        Ok(steps)
    }

    /// Says what the steps do, before any is taken.
    pub(super) async fn announce(
        &self,
        steps: &[UpdateStep],
        db: &Location,
        name: &str,
    ) -> Result<()> {
        let played = PlayedTournament::open(db, name).await?;
        played.games.finish().await?;
        let mut lines = preview_update(played.tournament, played.schedule, steps, Instant::now())?;
        if lines.is_empty() {
            lines.push("Nothing has changed.".into());
        }

        for line in lines {
            if self.dry_run {
                say!("{line}")?;
            } else {
                note!("{line}");
            }
        }
        Ok(())
    }
}

/// Checks that the file continues the tournament as it is, and says so if an update would help.
pub(super) fn check_is_unchanged(given: &Definition, stored: &StoredTournament) -> Result<()> {
    check_continues(given, &stored.definition).map_err(|refusal| {
        match plan_update(given, stored, &[]) {
            Ok(_) => anyhow!("{refusal}. Or take these changes with --update"),
            Err(_) => refusal.into(),
        }
    })
}

/// Says which engines are not the ones that were entered, if any.
pub(super) fn changed_engines(given: &Definition, stored: &StoredTournament) -> Option<String> {
    let changed = given.entrants.iter().filter(|now| {
        let then = stored.definition.entrant(&now.name);
        then.is_some_and(|then| !then.is_withdrawn && now.has_other_files_than(then))
    });
    let names: Vec<_> = changed.map(|entrant| entrant.name.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "the files of {} have changed; --update replays their games",
            names.join(", ")
        )
    })
}
