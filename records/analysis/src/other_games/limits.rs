//! How large a game of chess or Go may be.

use std::io;

pub(super) const MOST_MOVES: usize = 100_000;
/// SGF has no lines, and so no such limit.
pub(super) const LONGEST_LINE: usize = 1 << 20;
/// The most bytes of text from the end of one game to the end of the next.
const MOST_BYTES: usize = 16 << 20;
const DEEPEST: usize = 10_000;

/// Fails if the game being read has too many `bytes` or open `variations`. Reading must then end.
pub(super) fn check(line: usize, bytes: usize, variations: usize) -> io::Result<()> {
    let cause = if bytes > MOST_BYTES {
        format!("a game, with its tags and comments, may not be longer than {MOST_BYTES} bytes")
    } else if variations > DEEPEST {
        format!("variations are nested over {DEEPEST} deep")
    } else {
        return Ok(());
    };
    Err(io::Error::other(format!("line {line}: {cause}")))
}
