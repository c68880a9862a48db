//! The count of games read, on stderr.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Shorter work shows no progress.
const LONG_WORK: Duration = Duration::from_secs(1);
const GAMES_BETWEEN_CHECKS: u64 = 1024;

pub(super) struct Progress {
    bar: ProgressBar,
    began: Instant,
    /// False while the command may be printing to the terminal, which shows progress well enough.
    pub(super) may_show: bool,
}

impl Progress {
    pub(super) fn new() -> Self {
        let style = ProgressStyle::with_template("{human_pos} games read, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        Self {
            bar: ProgressBar::hidden()
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
            began: Instant::now(),
            may_show: !console::user_attended(),
        }
    }

    pub(super) fn count_one(&self) {
        self.bar.inc(1);
        if self.may_show
            && self.bar.position().is_multiple_of(GAMES_BETWEEN_CHECKS)
            && self.bar.is_hidden()
            && self.began.elapsed() > LONG_WORK
        {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    /// Hides the count while `print` writes to stderr.
    pub(super) fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    pub(super) fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
