use std::collections::BTreeMap;
use std::time::Duration;

use banqi_rules::{
    BySeat, Color, Commitment, Deal, Game, GameId, GameResult, Info, Nonce, Outcome, Ply, Position,
    Reason, Repetition, Seat, Secret, TimeControl,
};
use jiff::Timestamp;

use crate::{lenient, limits};

/// One game. Everything but the plies may be unknown.
///
/// Reading a record checks only its form; [`Record::verify`] checks the game. It serializes as
/// the object of the JSON Lines format, secret and deal included.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Its number in the database that it comes from.
    pub id: Option<GameId>,
    /// The tournament's name.
    pub tournament: Option<String>,
    /// The round, from 1.
    pub round: Option<u32>,
    /// The players' names.
    pub players: BySeat<Option<String>>,
    /// Who won.
    pub result: GameResult,
    /// Why the game ended.
    pub reason: Option<Reason>,
    /// More about the ending, such as the illegal move that was tried.
    pub note: Option<String>,
    /// The no-progress limit in force.
    pub no_progress: Option<u32>,
    /// The repetition rule in force.
    pub repetition: Option<Repetition>,
    /// The clock that each player had, if both had the same.
    pub time_control: Option<TimeControl>,
    /// Each seat's clock, if they differed. [`Record::time_control_of`] looks in both fields.
    pub time_odds: BySeat<Option<TimeControl>>,
    /// Each seat's limit for a move.
    pub move_times: BySeat<Option<Duration>>,
    /// When the game started.
    pub started: Option<Timestamp>,
    /// The position before the first ply, unless it is the usual one.
    pub start: Option<Position>,
    /// The plies.
    pub plies: Vec<RecordedPly>,
    /// How many of the first plies were forced, and so were nobody's choice.
    pub opening_plies: usize,
    /// What the server announced before the game.
    pub commitment: Option<Commitment>,
    /// The server's share of the deal.
    pub secret: Option<Secret>,
    /// The players' shares of the deal.
    pub nonces: Option<BySeat<Nonce>>,
    /// Where every piece started.
    pub deal: Option<Deal>,
    /// The game that was played in this one's place. Tables and analysis skip this one.
    pub superseded_by: Option<GameId>,
    /// The file that the record was imported from.
    pub source: Option<String>,
    /// Tags that have no field, kept as they were read.
    pub tags: BTreeMap<String, String>,
}

/// The key in [`Record::tags`] that gives the number of a game's play-off.
pub const PLAYOFF_TAG: &str = "Playoff";

/// A ply, with what is known about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecordedPly {
    /// What happened.
    pub ply: Ply,
    /// The mover's clock after it, increment included. For a mover without a clock, it is what was
    /// left of the limit for that move. Files keep whole milliseconds.
    pub clock: Option<Duration>,
    /// What the engine said about it.
    pub info: Option<Box<Info>>,
}

impl From<Ply> for RecordedPly {
    fn from(ply: Ply) -> Self {
        Self {
            ply,
            clock: None,
            info: None,
        }
    }
}

impl Record {
    /// Adds a ply as a file writes it.
    pub(crate) fn push_word(&mut self, word: &str) -> Result<(), String> {
        let number = self.plies.len() + 1;
        limits::check_plies(number)?;
        let ply = lenient::ply(word).map_err(|cause| format!("ply {number}: {cause}"))?;
        self.plies.push(ply.into());
        Ok(())
    }

    /// The clock that `seat` had for the game.
    pub fn time_control_of(&self, seat: Seat) -> Option<TimeControl> {
        self.time_odds[seat].or(self.time_control)
    }

    /// The time charged for each ply, if the time control and every clock are known.
    ///
    /// ```
    /// let text = "[TimeControl \"60+1\"] 1. d1(g) {[%clk 0:00:58]} *";
    /// let record = banqi_formats::Reader::new(text.as_bytes()).next().unwrap()?;
    /// assert_eq!(record.thinking_times(), Some(vec![std::time::Duration::from_secs(3)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn thinking_times(&self) -> Option<Vec<Duration>> {
        let mut clocks = self.clocks_after(0);
        if clocks.first.is_none() || clocks.second.is_none() {
            return None;
        }

        let mut times = Vec::with_capacity(self.plies.len());
        for (index, recorded) in self.plies.iter().enumerate() {
            let seat = Seat::after(index);
            let available = match self.time_control_of(seat) {
                Some(_) if index < self.opening_plies => clocks[seat]?,
                Some(control) => clocks[seat]?.saturating_add(control.increment),
                None => self.move_times[seat]?,
            };
            clocks[seat] = recorded.clock;
            times.push(available.saturating_sub(recorded.clock?));
        }
        Some(times)
    }

    /// Whether the game began from a set position or with forced plies.
    pub const fn has_opening(&self) -> bool {
        self.start.is_some() || self.opening_plies > 0
    }

    /// The game before its first ply, under these draw rules.
    pub fn game_at_start(&self, no_progress: Option<u32>, repetition: Option<Repetition>) -> Game {
        Game::with_draws(no_progress, repetition).starting_from(self.start.unwrap_or_default())
    }

    /// The plies alone.
    pub fn bare_plies(&self) -> impl ExactSizeIterator<Item = Ply> + '_ {
        self.plies.iter().map(|recorded| recorded.ply)
    }

    /// The colour that `seat` played, or `None` if neither the start nor a first flip says.
    ///
    /// ```
    /// use banqi_rules::{Color, Seat};
    ///
    /// let record = banqi_formats::Reader::new(&b"1. d1(g) *"[..]).next().unwrap()?;
    /// assert_eq!(record.color_of(Seat::Second), Some(Color::Red));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn color_of(&self, seat: Seat) -> Option<Color> {
        let first = match (
            self.start.unwrap_or_default().side_to_move(),
            self.bare_plies().next(),
        ) {
            (Some(side), _) => side,
            (None, Some(Ply::Flip(_, piece))) => piece.color,
            (None, _) => return None,
        };
        Some(if seat == Seat::First { first } else { !first })
    }

    /// Whether the game has a result and was not superseded: what tables and analysis take.
    pub fn counts(&self) -> bool {
        self.result != GameResult::Unfinished && self.superseded_by.is_none()
    }

    /// The result with its reason, if the reason is known.
    pub fn outcome(&self) -> Option<Outcome> {
        self.reason.map(|reason| Outcome {
            result: self.result,
            reason,
        })
    }

    /// Sets the result and its reason.
    ///
    /// ```
    /// use banqi_rules::{Outcome, Reason, Seat};
    ///
    /// let mut record = banqi_formats::Record::default();
    /// assert!(!record.counts());
    ///
    /// record.set_outcome(Outcome::loss(Seat::First, Reason::Forfeit));
    /// assert!(record.counts());
    /// ```
    pub fn set_outcome(&mut self, outcome: Outcome) {
        self.result = outcome.result;
        self.reason = Some(outcome.reason);
    }

    /// Adds the secret, and the deal that it gives with the record's nonces.
    ///
    /// ```
    /// use banqi_rules::{BySeat, Secret};
    ///
    /// let mut record = banqi_formats::Record::default();
    /// record.nonces = Some(BySeat::default());
    /// record.reveal(Secret::from_bytes([0; 32]));
    /// assert!(record.deal.is_some());
    /// ```
    pub fn reveal(&mut self, secret: Secret) {
        self.deal = self
            .nonces
            .as_ref()
            .map(|nonces| self.derive_deal(&secret, nonces));
        self.secret = Some(secret);
    }

    pub(crate) fn derive_deal(&self, secret: &Secret, nonces: &BySeat<Nonce>) -> Deal {
        let forced: Vec<_> = self.bare_plies().take(self.opening_plies).collect();
        Deal::for_opening(secret, nonces, &self.start.unwrap_or_default(), &forced)
    }

    /// The clocks after the first `plies` plies, where known.
    ///
    /// ```
    /// let text = "[TimeControl \"60\"] 1. d1(g) {[%clk 0:00:58]} *";
    /// let record = banqi_formats::Reader::new(text.as_bytes()).next().unwrap()?;
    /// let clocks = record.clocks_after(1).map(|clock| clock.unwrap().as_secs());
    /// assert_eq!((clocks.first, clocks.second), (58, 60));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn clocks_after(&self, plies: usize) -> BySeat<Option<Duration>> {
        let mut clocks = BySeat::from_fn(|seat| {
            let base = self.time_control_of(seat).map(|control| control.base);
            base.or(self.move_times[seat])
        });
        for (index, recorded) in self.plies.iter().enumerate().take(plies) {
            clocks[Seat::after(index)] = recorded.clock;
        }
        clocks
    }
}
