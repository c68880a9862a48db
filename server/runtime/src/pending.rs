//! The tournaments that `serve` is to host, but does not host yet.

use std::cell::RefCell;
use std::collections::HashSet;

use banqi_store::LeaseHolders;

use crate::error::RuntimeError;
use crate::hosted::HostedTournament;
use crate::plan::Plan;
use crate::runtime::Runtime;
use crate::standby::Standby;

/// Every name that has been dealt with, whether it is pending, being created, hosted or none of
/// this server's business.
pub(crate) type KnownNames = RefCell<HashSet<String>>;

#[derive(Debug)]
pub(crate) struct PendingTournaments<'a> {
    pending: Vec<Pending>,
    known: &'a KnownNames,
}

#[derive(Debug)]
struct Pending {
    standby: Standby,
    /// The plan from its file. A tournament of `admin create` has none, and is read when it is taken.
    plan: Option<Plan>,
}

/// What came of one look at the database.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub(crate) ready: Vec<HostedTournament>,
    pub(crate) failed: Vec<Failure>,
}

/// A tournament that cannot be hosted, however long this server waits.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) tournament: String,
    pub(crate) has_file: bool,
    pub(crate) error: RuntimeError,
}

impl<'a> PendingTournaments<'a> {
    pub(crate) fn new(plans: &[Plan], known: &'a KnownNames) -> Self {
        let names = plans.iter().map(|plan| plan.name().to_owned());
        known.borrow_mut().extend(names);

        let pending = |plan: &Plan| Pending {
            standby: Standby::new(plan.name()),
            plan: Some(plan.clone()),
        };
        Self {
            pending: plans.iter().map(pending).collect(),
            known,
        }
    }

    /// Prepares each tournament that no other server hosts.
    ///
    /// # Errors
    /// Fails if the database does. `findings` then has what was done so far, and the other
    /// tournaments are still pending.
    pub(crate) async fn look(
        &mut self,
        runtime: &Runtime,
        findings: &mut Findings,
    ) -> Result<(), RuntimeError> {
        self.discover(runtime, findings).await?;
        if self.pending.is_empty() {
            return Ok(());
        }

        let holders = runtime.store.leases().holders().await?;
        let mut index = 0;
        while let Some(pending) = self.pending.get_mut(index) {
            match pending.try_to_take(runtime, &holders).await {
                Ok(None) => {
                    index += 1;
                    continue;
                }
                Ok(Some(hosted)) => findings.ready.push(hosted),
                Err(error) if error.is_of_the_database() => return Err(error),
                Err(error) => findings.failed.push(Failure {
                    tournament: pending.standby.tournament().into(),
                    has_file: pending.plan.is_some(),
                    error,
                }),
            }
            self.pending.remove(index);
        }
        Ok(())
    }

    /// Looks for tournaments that were stored without a file, perhaps by another server.
    async fn discover(
        &mut self,
        runtime: &Runtime,
        findings: &mut Findings,
    ) -> Result<(), RuntimeError> {
        let tournaments = runtime.store.tournaments();
        for name in tournaments.names().await? {
            if self.known.borrow().contains(&name) {
                continue;
            }
            match tournaments
                .find(Some(&name))
                .await
                .map_err(RuntimeError::from)
            {
                Ok(Some(stored)) if stored.hosting.is_fileless => self.pending.push(Pending {
                    standby: Standby::new(&name),
                    plan: None,
                }),
                Ok(_) => {}
                Err(error) if error.is_of_the_database() => return Err(error),
                Err(error) => findings.failed.push(Failure {
                    tournament: name.clone(),
                    has_file: false,
                    error,
                }),
            }
            self.known.borrow_mut().insert(name);
        }
        Ok(())
    }
}

impl Pending {
    async fn try_to_take(
        &mut self,
        runtime: &Runtime,
        holders: &LeaseHolders,
    ) -> Result<Option<HostedTournament>, RuntimeError> {
        if let Some(plan) = &self.plan {
            let given = Some(plan.definition());
            if !self.standby.try_to_claim(runtime, holders, given).await? {
                return Ok(None);
            }
            return runtime.prepare(plan.clone()).await.map(Some);
        }

        if !self.standby.try_to_claim(runtime, holders, None).await? {
            return Ok(None);
        }
        let name = self.standby.tournament();
        let Some(stored) = runtime.store.tournaments().find(Some(name)).await? else {
            return Ok(None);
        };
        let plan = Plan::without_engines(stored.definition, stored.hosting)?;
        runtime.prepare(plan).await.map(Some)
    }
}
