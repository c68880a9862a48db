//! The finished statistics. The fields are those of `stats --json`.

use serde::Serialize;

use super::flips::FlipTest;
use super::measures::{Mean, Rate, Score};

#[derive(Debug, Serialize)]
pub struct Stats {
    pub first_player: Score,
    pub by_pairing: Vec<Pairing>,
    pub by_first_square: Vec<Named<Score>>,
    pub by_first_piece: Vec<Named<Score>>,
    pub endings: Vec<Named<Rate>>,
    pub length: Option<Length>,
    pub players: Vec<Named<Player>>,
    pub flips: FlipTest,
    pub size: Size,
}

#[derive(Debug, Serialize)]
pub struct Named<T> {
    pub name: String,
    #[serde(flatten)]
    pub value: T,
}

#[derive(Debug, Serialize)]
pub struct Pairing {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub score: Score,
}

/// The length of the games, in plies.
#[derive(Debug, Serialize)]
pub struct Length {
    #[serde(flatten)]
    pub mean: Mean,
    /// The shortest, the three quartiles, and the longest.
    pub quartiles: [usize; 5],
}

#[derive(Debug, Serialize)]
pub struct Player {
    pub games: u64,
    /// This counts the turns on which it could capture without leaving the capturer under threat.
    pub takes_free_capture: Rate,
    /// This counts the turns on which it had pieces under threat.
    pub saves_threatened_piece: Rate,
    pub seconds_a_move: Option<Mean>,
    pub share_of_clock_used: Option<Mean>,
}

#[derive(Debug, Serialize)]
pub struct Size {
    /// Legal actions on a turn.
    pub branching: Option<Mean>,
    /// The same, with a flip counted once for each different piece that it may show.
    pub branching_with_chance: Option<Mean>,
    /// The logarithm of b^d, where b is the mean branching and d is the mean length.
    pub log10_tree: Option<f64>,
    pub log10_tree_with_chance: Option<f64>,
    /// The two counts are text, since they are too large for a JSON number.
    pub deals: String,
    pub positions: String,
}
