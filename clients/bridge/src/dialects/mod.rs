//! What each kind of engine is told, and how its answers are read.

mod banqi;
mod dialect;
pub(crate) mod file;
mod folder;
pub(crate) mod mgtp;
mod port;
mod sideways;
pub(crate) mod socket;
pub(crate) mod socket_messages;
pub(crate) mod uci;
pub(crate) mod wakasagi;

pub(crate) use self::dialect::{Answer, Dialect, Launch, View, bring_to_position};
use crate::protocol::Protocol;

/// Work that can be done with any dialect.
pub(crate) trait WithDialect {
    type Output;

    fn run<D: Dialect>(&mut self) -> impl Future<Output = Self::Output> + Send;
}

pub(crate) async fn dispatch<W: WithDialect>(protocol: Protocol, work: &mut W) -> W::Output {
    match protocol {
        Protocol::Mgtp => work.run::<mgtp::Mgtp>().await,
        Protocol::SocketNumeric | Protocol::SocketText => work.run::<socket::Socket>().await,
        Protocol::Wakasagi => work.run::<wakasagi::Wakasagi>().await,
        Protocol::File => work.run::<file::Files>().await,
        Protocol::Uci => work.run::<uci::Uci>().await,
        Protocol::Banqi => work.run::<banqi::Banqi>().await,
    }
}
