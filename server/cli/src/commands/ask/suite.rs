//! Asking each position of a suite, and giving a score.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use banqi_config::{TextFile, read_suite};
use banqi_rules::{Action, GameId, Rules};
use banqi_tournament::TimeLimits;
use console::style;
use serde::Serialize;

use super::question::Question;
use super::respondent::{Answer, Output, Respondent};
use crate::output::{print_json, say};

#[derive(Serialize)]
struct Report {
    score: usize,
    total: usize,
    results: Vec<Mark>,
}

#[derive(Serialize)]
struct Mark {
    line: usize,
    correct: bool,
    expected: Vec<Action>,
    #[serde(flatten)]
    answer: Answer,
}

pub(super) async fn run(
    respondent: &Respondent,
    path: &Path,
    time: TimeLimits,
    json: bool,
) -> Result<()> {
    let problems = read_suite(&TextFile::read(path)?, Rules::default());
    let mut questions = Vec::new();
    for problem in problems.map_err(|fault| anyhow!(fault.with_place(path)))? {
        let mut question = Question::new(problem.game, time);
        question.id = GameId(problem.line as u64);
        let reached = respondent.check_reaches(&question);
        reached.with_context(|| format!("{}:{}", path.display(), problem.line))?;
        questions.push((problem.line, question, problem.right_actions));
    }

    let mut results = Vec::new();
    for (line, question, expected) in questions {
        let answer = respondent.answer(&question, Output::Kept).await;
        let is_given = |right: &Action| answer.action == Some(right.to_string());
        let mark = Mark {
            line,
            correct: expected.iter().any(is_given),
            expected,
            answer,
        };
        if !json {
            print(&mark)?;
        }
        results.push(mark);
    }

    let score = results.iter().filter(|mark| mark.correct).count();
    let total = results.len();
    if json {
        return print_json(&Report {
            score,
            total,
            results,
        });
    }
    say!("Score: {score} of {total}")
}

fn print(mark: &Mark) -> Result<()> {
    let Mark { line, answer, .. } = mark;
    let given = answer
        .error
        .as_deref()
        .or(answer.action.as_deref())
        .unwrap_or_default();
    if mark.correct {
        return say!("{}    line {line}: {given}", style("ok").green());
    }

    let right: Vec<_> = mark.expected.iter().map(Action::to_string).collect();
    let verdict = style("FAIL").red().bold();
    say!(
        "{verdict}  line {line}: {given}; expected {}",
        right.join(" or ")
    )?;
    answer.logs.iter().try_for_each(|log| say!("      {log}"))
}
