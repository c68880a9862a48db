use std::time::Duration;

/// The time that each player gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TimeControl {
    /// The time on the clock at the start.
    pub base: Duration,
    /// The time that is added after each of the player's moves.
    pub increment: Duration,
}

impl TimeControl {
    /// `base` for the game, and `increment` more after each move.
    pub const fn new(base: Duration, increment: Duration) -> Self {
        Self { base, increment }
    }
}

impl Default for TimeControl {
    /// The Olympiad's 15 minutes, with no increment.
    fn default() -> Self {
        Self::new(Duration::from_mins(15), Duration::ZERO)
    }
}
