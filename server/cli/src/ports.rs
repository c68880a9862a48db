//! The flags that choose a server's ports.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::Result;
use banqi_host::Tls;
use banqi_runtime::{HttpPort, PortSettings, Ports, address, admin_token};
use banqi_store::Location;

use crate::output::note;

#[derive(clap::Args)]
#[command(next_help_heading = "Ports")]
pub(crate) struct PortArgs {
    /// Where players connect, such as 0.0.0.0:7733 [default: 127.0.0.1:7733; for `run`, any free
    /// port if banqi starts them all]
    #[arg(long, value_name = "ADDR", value_parser = parse_players_address)]
    pub(crate) listen: Option<SocketAddr>,
    /// Where the pages and the API are served [default: 127.0.0.1:7780; for `run`, only with a
    /// remote player or a manual start]
    #[arg(long, value_name = "ADDR", value_parser = parse_http_address)]
    pub(crate) http: Option<SocketAddr>,
    /// Use TLS on both ports, with this PEM certificate and its chain
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    token_file: TokenFileArgs,
}

#[derive(clap::Args)]
pub(crate) struct TokenFileArgs {
    /// The file with the admin token [default: the database's name with .admin-token, or for
    /// PostgreSQL banqi.admin-token]
    #[arg(long, value_name = "FILE", global = true)]
    admin_token_file: Option<PathBuf>,
}

impl PortArgs {
    /// Binds the port for `players`, and for HTTP the one of `--http` or else `default_http`.
    pub(crate) fn bind(
        &self,
        players: SocketAddr,
        default_http: HttpPort,
        db: &Location,
    ) -> Result<Ports> {
        let tls = match self.tls_cert.as_ref().zip(self.tls_key.as_ref()) {
            Some((certificate, key)) => Some(Tls::load(certificate, key)?),
            None => None,
        };
        let is_public = |address: SocketAddr| !address.ip().is_loopback();
        if tls.is_none() && (is_public(players) || self.http.is_some_and(is_public)) {
            note!("Note: without --tls-cert and --tls-key, tokens cross the network unencrypted.");
        }

        let settings = PortSettings {
            players,
            http: self.http.map_or(default_http, HttpPort::At),
            tls,
            token_file: self.token_file.path(db),
        };
        Ok(settings.bind()?)
    }
}

impl TokenFileArgs {
    /// Reads the token from the file that is named, or else from the environment, or else from the
    /// usual file.
    pub(crate) fn token(&self, db: &Location) -> Result<String> {
        if self.admin_token_file.is_none()
            && let Ok(token) = std::env::var("BANQI_ADMIN_TOKEN")
        {
            return Ok(token);
        }
        Ok(admin_token::read(&self.path(db))?)
    }

    fn path(&self, db: &Location) -> PathBuf {
        let given = self.admin_token_file.clone();
        given.unwrap_or_else(|| admin_token::default_path(db))
    }
}

pub(crate) fn parse_players_address(text: &str) -> Result<SocketAddr, String> {
    parse_address(text, address::PLAYERS.port())
}

pub(crate) fn parse_http_address(text: &str) -> Result<SocketAddr, String> {
    parse_address(text, address::HTTP.port())
}

/// Reads `HOST:PORT`, a host alone, or a port alone for loopback.
fn parse_address(text: &str, usual_port: u16) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok(address::loopback(port));
    }
    let resolved = text
        .to_socket_addrs()
        .or_else(|_| (text, usual_port).to_socket_addrs());

    // `localhost` names both loopbacks, and clients are likelier to try IPv4.
    let preferred = resolved
        .into_iter()
        .flatten()
        .min_by_key(SocketAddr::is_ipv6);
    preferred.ok_or_else(|| {
        format!(
            "write 127.0.0.1:{usual_port} for this machine only, or 0.0.0.0:{usual_port} for the network"
        )
    })
}
