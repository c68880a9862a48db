//! The pages. `routes` gathers what a page shows, and the page itself is a pure function of that.

mod board;
mod commentary;
mod explorer;
mod frame;
mod game;
mod game_list;
mod graph;
mod moments;
mod player;
mod plots;
mod request;
mod routes;
mod standings;
mod tally;
mod tournament;
mod tournament_list;
mod upload;

pub(crate) use self::frame::{Frame, Site};
pub(crate) use self::game::{GameSource, game};
pub(crate) use self::routes::routes;
pub(crate) use self::tournament::tournament;
