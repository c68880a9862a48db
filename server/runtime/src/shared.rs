//! Working on a match together with other machines, as `match --share` does.

use std::time::Duration;

use banqi_host::{PreparedWorker, Server};
use banqi_store::{Access, Location, Store};
use banqi_tournament::SharedMatch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::address;
use crate::error::RuntimeError;
use crate::hosted::{Ending, Observer, supervise};
use crate::plan::Plan;

/// A database that has failed must not keep Ctrl-C from ending the command.
const LONGEST_LEAVING: Duration = Duration::from_secs(2);

/// A name that tells this worker from all others: that of its machine, and its process id.
pub fn default_worker_name() -> String {
    let machine = sysinfo::System::host_name().unwrap_or_else(|_| "worker".into());
    format!("{machine}-{}", std::process::id())
}

/// Plays pairs of the match until it is over or `stop` is cancelled. `db` must be PostgreSQL, and
/// both players must be local. `observe` is given the match as this worker finds it.
pub async fn work_on_shared_match<O: Observer>(
    db: &Location,
    plan: &Plan,
    worker_name: String,
    stop: &CancellationToken,
    observe: impl FnOnce(&SharedMatch) -> O,
) -> Result<Ending, RuntimeError> {
    let store = Store::open(db, Access::Share).await?;
    let ending = work(&store, plan, worker_name, stop, observe).await;
    let _ = timeout(LONGEST_LEAVING, store.close()).await;
    ending
}

async fn work<O: Observer>(
    store: &Store,
    plan: &Plan,
    name: String,
    stop: &CancellationToken,
    observe: impl FnOnce(&SharedMatch) -> O,
) -> Result<Ending, RuntimeError> {
    // Nothing listens at this address, since nobody connects from outside.
    let server = Server::new(store.clone(), address::ANY_PORT);
    let join = Box::pin(async {
        let (setup, logins) = plan.clone().named_as_in(store).await?.into_setup(&server);
        let prepared = PreparedWorker::join(&server, setup, name).await?;
        Ok::<_, RuntimeError>((prepared, logins))
    });
    let Some((prepared, logins)) = stop.run_until_cancelled(join).await.transpose()? else {
        return Ok(Ending::Interrupted);
    };

    let worker = prepared.worker().clone();
    let observer = observe(worker.state());
    let games_at_once = prepared.games_at_once();
    let run = |events| prepared.run(events);
    let ending = supervise(run, &logins, games_at_once, observer, stop.clone()).await;

    let _ = timeout(LONGEST_LEAVING, worker.leave()).await;
    ending
}
