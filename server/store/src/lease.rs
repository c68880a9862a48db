//! Which server hosts which tournament.
//!
//! A server gets a new epoch when it starts, and leases tournaments under it. Each of its writes
//! locks its row of `servers`, so none gets through once another has deleted that row. That alone
//! keeps the records safe; the times here only say when it is done.

use std::collections::HashMap;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};

use crate::columns::signed;
use crate::error::{Fault, StoreError};
use crate::open::Store;
use crate::sql::{Either, Transaction, only, values};
use crate::tournaments::{Counter, take_ids};

const BEAT: Duration = Duration::from_millis(500);
/// A server whose beats another has seen stand still for this long is taken over.
const LEASE: Duration = Duration::from_secs(4);
/// After so long without a look the database may have been away, for which no holder is blamed.
const BLIND: Duration = Duration::from_millis(1500);
/// A server that cannot beat for this long lets its players go, to look for its successor.
const CUT_OFF: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct Tenure {
    pub(crate) epoch: i64,
    is_over: watch::Sender<bool>,
}

impl Tenure {
    /// `name` is that of its connections to PostgreSQL.
    pub(crate) async fn begin(transaction: &mut Transaction, name: &str) -> Result<Self, Fault> {
        if let Either::Sqlite(_) = transaction {
            // The lock on the file shows that they are gone.
            transaction.execute("DELETE FROM servers", &[]).await?;
        }
        let epoch = signed(take_ids(transaction, Counter::Servers, 1).await?.start);
        transaction
            .execute(
                "INSERT INTO servers (epoch, name, beats) VALUES ($1, $2, 0)",
                values![epoch, name],
            )
            .await?;
        Ok(Self {
            epoch,
            is_over: watch::Sender::new(false),
        })
    }

    pub(crate) fn end(&self) -> Fault {
        self.is_over.send_replace(true);
        Fault::Replaced
    }
}

/// One server's wish to host one tournament.
#[derive(Debug)]
pub struct Claim {
    tournament: String,
    is_new: bool,
    seen: Option<Stillness>,
}

/// A holder's epoch and beats, as they were seen at every look between two times.
#[derive(Clone, Copy, Debug)]
struct Stillness {
    pulse: (i64, i64),
    since: Instant,
    until: Instant,
}

/// Who held each tournament at one moment. One look serves any number of claims.
#[derive(Debug)]
pub struct Leases {
    /// The epoch, beats and name of another server.
    holders: HashMap<String, (i64, i64, String)>,
    at: Instant,
}

impl Claim {
    /// How often to try.
    pub const INTERVAL: Duration = BEAT;

    pub fn new(tournament: &str) -> Self {
        Self {
            tournament: tournament.into(),
            is_new: true,
            seen: None,
        }
    }
}

impl Store {
    pub async fn leases(&self) -> Result<Leases, StoreError> {
        let sql = "SELECT tournament, epoch, beats, name FROM leases JOIN servers USING (epoch) WHERE epoch <> $1";
        let at = Instant::now();
        let rows: Vec<(String, i64, i64, String)> = self
            .in_time(self.pool.fetch(sql, values![self.epoch()]))
            .await?;
        let holder = |(tournament, epoch, beats, name)| (tournament, (epoch, beats, name));
        Ok(Leases {
            holders: rows.into_iter().map(holder).collect(),
            at,
        })
    }

    /// Whether this server now has the lease.
    pub async fn claim(&self, claim: &mut Claim, leases: &Leases) -> Result<bool, StoreError> {
        self.in_time(self.try_claim(claim, leases)).await
    }

    /// As [`Store::claim`], for a server that will not stand by.
    pub async fn claim_once(&self, tournament: &str) -> Result<bool, StoreError> {
        self.claim(&mut Claim::new(tournament), &self.leases().await?)
            .await
    }

    async fn in_time<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, StoreError> {
        timeout(LEASE, work)
            .await
            .unwrap_or(Err(Fault::Silent))
            .map_err(|fault| self.error(fault))
    }

    async fn try_claim(&self, claim: &mut Claim, leases: &Leases) -> Result<bool, Fault> {
        let (own, name, until) = (self.epoch(), &*claim.tournament, leases.at);
        let holder = leases.holders.get(name);
        if let Some(&(epoch, beats, ref holder)) = holder {
            let pulse = (epoch, beats);
            let still = claim
                .seen
                .filter(|seen| seen.pulse == pulse && until - seen.until < BLIND);
            let since = still.map_or(until, |seen| seen.since);
            claim.seen = Some(Stillness {
                pulse,
                since,
                until,
            });
            // A server that restarts after a crash need not wait for its former self.
            let is_gone = std::mem::take(&mut claim.is_new) && !self.is_connected(holder).await?;
            if !is_gone && until - since < LEASE {
                return Ok(false);
            }
            // A frozen server may be in the middle of a transaction, with its row locked.
            let sql = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1 AND usename = current_user";
            self.pool.fetch::<(bool,)>(sql, values![&**holder]).await?;
        }
        let mut transaction = self.begin_hosting().await?;
        if let Some(&(epoch, beats, _)) = holder {
            transaction
                .execute(
                    "DELETE FROM servers WHERE epoch = $1 AND beats = $2",
                    values![epoch, beats],
                )
                .await?;
        }
        let sql = "DELETE FROM leases WHERE tournament = $1 AND (epoch = $2 OR epoch NOT IN (SELECT epoch FROM servers))";
        transaction.execute(sql, values![name, own]).await?;
        let sql = "INSERT INTO leases (tournament, epoch) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        let is_won = transaction.execute(sql, values![name, own]).await? == 1;
        transaction.commit().await.map(|()| is_won)
    }

    async fn is_connected(&self, server: &str) -> Result<bool, Fault> {
        let sql = "SELECT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = $1)";
        only(self.pool.fetch(sql, values![server]).await?).map(|(is_connected,)| is_connected)
    }

    /// Renews this server's leases, and returns when it must stop hosting. On SQLite that is never.
    pub async fn hold_leases(&self) {
        let (Some(tenure), Either::Postgres(_)) = (&self.tenure, &self.pool) else {
            return std::future::pending().await;
        };
        let beat = async {
            let mut last = Instant::now();
            loop {
                let sql = "UPDATE servers SET beats = beats + 1 WHERE epoch = $1 RETURNING beats";
                match timeout(
                    LEASE / 2,
                    self.pool.fetch::<(i64,)>(sql, values![tenure.epoch]),
                )
                .await
                {
                    Ok(Ok(rows)) if rows.is_empty() => break,
                    Ok(Ok(_)) => last = Instant::now(),
                    _ if last.elapsed() >= CUT_OFF => break,
                    _ => {}
                }
                sleep(BEAT).await;
            }
        };
        let mut is_over = tenure.is_over.subscribe();
        tokio::select! {
            () = beat => drop(tenure.end()),
            _ = is_over.wait_for(|&is_over| is_over) => {}
        }
    }

    pub fn has_lost_leases(&self) -> bool {
        self.tenure
            .as_ref()
            .is_some_and(|tenure| *tenure.is_over.borrow())
    }

    /// Lets a standby take over at once. Nothing can be hosted with this store afterwards.
    pub async fn release_leases(&self) {
        if let Either::Postgres(_) = self.pool {
            let sql = "DELETE FROM servers WHERE epoch = $1 RETURNING epoch";
            let _ = timeout(BEAT, self.pool.fetch::<(i64,)>(sql, values![self.epoch()])).await;
        }
    }

    pub(crate) fn epoch(&self) -> i64 {
        self.tenure.as_ref().map_or(0, |tenure| tenure.epoch)
    }

    /// A transaction in which to change tournaments, behind the fence.
    pub(crate) async fn begin_hosting(&self) -> Result<Transaction, Fault> {
        let mut transaction = self.writer.begin_writing().await?;
        if let (Some(tenure), Either::Postgres(_)) = (&self.tenure, &transaction) {
            let sql = "SELECT epoch FROM servers WHERE epoch = $1 FOR KEY SHARE";
            if transaction
                .fetch::<(i64,)>(sql, values![tenure.epoch])
                .await?
                .is_empty()
            {
                return Err(tenure.end());
            }
        }
        Ok(transaction)
    }
}
