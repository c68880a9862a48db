//! The time that one player has: a clock for the game, a limit for each move, or both.

use std::fmt;
use std::time::Duration;

use banqi_formats::Record;
use banqi_protocol::GameStart;
use banqi_rules::{BySeat, Seat, TimeControl};
use serde::{Deserialize, Serialize};

use crate::time_text::{TimeError, format_clock, format_duration, parse_clock, parse_duration};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredLimits", try_from = "StoredLimits")]
pub enum TimeLimits {
    Clock(TimeControl),
    MoveTime(Duration),
    Both(TimeControl, Duration),
}

#[derive(Serialize, Deserialize)]
struct StoredLimits {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    move_time: Option<String>,
}

impl TimeLimits {
    /// The limits that are given, if any is.
    pub const fn of(clock: Option<TimeControl>, move_time: Option<Duration>) -> Option<Self> {
        match (clock, move_time) {
            (Some(clock), None) => Some(Self::Clock(clock)),
            (None, Some(limit)) => Some(Self::MoveTime(limit)),
            (Some(clock), Some(limit)) => Some(Self::Both(clock, limit)),
            (None, None) => None,
        }
    }

    pub const fn clock(self) -> Option<TimeControl> {
        match self {
            Self::Clock(clock) | Self::Both(clock, _) => Some(clock),
            Self::MoveTime(_) => None,
        }
    }

    pub const fn move_time(self) -> Option<Duration> {
        match self {
            Self::MoveTime(limit) | Self::Both(_, limit) => Some(limit),
            Self::Clock(_) => None,
        }
    }

    /// What the player's clock shows at the start. Without a clock for the game, it shows the limit
    /// for a move, so that a player who knows only of clocks keeps to that.
    pub const fn base(self) -> Duration {
        match self {
            Self::Clock(clock) | Self::Both(clock, _) => clock.base,
            Self::MoveTime(limit) => limit,
        }
    }

    pub fn increment(self) -> Duration {
        self.clock().map_or(Duration::ZERO, |clock| clock.increment)
    }

    /// Tells the receiver of `start` of these limits, apart from its clock.
    pub fn tell_in(self, start: &mut GameStart) {
        start.increment_ms = milliseconds(self.increment());
        start.move_time_ms = self.move_time().map(milliseconds);
        start.move_time_only = self.clock().is_none();
    }

    /// What each seat had, as far as the record says.
    pub fn in_record(record: &Record) -> BySeat<Option<Self>> {
        BySeat::from_fn(|seat| Self::of(record.time_control_of(seat), record.move_times[seat]))
    }

    pub(crate) fn write_to(limits: BySeat<Self>, record: &mut Record) {
        let clocks = limits.map(Self::clock);
        if clocks.first == clocks.second {
            record.time_control = clocks.first;
        } else {
            record.time_odds = clocks;
        }
        record.move_times = limits.map(Self::move_time);
    }
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

/// A record's limits in words. Time odds read the same whoever moved first.
pub(crate) fn limits_in_words(record: &Record) -> Option<String> {
    let limits = TimeLimits::in_record(record);
    let mut words: Vec<_> = Seat::ALL
        .into_iter()
        .filter_map(|seat| Some(limits[seat]?.to_string()))
        .collect();
    words.sort();
    words.dedup();
    (!words.is_empty()).then(|| words.join(" or "))
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self::Clock(TimeControl::default())
    }
}

impl fmt::Display for TimeLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Clock(clock) => write!(f, "clock {}", format_clock(clock)),
            Self::MoveTime(limit) => write!(f, "{} a move", format_duration(limit)),
            Self::Both(clock, limit) => {
                write!(f, "{} and {}", Self::Clock(clock), Self::MoveTime(limit))
            }
        }
    }
}

impl From<TimeLimits> for StoredLimits {
    fn from(limits: TimeLimits) -> Self {
        Self {
            clock: limits.clock().map(format_clock),
            move_time: limits.move_time().map(format_duration),
        }
    }
}

impl TryFrom<StoredLimits> for TimeLimits {
    type Error = TimeError;

    fn try_from(stored: StoredLimits) -> Result<Self, TimeError> {
        let clock = stored.clock.as_deref().map(parse_clock).transpose()?;
        let move_time = stored
            .move_time
            .as_deref()
            .map(parse_duration)
            .transpose()?;
        Ok(Self::of(clock, move_time).unwrap_or_default())
    }
}
