//! Hosting any number of tournaments until stopped, as `serve` does.

use std::cell::RefCell;

use banqi_host::{AtTheEnd, Server};
use banqi_store::Claim;
use banqi_tournament::Tournament;
use banqi_web::Creation;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, sleep};
use tokio_util::sync::CancellationToken;

use crate::creation::create;
use crate::error::RuntimeError;
use crate::hosted::{HostedTournament, Observer};
use crate::notice::Notice;
use crate::outage::Patience;
use crate::pending::{Findings, KnownNames, PendingTournaments};
use crate::plan::Plan;
use crate::runtime::Runtime;
use crate::standby::{CANNOT_TAKE_OVER, outlast};

/// Hosts `plans` and every tournament of `admin create`, until `stop` is cancelled.
///
/// A tournament that fails is set aside, and the others play on.
///
/// # Errors
/// Fails at the start if a plan does not fit the stored tournament of its name, since whoever has
/// just typed the command can best mend that. Fails at the end if a SQLite file was lost.
pub async fn serve<O: Observer + Send + 'static>(
    runtime: &mut Runtime,
    plans: &[Plan],
    stop: &CancellationToken,
    observe: fn(&Tournament) -> O,
) -> Result<(), RuntimeError> {
    loop {
        let service = Service {
            stop: runtime.hold_leases(stop),
            observe,
            known: KnownNames::default(),
            running: RefCell::default(),
        };
        let run = Box::pin(service.run(runtime, plans));
        let served = service.stop.run_until_cancelled(run).await;
        service.stop.cancel();
        let mut running = service.running.take();
        while running.join_next().await.is_some() {}

        let restart = runtime.restart_if_leases_are_lost(Patience::AllFaults, stop);
        if !restart.await? {
            return served.unwrap_or(Ok(()));
        }
    }
}

struct Service<O> {
    observe: fn(&Tournament) -> O,
    /// It is cancelled when this server must stop hosting.
    stop: CancellationToken,
    known: KnownNames,
    running: RefCell<JoinSet<()>>,
}

impl<O: Observer + Send + 'static> Service<O> {
    /// Returns only if the service fails.
    async fn run(&self, runtime: &mut Runtime, plans: &[Plan]) -> Result<(), RuntimeError> {
        let mut named = Vec::new();
        for plan in plans {
            named.push(plan.clone().named_as_in(&runtime.store).await?);
        }
        let mut pending = PendingTournaments::new(&named, &self.known);
        let findings = first_look(runtime, &mut pending).await?;
        let (creation_sender, creations) = mpsc::unbounded_channel();
        runtime.open_ports(Some(creation_sender)).await?;
        (runtime.notify)(Notice::Listening(runtime.address()));
        self.take_on(runtime, findings);

        // These run side by side, so that storing a large tournament delays no takeover.
        tokio::try_join!(
            self.take_creations(runtime, creations),
            self.keep_looking(runtime, &mut pending),
        )?;
        std::future::pending().await
    }

    async fn take_creations(
        &self,
        runtime: &Runtime,
        mut creations: mpsc::UnboundedReceiver<Creation>,
    ) -> Result<(), RuntimeError> {
        while let Some(creation) = creations.recv().await {
            if let Some(hosted) = create(runtime, &self.known, creation).await {
                self.start(runtime, hosted);
            }
        }
        Ok(())
    }

    async fn keep_looking(
        &self,
        runtime: &Runtime,
        pending: &mut PendingTournaments<'_>,
    ) -> Result<(), RuntimeError> {
        // Only PostgreSQL can have other servers, whose tournaments may come to this one.
        let is_shared = runtime.store.location().path().is_none();
        let mut reporter = runtime.store.reporter(CANNOT_TAKE_OVER);
        let mut looks = interval(Claim::INTERVAL);
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            looks.tick().await;
            if is_shared {
                let mut findings = Findings::default();
                let looked = pending.look(runtime, &mut findings).await;
                self.take_on(runtime, findings);
                outlast(looked, &mut reporter)?;
            }

            // A task that has panicked ends the service.
            while let Some(ended) = self.running.borrow_mut().try_join_next() {
                ended?;
            }
        }
    }

    fn take_on(&self, runtime: &Runtime, findings: Findings) {
        for failure in findings.failed {
            let give_up = set_aside(&runtime.server, failure.tournament, &failure.error);
            let give_up = self.stop.clone().run_until_cancelled_owned(give_up);
            self.running.borrow_mut().spawn(async {
                give_up.await;
            });
        }
        for hosted in findings.ready {
            self.start(runtime, hosted);
        }
    }

    fn start(&self, runtime: &Runtime, hosted: HostedTournament) {
        let name = hosted.name().to_owned();
        let observer = (self.observe)(hosted.tournament());
        runtime.announce_links(hosted.tournament().stored());
        let play = hosted.play(AtTheEnd::Stay, observer, self.stop.clone());

        let server = runtime.server.clone();
        let store = runtime.store.clone();
        let stop = self.stop.clone();
        self.running.borrow_mut().spawn(async move {
            // Every tournament fails when the leases are lost, and the whole server then starts anew.
            if let Err(error) = play.await
                && !store.leases().are_lost()
            {
                let give_up = set_aside(&server, name, &error);
                stop.run_until_cancelled(give_up).await;
            }
        });
    }
}

async fn first_look(
    runtime: &Runtime,
    pending: &mut PendingTournaments<'_>,
) -> Result<Findings, RuntimeError> {
    let mut reporter = runtime.store.reporter(CANNOT_TAKE_OVER);
    let mut findings = Findings::default();
    while outlast(pending.look(runtime, &mut findings).await, &mut reporter)?.is_none() {
        sleep(Claim::INTERVAL).await;
    }

    let failed = &mut findings.failed;
    match failed
        .iter()
        .position(|failure| failure.has_file && failure.error.is_refusal())
    {
        Some(wrong_file) => Err(failed.remove(wrong_file).error),
        None => Ok(findings),
    }
}

/// Sets the tournament aside at once. The future gives up its lease, so that a standby may try it.
fn set_aside(
    server: &Server,
    tournament: String,
    error: &RuntimeError,
) -> impl Future<Output = ()> + use<> {
    let fault = error.store_error().map(|error| error.fault.clone());
    server.set_aside(&tournament, error.to_string(), fault);

    let server = server.clone();
    async move { server.give_up_lease(&tournament).await }
}
