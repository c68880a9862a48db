//! A server's ports. They are bound before anything is stored.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use banqi_host::Tls;
use banqi_store::Location;
use tokio::net::TcpListener;

use super::admin_token::TokenFileArgs;
use crate::output::note;

pub(crate) const ANY_PORT: SocketAddr = loopback(0);
pub(crate) const PLAYERS: SocketAddr = loopback(banqi_protocol::DEFAULT_PORT);
pub(crate) const HTTP: SocketAddr = loopback(banqi_web::DEFAULT_PORT);

const fn loopback(port: u16) -> SocketAddr {
    SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ports")]
pub(crate) struct DoorArgs {
    /// Where players connect, such as 0.0.0.0:7733 [default: 127.0.0.1:7733; for `run`, any free
    /// port if banqi starts them all]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    pub(crate) listen: Option<SocketAddr>,
    /// Where the pages and the API are served [default: 127.0.0.1:7780; for `run`, only with a remote player or a
    /// manual start]
    #[arg(long, value_name = "ADDR", value_parser = |text: &str| resolve(text, HTTP.port()))]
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

pub(crate) struct Doors {
    pub(super) players: TcpListener,
    pub(super) http: Option<TcpListener>,
    pub(super) tls: Option<Tls>,
    pub(super) token_file: PathBuf,
}

/// What becomes of HTTP without `--http`.
#[derive(Clone, Copy)]
pub(crate) enum DefaultHttp {
    Off,
    /// The usual port, or any other if that is taken.
    IfFree,
    Usual,
}

impl DoorArgs {
    pub(crate) fn bind(
        &self,
        players: SocketAddr,
        default: DefaultHttp,
        db: &Location,
    ) -> Result<Doors> {
        let files = self.tls_cert.as_ref().zip(self.tls_key.as_ref());
        let tls = files
            .map(|(certificate, key)| Tls::load(certificate, key))
            .transpose()?;
        let is_public = |address: SocketAddr| !address.ip().is_loopback();
        if tls.is_none() && (is_public(players) || self.http.is_some_and(is_public)) {
            note!("Note: without --tls-cert and --tls-key, tokens cross the network unencrypted.");
        }
        let players = bind(players, "--listen")?;
        let http = match (self.http, default) {
            (None, DefaultHttp::Off) => None,
            (None, DefaultHttp::IfFree) => Some(match bind(HTTP, "--http") {
                Ok(listener) => listener,
                Err(_) => bind(ANY_PORT, "--http")?,
            }),
            (asked, _) => Some(bind(asked.unwrap_or(HTTP), "--http")?),
        };
        Ok(Doors {
            players,
            http,
            tls,
            token_file: self.token_file.path(db),
        })
    }
}

/// Where [`Doors`] were.
pub(super) struct Ports {
    players: SocketAddr,
    http: Option<SocketAddr>,
    tls: Option<Tls>,
    token_file: PathBuf,
}

impl Ports {
    pub(super) fn bind_again(&self) -> Result<Doors> {
        let http = self
            .http
            .map(|address| bind(address, "--http"))
            .transpose()?;
        Ok(Doors {
            players: bind(self.players, "--listen")?,
            http,
            tls: self.tls.clone(),
            token_file: self.token_file.clone(),
        })
    }
}

impl Doors {
    pub(super) fn ports(&self) -> Result<Ports> {
        let http = self
            .http
            .as_ref()
            .map(TcpListener::local_addr)
            .transpose()?;
        Ok(Ports {
            players: self.players.local_addr()?,
            http,
            tls: self.tls.clone(),
            token_file: self.token_file.clone(),
        })
    }

    pub(crate) fn for_players(address: SocketAddr) -> Result<Self> {
        let players = bind(address, "--listen")?;
        Ok(Self {
            players,
            http: None,
            tls: None,
            token_file: PathBuf::new(),
        })
    }
}

/// `HOST:PORT`, a host alone, or a port alone for loopback.
pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, String> {
    resolve(text, PLAYERS.port())
}

fn resolve(text: &str, port: u16) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok(loopback(port));
    }
    let resolved = text
        .to_socket_addrs()
        .or_else(|_| (text, port).to_socket_addrs());
    // `localhost` names both loopbacks, and clients are likelier to try IPv4.
    let preferred = resolved
        .ok()
        .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    preferred.ok_or_else(|| {
        format!("write 127.0.0.1:{port} for this machine only, or 0.0.0.0:{port} for the network")
    })
}

pub(crate) fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let listen = || {
        let socket = if address.is_ipv4() {
            tokio::net::TcpSocket::new_v4()
        } else {
            tokio::net::TcpSocket::new_v6()
        }?;
        // So that a restart finds its port free. On Windows this would let two servers share it.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        // After a restart every player comes back at once.
        socket.listen(4096)
    };
    listen().map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "{address} is already in use, perhaps by another banqi; stop that program, or choose \
             another port with {flag}"
        ),
        _ => anyhow!("cannot listen on {address}: {cause}; choose another address with {flag}"),
    })
}

/// Where a client on this machine finds a server that listens on `address`.
pub(super) fn own_address(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(ip) if ip.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}
