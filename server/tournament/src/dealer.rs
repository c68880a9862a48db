//! The secrets from which games are dealt.

use std::fmt;

use banqi_rules::Secret;
use sha2::{Digest, Sha256};

use crate::terms::{Deals, Terms};

/// Derives each secret by hashing a label with a key, so that deciding needs no random generator.
///
/// The key is the tournament's `seed` if it has one. Otherwise it is random, is new at each start
/// of the server, and is never stored.
#[derive(Clone)]
pub(crate) struct Dealer {
    key: String,
    deals: Deals,
}

impl Dealer {
    pub(crate) fn new(terms: &Terms, entropy: &Secret) -> Self {
        let key = match terms.seed {
            Some(seed) => seed.to_string(),
            None => entropy.reveal(),
        };
        Self {
            key,
            deals: terms.deals,
        }
    }

    /// The secret of the game at `place`, which is one of the two games of `pair`.
    pub(crate) fn secret(&self, place: usize, pair: usize) -> Secret {
        match self.deals {
            Deals::Independent => self.derive(&format!("game:{place}")),
            Deals::Paired | Deals::Shared => self.derive(&format!("pair:{pair}")),
        }
    }

    /// The secret for a cycle of shared deals that has no game yet.
    pub(crate) fn secret_of_cycle(&self, cycle: u32) -> Secret {
        self.derive(&format!("cycle:{cycle}"))
    }

    /// The secret that replaces `old`. Games that shared the old secret share the new one.
    pub(crate) fn renew(&self, old: &Secret) -> Secret {
        self.derive(&format!("after:{}", old.reveal()))
    }

    fn derive(&self, label: &str) -> Secret {
        Secret::from_bytes(Sha256::digest(format!("{}:{label}", self.key)).into())
    }
}

impl fmt::Debug for Dealer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Dealer(..)")
    }
}
