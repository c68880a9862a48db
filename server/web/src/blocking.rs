//! Runs slow work on other threads than the one that serves.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::Mutex;
use tokio::time::timeout;

use crate::error::HttpError;

const LONGEST_WAIT: Duration = Duration::from_mins(1);

pub(crate) async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, HttpError> {
    tokio::task::spawn_blocking(work).await.map_err(|_panic| {
        HttpError::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the page could not be made",
        )
    })
}

/// A queue for work that takes much time or memory. One piece runs at a time.
#[derive(Clone, Default)]
pub(crate) struct HeavyWork {
    turn: Arc<Mutex<()>>,
}

impl HeavyWork {
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        let turn = timeout(LONGEST_WAIT, Arc::clone(&self.turn).lock_owned())
            .await
            .map_err(|_| {
                HttpError::unavailable(
                    "the server is busy with other people's requests; try again soon",
                )
            })?;

        run_blocking(move || {
            let _turn = turn; // Held until the work ends, even if the request is dropped.
            work()
        })
        .await
    }
}
