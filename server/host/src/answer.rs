//! Waiting for the answer to an organizer's request.

use std::time::Duration;

use banqi_store::Store;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::admin::AdminError;

/// How often a request that still waits looks whether the database is the cause.
const LOOK_INTERVAL: Duration = Duration::from_secs(5);

/// Waits as long as the database works, since a request may have any size. If the database fails,
/// the organizer is told the cause.
pub(crate) async fn await_answer<T>(
    store: &Store,
    mut answer: oneshot::Receiver<T>,
) -> Result<T, AdminError> {
    loop {
        let message = match (timeout(LOOK_INTERVAL, &mut answer).await, store.failure()) {
            (Ok(Ok(answer)), _) => return Ok(answer),
            (Err(_), None) => continue,
            (Err(_), Some(fault)) => format!(
                "the server is waiting for its database ({fault}); once that is back, see in \
                 `banqi admin status` and `banqi admin log` whether the request was carried out"
            ),
            (Ok(Err(_)), Some(fault)) => format!("the server has stopped hosting: {fault}"),
            (Ok(Err(_)), None) => "the tournament has stopped".into(),
        };
        return Err(AdminError::Unavailable(message));
    }
}
