//! Hosting one tournament to its end, as `run` and `match` do.

use std::net::SocketAddr;

use banqi_host::AtTheEnd;
use banqi_tournament::Tournament;
use tokio_util::sync::CancellationToken;

use crate::error::RuntimeError;
use crate::hosted::{Ending, Observer};
use crate::outage::Patience;
use crate::plan::Plan;
use crate::runtime::Runtime;
use crate::standby::Standby;

/// Hosts the tournament until it ends or `stop` is cancelled. The ports stay open afterwards.
///
/// While another server hosts it, this one stands by. Each time that play begins here, `observe` is
/// given the tournament and the players' address.
pub async fn play_one<O: Observer>(
    runtime: &mut Runtime,
    plan: &Plan,
    stop: &CancellationToken,
    mut observe: impl FnMut(&Tournament, SocketAddr) -> O,
) -> Result<Ending, RuntimeError> {
    let mut plan = plan.clone();
    loop {
        let stop_hosting = runtime.hold_leases(stop);
        let ending = claim_and_play(runtime, &mut plan, stop_hosting, &mut observe).await;
        if matches!(ending, Ok(Ending::Finished)) {
            return ending;
        }

        let restart = runtime.restart_if_leases_are_lost(Patience::TransientFaults, stop);
        if !restart.await? {
            return ending;
        }
    }
}

async fn claim_and_play<O: Observer>(
    runtime: &mut Runtime,
    plan: &mut Plan,
    stop: CancellationToken,
    observe: &mut impl FnMut(&Tournament, SocketAddr) -> O,
) -> Result<Ending, RuntimeError> {
    let take = Box::pin(async {
        let plan = plan.clone().named_as_in(&runtime.store).await?;
        let mut standby = Standby::new(plan.name());
        // An update is expected to differ from what is stored.
        let given = plan.updates.is_empty().then(|| plan.definition());
        standby.wait(runtime, given).await?;
        runtime.prepare(plan).await
    });
    let Some(hosted) = stop.run_until_cancelled(take).await.transpose()? else {
        return Ok(Ending::Interrupted);
    };

    // If the leases are lost and won again, nobody must be regraded a second time.
    plan.updates.clear();

    runtime.open_ports(None).await?;
    let observer = observe(hosted.tournament(), runtime.address());
    runtime.announce_links(hosted.tournament().stored());
    hosted.play(AtTheEnd::Stop, observer, stop).await
}
