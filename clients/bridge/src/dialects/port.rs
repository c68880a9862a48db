//! A loopback port to which one engine connects.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::{TcpListener, TcpStream};

use crate::fault::Fault;
use crate::process::Process;

#[derive(Debug)]
pub(super) struct Port {
    listener: TcpListener,
    pub(super) address: SocketAddr,
}

impl Port {
    pub(super) fn open() -> Result<Self, Fault> {
        let open = || -> io::Result<Self> {
            let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            listener.set_nonblocking(true)?;
            Ok(Self {
                address: listener.local_addr()?,
                listener: TcpListener::from_std(listener)?,
            })
        };
        open().map_err(Fault::io("listen for the engine"))
    }

    /// Waits for the engine to connect, or to end.
    pub(super) async fn accept(self, engine: &mut Process) -> Result<TcpStream, Fault> {
        let cannot_accept = Fault::io("accept the engine");
        let (stream, _) = tokio::select! {
            accepted = self.listener.accept() => accepted.map_err(&cannot_accept)?,
            status = engine.exit() => return Err(Fault::Ended(status?)),
        };
        stream.set_nodelay(true).map_err(cannot_accept)?;
        Ok(stream)
    }
}
