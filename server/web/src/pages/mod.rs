//! The pages. `routes` gathers what a page shows, and the page itself is a pure function of that.

mod board;
mod explorer;
mod explorer_table;
mod filters;
mod frame;
mod game_list;
mod ladder;
mod play;
mod player;
mod plots;
mod pool;
mod problem;
mod published_player;
mod replay;
mod request;
mod routes;
mod schedule;
mod sequential_test;
mod standings;
mod tally;
mod tournament;
mod tournament_list;
mod upload;
mod words;

pub(crate) use self::frame::{Frame, Site};
pub(crate) use self::game_list::GameSummary;
pub use self::play::play_links;
pub(crate) use self::published_player::{PlayerNumbers, games_by_player, published_player};
pub(crate) use self::replay::{Replay, Source, game};
pub(crate) use self::routes::routes;
pub(crate) use self::tournament::tournament;
