use crate::draws::{self, Repetition, Rules};
use crate::illegal_ply::IllegalPly;
use crate::outcome::{Outcome, Reason};
use crate::piece::Color;
use crate::ply::Ply;
use crate::position::Position;
use crate::seat::Seat;

/// A game as both players see it: the position, the plies that led to it, and its ending once
/// the board gives one. Clocks and resignations are the referee's business.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    plies: Vec<Ply>,
    quiet_history: Vec<Position>,
    no_progress: Option<u32>,
    repetition: Option<Repetition>,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game with all pieces face down.
    ///
    /// ```
    /// use banqi_rules::{Game, Rules, Seat};
    ///
    /// let game = Game::new(Rules::default());
    /// assert_eq!(game.seat_to_move(), Seat::First);
    /// assert_eq!(game.position().legal_actions().len(), 32);
    /// ```
    pub fn new(rules: Rules) -> Self {
        Self::from_position(Position::START, rules)
    }

    /// A game that starts from `position`, with the first seat on turn.
    ///
    /// ```
    /// use banqi_rules::{Color, Game, Rules, Seat};
    ///
    /// let game = Game::from_position("3g/4/4/4/4/4/4/G3 b -".parse()?, Rules::default());
    /// assert_eq!(game.color_of(Seat::First), Some(Color::Black));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_position(position: Position, rules: Rules) -> Self {
        Self::with_draws(Some(rules.no_progress), Some(rules.repetition)).starting_from(position)
    }

    /// A new game in which only the given draw rules apply, for records that do not name both.
    ///
    /// ```
    /// let game = banqi_rules::Game::with_draws(Some(60), None);
    /// assert_eq!(game.no_progress(), Some(60));
    /// assert_eq!(game.repetition(), None);
    /// ```
    pub fn with_draws(no_progress: Option<u32>, repetition: Option<Repetition>) -> Self {
        Self {
            start: Position::START,
            position: Position::START,
            plies: Vec::new(),
            quiet_history: Vec::new(),
            no_progress,
            repetition,
            outcome: None,
        }
    }

    /// A new game under the same draw rules, which starts from `position`.
    ///
    /// ```
    /// let position = "3g/4/4/4/4/4/4/G3 b -".parse()?;
    /// let game = banqi_rules::Game::with_draws(None, None).starting_from(position);
    /// assert_eq!(*game.start(), position);
    /// # Ok::<(), banqi_rules::ParseError>(())
    /// ```
    #[must_use]
    pub fn starting_from(self, position: Position) -> Self {
        let mut game = Self::with_draws(self.no_progress, self.repetition);
        game.start = position;
        game.position = position;
        game.outcome = game.find_outcome();
        game
    }

    /// The position before the first ply.
    pub const fn start(&self) -> &Position {
        &self.start
    }

    /// The no-progress limit, if one applies.
    pub const fn no_progress(&self) -> Option<u32> {
        self.no_progress
    }

    /// The repetition rule, if one applies.
    pub const fn repetition(&self) -> Option<Repetition> {
        self.repetition
    }

    /// The current position.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The plies played so far.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The seat on turn.
    pub const fn seat_to_move(&self) -> Seat {
        Seat::after(self.plies.len())
    }

    /// The colour that `seat` plays, or `None` before the first flip.
    ///
    /// ```
    /// use banqi_rules::{Color, Game, Rules, Seat};
    ///
    /// let mut game = Game::new(Rules::default());
    /// assert_eq!(game.color_of(Seat::First), None);
    ///
    /// game.play("a1(K)".parse()?)?;
    /// assert_eq!(game.color_of(Seat::First), Some(Color::Red));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn color_of(&self, seat: Seat) -> Option<Color> {
        let on_turn = self.position.side_to_move()?;
        Some(if seat == self.seat_to_move() {
            on_turn
        } else {
            !on_turn
        })
    }

    /// How many plies have been played since the last flip or capture.
    pub const fn quiet_plies(&self) -> usize {
        self.quiet_history.len()
    }

    /// The earlier positions that can still recur, oldest first: one for each quiet ply.
    pub fn quiet_history(&self) -> &[Position] {
        &self.quiet_history
    }

    /// Whether the game is a repetition now under `rule`, which need not be the rule in force.
    ///
    /// ```
    /// use banqi_rules::{Game, Repetition, Rules};
    ///
    /// let rules = Rules::new(180, Repetition::Cycle);
    /// let mut game = Game::from_position("3g/4/4/4/4/4/4/G3 r -".parse()?, rules);
    /// for ply in ["a1-a2", "d8-d7", "a2-a1", "d7-d8"].repeat(2) {
    ///     game.play(ply.parse()?)?;
    /// }
    /// assert!(game.repeats(Repetition::Position));
    /// assert!(!game.repeats(Repetition::Cycle));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn repeats(&self, rule: Repetition) -> bool {
        match rule {
            Repetition::Position => {
                draws::is_threefold_position(&self.position, &self.quiet_history)
            }
            Repetition::Cycle => {
                draws::ends_in_cycle(&self.plies[self.plies.len() - self.quiet_plies()..])
            }
        }
    }

    /// The ending, once the board gives one.
    ///
    /// ```
    /// use banqi_rules::{Game, Outcome, Reason, Rules, Seat};
    ///
    /// let mut game = Game::from_position("4/4/4/4/4/4/p3/G3 r -".parse()?, Rules::default());
    /// game.play("a1-a2".parse()?)?;
    /// assert_eq!(game.outcome(), Some(Outcome::loss(Seat::Second, Reason::NoPieces)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Plays `ply`.
    ///
    /// ```
    /// use banqi_rules::{Game, Rules};
    ///
    /// let mut game = Game::new(Rules::default());
    /// game.play("a1(K)".parse()?)?;
    /// assert!(game.play("b1(K)".parse()?).is_err(), "red has only one king");
    /// assert_eq!(game.plies().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the game is over or the ply is illegal. The game is then left as it was.
    pub fn play(&mut self, ply: Ply) -> Result<(), IllegalPly> {
        if self.outcome.is_some() {
            return Err(IllegalPly::GameOver);
        }

        let next = self.position.play(ply)?;
        match ply {
            Ply::Move(_, to) if !self.position.occupied().contains(to) => {
                self.quiet_history.push(self.position);
            }
            Ply::Move(..) | Ply::Flip(..) => self.quiet_history.clear(),
        }
        self.position = next;
        self.plies.push(ply);
        self.outcome = self.find_outcome();
        Ok(())
    }

    /// Finds the ending that the board gives. If several apply, the rules take the first of these.
    fn find_outcome(&self) -> Option<Outcome> {
        let side = self.position.side_to_move()?;
        let is_at_limit = |limit: u32| self.quiet_plies() >= limit.max(1) as usize;

        if self.no_progress.is_some_and(is_at_limit) {
            Some(Outcome::draw(Reason::NoProgress))
        } else if self.repetition.is_some_and(|rule| self.repeats(rule)) {
            Some(Outcome::draw(Reason::Repetition))
        } else if !self.position.has_pieces(side) {
            Some(Outcome::loss(self.seat_to_move(), Reason::NoPieces))
        } else if !self.position.can_act() {
            Some(Outcome::loss(self.seat_to_move(), Reason::NoMoves))
        } else {
            None
        }
    }
}
