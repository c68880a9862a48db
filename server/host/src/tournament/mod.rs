//! The I/O around one [`banqi_tournament::Tournament`]. No rule of a tournament is decided here.

mod commit;
mod event;
mod forgotten;
mod games;
mod handle;
mod ladder;
mod load;
mod prepared;
mod sessions;
mod status;
mod task;
mod worker;

pub use self::event::Event;
pub use self::handle::TournamentHandle;
pub use self::ladder::LadderStatus;
pub use self::prepared::{EngineUsage, LocalPlayers, PreparedTournament, Setup};
pub use self::task::AtTheEnd;
pub use self::worker::PreparedWorker;
