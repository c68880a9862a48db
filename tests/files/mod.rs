//! Files of records as people save and pack them.

mod archives;
mod awkward;
mod limits;
mod pack;
mod text;

use crate::support::Ran;

/// Fails unless the command succeeded and said `note` on stderr.
#[track_caller]
fn assert_notes(ran: &Ran, note: &str) {
    let said = ran.stderr.replace('\\', "/");
    assert!(
        ran.code == Some(0) && said.contains(note),
        "expected {note:?}: {ran:#?}"
    );
}
