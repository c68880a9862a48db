//! What a check has found, as text and as JSON.

use std::borrow::Cow;

use anyhow::Result;
use banqi_bridge::check::Failure;
use console::style;
use serde::Serialize;

use crate::output::say;

pub(super) struct Verdict {
    /// The name that a tournament file gives the engine.
    pub(super) player: Option<String>,
    pub(super) failure: Option<Box<Failure>>,
}

#[derive(Serialize)]
pub(super) struct VerdictJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'a str>,
    passed: bool,
    #[serde(flatten)]
    failure: Option<FailureJson<'a>>,
}

#[derive(Serialize)]
struct FailureJson<'a> {
    step: &'static str,
    cause: &'a str,
    dialogue: &'a [String],
    last_words: &'a [String],
    hints: &'a [&'static str],
    logs: Vec<Cow<'a, str>>,
}

impl Verdict {
    pub(super) fn to_json(&self) -> VerdictJson<'_> {
        let failure = self.failure.as_deref().map(|failure| FailureJson {
            step: failure.step.as_str(),
            cause: &failure.cause,
            dialogue: &failure.dialogue,
            last_words: &failure.last_words,
            hints: &failure.hints,
            logs: failure
                .logs
                .iter()
                .map(|log| log.to_string_lossy())
                .collect(),
        });
        VerdictJson {
            player: self.player.as_deref(),
            passed: failure.is_none(),
            failure,
        }
    }

    /// Prints one line, and the logs of a failure, so that a whole class fits on a screen.
    pub(super) fn print_briefly(&self) -> Result<()> {
        let player = self.player.as_deref().unwrap_or_default();
        let Some(failure) = &self.failure else {
            return say!("{}    {player}", style("ok").green());
        };
        let (step, cause) = (failure.step.as_str(), &failure.cause);
        say!(
            "{}  {player}, at {step}: {cause}",
            style("FAIL").red().bold()
        )?;
        for hint in &failure.hints {
            say!("      hint: {hint}")?;
        }
        failure
            .logs
            .iter()
            .try_for_each(|log| say!("      {}", log.display()))
    }

    pub(super) fn print_in_full(&self) -> Result<()> {
        match &self.failure {
            Some(failure) => print_failure(failure),
            None => say!("Every step passed."),
        }
    }
}

fn print_failure(failure: &Failure) -> Result<()> {
    let Failure {
        step,
        cause,
        dialogue,
        last_words,
        hints,
        logs,
    } = failure;
    say!(
        "{}  {:<14} {cause}",
        style("FAIL").red().bold(),
        step.as_str()
    )?;
    for (heading, lines) in [
        ("The last dialogue:", dialogue),
        ("It last wrote:", last_words),
    ] {
        if !lines.is_empty() {
            say!("\n{heading}\n  {}", lines.join("\n  "))?;
        }
    }
    for hint in hints {
        say!("\nHint: {hint}")?;
    }
    logs.iter()
        .try_for_each(|log| say!("Log:  {}", log.display()))
}
