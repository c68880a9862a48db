//! What `match` shows while it is played.

use std::time::{Duration, Instant};

use anyhow::Result;
use banqi_bridge::Report;
use banqi_host::{Event, Host};
use banqi_ratings::Sprt;
use banqi_tournament::MatchScore;
use indicatif::ProgressBar;

use crate::draw::counted;
use crate::engines::EngineNews;
use crate::hosting::{Display, status};
use crate::output::note;

/// How often the score is printed where no line can be redrawn.
const BETWEEN_LINES: Duration = Duration::from_secs(5);

pub(super) struct Progress {
    bar: ProgressBar,
    engine_news: EngineNews,
    player: String,
    sprt: Option<Sprt>,
    score: MatchScore,
    last_line: Instant,
}

impl Progress {
    pub(super) fn start(host: &Host) -> Self {
        let definition = host.definition();
        let terms = &definition.terms;
        let template = match terms.sprt {
            Some(_) => "{elapsed:>3} {pos} games; {wide_msg}",
            None => "{elapsed:>3} {pos}/{len} games; {wide_msg}",
        };
        let progress = Self {
            bar: status::live_line(template, 2 * terms.cycles as usize, host),
            engine_news: EngineNews::default(),
            player: definition.entrants[0].name.clone(),
            sprt: terms.sprt,
            score: host.match_score().clone(),
            last_line: Instant::now(),
        };
        progress.bar.set_message(progress.line());
        progress
    }

    fn line(&self) -> String {
        let Self {
            player,
            score:
                MatchScore {
                    wins,
                    draws,
                    losses,
                    ..
                },
            ..
        } = self;
        let results = self.score.results();
        let llr = self
            .sprt
            .map(|sprt| format!("LLR {:+.2}, ", sprt.llr(&results)));
        let (llr, estimate) = (llr.unwrap_or_default(), results.estimate());
        format!("{player}: {wins}-{draws}-{losses}, {llr}{estimate}")
    }
}

impl Display for Progress {
    fn event(&mut self, event: &Event) -> Result<()> {
        if let Some(remark) = status::remark(event) {
            self.bar.suspend(|| note!("{remark}"));
        }
        let Event::GameEnded { place, record } = event else {
            return Ok(());
        };
        self.score.add(*place, record.result);
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(self.line());
        } else if self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            note!("{}; {}", counted(self.score.games(), "game"), self.line());
        }
        Ok(())
    }

    fn report(&mut self, report: &Report) {
        self.bar.suspend(|| self.engine_news.tell(report));
    }
}
