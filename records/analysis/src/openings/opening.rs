//! A place in the tree, as a user types it, and what can be wrong with that.

use banqi_rules::{Action, IllegalPly, Ply, Position, Square, Squares};

use super::view::{HABITS, Lens, View};

/// A place in the tree, in the tree's own names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub line: Vec<String>,
    /// In a tree of whole plies, the square that is flipped next, whatever it shows.
    pub flip: Option<Square>,
}

/// No game can have this line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("ply {}, {word:?}, {cause}", sound_plies + 1)]
pub struct LineError {
    /// How many plies come before the faulty one.
    pub sound_plies: usize,
    pub word: String,
    pub cause: LineFault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineFault {
    #[error("is no ply; write a flip as b2 or b2(K), and a move as b2-b3, from a1 to d8")]
    NoPly,
    #[error(
        "does not say what the flip showed; write it as b2(K), or choose the view of decisions"
    )]
    NoPiece,
    #[error("is no kind of ply; the kinds are {}", HABITS.join(", "))]
    NoHabit,
    #[error("is illegal there: {0}")]
    Illegal(IllegalPly),
}

impl Opening {
    /// Reads a line in any mirror image, and the square of a `flip` that follows it.
    ///
    /// # Errors
    /// Fails at the first ply that no game could have.
    pub fn parse(lens: &Lens, words: &[String], flip: Option<Square>) -> Result<Self, LineError> {
        // Any piece will do for the flip, since only its square is kept.
        let mut extended = words.to_vec();
        extended.extend(flip.map(|square| square.to_string()));
        let decisions = lens.with_view(View::Decisions);

        match lens.view() {
            View::Habits if words.iter().all(|word| HABITS.contains(&word.as_str())) => {}
            View::Habits | View::Outcomes => check_plies(lens, words)?,
            View::Decisions => {}
        }
        if lens.view() == View::Habits {
            let line = lens.line(words);
            return Ok(Self { line, flip: None });
        }

        check_actions(&decisions, &extended)?;
        let mut actions = decisions.line(&extended);
        if lens.view() == View::Decisions {
            let line = actions;
            return Ok(Self { line, flip: None });
        }
        Ok(Self {
            line: lens.line(words),
            flip: flip.and_then(|_| actions.pop()?.parse().ok()),
        })
    }

    /// How many plies a game has played when it is here.
    pub fn plies(&self) -> usize {
        self.line.len() + usize::from(self.flip.is_some())
    }
}

fn check_plies(lens: &Lens, words: &[String]) -> Result<(), LineError> {
    let mut position = Position::START;
    check_each(words, |word| {
        let ply = lens.typed_ply(word).ok_or_else(|| match lens.view() {
            View::Habits => LineFault::NoHabit,
            _ if word.to_lowercase().parse::<Square>().is_ok() => LineFault::NoPiece,
            _ => LineFault::NoPly,
        })?;
        position = position.play(ply).map_err(LineFault::Illegal)?;
        Ok(())
    })
}

/// Checks what can be checked without knowing the pieces.
fn check_actions(lens: &Lens, words: &[String]) -> Result<(), LineError> {
    let mut face_down = Squares::ALL;
    let mut face_up = Squares::EMPTY;
    check_each(words, |word| {
        let action = lens.typed_ply(word).map(Ply::action);
        let fault = match action.ok_or(LineFault::NoPly)? {
            Action::Flip(square) if face_down.contains(square) => {
                face_down ^= square.into();
                face_up |= square.into();
                return Ok(());
            }
            Action::Flip(square) => IllegalPly::NotFaceDown(square),
            Action::Move(from, _) if !face_up.contains(from) => IllegalPly::NotOwnPiece(from),
            Action::Move(_, to) if face_down.contains(to) => IllegalPly::Blocked(to),
            Action::Move(from, to) if (from.file() == to.file()) == (from.rank() == to.rank()) => {
                IllegalPly::NotOneStep
            }
            Action::Move(from, to) => {
                face_up ^= from.into();
                face_up |= to.into();
                return Ok(());
            }
        };
        Err(LineFault::Illegal(fault))
    })
}

fn check_each(
    words: &[String],
    mut check: impl FnMut(&str) -> Result<(), LineFault>,
) -> Result<(), LineError> {
    for (sound_plies, word) in words.iter().enumerate() {
        check(word).map_err(|cause| LineError {
            sound_plies,
            word: word.clone(),
            cause,
        })?;
    }
    Ok(())
}
