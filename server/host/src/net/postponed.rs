//! Lines that wait for a connection's next write, since a write costs more than all else in a ply.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::outbox::Outbox;
use crate::lock::lock;

/// A line waits at least this long for another, and at most twice as long.
pub(crate) const WAIT: Duration = Duration::from_millis(5);

/// The outboxes that may hold such lines. One timer serves them all, and runs only while there are any.
#[derive(Debug, Default)]
pub(crate) struct Postponed(Arc<Mutex<Vec<Arc<Outbox>>>>);

impl Postponed {
    /// Looks after an outbox for as long as [`Outbox::age_postponed`] asks for it.
    pub(super) fn add(&self, outbox: Arc<Outbox>) {
        let mut outboxes = lock(&self.0);
        outboxes.push(outbox);
        if outboxes.len() == 1 {
            tokio::spawn(send_when_due(Arc::clone(&self.0)));
        }
    }
}

async fn send_when_due(outboxes: Arc<Mutex<Vec<Arc<Outbox>>>>) {
    loop {
        tokio::time::sleep(WAIT).await;
        let mut outboxes = lock(&outboxes);
        outboxes.retain(|outbox| outbox.age_postponed());
        if outboxes.is_empty() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use banqi_protocol::ServerMessage;
    use futures_util::FutureExt;
    use tokio::io::{AsyncReadExt, DuplexStream, duplex};
    use tokio::time::Instant;
    use tokio_util::sync::CancellationToken;

    use super::*;
    use crate::net::outbox::News;

    const PING: &str = "{\"type\":\"ping\"}\n";
    const PONG: &str = "{\"type\":\"pong\"}\n";

    async fn connection() -> (Arc<Outbox>, DuplexStream) {
        let outbox = Arc::new(Outbox::new(CancellationToken::new()));
        let (socket, client) = duplex(1024);
        let writer = Arc::clone(&outbox);
        tokio::spawn(async move { writer.write_to(socket).await });
        tokio::task::yield_now().await;
        (outbox, client)
    }

    fn postpone_ping(outbox: &Arc<Outbox>, postponed: &Postponed) {
        let mut buffer = Vec::new();
        outbox.postpone(&mut News::new(&ServerMessage::Ping, &mut buffer), postponed);
    }

    async fn read(client: &mut DuplexStream) -> String {
        let mut bytes = Vec::new();
        client.read_buf(&mut bytes).await.unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn a_postponed_line_leaves_with_the_next_one() {
        let (outbox, mut client) = connection().await;
        postpone_ping(&outbox, &Postponed::default());
        assert_eq!(read(&mut client).now_or_never(), None);

        outbox.send(&ServerMessage::Pong);
        let both = read(&mut client).now_or_never();
        assert_eq!(both, Some(format!("{PING}{PONG}")));
    }

    #[tokio::test(start_paused = true)]
    async fn a_postponed_line_leaves_alone_if_no_other_comes() {
        let (outbox, mut client) = connection().await;
        let postponed = Postponed::default();
        for _ in 0..2 {
            let began = Instant::now();
            postpone_ping(&outbox, &postponed);
            assert_eq!(read(&mut client).await, PING);
            assert!((WAIT..=2 * WAIT).contains(&began.elapsed()));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn later_postponed_lines_do_not_keep_the_first_waiting() {
        let (outbox, mut client) = connection().await;
        let postponed = Postponed::default();
        for _ in 0..3 {
            postpone_ping(&outbox, &postponed);
            tokio::time::sleep(WAIT).await;
        }
        assert!(read(&mut client).now_or_never().unwrap().starts_with(PING));
    }
}
