//! The time from when a server has lost its leases until it can use its database again.

use std::time::Duration;

use banqi_host::Listener;
use banqi_store::{Access, Fault, FaultKind, Store, StoreError};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::address::bind;
use crate::error::RuntimeError;
use crate::notice::Notice;
use crate::ports::{HttpPort, PortSettings};

const DELAY_AFTER_A_TRANSIENT_FAULT: Duration = Duration::from_millis(500);
/// Such a fault lasts until somebody has mended it.
const DELAY_AFTER_OTHER_FAULTS: Duration = Duration::from_secs(5);

/// Which faults of the database a server outlasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patience {
    /// A command that has an end fails with any fault that cannot pass by itself.
    TransientFaults,
    /// A service stays up, so that `/healthz` can give the cause.
    AllFaults,
}

pub(crate) struct Outage<'a> {
    pub(crate) cause: StoreError,
    pub(crate) patience: Patience,
    pub(crate) ports: &'a PortSettings,
    pub(crate) notify: fn(Notice),
}

impl Outage<'_> {
    /// Returns the database, opened anew, or `None` if `stop` is cancelled first. Meanwhile the
    /// HTTP port gives the cause. The players' port is closed, so that players try another server.
    pub(crate) async fn wait_out(
        self,
        stop: &CancellationToken,
    ) -> Result<Option<Store>, RuntimeError> {
        self.check_patience(&self.cause)?;
        if !stop.is_cancelled() {
            (self.notify)(Notice::LeasesLost(&self.cause));
        }

        let shown = watch::Sender::new(self.cause.fault.clone());
        let closing = CancellationToken::new();
        let website = self.start_website(shown.subscribe(), closing.clone())?;
        let reopened = stop.run_until_cancelled(self.reopen(&shown)).await;
        closing.cancel();
        if let Some(website) = website {
            website.await?;
        }

        match reopened {
            // The command must not end as if the games were where they used to be.
            None if self.is_of_a_file() => Err(self.cause.into()),
            reopened => Ok(reopened.transpose()?),
        }
    }

    async fn reopen(&self, shown: &watch::Sender<Fault>) -> Result<Store, StoreError> {
        // The file's name may now be that of a backup, or of nothing. Opening it would play again
        // what has been played, so the organizer must choose the file.
        if self.is_of_a_file() {
            return std::future::pending().await;
        }

        let mut delay = delay_after(&self.cause);
        loop {
            tokio::time::sleep(delay).await;
            let error = match Store::open(&self.cause.location, Access::Serve).await {
                Ok(store) => return Ok(store),
                Err(error) => error,
            };
            self.check_patience(&error)?;
            if shown.send_replace(error.fault.clone()) != error.fault {
                tracing::error!("{error}");
            }
            delay = delay_after(&error);
        }
    }

    fn start_website(
        &self,
        cause: watch::Receiver<Fault>,
        closing: CancellationToken,
    ) -> Result<Option<tokio::task::JoinHandle<()>>, RuntimeError> {
        let HttpPort::At(address) = self.ports.http else {
            return Ok(None);
        };
        let port = bind(address, "--http")?;
        let tls = self.ports.tls.clone();
        let listener = Listener::new(port.listener, tls, banqi_web::MOST_CONNECTIONS);
        let website = banqi_web::serve_outage(listener, cause, closing);
        Ok(Some(tokio::spawn(website)))
    }

    fn check_patience(&self, error: &StoreError) -> Result<(), StoreError> {
        if self.patience == Patience::AllFaults || can_pass(error) {
            return Ok(());
        }
        Err(error.clone())
    }

    fn is_of_a_file(&self) -> bool {
        self.cause.location.path().is_some()
    }
}

/// A server that was replaced has only to start anew, as a standby.
fn can_pass(error: &StoreError) -> bool {
    error.kind() == FaultKind::Transient || error.fault == Fault::Replaced
}

fn delay_after(error: &StoreError) -> Duration {
    if can_pass(error) {
        DELAY_AFTER_A_TRANSIENT_FAULT
    } else {
        DELAY_AFTER_OTHER_FAULTS
    }
}
