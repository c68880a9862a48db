use std::collections::HashMap;

use banqi_rules::Secret;
use sha2::{Digest, Sha256};

use crate::definition::Terms;
use crate::pairing::Pairing;

/// Gives each game its secret, as the tournament's `deals` and `seed` ask.
#[derive(Debug)]
pub struct Secrets<'a, Random> {
    terms: &'a Terms,
    random: Random,
    by_pair: HashMap<usize, Secret>,
}

impl<'a, Random: FnMut() -> [u8; 32]> Secrets<'a, Random> {
    /// `random` must be a cryptographic generator.
    pub fn new(terms: &'a Terms, random: Random) -> Self {
        Self {
            terms,
            random,
            by_pair: HashMap::new(),
        }
    }

    /// The secret of the game at place `number` of the schedule.
    pub fn for_game(&mut self, number: usize, pairing: &Pairing) -> Secret {
        if !self.terms.paired {
            return self.draw(&format!("game:{number}"));
        }
        self.by_pair.remove(&pairing.pair).unwrap_or_else(|| {
            let secret = self.draw(&format!("pair:{}", pairing.pair));
            self.by_pair.insert(pairing.pair, secret.clone());
            secret
        })
    }

    /// The secret for playing a game again, since its players have seen part of the old deal.
    pub fn after(&mut self, old: &Secret) -> Secret {
        self.draw(&format!("after:{}", old.reveal()))
    }

    fn draw(&mut self, label: &str) -> Secret {
        Secret::from_bytes(match self.terms.seed {
            Some(seed) => Sha256::digest(format!("{seed}:{label}")).into(),
            None => (self.random)(),
        })
    }
}
