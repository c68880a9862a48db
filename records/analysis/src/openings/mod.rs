//! The opening tree, and the statistics of Blasius and Tönjes, "Zipf's law in the popularity
//! distribution of chess openings", and of Xu, Li and Zhou, "Weiqi games as a tree".

#![allow(clippy::cast_precision_loss, reason = "counts stay far below 2^52")]

mod baseline;
mod branching;
mod corpus;
pub(crate) mod fit;
mod histogram;
mod index;
mod json;
mod layers;
pub(crate) mod model;
mod opening;
pub(crate) mod power_law;
mod statistics;
mod symmetry;
mod tree;
mod view;

pub use baseline::random_play;
pub use branching::Branching;
pub use corpus::Corpus;
pub use fit::Line;
pub use histogram::Histogram;
pub use index::{Index, Selection};
pub use model::{Model, Simulation};
pub use opening::{LineError, LineFault, Opening};
pub use power_law::{Bootstrap, PowerLaw};
pub(crate) use statistics::forks;
pub use statistics::{Depth, Headline, Statistics, Uniqueness};
pub use symmetry::Symmetry;
pub use tree::{Branch, Growth, OpeningTree};
pub use view::{Lens, View};
