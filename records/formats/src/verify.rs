//! Refereeing a record again.

use banqi_rules::{
    Game, GameResult, IllegalPly, Outcome, Piece, Ply, Reason, Repetition, Seat, Square,
};

use crate::record::Record;

/// The no-progress limits in use, which may explain a draw in a record that names none.
const USUAL_LIMITS: [usize; 3] = [30, 60, 180];

/// What [`Record::verify`] found in a sound record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The ending that the board gives. `None` for an open game, for an ending off the board
    /// such as a timeout, and for a result that no rule explains.
    pub board_ending: Option<Outcome>,
    /// Whether the record has a secret, against which every flip was checked.
    pub deal_checked: bool,
}

/// How a record breaks the rules or contradicts itself. Plies are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum VerifyError {
    /// A ply breaks the rules.
    #[error("ply {number}, {ply}, is illegal: {cause}")]
    Illegal {
        number: usize,
        ply: Ply,
        cause: IllegalPly,
    },
    /// Plies follow the game's end.
    #[error("the game ends on ply {number}, {outcome}, but the record goes on")]
    PlayedOn { number: usize, outcome: Outcome },
    /// The board gives another ending than the record states.
    #[error("the board gives {found}, but the record says {stated}")]
    WrongEnding { found: Outcome, stated: String },
    /// The record states an ending that cannot follow its last ply.
    #[error("the record says {stated}, which cannot follow ply {number}")]
    Unfounded { number: usize, stated: Outcome },
    /// The secret is not the one that the server committed to.
    #[error("the secret does not match the commitment")]
    WrongSecret,
    /// The deal does not follow from the secret.
    #[error("the deal is not the one that the secret and the nonces give")]
    WrongDeal,
    /// A flip shows another piece than the deal put there.
    #[error("ply {number} is {ply}, but the deal has {dealt} on that square")]
    WrongFlip {
        number: usize,
        ply: Ply,
        dealt: Piece,
    },
    /// The deal does not follow from the secret and the opening.
    #[error("the deal does not fit the start and the forced plies, so one of them was altered")]
    WrongOpening,
    /// The record has fewer plies than its opening.
    #[error("the record says that {forced} plies were forced, but it has only {plies}")]
    ShortOpening { forced: usize, plies: usize },
}

impl Record {
    /// Plays the plies under the draw rules that the record names.
    ///
    /// ```
    /// let record = banqi_formats::Reader::new(&b"1. d1(g) d2(P) 2. d1-d2"[..]).next().unwrap()?;
    /// assert_eq!(record.replay()?.position().occupied().len(), 31);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails with [`VerifyError::Illegal`] at an illegal ply, and with [`VerifyError::PlayedOn`]
    /// if a ply follows the end of the game.
    pub fn replay(&self) -> Result<Game, VerifyError> {
        let mut game = self.game_at_start(self.no_progress, self.repetition);
        for (index, ply) in self.bare_plies().enumerate() {
            if let Some(outcome) = game.outcome() {
                return Err(VerifyError::PlayedOn {
                    number: index,
                    outcome,
                });
            }
            game.play(ply).map_err(|cause| VerifyError::Illegal {
                number: index + 1,
                ply,
                cause,
            })?;
        }
        Ok(game)
    }

    /// Replays the game, derives its ending anew, and checks the deal against its secret.
    ///
    /// Where the record does not name a draw rule, the game is played to its last ply, and a
    /// stated draw is then explained by whichever reading of that rule fits.
    ///
    /// ```
    /// use banqi_formats::{Reader, VerifyError};
    ///
    /// // The first player cannot lose on time while the second is on turn.
    /// let text = "[Reason \"timeout\"] 1. d1(g) 0-1";
    /// let record = Reader::new(text.as_bytes()).next().unwrap()?;
    /// assert!(matches!(record.verify(), Err(VerifyError::Unfounded { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if [`Record::replay`] does, if the stated ending does not fit the board, or if the
    /// commitment, the secret, the deal and the flips do not agree.
    pub fn verify(&self) -> Result<Verified, VerifyError> {
        if self.opening_plies > self.plies.len() {
            return Err(VerifyError::ShortOpening {
                forced: self.opening_plies,
                plies: self.plies.len(),
            });
        }
        let game = self.replay()?;
        // An organizer may overrule the board.
        let is_overruled = self.reason == Some(Reason::Adjudication);
        let board_ending = game
            .outcome()
            .or_else(|| self.draw_by_unnamed_rule(&game))
            .filter(|_| !is_overruled);

        match (board_ending, self.outcome()) {
            (Some(found), Some(stated)) if found != stated => {
                return Err(VerifyError::WrongEnding {
                    found,
                    stated: stated.to_string(),
                });
            }
            (Some(found), None)
                if ![found.result, GameResult::Unfinished].contains(&self.result) =>
            {
                return Err(VerifyError::WrongEnding {
                    found,
                    stated: self.result.to_string(),
                });
            }
            (None, Some(stated)) if !can_end_off_the_board(stated, game.seat_to_move()) => {
                return Err(VerifyError::Unfounded {
                    number: self.plies.len(),
                    stated,
                });
            }
            _ => {}
        }

        self.check_deal()?;
        Ok(Verified {
            board_ending,
            deal_checked: self.secret.is_some(),
        })
    }

    /// Explains a stated draw by a rule that the record does not name, if one fits.
    fn draw_by_unnamed_rule(&self, game: &Game) -> Option<Outcome> {
        let may_be = |reason| {
            self.result == GameResult::Draw && self.reason.is_none_or(|stated| stated == reason)
        };
        let quiet = game.quiet_plies();
        let at_limit = USUAL_LIMITS.contains(&quiet) || (self.reason.is_some() && quiet > 0);

        // The old platform called a repetition one ply late.
        let repeats =
            || has_repeated(game) || (self.reason.is_some() && had_repeated_one_ply_earlier(game));
        if self.no_progress.is_none() && may_be(Reason::NoProgress) && at_limit {
            Some(Outcome::draw(Reason::NoProgress))
        } else if self.repetition.is_none() && may_be(Reason::Repetition) && repeats() {
            Some(Outcome::draw(Reason::Repetition))
        } else {
            None
        }
    }

    fn check_deal(&self) -> Result<(), VerifyError> {
        let mut derived = None;
        if let Some(secret) = &self.secret {
            if self
                .commitment
                .is_some_and(|commitment| commitment != secret.commitment())
            {
                return Err(VerifyError::WrongSecret);
            }
            derived = Some(self.derive_deal(secret, &self.nonces.clone().unwrap_or_default()));
            if self.deal.is_some() && self.deal != derived {
                return Err(if self.has_opening() {
                    VerifyError::WrongOpening
                } else {
                    VerifyError::WrongDeal
                });
            }
        }

        let Some(deal) = derived.as_ref().or(self.deal.as_ref()) else {
            return Ok(());
        };

        let start = self.start.unwrap_or_default();
        let is_misplaced = |square| {
            start
                .piece_at(square)
                .is_some_and(|own| own != deal.piece_at(square))
        };
        if Square::all().any(is_misplaced) {
            return Err(VerifyError::WrongOpening);
        }
        for (ply, number) in self.bare_plies().zip(1..) {
            if let Ply::Flip(square, shown) = ply
                && shown != deal.piece_at(square)
            {
                return Err(VerifyError::WrongFlip {
                    number,
                    ply,
                    dealt: deal.piece_at(square),
                });
            }
        }
        Ok(())
    }
}

fn has_repeated(game: &Game) -> bool {
    game.repeats(Repetition::Cycle) || game.repeats(Repetition::Position)
}

fn had_repeated_one_ply_earlier(game: &Game) -> bool {
    let Some((_, plies)) = game.plies().split_last() else {
        return false;
    };
    let mut earlier = Game::with_draws(None, None).starting_from(*game.start());
    plies.iter().all(|&ply| earlier.play(ply).is_ok()) && has_repeated(&earlier)
}

/// Whether a game that the board has not ended can have this outcome.
fn can_end_off_the_board(Outcome { result, reason }: Outcome, on_turn: Seat) -> bool {
    match reason {
        Reason::Timeout | Reason::IllegalMove => result.winner() == Some(!on_turn),
        Reason::Resignation | Reason::Crash => result.winner().is_some(),
        Reason::Forfeit => result.winner().is_some() || result == GameResult::BothLose,
        Reason::Adjudication => result != GameResult::Unfinished,
        Reason::Aborted => result == GameResult::Unfinished,
        _ => false,
    }
}
