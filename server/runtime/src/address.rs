//! The usual addresses, and listening on one.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use tokio::net::{TcpListener, TcpSocket};

pub const ANY_PORT: SocketAddr = loopback(0);
pub const PLAYERS: SocketAddr = loopback(banqi_protocol::DEFAULT_PORT);
pub const HTTP: SocketAddr = loopback(banqi_web::DEFAULT_PORT);

/// The queue of new connections is long, because after a restart every player comes back at once.
const BACKLOG: u32 = 4096;

pub const fn loopback(port: u16) -> SocketAddr {
    SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port)
}

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error(
        "{address} is already in use, perhaps by another banqi; stop that program, or choose \
         another port with {flag}"
    )]
    InUse {
        address: SocketAddr,
        flag: &'static str,
    },
    #[error("cannot listen on {address}: {cause}; choose another address with {flag}")]
    Other {
        address: SocketAddr,
        flag: &'static str,
        cause: io::Error,
    },
}

/// A listening socket, and the address that it got.
#[derive(Debug)]
pub struct Bound {
    pub listener: TcpListener,
    pub address: SocketAddr,
}

/// Listens on `address`. If that fails, the error tells the user to change `flag`.
pub fn bind(address: SocketAddr, flag: &'static str) -> Result<Bound, ListenError> {
    listen(address).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => ListenError::InUse { address, flag },
        _ => ListenError::Other {
            address,
            flag,
            cause,
        },
    })
}

fn listen(address: SocketAddr) -> io::Result<Bound> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    // This lets a restart find its port free. On Windows it would let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;

    let listener = socket.listen(BACKLOG)?;
    let address = listener.local_addr()?;
    Ok(Bound { listener, address })
}

/// Where a client on this machine finds a server that listens on `address`.
pub(crate) fn seen_from_here(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(ip) if ip.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}
