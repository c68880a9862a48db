//! One line of a file of openings.

use std::fmt;
use std::str::FromStr;

use banqi_rules::{
    Action, BySeat, Deal, Game, IllegalPly, Outcome, ParseError, Ply, Position, Rules, Secret,
    Square,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{lenient, limits};

/// How a game begins before its players choose anything. It has one of three forms:
///
/// - `b2 b3`: these squares are flipped, and the deal decides what they show.
/// - `b2(p) b3(K) b2-b3`: these plies have been played.
/// - A position, in which the first seat has the side to move.
///
/// ```
/// use banqi_formats::Opening;
/// use banqi_rules::Secret;
///
/// let opening: Opening = "1. A1 B1".parse()?;
/// assert_eq!(opening.to_string(), "a1 b1");
/// assert_eq!(opening.plies(&Secret::from_bytes([0; 32])).len(), 2);
/// # Ok::<(), banqi_formats::OpeningError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening(Form);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Flips(Vec<Square>),
    Plies(Vec<Ply>),
    Position(Position),
}

/// Why a line is no [`Opening`]. Plies are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningError {
    /// The line has no ply.
    #[error("the opening is empty; write plies such as `b2 b3`, or a position")]
    Empty,
    /// The line has more plies than a record may.
    #[error("the opening has more plies than any game")]
    TooLong,
    /// A word is no ply, or the line is no position.
    #[error(transparent)]
    Notation(#[from] ParseError),
    /// A flip does not name its piece, but another ply is more than such a flip.
    #[error(
        "the flip {0} does not name its piece, so the line may hold only such flips; \
         or write each flip as {0}(K)"
    )]
    Mixed(Square),
    /// A ply breaks the rules.
    #[error("ply {0}, {1}, is illegal: {2}")]
    Illegal(usize, Action, IllegalPly),
    /// Nothing is left to play.
    #[error("the game is already over there, {0}")]
    Over(Outcome),
}

impl Opening {
    /// The position that the game starts from, unless that is the usual one.
    pub fn start(&self) -> Option<Position> {
        match self.0 {
            Form::Position(position) if position != Position::START => Some(position),
            _ => None,
        }
    }

    /// Whether the deal decides what its flips show. The deal then comes before the players' nonces,
    /// and is that of empty ones.
    pub const fn is_dealt(&self) -> bool {
        matches!(self.0, Form::Flips(_))
    }

    /// The forced plies of a game that has this secret.
    pub fn plies(&self, secret: &Secret) -> Vec<Ply> {
        match &self.0 {
            Form::Flips(squares) => {
                let deal = Deal::derive(secret, &BySeat::default());
                let flip = |&square| deal.resolve(Action::Flip(square));
                squares.iter().map(flip).collect()
            }
            Form::Plies(plies) => plies.clone(),
            Form::Position(_) => Vec::new(),
        }
    }

    /// The game after the opening, if it has this secret. It is over if [`Opening::check`] fails.
    pub fn game(&self, secret: &Secret, rules: Rules) -> Game {
        let mut game = Game::from_position(self.start().unwrap_or_default(), rules);
        for ply in self.plies(secret) {
            if game.play(ply).is_err() {
                break;
            }
        }
        game
    }

    /// Checks that these draw rules leave something to play. Parsing has checked all the others.
    ///
    /// # Errors
    ///
    /// Fails with [`OpeningError::Over`] if they do not.
    pub fn check(&self, rules: Rules) -> Result<(), OpeningError> {
        self.play(Game::new(rules))
    }

    fn play(&self, game: Game) -> Result<(), OpeningError> {
        let mut game = game.starting_from(self.start().unwrap_or_default());
        let plies = match &self.0 {
            Form::Flips(squares) => return check_are_distinct(squares),
            Form::Plies(plies) => &plies[..],
            Form::Position(_) => &[],
        };

        for (number, &ply) in (1..).zip(plies) {
            if game.outcome().is_none() {
                let illegal = |cause| OpeningError::Illegal(number, ply.action(), cause);
                game.play(ply).map_err(illegal)?;
            }
        }
        game.outcome().map(OpeningError::Over).map_or(Ok(()), Err)
    }
}

fn check_are_distinct(squares: &[Square]) -> Result<(), OpeningError> {
    for (index, &square) in squares.iter().enumerate() {
        if squares[..index].contains(&square) {
            let cause = IllegalPly::NotFaceDown(square);
            return Err(OpeningError::Illegal(
                index + 1,
                Action::Flip(square),
                cause,
            ));
        }
    }
    Ok(())
}

impl FromStr for Opening {
    type Err = OpeningError;

    /// Takes the same liberties as a [`Reader`](crate::Reader) does with move text.
    fn from_str(text: &str) -> Result<Self, OpeningError> {
        let text = lenient::to_ascii(text);
        let opening = if text.contains('/') {
            Self(Form::Position(text.parse()?))
        } else {
            Self(parse_plies(&text)?)
        };
        opening.play(Game::with_draws(None, None))?;
        Ok(opening)
    }
}

fn parse_plies(text: &str) -> Result<Form, OpeningError> {
    let words = text
        .split(|c: char| c.is_whitespace() || c == ',')
        .map(lenient::without_number)
        .filter(|word| !word.is_empty());

    let mut squares = Vec::new();
    let mut plies = Vec::new();
    for (count, word) in (1..).zip(words) {
        limits::check_plies(count).map_err(|_| OpeningError::TooLong)?;
        if word.len() == 2 {
            squares.push(word.to_ascii_lowercase().parse()?);
        } else {
            plies.push(lenient::ply(word)?);
        }
    }

    match (squares.first(), plies.is_empty()) {
        (None, true) => Err(OpeningError::Empty),
        (None, false) => Ok(Form::Plies(plies)),
        (Some(_), true) => Ok(Form::Flips(squares)),
        (Some(&square), false) => Err(OpeningError::Mixed(square)),
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = match &self.0 {
            Form::Flips(squares) => squares.iter().map(Square::to_string).collect(),
            Form::Plies(plies) => plies.iter().map(Ply::to_string).collect(),
            Form::Position(position) => return position.fmt(f),
        };
        f.write_str(&words.join(" "))
    }
}

impl Serialize for Opening {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Opening {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(serde::de::Error::custom)
    }
}
