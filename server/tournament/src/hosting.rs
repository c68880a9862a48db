//! How a tournament is hosted: the settings that may change from one start of the server to the
//! next.
//!
//! These types are stored as JSON, so a new field needs a default.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::definition::Definition;
use crate::ladder::Registration;
use crate::time_text;
use crate::token::{LinkToken, TokenHash};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each may hold with any other"
)]
pub struct Hosting {
    pub concurrency: Option<usize>,
    /// Whether each game's engines keep to a core of their own.
    #[serde(default)]
    pub pins_engines: bool,
    #[serde(with = "time_text::stored_duration")]
    pub no_show: Duration,
    /// Whether play waits for the organizer, and not for the players.
    pub starts_manually: bool,
    /// Whether remote players may take part in seeded or paired deals.
    pub is_trusted: bool,
    /// Whether `admin create` stored it, so that `serve` takes it up from the database.
    pub is_fileless: bool,
    /// Whether it is from a backup, so that players may since have been told its secrets.
    pub is_copy: bool,
    /// Whether it is a [`SharedMatch`](crate::SharedMatch).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_shared: bool,
    /// The folder in which its engines' logs were last written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub logs: Option<String>,
    #[serde(default)]
    pub registration: Registration,
    /// The credentials of each remote player, by name.
    #[serde(rename = "keys")]
    pub credentials: BTreeMap<String, Credential>,
}

/// What lets a remote player in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Credential {
    /// Without a token, the player's name alone lets it in.
    pub token: Option<TokenHash>,
    /// The token that the file gave when it was last read.
    #[serde(rename = "filed")]
    token_in_file: Option<TokenHash>,
    /// The token itself, if the server has made it for a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link_token: Option<LinkToken>,
    /// The network from which the player has registered itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) network: Option<IpAddr>,
}

/// How many games may run at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Concurrency {
    pub all: usize,
    /// The number of those games that have a player on the server's own machine.
    pub local: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{player} has no token, so anyone who can reach {address} could play under that name")]
pub struct MissingToken {
    pub player: String,
    pub address: SocketAddr,
}

impl Credential {
    pub fn new(token: Option<TokenHash>) -> Self {
        Self {
            token_in_file: token.clone(),
            token,
            link_token: None,
            network: None,
        }
    }

    /// The credential for a token from the command line, where an empty one is none.
    pub fn of_flag(token: Option<&str>) -> Self {
        Self::new(token.filter(|token| !token.is_empty()).map(TokenHash::of))
    }

    /// A credential for a person whose file gives no token. Once one is stored, it stays.
    pub fn for_link(token: String) -> Self {
        Self {
            token: Some(TokenHash::of(&token)),
            link_token: Some(LinkToken(token)),
            ..Self::new(None)
        }
    }

    pub(crate) fn set_token(&mut self, token: &TokenHash) {
        self.token = Some(token.clone());
        self.link_token = None;
    }

    /// Whether this stored credential stays, when the file now gives that one.
    fn outlasts(&self, in_file: &Self) -> bool {
        let would_lose_protection = self.token.is_none() && in_file.token.is_some();
        self.token_in_file == in_file.token_in_file && !would_lose_protection
    }

    /// Whether a login that offers this token gets in.
    pub fn admits(&self, offered: Option<&TokenHash>) -> bool {
        self.token.is_none() || self.token.as_ref() == offered
    }
}

impl Default for Hosting {
    fn default() -> Self {
        Self {
            concurrency: None,
            pins_engines: false,
            no_show: Duration::from_mins(5),
            starts_manually: false,
            is_trusted: false,
            is_fileless: false,
            is_copy: false,
            is_shared: false,
            logs: None,
            registration: Registration::Closed,
            credentials: BTreeMap::new(),
        }
    }
}

impl Hosting {
    /// Checks that it is safe to take players at `address`. Beyond loopback, every remote player
    /// needs a token.
    pub fn check_tokens(&self, address: SocketAddr) -> Result<(), MissingToken> {
        if address.ip().is_loopback() {
            return Ok(());
        }
        for (player, credential) in &self.credentials {
            if credential.token.is_none() {
                let player = player.clone();
                return Err(MissingToken { player, address });
            }
        }
        Ok(())
    }

    /// The limit on a machine with that many cores.
    pub fn concurrency_on(&self, cores: usize) -> Concurrency {
        Concurrency {
            all: self.concurrency.unwrap_or(usize::MAX),
            local: self.concurrency.unwrap_or(cores),
        }
    }

    /// These settings, with each player's name in the Unicode form that `definition` has.
    pub(crate) fn spelled_as_in(mut self, definition: &Definition) -> Self {
        self.credentials = self
            .credentials
            .into_iter()
            .map(|(name, credential)| (definition.spelling_of(&name), credential))
            .collect();
        self
    }

    /// These settings, as they apply to a tournament that is already `stored`. A token that the
    /// organizer has set stands until the file's token changes.
    pub(crate) fn continuing(mut self, stored: &Self) -> Self {
        for (name, old) in &stored.credentials {
            let in_file = self.credentials.get(name);
            if in_file.is_none_or(|new| old.outlasts(new)) {
                self.credentials.insert(name.clone(), old.clone());
            }
        }
        self.is_fileless |= stored.is_fileless;
        self.is_copy = false;
        self
    }
}
