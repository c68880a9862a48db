use crate::draws::{self, Repetition, Rules};
use crate::outcome::{Outcome, Reason};
use crate::piece::Color;
use crate::ply::Ply;
use crate::position::{IllegalPly, Position};
use crate::seat::Seat;

/// A game as both players see it: the position, the plies that led to it, and its ending once
/// the board gives one. Clocks and resignations are the referee's business.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    plies: Vec<Ply>,
    quiet_history: Vec<Position>,
    no_progress: Option<u32>,
    repetition: Option<Repetition>,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game with all pieces face down.
    pub fn new(rules: Rules) -> Self {
        Self::from_position(Position::START, rules)
    }

    /// A game that starts from `position`, with the first seat on turn.
    pub fn from_position(position: Position, rules: Rules) -> Self {
        let mut game = Self::with_draws(Some(rules.no_progress), Some(rules.repetition));
        game.position = position;
        game.outcome = game.judge();
        game
    }

    /// A new game in which only the given draw rules apply, for records that do not name both.
    pub fn with_draws(no_progress: Option<u32>, repetition: Option<Repetition>) -> Self {
        Self {
            position: Position::START,
            plies: Vec::new(),
            quiet_history: Vec::new(),
            no_progress,
            repetition,
            outcome: None,
        }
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

    /// Whether `rule` calls the game a repetition now, be it in force or not.
    pub fn repeats(&self, rule: Repetition) -> bool {
        match rule {
            Repetition::Position => draws::stands_thrice(&self.position, &self.quiet_history),
            Repetition::Cycle => {
                draws::ends_in_cycle(&self.plies[self.plies.len() - self.quiet_plies()..])
            }
        }
    }

    /// The ending, once the board gives one.
    pub const fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Plays `ply`. If it is illegal, the game is left as it was.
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
        self.outcome = self.judge();
        Ok(())
    }

    /// Endings may coincide, and this is the order in which the rules test them.
    fn judge(&self) -> Option<Outcome> {
        let side = self.position.side_to_move()?;
        if self
            .no_progress
            .is_some_and(|limit| self.quiet_plies() >= limit.max(1) as usize)
        {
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
