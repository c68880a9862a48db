use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::BySeat;
use banqi_tournament::MatchScore;

/// What the organizer is told. Players that the server starts come and go unreported.
#[derive(Debug)]
pub enum Event {
    /// There are games to play: at the start, and again if an act adds some after the end.
    Opened,
    Connected(String),
    Disconnected(String),
    /// Nothing is being played, because these players are absent.
    WaitingForPlayers {
        players: Vec<String>,
        has_begun: bool,
        /// How much longer play waits, if there is a limit.
        patience: Option<Duration>,
    },
    WaitingForStart,
    WaitingForResume,
    GameEnded {
        /// The game's place in the schedule.
        place: usize,
        record: Box<Record>,
    },
    /// How a shared match stands, with the games of all its workers.
    Scored(MatchScore),
    /// Two players of a Swiss meet again, since no other pairing was possible.
    Rematch {
        round: u32,
        players: BySeat<String>,
    },
    Acted {
        summary: String,
        games_left: usize,
    },
}
