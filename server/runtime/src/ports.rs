//! A server's ports. They are bound before anything is stored, so that a port in use costs nothing.

use std::net::SocketAddr;
use std::path::PathBuf;

use banqi_host::Tls;

use crate::address::{self, Bound, ListenError, bind};

#[derive(Clone, Debug)]
pub struct PortSettings {
    pub players: SocketAddr,
    pub http: HttpPort,
    /// The certificate for both ports.
    pub tls: Option<Tls>,
    /// The file with the token that the admin routes ask for.
    pub token_file: PathBuf,
}

#[derive(Clone, Copy, Debug)]
pub enum HttpPort {
    Off,
    At(SocketAddr),
    /// The usual port, or any other if that is taken.
    AnyFree,
}

/// Ports that are bound, but whose connections are not yet taken.
#[derive(Debug)]
pub struct Ports {
    pub(crate) players: Bound,
    pub(crate) http: Option<Bound>,
    /// The settings that would bind these same ports again.
    pub(crate) settings: PortSettings,
}

impl PortSettings {
    /// A port for players, with no TLS and no HTTP.
    pub fn for_players(players: SocketAddr) -> Self {
        Self {
            players,
            http: HttpPort::Off,
            tls: None,
            token_file: PathBuf::new(),
        }
    }

    pub fn bind(mut self) -> Result<Ports, ListenError> {
        let players = bind(self.players, "--listen")?;
        let bind_http = |address| bind(address, "--http");
        let http = match self.http {
            HttpPort::Off => None,
            HttpPort::At(address) => Some(bind_http(address)?),
            HttpPort::AnyFree => {
                Some(bind_http(address::HTTP).or_else(|_| bind_http(address::ANY_PORT))?)
            }
        };

        self.players = players.address;
        if let Some(http) = &http {
            self.http = HttpPort::At(http.address);
        }
        Ok(Ports {
            players,
            http,
            settings: self,
        })
    }
}
