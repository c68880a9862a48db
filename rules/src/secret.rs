//! The parts of a deal that players can check: secret, commitment and nonces.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::notation::{ParseError, keywords, serde_as_text};

/// The server's share of a deal. It does not print or serialize; [`Secret::reveal`] is the one
/// way to its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Secret([u8; 32]);

impl Secret {
    /// A secret of these bytes, which should come from a cryptographic generator.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The secret as 64 lower-case hex digits.
    pub fn reveal(&self) -> String {
        hex::encode(self.0)
    }

    /// What the server announces before the game: the SHA-256 of the secret's text.
    ///
    /// ```
    /// let secret = banqi_rules::Secret::from_bytes([0; 32]);
    /// assert!(secret.commitment().to_string().starts_with("60e05bd1"));
    /// ```
    pub fn commitment(&self) -> Commitment {
        Commitment(Sha256::digest(self.reveal()).into())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

fn parse_hex(text: &str, what: &'static str) -> Result<[u8; 32], ParseError> {
    let mut bytes = [0; 32];
    match hex::decode_to_slice(text, &mut bytes) {
        Ok(()) => Ok(bytes),
        Err(_) => Err(ParseError::new(text, what, "it takes 64 hex digits")),
    }
}

impl FromStr for Secret {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse_hex(text, "a secret").map(Self)
    }
}

/// The hash that binds the server to a [`Secret`] before the players send their nonces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Commitment([u8; 32]);

impl fmt::Display for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Commitment({self})")
    }
}

impl FromStr for Commitment {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse_hex(text, "a commitment").map(Self)
    }
}

serde_as_text!(Commitment);

/// A player's share of a deal: up to 64 ASCII letters and digits. The default is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Nonce(String);

impl Nonce {
    /// A nonce that spells these bytes in hex.
    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(hex::encode(bytes))
    }
}

impl fmt::Display for Nonce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for Nonce {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.len() <= 64 && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            Ok(Self(text.to_owned()))
        } else {
            Err(ParseError::new(
                text,
                "a nonce",
                "use up to 64 ASCII letters and digits",
            ))
        }
    }
}

serde_as_text!(Nonce);

/// Where a tournament's secrets come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DealMode {
    /// A fresh secret for each game, mixed with the players' nonces.
    #[default]
    Independent,
    /// Both games of a pair share one secret, and nonces are taken as empty.
    Paired,
    /// Secrets derive from a seed, and nonces are taken as empty.
    Seeded,
}

keywords!(DealMode, "a way to deal", {
    Independent => "independent",
    Paired => "paired",
    Seeded => "seeded",
});
