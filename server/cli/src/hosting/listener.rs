use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Result, anyhow};
use banqi_protocol::DEFAULT_PORT;
use tokio::net::TcpListener;

use super::Contestant;

/// `HOST:PORT`, a host alone, or a port alone for loopback.
pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.parse() {
        return Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    }
    let resolved = text.to_socket_addrs().or_else(|_| (text, DEFAULT_PORT).to_socket_addrs());
    // `localhost` names both loopbacks, and clients are likelier to try IPv4.
    let preferred = resolved.ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    preferred.ok_or("write 127.0.0.1:7733 for this machine only, or 0.0.0.0:7733 for the network")
}

/// With only local players any free port will do, so that several servers can run side by side.
pub(crate) fn address_for(asked: Option<SocketAddr>, contestants: &[Contestant]) -> SocketAddr {
    let has_remote = contestants.iter().any(|player| matches!(player, Contestant::Remote(_)));
    let port = if has_remote { DEFAULT_PORT } else { 0 };
    asked.unwrap_or(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port))
}

/// The first player under whose name a stranger could log in.
pub(crate) fn unprotected(address: SocketAddr, contestants: &[Contestant]) -> Option<usize> {
    let open = contestants.iter().position(|player| matches!(player, Contestant::Remote(None)));
    open.filter(|_| !address.ip().is_loopback())
}

pub(crate) async fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "{address} is already in use, perhaps by another banqi; stop that program, or choose \
             another port with --listen"
        ),
        _ => anyhow!("cannot listen on {address}: {cause}; choose another address with --listen"),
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
