//! What the commands that start engines have in common.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use banqi_bridge::{Engine, OnChange, Protocol, Report};
use banqi_config::ChosenRules;
use banqi_rules::{Repetition, Rules};
use banqi_runtime::{EngineFolders, EnginePolicy, Plan, PlanError};
use banqi_store::Location;
use banqi_tournament::{Definition, Hosting};

use crate::output::note;

/// The dialects whose engines were written for a draw after this many quiet plies.
const OWN_NO_PROGRESS: [(Protocol, u32); 2] = [(Protocol::Wakasagi, 30), (Protocol::Uci, 40)];

#[derive(clap::Args)]
pub(crate) struct LogArgs {
    /// Where each game's dialogue with an engine, and the engine's stderr, are written
    #[arg(long = "logs", value_name = "DIR", default_value = "banqi-logs")]
    pub(crate) folder: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    /// What the engine speaks: mgtp, socket-numeric, socket-text, wakasagi, file, uci or banqi
    #[arg(long, value_name = "P", default_value_t)]
    protocol: Protocol,
    /// Where the engine runs [default: beside a program given by path, else here]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) logs: LogArgs,
}

impl EngineArgs {
    pub(crate) fn locate(&self, command: &[String]) -> Result<Engine> {
        Ok(Engine::locate(
            self.protocol,
            command,
            Path::new("."),
            self.dir.as_deref(),
        )?)
    }
}

/// Where the rules are set, for saying how to change them.
#[derive(Clone, Copy)]
pub(crate) enum RulesSource {
    File,
    Flags,
    Server,
}

/// Says so if engines are to play under draw rules that they were not written for, and that nobody
/// has chosen.
pub(crate) fn advise_on_rules(
    protocols: &[Protocol],
    rules: Rules,
    chosen: ChosenRules,
    source: RulesSource,
) {
    let mend = |key: &str, value: &str| match source {
        RulesSource::File => format!("set {key} = {value} under [rules]"),
        RulesSource::Flags => {
            format!(
                "pass --{} {}",
                key.replace('_', "-"),
                value.trim_matches('"')
            )
        }
        RulesSource::Server => format!("the organizer can set {key} = {value}"),
    };
    let (by_position, by_cycle): (Vec<Protocol>, Vec<_>) = protocols
        .iter()
        // These bots are told the rules.
        .filter(|&&protocol| protocol != Protocol::Banqi)
        .partition(|&&protocol| protocol == Protocol::Uci);
    let (others, expected) = match rules.repetition {
        Repetition::Position => (by_cycle, "cycle"),
        _ => (by_position, "position"),
    };
    if !others.is_empty() && !chosen.repetition {
        note!(
            "Note: repetition is by `{}` here, but these engines were written for `{expected}`, \
             and may walk into draws; {}.",
            rules.repetition,
            mend("repetition", &format!("{expected:?}"))
        );
    }

    for (protocol, expected) in OWN_NO_PROGRESS {
        if !chosen.no_progress && rules.no_progress != expected && protocols.contains(&protocol) {
            note!(
                "Note: {protocol} engines expect a draw after {expected} quiet plies, not {}; {}.",
                rules.no_progress,
                mend("no_progress", &expected.to_string())
            );
        }
    }
}

/// Puts the bridge's reports into words, and gives each hint once.
#[derive(Default)]
pub(crate) struct EngineNews {
    given_hints: HashSet<&'static str>,
    silences: HashSet<(String, &'static str)>,
    causes: HashSet<(String, String)>,
}

impl EngineNews {
    pub(crate) fn tell(&mut self, report: &Report) {
        let (news, hints) = match report {
            Report::Silent {
                player,
                what,
                after,
                hint,
            } if self.silences.insert((player.clone(), what)) => (
                format!("{player} {what} after {} s; still waiting", after.as_secs()),
                Vec::from_iter(*hint),
            ),
            // A broken engine fails each game in the same way, and would bury all other news.
            Report::Lost(loss)
                if !self
                    .causes
                    .insert((loss.player.clone(), loss.cause.clone())) =>
            {
                (loss.in_short(), loss.hints.clone())
            }
            Report::Lost(loss) => (loss.to_string(), loss.hints.clone()),
            Report::Changed { player, file } => {
                let file = file.display();
                (
                    format!("{file} has changed, and {player} plays on with it"),
                    Vec::new(),
                )
            }
            Report::Skipped { player, cause } if self.silences.insert((player.clone(), cause)) => (
                format!("{player} forfeits from here on: {cause}"),
                Vec::new(),
            ),
            _ => return,
        };
        note!("{news}");
        for hint in hints
            .into_iter()
            .filter(|hint| self.given_hints.insert(hint))
        {
            note!("  hint: {hint}");
        }
    }
}

/// The plan for two players from the command line, whose paths start in the current folder.
pub(crate) fn plan_of_two(
    definition: Definition,
    hosting: Hosting,
    logs: &LogArgs,
    db: &Location,
    on_change: OnChange,
) -> Result<Plan, PlanError> {
    let folders = EngineFolders {
        base: Path::new("."),
        logs: &logs.folder,
        database: db.path(),
    };
    let policy = EnginePolicy {
        on_change,
        is_course: false,
    };
    Plan::new(definition, hosting, folders, policy).map_err(|mut errors| errors.swap_remove(0))
}
