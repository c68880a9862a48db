//! Watches, even while nothing is played, that a server can still host in its database.

use std::convert::Infallible;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use crate::db::{Database, Pool, RenewablePool, postgres};
use crate::error::{Fault, FaultKind};
use crate::tables::leases::{GIVE_UP_AFTER, HEARTBEAT_INTERVAL, LONGEST_HEARTBEAT};
use crate::tables::servers;

/// How often a server on PostgreSQL checks that it could log in anew and write.
const REHEARSAL_INTERVAL: Duration = Duration::from_secs(5);
const FILE_CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// Keeps the server's leases alive, and returns once its epoch has ended.
pub(crate) async fn run(db: &Database) {
    let Some(epoch) = &db.epoch else {
        return std::future::pending().await;
    };
    let watch = async {
        match &db.pool {
            Pool::Sqlite(_) => watch_the_file(db).await,
            Pool::Postgres(pool) => tokio::select! {
                fault = beat_until_lost(db) => fault,
                never = keep_rehearsing(db, pool) => match never {},
            },
        }
    };
    tokio::select! {
        fault = watch => epoch.end(&fault),
        () = epoch.ended() => {}
    }
}

async fn watch_the_file(db: &Database) -> Fault {
    loop {
        if let Err(fault) = db.check_file() {
            return fault;
        }
        sleep(FILE_CHECK_INTERVAL).await;
    }
}

async fn beat_until_lost(db: &Database) -> Fault {
    let mut reporter = db.health.reporter("This server cannot renew its leases");
    let mut last_beat = Instant::now();
    loop {
        match beat(db).await {
            Ok(()) => {
                last_beat = Instant::now();
                reporter.succeeded();
            }
            Err(fault) if fault.kind() != FaultKind::Transient => return fault,
            Err(fault) if last_beat.elapsed() >= GIVE_UP_AFTER => return fault,
            Err(fault) => reporter.failed(&db.error(fault)),
        }
        sleep(HEARTBEAT_INTERVAL).await;
    }
}

async fn beat(db: &Database) -> Result<(), Fault> {
    let beat = servers::beat(&db.pool, db.epoch_number());
    timeout(LONGEST_HEARTBEAT, beat).await.unwrap_or_else(|_| {
        db.pool.renew();
        Err(Fault::Silent)
    })
}

/// A standby writes next to nothing, so it would learn of a lost right only when it is needed. A
/// failure here is only reported, since a host may still play on with the connections that it has.
async fn keep_rehearsing(db: &Database, pool: &RenewablePool) -> Infallible {
    let mut reporter = db
        .health
        .reporter("Until that is mended, this server cannot be relied on to host");
    loop {
        sleep(REHEARSAL_INTERVAL).await;
        match postgres::rehearse(pool).await {
            Ok(()) if reporter.succeeded() => tracing::warn!("this server is fit to host again"),
            Ok(()) => {}
            Err(fault) => reporter.failed(&db.name_in(fault)),
        }
    }
}
