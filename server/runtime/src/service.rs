//! Hosting any number of tournaments until stopped, as `serve` does.

use banqi_config::TournamentFile;
use banqi_host::AtTheEnd;
use banqi_store::Claim;
use banqi_tournament::{PlayerKind, Tournament};
use banqi_web::Creation;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::MissedTickBehavior;
use tokio_util::sync::CancellationToken;

use crate::error::RuntimeError;
use crate::hosted::{HostedTournament, Observer};
use crate::notice::Notice;
use crate::pending::{Findings, PendingTournaments};
use crate::plan::Plan;
use crate::runtime::Runtime;

/// Hosts `plans` and every tournament of `admin create`, until `stop` is cancelled.
///
/// A tournament that fails is set aside, and the others play on.
///
/// # Errors
/// Fails at the start if the database does, or if a plan does not fit the stored tournament of its
/// name. Whoever has just typed the command can best mend that.
pub async fn serve<O: Observer + Send + 'static>(
    runtime: &mut Runtime,
    plans: &[Plan],
    stop: &CancellationToken,
    observe: fn(&Tournament) -> O,
) -> Result<(), RuntimeError> {
    loop {
        let mut service = Service {
            stop: runtime.hold_leases(stop),
            runtime,
            observe,
            pending: PendingTournaments::new(plans),
            running: JoinSet::new(),
        };
        let served = service.run().await;
        service.stop.cancel();
        while service.running.join_next().await.is_some() {}

        if !runtime.restart_if_replaced(stop).await? {
            return served;
        }
    }
}

struct Service<'a, O> {
    runtime: &'a mut Runtime,
    observe: fn(&Tournament) -> O,
    /// It is cancelled when this server must stop hosting.
    stop: CancellationToken,
    pending: PendingTournaments,
    running: JoinSet<()>,
}

impl<O: Observer + Send + 'static> Service<'_, O> {
    async fn run(&mut self) -> Result<(), RuntimeError> {
        let findings = self.first_look().await?;
        let (creation_sender, mut creations) = mpsc::channel(1);
        self.runtime.open_ports(Some(creation_sender)).await?;
        (self.runtime.notify)(Notice::Listening(self.runtime.address()));
        self.take_on(findings);

        // Only PostgreSQL can have other servers, whose tournaments may come to this one.
        let is_shared = self.runtime.store.location().path().is_none();
        let mut looks = tokio::time::interval(Claim::INTERVAL);
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                () = self.stop.cancelled() => return Ok(()),
                Some(creation) = creations.recv() => self.create(creation).await,
                _ = looks.tick(), if is_shared => self.look_again().await?,
                Some(ended) = self.running.join_next() => ended?,
            }
        }
    }

    async fn first_look(&mut self) -> Result<Findings, RuntimeError> {
        let mut findings = Findings::default();
        self.pending.look(self.runtime, &mut findings).await?;

        let failed = &mut findings.failed;
        match failed
            .iter()
            .position(|failure| failure.has_file && failure.error.is_refusal())
        {
            Some(wrong_file) => Err(failed.remove(wrong_file).error),
            None => Ok(findings),
        }
    }

    async fn look_again(&mut self) -> Result<(), RuntimeError> {
        let mut findings = Findings::default();
        let look = Box::pin(self.pending.look(self.runtime, &mut findings));
        let looked = self.stop.run_until_cancelled(look).await;
        self.take_on(findings);

        match looked {
            Some(Err(error)) if !error.is_transient() => Err(error),
            _ => Ok(()),
        }
    }

    fn take_on(&mut self, findings: Findings) {
        for failure in findings.failed {
            self.runtime
                .server
                .set_aside(&failure.tournament, failure.error.to_string());
        }
        for hosted in findings.ready {
            self.start(hosted);
        }
    }

    fn start(&mut self, hosted: HostedTournament) {
        let name = hosted.name().to_owned();
        let observer = (self.observe)(hosted.tournament());
        let play = hosted.play(AtTheEnd::Stay, observer, self.stop.clone());

        let server = self.runtime.server.clone();
        let store = self.runtime.store.clone();
        self.running.spawn(async move {
            // Every tournament fails when the leases are lost, and the whole server then starts anew.
            if let Err(error) = play.await
                && !store.leases().are_lost()
            {
                server.set_aside(&name, error.to_string());
            }
        });
    }

    async fn create(&mut self, Creation { file, done }: Creation) {
        let reply = match store_new(self.runtime, &file).await {
            Ok(hosted) => {
                let name = hosted.name().to_owned();
                self.pending.ignore(&name);
                self.start(hosted);
                Ok(name)
            }
            Err(error) => Err(error.to_string()),
        };
        let _ = done.send(reply);
    }
}

/// Stores a tournament whose file has come over HTTP.
async fn store_new(runtime: &Runtime, file: &[u8]) -> Result<HostedTournament, RuntimeError> {
    let mut file = TournamentFile::parse(file)?;

    // If it could name programs, the admin token would be a shell on this machine.
    for (entrant, &line) in file.definition.entrants.iter().zip(&file.player_lines) {
        if matches!(entrant.kind, PlayerKind::Engine(_)) {
            return Err(RuntimeError::EngineOverHttp { line });
        }
    }

    let name = &file.definition.name;
    let is_stored = runtime
        .store
        .tournaments()
        .find(Some(name))
        .await?
        .is_some();
    if is_stored || !runtime.store.leases().claim_once(name).await? {
        return Err(RuntimeError::NameTaken(name.clone()));
    }

    file.hosting.is_fileless = true;
    runtime
        .prepare(Plan::without_engines(file.definition, file.hosting)?)
        .await
}
