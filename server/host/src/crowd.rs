//! Connections that have shown no right to stay. When there are too many, the oldest from the
//! busiest address goes, so that a newcomer always gets its chance to log in.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

#[derive(Debug)]
pub(crate) struct Crowd {
    most: usize,
    members: Mutex<Members>,
}

#[derive(Debug, Default)]
struct Members {
    by_network: HashMap<IpAddr, BTreeMap<u64, CancellationToken>>,
    count: usize,
    tickets_given: u64,
}

/// A place in the crowd, until it is dropped.
#[derive(Debug)]
pub struct Ticket {
    crowd: Arc<Crowd>,
    network: IpAddr,
    number: u64,
    evicted: CancellationToken,
}

/// One subscriber commonly has a whole IPv6 /64.
pub(crate) fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address @ IpAddr::V4(_) => address,
    }
}

impl Crowd {
    pub(crate) fn new(most: usize) -> Arc<Self> {
        Arc::new(Self {
            most,
            members: Mutex::default(),
        })
    }

    /// `evicted` is cancelled if the connection must make room.
    pub(crate) fn enter(self: &Arc<Self>, address: IpAddr, evicted: CancellationToken) -> Ticket {
        let mut members = crate::lock(&self.members);
        if members.count >= self.most {
            members.evict();
        }
        members.count += 1;
        members.tickets_given += 1;
        let (network, number) = (network_of(address), members.tickets_given);
        members
            .by_network
            .entry(network)
            .or_default()
            .insert(number, evicted.clone());
        Ticket {
            crowd: Arc::clone(self),
            network,
            number,
            evicted,
        }
    }

    /// False if there is nobody to evict.
    pub(crate) fn evict(&self) -> bool {
        crate::lock(&self.members).evict()
    }
}

impl Members {
    fn evict(&mut self) -> bool {
        let oldest = |(&network, tickets): (_, &BTreeMap<u64, _>)| {
            Some((
                tickets.len(),
                std::cmp::Reverse(*tickets.first_key_value()?.0),
                network,
            ))
        };
        let chosen = self.by_network.iter().filter_map(oldest).max();
        let evicted = chosen.and_then(|(_, number, network)| self.remove(network, number.0));
        evicted.inspect(CancellationToken::cancel).is_some()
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
    pub fn evicted(&self) -> CancellationToken {
        self.evicted.clone()
    }

    /// A way to come back into the crowd, having left it.
    pub(crate) fn reentry(&self) -> impl FnOnce() -> Self + use<> {
        let (crowd, network, evicted) = (Arc::clone(&self.crowd), self.network, self.evicted());
        move || crowd.enter(network, evicted)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        crate::lock(&self.crowd.members).remove(self.network, self.number);
    }
}
