//! Where the reading commands get their games: files, or the database.

mod args;
mod filter;
mod format;
mod games;
mod progress;

pub(crate) use self::args::Input;
pub(crate) use self::format::FormatArgs;
pub(crate) use self::games::Games;
