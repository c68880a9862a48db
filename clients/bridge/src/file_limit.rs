//! How many games fit within the limit on open files.

use std::num::NonZero;

use crate::protocol::Protocol;

/// The standard streams, the async runtime, the connection to the server, and a few to spare.
const FILES_OF_THE_PROCESS: u64 = 20;
/// The engine's three pipes, the watchdog's pipe, a handle to each of the two processes, and the
/// two logs.
const FILES_OF_AN_ENGINE: u64 = 8;
/// While a process is being started, its ends of three pipes are open here too, and so is a pipe
/// that reports a failure to start.
const FILES_TO_START_A_PROCESS: u64 = 5;

/// The most games that each of `engines` can play at once in this process.
///
/// `engines` has one entry for each bridge that the process runs. `other_files` is how many files
/// the caller needs for itself, such as a server's ports and database. The result is 0 if not
/// even one game fits, and `u32::MAX` if nothing limits the games.
pub fn games_within_file_limit(engines: &[Protocol], other_files: u64) -> u32 {
    let Some(limit) = file_limit() else {
        return u32::MAX;
    };
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    games_within(limit.saturating_sub(other_files), engines, threads as u64)
}

/// The most games that each of `engines` can play with `limit` files, if `threads` threads start
/// their processes.
pub(crate) fn games_within(limit: u64, engines: &[Protocol], threads: u64) -> u32 {
    if engines.is_empty() {
        return u32::MAX;
    }
    let free = limit.saturating_sub(FILES_OF_THE_PROCESS);
    let to_play: u64 = engines.iter().copied().map(files_of_a_game).sum();
    let to_start = FILES_TO_START_A_PROCESS * engines.len() as u64;

    // No more processes start at one moment than there are games, or than there are threads.
    let if_all_games_start = free / (to_play + to_start);
    let if_all_threads_start = free.saturating_sub(FILES_TO_START_A_PROCESS * threads) / to_play;

    let games = if_all_games_start.max(if_all_threads_start);
    games.try_into().unwrap_or(u32::MAX)
}

const fn files_of_a_game(protocol: Protocol) -> u64 {
    match protocol {
        Protocol::Mgtp | Protocol::Wakasagi | Protocol::Uci => FILES_OF_AN_ENGINE,
        // The listener and the connection that it accepts.
        Protocol::SocketNumeric | Protocol::SocketText | Protocol::Banqi => FILES_OF_AN_ENGINE + 2,
        // `board.txt` or `move.txt`.
        Protocol::File => FILES_OF_AN_ENGINE + 1,
    }
}

#[cfg(unix)]
fn file_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current
}

#[cfg(not(unix))]
const fn file_limit() -> Option<u64> {
    None
}
