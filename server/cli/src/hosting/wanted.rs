use std::collections::HashSet;

use anyhow::Result;

use super::{Candidacy, Hosted, Plan, Venue};
use crate::output::note;

/// The tournaments that are to be hosted, but are not yet.
pub(crate) struct Wanted {
    /// Without a plan, one that `admin create` has stored.
    waiting: Vec<(Candidacy, Option<Plan>)>,
    pub(crate) known: HashSet<String>,
}

impl Wanted {
    pub(crate) fn new(plans: Vec<Plan>) -> Self {
        let known = plans
            .iter()
            .map(|plan| plan.definition.name.clone())
            .collect();
        let wanted = |plan: Plan| (Candidacy::new(&plan.definition.name), Some(plan));
        Self {
            waiting: plans.into_iter().map(wanted).collect(),
            known,
        }
    }

    /// Looks for tournaments that were stored without a file, perhaps by another server.
    pub(crate) async fn discover(&mut self, venue: &Venue) -> Result<()> {
        for name in venue.store.tournaments().names().await? {
            if self.known.contains(&name) {
                continue;
            }
            let stored = venue
                .store
                .tournaments()
                .find(Some(&name))
                .await?
                .filter(|stored| stored.hosting.is_fileless);
            self.known.insert(name.clone());
            let Some(stored) = stored else { continue };
            if !venue.address.ip().is_loopback()
                && stored.hosting.keys.values().any(|key| key.token.is_none())
            {
                note!("{name} is not hosted beyond loopback, since a player of it has no token.");
            } else {
                self.waiting.push((Candidacy::new(&name), None));
            }
        }
        Ok(())
    }

    /// Prepares those that no other server hosts. After an error, the rest are still wanted.
    pub(crate) async fn take(&mut self, venue: &Venue, prepared: &mut Vec<Hosted>) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let (leases, mut place) = (venue.store.leases().holders().await?, 0);
        while let Some((candidacy, plan)) = self.waiting.get_mut(place) {
            if !candidacy.is_won(venue, &leases, plan.as_ref()).await? {
                place += 1;
                continue;
            }
            if let Some(plan) = plan {
                prepared.push(venue.prepare(plan.clone()).await?);
            } else if let Some(stored) = venue
                .store
                .tournaments()
                .find(Some(&candidacy.name))
                .await?
            {
                let plan = Plan::with_bots(stored.definition, stored.hosting)?;
                prepared.push(venue.prepare(plan).await?);
            }
            self.waiting.remove(place);
        }
        Ok(())
    }
}
