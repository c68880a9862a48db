use std::path::PathBuf;

use super::steps::Step;
use crate::report::Loss;

/// The step at which a check failed, and what is known about it.
#[derive(Debug)]
pub struct Failure {
    pub step: Step,
    pub cause: String,
    /// The last lines that were sent (`>`) and answered (`<`).
    pub dialogue: Vec<String>,
    /// An engine's last output, where it is not in the dialogue.
    pub last_words: Vec<String>,
    pub hints: Vec<&'static str>,
    pub logs: Vec<PathBuf>,
}

impl Failure {
    /// The failure of an engine that is missing, or cannot be run.
    pub fn to_start(cause: String) -> Self {
        Self::new(Step::Start, cause, None)
    }

    pub(super) fn new(step: Step, cause: String, hint: Option<&'static str>) -> Self {
        Self {
            step,
            cause,
            dialogue: Vec::new(),
            last_words: Vec::new(),
            hints: hint.into_iter().collect(),
            logs: Vec::new(),
        }
    }

    /// Takes the bridge's account of a lost game, which shows the engine's own dialogue.
    pub(super) fn explain_by(&mut self, loss: Loss) {
        let excerpt = loss.excerpt;

        self.last_words.clear();
        if let Some(heard) = excerpt.heard
            && !excerpt.dialogue.contains(&format!("< {heard}"))
        {
            self.last_words.push(format!("stdout: {heard}"));
        }
        for line in excerpt.stderr {
            self.last_words.push(format!("stderr: {line}"));
        }

        self.cause = loss.cause;
        self.hints = loss.hints;
        self.dialogue = excerpt.dialogue;
        self.logs = excerpt.files;
    }
}
