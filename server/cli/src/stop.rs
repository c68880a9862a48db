use anyhow::Result;
use tokio_util::sync::CancellationToken;

/// A token that is cancelled by Ctrl-C, or by SIGTERM, from now on.
pub(crate) fn on_signal() -> Result<CancellationToken> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        )
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::windows::{ctrl_break, ctrl_c};
        (ctrl_c()?, ctrl_break()?)
    };
    let stop = CancellationToken::new();
    let signalled = stop.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            // Stopping at any point is safe, so a second signal need not wait.
            if signalled.is_cancelled() {
                std::process::exit(1);
            }
            signalled.cancel();
        }
    });
    Ok(stop)
}
