//! Why an engine's time ran out on its turn, as far as that shows from outside.

use std::time::Duration;

use crate::report::Progress;

/// An engine that writes this much in one move spends its time on writing.
const FLOOD: usize = 1 << 20;
/// A search seldom takes this many times as long as any before it.
const HANG_FACTOR: u32 = 10;
/// An engine's first moves are often instant flips, which say little about its pace.
const TELLING_MOVES: usize = 10;
/// This is three times what the engines of the Olympiad's platform commonly take for a move.
const LONG_SILENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overrun {
    Flood,
    Hang,
    /// It may only have needed more time.
    Slow,
}

impl Overrun {
    pub(crate) fn of(progress: &Progress, bytes_since_request: usize) -> Self {
        let waited = progress.unanswered_for;
        let is_out_of_pace = waited > progress.longest_move.saturating_mul(HANG_FACTOR);
        let is_telling = progress.moves >= TELLING_MOVES || waited >= LONG_SILENCE;

        if bytes_since_request >= FLOOD {
            Self::Flood
        } else if is_out_of_pace && is_telling {
            Self::Hang
        } else {
            Self::Slow
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_engine_that_may_have_been_thinking_counts_as_slow() {
        for (moves, longest_ms, waited_ms, bytes, expected) in [
            (0, 0, 2_000, 0, Overrun::Slow),
            (2, 1, 5_000, 200, Overrun::Slow),
            (25, 10_000, 4_000, 50_000, Overrun::Slow),
            (25, 9_000, 40_000, 0, Overrun::Slow),
            (0, 0, 60_000, 0, Overrun::Hang),
            (25, 20, 1_500, 0, Overrun::Hang),
            (0, 0, 2_000, 5 << 20, Overrun::Flood),
            (25, 20, 60_000, 5 << 20, Overrun::Flood),
        ] {
            let progress = Progress {
                moves,
                longest_move: Duration::from_millis(longest_ms),
                unanswered_for: Duration::from_millis(waited_ms),
                ..Progress::default()
            };
            assert_eq!(Overrun::of(&progress, bytes), expected, "{progress:?}");
        }
    }
}
