use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use banqi_store::StoreError;

const RETRY_FOREVER: ConstantBuilder = ConstantBuilder::new()
    .with_delay(Duration::from_millis(250))
    .without_max_times();

/// Tries until the database answers, as the journal does, since giving up would end the tournament.
pub(super) async fn retry_forever<T, F>(attempt: impl FnMut() -> F) -> Result<T, StoreError>
where
    F: Future<Output = Result<T, StoreError>>,
{
    let mut has_logged = false;
    attempt
        .retry(RETRY_FOREVER)
        .when(StoreError::is_transient)
        .notify(|error, _| {
            if !has_logged {
                has_logged = true;
                tracing::error!("{error}; trying again");
            }
        })
        .await
}
