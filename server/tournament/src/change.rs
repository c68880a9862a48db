//! What a command comes to: first a change, which is stored, and then effects.

use std::ops::Range;
use std::time::Instant;

use banqi_rules::{BySeat, GameId, Outcome, Secret};

use crate::definition::PlayerId;
use crate::ladder::Wishes;
use crate::schedule::{GameState, ScheduledGame};
use crate::state::StoredTournament;

/// All that follows from one command. Its writes are committed together or not at all, and only
/// then may it be applied.
#[derive(Debug)]
#[must_use]
pub struct Change {
    pub(crate) now: Instant,
    pub(crate) writes: Vec<Write>,
    pub(crate) notes: Vec<Note>,
}

/// A part of a change that must be stored.
#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    /// The tournament's own row, as it will be. If a change has this, it comes first.
    Tournament(Box<StoredTournament>),
    /// A new game, which is still to start.
    Schedule(ScheduledGame),
    /// A game that is still to start leaves the schedule, with no record.
    Cancel(GameId),
    /// A game that is still to start gets another secret.
    Redeal { game: GameId, secret: Secret },
    /// A game that is open or still to start is ended without its referee.
    End {
        game: ScheduledGame,
        outcome: Outcome,
        note: Option<String>,
    },
    /// A game keeps its record but stops counting, and is aborted if it is open. Its successor is
    /// either still to start, or is a copy of that record with another outcome and with `note`.
    Supersede {
        game: Box<ScheduledGame>,
        successor: Box<ScheduledGame>,
        note: Option<String>,
    },
    /// An entry for the organizer's log.
    LogAct {
        act: &'static str,
        summary: String,
        reason: Option<String>,
    },
}

/// A part of a change that the tournament does not store, since a restart undoes it or since the
/// game stores it itself.
#[derive(Debug)]
pub(crate) enum Note {
    Connected {
        player: PlayerId,
        max_games: usize,
        wishes: Wishes,
    },
    Disconnected(PlayerId),
    /// This absent player forfeits the games of later batches without another wait.
    GivenUp(PlayerId),
    GameStarted(GameId),
    GameEnded {
        game: GameId,
        outcome: Outcome,
        has_plies: bool,
    },
    /// The applicant is to log in as this player.
    Registered(PlayerId),
    SentAway(PlayerId, Farewell),
    RoundEnded {
        is_anyone_there: bool,
    },
    /// Play has something new to wait for, so `no_show` runs from now.
    WaitRestarted,
    /// These game ids are still unused.
    SpareIds(Range<u64>),
    Rematch {
        round: u32,
        players: BySeat<PlayerId>,
    },
}

/// Why a ladder sends a player away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Farewell {
    #[error("the games that were asked for have been played")]
    Done,
    #[error(
        "this player did not get ready for {0} games in a row, and is set aside; answer game_start \
         with ready, and log in again"
    )]
    SetAside(u32),
    #[error("the organizer has removed this player from the ladder")]
    Removed,
}

/// What the host must do once a change has been applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Give this game a referee, and seat its players.
    StartGame(ScheduledGame),
    /// Announce the end of a game that the tournament has ended or aborted.
    AnnounceEnd {
        game: GameId,
        place: usize,
    },
    /// Stop every clock, or let them run again.
    SetPaused(bool),
    /// This player is new or has a new token. Let it in with that token alone, and close any
    /// connection that it has.
    Admit(PlayerId),
    /// The tournament is over. Send these players the table, and close their connections.
    Dismiss(Vec<PlayerId>),
    /// A ladder has no more games for this player. Tell it why, and close its connection.
    SendAway(PlayerId, Farewell),
    Finished,
    /// A tournament that was finished has games to play again.
    Reopened,
    /// Tell the organizer that two players meet again, since no other pairing was possible.
    AnnounceRematch {
        round: u32,
        players: BySeat<PlayerId>,
    },
}

impl Change {
    pub const fn is_empty(&self) -> bool {
        self.writes.is_empty() && self.notes.is_empty()
    }

    pub fn writes(&self) -> &[Write] {
        &self.writes
    }

    /// The player that the applicant of a [`Command::Register`](crate::Command) is to log in as.
    pub fn registered(&self) -> Option<PlayerId> {
        self.notes.iter().find_map(|note| match note {
            Note::Registered(player) => Some(*player),
            _ => None,
        })
    }

    /// The games that this change ends or supersedes, as they are before it.
    pub fn games_touched(&self) -> impl Iterator<Item = &ScheduledGame> {
        self.writes.iter().filter_map(|write| match write {
            Write::End { game, .. } => Some(game),
            Write::Supersede { game, .. } => Some(&**game),
            _ => None,
        })
    }

    /// The open games that this change ends. They must not move on while it is being committed.
    pub fn open_games_ended(&self) -> impl Iterator<Item = GameId> {
        self.games_touched()
            .filter(|game| game.state == GameState::Open)
            .map(|game| game.id)
    }
}
