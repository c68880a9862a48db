//! The table `leases`, which says which server hosts which tournament.
//!
//! A lease lasts as long as its server's epoch. The fence of that epoch alone keeps the records
//! safe. The times here only decide when one server ends another's epoch.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::servers;
use crate::db::{Database, Statement, Template, values};
use crate::error::{Fault, StoreError};

pub(crate) const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);
/// A heartbeat that takes longer is sent again, while there is still time to keep the leases.
pub(crate) const LONGEST_HEARTBEAT: Duration = Duration::from_secs(2);
/// A server is taken over once another has seen no heartbeat from it for this long.
const LEASE_TIME: Duration = Duration::from_secs(4);
/// After a longer gap between two looks, the wait for a takeover starts again. The database may
/// have been away, and then the holder could not beat.
const LONGEST_GAP: Duration = Duration::from_millis(1500);
/// A server that is cut off for this long lets its players go, so that they look for its successor.
pub(crate) const GIVE_UP_AFTER: Duration = Duration::from_secs(10);

/// One server's wish to host one tournament.
#[derive(Debug)]
pub struct Claim {
    tournament: String,
    is_first_look: bool,
    silence: Option<Silence>,
}

impl Claim {
    /// How often to try a claim.
    pub const INTERVAL: Duration = HEARTBEAT_INTERVAL;

    pub fn new(tournament: &str) -> Self {
        Self {
            tournament: tournament.into(),
            is_first_look: true,
            silence: None,
        }
    }

    /// Notes a look at the holder, and returns for how long its heartbeat has stood still.
    fn observe(&mut self, heartbeat: Heartbeat, now: Instant) -> Duration {
        let since = self
            .silence
            .filter(|seen| seen.heartbeat == heartbeat && now - seen.until < LONGEST_GAP)
            .map_or(now, |seen| seen.since);
        self.silence = Some(Silence {
            heartbeat,
            since,
            until: now,
        });
        now - since
    }
}

/// How many times the server of an epoch has shown that it is alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Heartbeat {
    epoch: i64,
    beats: i64,
}

/// A time in which every look at a holder found the same heartbeat.
#[derive(Clone, Copy, Debug)]
struct Silence {
    heartbeat: Heartbeat,
    since: Instant,
    until: Instant,
}

#[derive(Debug)]
struct Holder {
    server_name: String,
    heartbeat: Heartbeat,
}

/// The other servers that held leases at one moment. One look serves any number of claims.
#[derive(Debug)]
pub struct LeaseHolders {
    by_tournament: HashMap<String, Holder>,
    seen_at: Instant,
}

/// The queries of the table `leases`.
#[derive(Clone, Copy, Debug)]
pub struct Leases<'a> {
    db: &'a Database,
}

impl<'a> Leases<'a> {
    pub(crate) const fn new(db: &'a Database) -> Self {
        Self { db }
    }

    /// Looks up which tournaments other servers hold.
    pub async fn holders(self) -> Result<LeaseHolders, StoreError> {
        let sql = "SELECT tournament, epoch, beats, name FROM leases JOIN servers USING (epoch)
                   WHERE epoch <> $1";
        let values = values![self.db.epoch_number()];
        let seen_at = Instant::now();
        let rows = self.with_timeout(self.db.pool.fetch(sql, values)).await?;

        let mut by_tournament = HashMap::new();
        for (tournament, epoch, beats, server_name) in rows {
            let holder = Holder {
                server_name,
                heartbeat: Heartbeat { epoch, beats },
            };
            by_tournament.insert(tournament, holder);
        }
        Ok(LeaseHolders {
            by_tournament,
            seen_at,
        })
    }

    /// Takes the lease if it is free, or if its holder has been silent for long enough. Returns
    /// whether this server now has it.
    pub async fn claim(
        self,
        claim: &mut Claim,
        holders: &LeaseHolders,
    ) -> Result<bool, StoreError> {
        self.with_timeout(self.try_claim(claim, holders)).await
    }

    /// Tries a new claim once, for a server that will not stand by. Returns whether this server now
    /// has the lease.
    pub async fn claim_once(self, tournament: &str) -> Result<bool, StoreError> {
        let holders = self.holders().await?;
        self.claim(&mut Claim::new(tournament), &holders).await
    }

    /// Returns whether this server has been replaced, or cannot host in the database any more.
    pub fn are_lost(self) -> bool {
        self.db.cause_of_end().is_some()
    }

    /// Lets a standby take over at once. Nothing can be hosted with this store afterwards.
    pub async fn release(self) {
        if self.db.pool.is_postgres() {
            // If this fails, the standby takes over when the leases run out.
            let remove = servers::remove(&self.db.pool, self.db.epoch_number());
            let _ = timeout(HEARTBEAT_INTERVAL, remove).await;
        }
    }

    async fn try_claim(self, claim: &mut Claim, holders: &LeaseHolders) -> Result<bool, Fault> {
        let Some(holder) = holders.by_tournament.get(&claim.tournament) else {
            return self.take(&claim.tournament, None).await;
        };

        let silent_for = claim.observe(holder.heartbeat, holders.seen_at);
        // A server that restarts after a crash need not wait for its former self.
        let is_first_look = std::mem::take(&mut claim.is_first_look);
        let is_gone =
            is_first_look && !servers::is_connected(&self.db.pool, &holder.server_name).await?;
        if !is_gone && silent_for < LEASE_TIME {
            return Ok(false);
        }

        // A frozen server may be in the middle of a transaction, with its row locked.
        servers::disconnect(&self.db.pool, &holder.server_name).await?;
        self.take(&claim.tournament, Some(holder.heartbeat)).await
    }

    /// Ends the epoch of a silent holder, and takes the lease unless another server was quicker.
    async fn take(self, tournament: &str, silent: Option<Heartbeat>) -> Result<bool, Fault> {
        let mut transaction = self.db.begin_fenced().await?;
        if let Some(Heartbeat { epoch, beats }) = silent {
            servers::remove_if_silent(&mut transaction, epoch, beats).await?;
        }

        let lease = values![tournament, self.db.epoch_number()];
        let delete = "DELETE FROM leases WHERE tournament = $1
                      AND (epoch = $2 OR epoch NOT IN (SELECT epoch FROM servers))";
        transaction.execute(delete, lease).await?;
        let insert = "INSERT INTO leases (tournament, epoch) VALUES ($1, $2)
                      ON CONFLICT DO NOTHING";
        let is_won = transaction.execute(insert, lease).await? == 1;

        transaction.commit().await?;
        Ok(is_won)
    }

    async fn with_timeout<T>(
        self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, StoreError> {
        let answer = timeout(LEASE_TIME, work).await.unwrap_or_else(|_| {
            self.db.pool.renew();
            Err(Fault::Silent)
        });
        answer.map_err(|fault| self.db.error(fault))
    }
}

pub(crate) static GIVE_UP: Template = Template {
    name: "give up",
    sql: "DELETE FROM leases WHERE (tournament, epoch) IN (SELECT * FROM (VALUES {rows}) v)",
};

pub(crate) fn give_up(tournament: &str, epoch: i64) -> Statement {
    Statement::new(&GIVE_UP, values![tournament.to_owned(), epoch])
}
