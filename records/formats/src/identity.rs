use banqi_rules::Ply;
use sha2::{Digest, Sha256};

use crate::record::Record;

/// With this many flips, two different games almost never have the same plies.
const DISTINCTIVE_FLIPS: usize = 10;

/// Equal for two records of the same game. See [`Record::fingerprint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// The hash, which is the same in every version of this crate.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl Record {
    /// What tells this game from others.
    ///
    /// Two records are one game when their start position and plies agree and either their secret
    /// and seating agree too, or they have no secret and hold ten chosen flips or more. Shorter games
    /// without a secret must also agree in tournament, round, players, result and start.
    ///
    /// ```
    /// use banqi_formats::{Format, Reader};
    ///
    /// let record = Reader::new(&b"1. d1(g) d3(k) 1-0"[..]).next().unwrap()?;
    /// let json = Format::JsonLines.write(&record);
    /// let copy = Reader::new(json.as_bytes()).next().unwrap()?;
    /// assert_eq!(copy.fingerprint(), record.fingerprint());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fingerprint(&self) -> Fingerprint {
        let plies: Vec<_> = self.bare_plies().collect();
        let flips = plies
            .iter()
            .skip(self.opening_plies)
            .filter(|ply| matches!(ply, Ply::Flip(..)))
            .count();
        let context = match &self.secret {
            Some(secret) => serde_json::json!([secret.reveal(), self.players]),
            None if flips >= DISTINCTIVE_FLIPS => serde_json::Value::Null,
            None => serde_json::json!([
                self.tournament,
                self.round,
                self.players,
                self.result,
                self.started
            ]),
        };
        let mut text = serde_json::to_vec(&(plies, context)).unwrap_or_default();
        if let Some(start) = self.start {
            text.extend(start.to_string().bytes());
        }
        Fingerprint(Sha256::digest(text).into())
    }
}
