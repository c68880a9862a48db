//! What can happen to a tournament, and why it may be refused.

use std::ops::Range;

use banqi_rules::{GameId, GameResult, Outcome, Reason};
use serde::{Deserialize, Serialize};

use crate::change::Farewell;
use crate::definition::{Definition, PlayerId, Profile};
use crate::hosting::{Hosting, MissingToken};
use crate::ladder::{Applicant, Wishes};
use crate::name::NameError;
use crate::token::TokenHash;
use crate::update::UpdateStep;

#[derive(Clone, Debug)]
pub enum Command {
    /// Draws up the schedule of a tournament that is not stored yet.
    Create,
    /// A server takes a stored tournament up, with the settings that it has now been given.
    TakeUp {
        definition: Box<Definition>,
        hosting: Hosting,
    },
    /// Takes one of a file's changes. The tournament must be loaded anew before it is played.
    Update(UpdateStep),
    Login {
        player: PlayerId,
        /// The token that the player offered. The organizer may have changed the right one while
        /// the login was under way.
        token: Option<TokenHash>,
        max_games: usize,
        wishes: Wishes,
    },
    /// A login fits no player, and the tournament may take strangers.
    Register(Applicant),
    Logout(PlayerId),
    /// A game has ended by its referee's word, and has stored that itself.
    GameEnded {
        game: GameId,
        outcome: Outcome,
        /// Whether either player has made a ply of its own.
        has_plies: bool,
    },
    /// Does the next thing that needs nobody's word, such as starting a game or forfeiting one.
    /// Send it after every other command and at each deadline, until it changes nothing.
    Advance,
    Act {
        act: Act,
        reason: Option<String>,
    },
    /// Hands over the game ids that [`Refusal::NeedsIds`] asked for.
    SupplyIds(Range<u64>),
}

/// What an organizer may do. This is also the JSON body of the admin route.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "act", rename_all = "snake_case")]
pub enum Act {
    Start,
    Pause,
    /// Lets the open games finish, and starts no more until [`Act::Resume`].
    Drain,
    Resume,
    /// Ends the tournament as it stands.
    Cancel,
    /// Enters a remote player, or takes a withdrawn one back.
    Add {
        player: String,
        token_sha256: TokenHash,
        #[serde(flatten)]
        profile: Profile,
    },
    Withdraw {
        player: String,
    },
    Token {
        player: String,
        token_sha256: TokenHash,
    },
    Adjudicate {
        game: GameId,
        result: GameResult,
    },
    Replay {
        game: GameId,
    },
    ReplayGames {
        games: Vec<GameId>,
    },
    ReplayGamesOf {
        player: String,
        /// Only the games that ended for this reason.
        ended: Option<Reason>,
    },
    ReplayForfeits {
        player: String,
    },
    Playoff {
        /// If no player is named, the play-off is for those who are level with the leader.
        #[serde(default)]
        players: Vec<String>,
        clock: String,
        cycles: Option<u32>,
    },
}

/// The games that have ended, and that an act needs to see.
#[derive(Clone, Copy, Debug)]
pub enum Concern<'a> {
    /// These games, with the other games between their players.
    Games(&'a [GameId]),
    GamesOf(&'a str),
    All,
}

impl Act {
    pub fn concern(&self) -> Concern<'_> {
        match self {
            Self::Adjudicate { game, .. } | Self::Replay { game } => {
                Concern::Games(std::slice::from_ref(game))
            }
            Self::ReplayGames { games } => Concern::Games(games),
            Self::ReplayGamesOf { player, .. } | Self::ReplayForfeits { player } => {
                Concern::GamesOf(player)
            }
            Self::Playoff { .. } => Concern::All,
            Self::Start
            | Self::Pause
            | Self::Drain
            | Self::Resume
            | Self::Cancel
            | Self::Add { .. }
            | Self::Withdraw { .. }
            | Self::Token { .. } => Concern::Games(&[]),
        }
    }

    pub const fn name(&self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Pause => "pause",
            Self::Drain => "drain",
            Self::Resume => "resume",
            Self::Cancel => "cancel",
            Self::Add { .. } => "add",
            Self::Withdraw { .. } => "withdraw",
            Self::Token { .. } => "token",
            Self::Adjudicate { .. } => "adjudicate",
            Self::Replay { .. } => "replay",
            Self::ReplayGames { .. } => "replay_games",
            Self::ReplayGamesOf { .. } => "replay_games_of",
            Self::ReplayForfeits { .. } => "replay_forfeits",
            Self::Playoff { .. } => "playoff",
        }
    }
}

/// Why a command changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The command makes this many games, and only the database can number them. Reserve the ids,
    /// hand them over with [`Command::SupplyIds`], and send the command again.
    #[error("{0} new games need ids")]
    NeedsIds(usize),
    /// There is no such player or game.
    #[error("{0}")]
    Unknown(String),
    /// The act cannot be done as things stand.
    #[error("{0}")]
    Impossible(String),
    #[error("the organizer has changed this player's token; log in with the new one")]
    TokenChanged,
    #[error(transparent)]
    Unwelcome(#[from] Farewell),
    #[error("all the seats for visitors are taken; try again in a few minutes")]
    NoFreeSeat,
    #[error("{0}; add the line that `banqi token` prints")]
    MissingToken(#[from] MissingToken),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(
        "the stored tournament {name:?} has other settings:\n  {}\n\
         Nothing was changed. Go back to those to continue it, or choose a new name to start anew",
        differences.join("\n  ")
    )]
    SettingsChanged {
        name: String,
        differences: Vec<String>,
    },
}

impl Refusal {
    /// Refuses to continue the tournament `name` if there are any differences.
    pub(crate) fn unless_none(name: &str, differences: Vec<String>) -> Result<(), Self> {
        if differences.is_empty() {
            return Ok(());
        }
        let name = name.into();
        Err(Self::SettingsChanged { name, differences })
    }

    pub(crate) fn impossible(why: impl Into<String>) -> Self {
        Self::Impossible(why.into())
    }
}
