//! The I/O around one [`banqi_tournament::Tournament`]. No rule of a tournament is decided here.

mod commit;
mod event;
mod games;
mod handle;
mod ladder;
mod load;
mod prepared;
mod sessions;
mod status;
mod task;

pub use self::event::Event;
pub use self::handle::TournamentHandle;
pub use self::ladder::LadderStatus;
pub use self::prepared::{EngineUsage, PreparedTournament, Setup};
pub use self::task::AtTheEnd;
