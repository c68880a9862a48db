//! Waiting for a tournament that another server hosts.

use banqi_store::{Claim, LeaseHolders};
use banqi_tournament::{Definition, check_continues};

use crate::error::RuntimeError;
use crate::notice::Notice;
use crate::runtime::Runtime;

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
        given: &Definition,
    ) -> Result<(), RuntimeError> {
        loop {
            let attempt = async {
                let holders = runtime.store.leases().holders().await?;
                self.try_to_claim(runtime, &holders, Some(given)).await
            };
            match attempt.await {
                Ok(true) => return Ok(()),
                Ok(false) => {}
                // A standby outlasts a failure of the database, as the host does.
                Err(error) if self.is_waiting && error.is_transient() => {}
                Err(error) => return Err(error),
            }

            runtime.open_ports(None).await?;
            tokio::time::sleep(Claim::INTERVAL).await;
        }
    }
}
