//! What `match` shows while it is played.

use std::time::{Duration, Instant};

use banqi_bridge::Report;
use banqi_host::Event;
use banqi_ratings::Sprt;
use banqi_runtime::Observer;
use banqi_tournament::{Definition, MatchScore, PlayerId, planned_games};
use indicatif::ProgressBar;

use crate::draw::counted;
use crate::engines::EngineNews;
use crate::output::note;
use crate::progress::{live_line, remark};

/// How often the score is printed where no line can be redrawn.
const BETWEEN_LINES: Duration = Duration::from_secs(5);

pub(super) struct Progress {
    bar: ProgressBar,
    engine_news: EngineNews,
    /// The player that is measured.
    player: String,
    sprt: Option<Sprt>,
    score: MatchScore,
    last_line: Instant,
}

impl Progress {
    pub(super) fn start(definition: &Definition, score: MatchScore) -> Self {
        let sprt = definition.terms.sprt;
        let template = match sprt {
            Some(_) => "{elapsed:>3} {pos} games; {wide_msg}",
            None => "{elapsed:>3} {pos}/{len} games; {wide_msg}",
        };

        let progress = Self {
            bar: live_line(template, planned_games(definition), score.games()),
            engine_news: EngineNews::default(),
            player: definition.name_of(PlayerId(0)).into(),
            sprt,
            score,
            last_line: Instant::now(),
        };
        progress.bar.set_message(progress.line());
        progress
    }

    fn line(&self) -> String {
        let Self { player, score, .. } = self;
        let results = score.results();
        let llr = self
            .sprt
            .map(|sprt| format!("LLR {:+.2}, ", sprt.llr(&results)));
        format!(
            "{player}: {}-{}-{}, {}{}",
            score.wins,
            score.draws,
            score.losses,
            llr.unwrap_or_default(),
            results.estimate()
        )
    }

    fn show_score(&mut self) {
        self.bar.set_position(self.score.games() as u64);
        if !self.bar.is_hidden() {
            self.bar.set_message(self.line());
        } else if self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            note!("{}; {}", counted(self.score.games(), "game"), self.line());
        }
    }
}

impl Observer for Progress {
    fn event(&mut self, event: &Event) {
        if let Some(remark) = remark(event) {
            self.bar.suspend(|| note!("{remark}"));
        }
        match event {
            Event::GameEnded { place, record } if let Some(outcome) = record.outcome() => {
                self.score.add(*place, outcome);
            }
            Event::Scored(score) => self.score.clone_from(score),
            _ => return,
        }
        self.show_score();
    }

    fn report(&mut self, report: &Report) {
        self.bar.suspend(|| self.engine_news.tell(report));
    }
}
