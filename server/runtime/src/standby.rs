//! Waiting for a tournament that another server hosts.

use banqi_store::{Claim, LeaseHolders, Reporter};
use banqi_tournament::{Definition, check_continues};

use crate::error::RuntimeError;
use crate::notice::Notice;
use crate::runtime::Runtime;

pub(crate) const CANNOT_TAKE_OVER: &str = "Until it is back, this server takes no tournament on";

/// This server's attempts to become the host of one tournament.
#[derive(Debug)]
pub(crate) struct Standby {
    tournament: String,
    claim: Claim,
    /// Whether another server has been seen to host the tournament.
    is_waiting: bool,
}

impl Standby {
    pub(crate) fn new(tournament: &str) -> Self {
        Self {
            tournament: tournament.into(),
            claim: Claim::new(tournament),
            is_waiting: false,
        }
    }

    pub(crate) fn tournament(&self) -> &str {
        &self.tournament
    }

    /// Tries once for the tournament's lease, and returns whether this server now holds it.
    /// `given` is the tournament as this server's file has it.
    pub(crate) async fn try_to_claim(
        &mut self,
        runtime: &Runtime,
        holders: &LeaseHolders,
        given: Option<&Definition>,
    ) -> Result<bool, RuntimeError> {
        let tournament = self.tournament.as_str();
        if runtime
            .store
            .leases()
            .claim(&mut self.claim, holders)
            .await?
        {
            if self.is_waiting {
                (runtime.notify)(Notice::TakingOver { tournament });
            }
            self.is_waiting = false;
            return Ok(true);
        }
        if self.is_waiting {
            return Ok(false);
        }

        // A wrong file would otherwise come to light only at the takeover.
        if let Some(given) = given
            && let Some(stored) = runtime.store.tournaments().find(Some(tournament)).await?
        {
            check_continues(given, &stored.definition)?;
        }
        let address = runtime.address();
        (runtime.notify)(Notice::StandingBy {
            tournament,
            address,
        });
        runtime.server.stand_by(tournament);
        self.is_waiting = true;
        Ok(false)
    }

    /// Returns once this server holds the lease. Meanwhile its ports are open, so that players are
    /// sent on to the other server.
    pub(crate) async fn wait(
        &mut self,
        runtime: &mut Runtime,
        given: Option<&Definition>,
    ) -> Result<(), RuntimeError> {
        let mut reporter = runtime.store.reporter(CANNOT_TAKE_OVER);
        loop {
            let attempt = async {
                let holders = runtime.store.leases().holders().await?;
                self.try_to_claim(runtime, &holders, given).await
            };
            let is_claimed = outlast(attempt.await, &mut reporter)?;
            if is_claimed == Some(true) {
                return Ok(());
            }

            if self.is_waiting {
                runtime.open_ports(None).await?;
            }
            tokio::time::sleep(Claim::INTERVAL).await;
        }
    }
}

/// Reports a fault that can pass, and gives `None` for it. So a standby outlasts a failure of the
/// database, as the host does.
pub(crate) fn outlast<T>(
    attempt: Result<T, RuntimeError>,
    reporter: &mut Reporter,
) -> Result<Option<T>, RuntimeError> {
    match attempt {
        Ok(value) => {
            reporter.succeeded();
            Ok(Some(value))
        }
        Err(error) => match error.transient() {
            Some(fault) => {
                reporter.failed(fault);
                Ok(None)
            }
            None => Err(error),
        },
    }
}
