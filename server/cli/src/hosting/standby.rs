//! Waiting for a tournament that another server hosts, and stepping down for one.

use std::time::Duration;

use anyhow::Result;
use banqi_host::HostError;
use banqi_store::{Access, Claim, Fault, LeaseHolders, Store, StoreError};
use tokio_util::sync::CancellationToken;

use super::{Plan, Venue};
use crate::output::note;

const REOPEN_AFTER: Duration = Duration::from_millis(500);

/// A tournament that this server is to host when it can.
pub(crate) struct Candidacy {
    pub(super) name: String,
    claim: Claim,
    is_standing_by: bool,
}

impl Candidacy {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            claim: Claim::new(name),
            is_standing_by: false,
        }
    }

    pub(crate) async fn is_won(
        &mut self,
        venue: &Venue,
        leases: &LeaseHolders,
        plan: Option<&Plan>,
    ) -> Result<bool> {
        let (is_won, name) = (
            venue.store.leases().claim(&mut self.claim, leases).await?,
            &self.name,
        );
        if is_won && std::mem::take(&mut self.is_standing_by) {
            note!("Taking {name} over.");
        } else if !is_won && !self.is_standing_by {
            // Or a wrong file would show only at the takeover.
            if let Some((plan, stored)) =
                plan.zip(venue.store.tournaments().find(Some(name)).await?)
            {
                banqi_host::check_unchanged(&plan.definition, &stored.definition)?;
            }
            note!(
                "Another server hosts {name}. Standing by on {}",
                venue.address
            );
            venue.server.stand_by(name);
            self.is_standing_by = true;
        }
        Ok(is_won)
    }

    /// A standby outlasts a failure of the database, as the host does.
    pub(super) async fn wait(&mut self, venue: &mut Venue, plan: &Plan) -> Result<()> {
        loop {
            let look = async {
                self.is_won(venue, &venue.store.leases().holders().await?, Some(plan))
                    .await
            };
            match look.await {
                Ok(true) => return Ok(()),
                Err(error) if !(self.is_standing_by && may_pass(&error)) => return Err(error),
                _ => venue.open(None).await?,
            }
            tokio::time::sleep(Claim::INTERVAL).await;
        }
    }
}

/// Whether the database failed in a way that waiting may mend.
pub(crate) fn may_pass(error: &anyhow::Error) -> bool {
    let of_store = match error.downcast_ref() {
        Some(HostError::Store(error)) => Some(error),
        _ => error.downcast_ref::<StoreError>(),
    };
    of_store.is_some_and(|error| !matches!(error.fault, Fault::Damaged(_)))
}

impl Venue {
    /// A token that is cancelled with `stop`, or when this server must stop hosting.
    pub(crate) fn tenure(&mut self, stop: &CancellationToken) -> CancellationToken {
        let (tenure, store, closing) =
            (stop.child_token(), self.store.clone(), self.closing.clone());
        let ended = tenure.clone().drop_guard();
        self.tasks.spawn(async move {
            drop((
                closing.run_until_cancelled(store.leases().hold()).await,
                ended,
            ))
        });
        tenure
    }

    /// If the leases are lost, closes every connection, starts anew on the same ports once the
    /// database answers, and says so. Nothing of the old server is kept, so nothing stale is written.
    pub(crate) async fn starts_anew(&mut self, stop: &CancellationToken) -> Result<bool> {
        if !self.store.leases().are_lost() || stop.is_cancelled() {
            return Ok(false);
        }
        note!(
            "This server has lost touch with the database, or was taken over. It lets its players go, and stands by."
        );
        self.close().await;
        let reopen = async {
            loop {
                match Store::open(self.store.location(), Access::Serve).await {
                    Ok(store) => break store,
                    Err(_) => tokio::time::sleep(REOPEN_AFTER).await,
                }
            }
        };
        let Some(store) = stop.run_until_cancelled(reopen).await else {
            return Ok(false);
        };
        *self = Self::with_store(store, self.ports.bind_again()?)?;
        Ok(true)
    }
}
