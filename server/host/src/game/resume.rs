//! The referee for a game, however far its record has come.

use std::time::Instant;

use banqi_formats::Record;
use banqi_rules::Secret;
use banqi_tournament::{GameTerms, Progress, Referee, ResumeError};

/// A game has begun once it has nonces. One that had them from the start has begun once it has a ply
/// of its own, and until then nothing is lost by getting ready again.
pub(super) fn referee_for(
    record: &Record,
    terms: GameTerms,
    secret: &Secret,
    now: Instant,
) -> Result<Referee, ResumeError> {
    let may_have_begun = !terms.is_dealt_early() || record.plies.len() > record.opening_plies;
    let Some(nonces) = record.nonces.clone().filter(|_| may_have_begun) else {
        return Ok(Referee::new(terms, secret.clone(), now));
    };
    let plies = record
        .plies
        .iter()
        .skip(record.opening_plies)
        .map(|stored| (stored.ply, stored.clock.unwrap_or_default()));
    let progress = Progress {
        nonces,
        plies: plies.collect(),
    };
    Referee::resume(terms, secret, &progress, now)
}
