//! The limit on connections that have shown no right to stay.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use crate::lock::lock;

/// When there are too many connections, it evicts the oldest from the busiest network. So a
/// newcomer always gets its chance to log in.
#[derive(Debug)]
pub(crate) struct ConnectionLimiter {
    most: usize,
    connections: Mutex<Connections>,
}

#[derive(Debug, Default)]
struct Connections {
    /// For each network, the number of each ticket and the token that evicts its holder.
    by_network: HashMap<IpAddr, BTreeMap<u64, CancellationToken>>,
    count: usize,
    tickets_given: u64,
}

/// A connection counts toward the limit for as long as it holds its ticket.
#[derive(Debug)]
pub struct Ticket {
    limiter: Arc<ConnectionLimiter>,
    network: IpAddr,
    number: u64,
    evicted: CancellationToken,
}

/// One subscriber commonly has a whole IPv6 /64, so that counts as one address.
pub(crate) fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address @ IpAddr::V4(_) => address,
    }
}

impl ConnectionLimiter {
    pub(crate) fn new(most: usize) -> Arc<Self> {
        Arc::new(Self {
            most,
            connections: Mutex::default(),
        })
    }

    /// Counts a connection. `evicted` is cancelled if it must later make room for another.
    pub(crate) fn admit(self: &Arc<Self>, address: IpAddr, evicted: CancellationToken) -> Ticket {
        let mut connections = lock(&self.connections);
        if connections.count >= self.most {
            connections.evict();
        }

        connections.count += 1;
        connections.tickets_given += 1;
        let network = network_of(address);
        let number = connections.tickets_given;
        connections
            .by_network
            .entry(network)
            .or_default()
            .insert(number, evicted.clone());
        Ticket {
            limiter: Arc::clone(self),
            network,
            number,
            evicted,
        }
    }

    /// Evicts one connection, and returns whether there was one.
    pub(crate) fn evict(&self) -> bool {
        lock(&self.connections).evict()
    }
}

impl Connections {
    fn evict(&mut self) -> bool {
        let oldest_of_each = self.by_network.iter().filter_map(|(&network, tickets)| {
            let (&oldest, _) = tickets.first_key_value()?;
            Some((tickets.len(), Reverse(oldest), network))
        });
        let Some((_, Reverse(number), network)) = oldest_of_each.max() else {
            return false;
        };
        if let Some(evicted) = self.remove(network, number) {
            evicted.cancel();
        }
        true
    }

    fn remove(&mut self, network: IpAddr, number: u64) -> Option<CancellationToken> {
        let tickets = self.by_network.get_mut(&network)?;
        let removed = tickets.remove(&number)?;
        if tickets.is_empty() {
            self.by_network.remove(&network);
        }
        self.count -= 1;
        Some(removed)
    }
}

impl Ticket {
    /// A token that is cancelled when this connection must make room.
    pub fn evicted(&self) -> CancellationToken {
        self.evicted.clone()
    }

    /// A way to get a new ticket for the same connection, after this one has been dropped.
    pub(crate) fn renewal(&self) -> impl FnOnce() -> Self + use<> {
        let limiter = Arc::clone(&self.limiter);
        let network = self.network;
        let evicted = self.evicted();
        move || limiter.admit(network, evicted)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.limiter.connections).remove(self.network, self.number);
    }
}
