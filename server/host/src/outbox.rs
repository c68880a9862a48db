//! A connection's queued output. Sending never waits, so no client can hold up a game.

use std::io;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use banqi_protocol::ServerMessage;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// A client that lets this much pile up is not reading, and is disconnected.
const MOST_QUEUED: usize = 8 << 20;
const MOST_QUEUED_BEFORE_LOGIN: usize = 32 << 10;
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(5);
/// Two checks fit into a heartbeat, so no silence lasts as long as one.
const SILENCE_CHECK: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Outbox {
    queue: Mutex<Queue>,
    filled: Notify,
    closed: CancellationToken,
}

#[derive(Debug, Default)]
struct Queue {
    bytes: Vec<u8>,
    was_used: bool,
    is_logged_in: bool,
}

impl Outbox {
    pub(crate) fn new(closed: CancellationToken) -> Self {
        Self { queue: Mutex::default(), filled: Notify::new(), closed }
    }

    /// Gives a client that has logged in its full room.
    pub(crate) fn enlarge(&self) {
        self.queue().is_logged_in = true;
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        self.send_all([message]);
    }

    /// Queues the messages so that they leave in one write.
    pub(crate) fn send_all<'a>(&self, messages: impl IntoIterator<Item = &'a ServerMessage>) {
        let mut queue = self.queue();
        if queue.bytes.len()
            > if queue.is_logged_in { MOST_QUEUED } else { MOST_QUEUED_BEFORE_LOGIN }
        {
            self.close();
        }
        if self.closed.is_cancelled() {
            return;
        }
        for message in messages {
            message.write_line(&mut queue.bytes);
        }
        queue.was_used = true;
        drop(queue);
        self.filled.notify_one();
    }

    /// Ends the connection, once what is queued has been written.
    pub(crate) fn close(&self) {
        self.closed.cancel();
    }

    pub(crate) fn close_with(&self, message: &ServerMessage) {
        self.send(message);
        self.close();
    }

    pub(crate) async fn closed(&self) {
        self.closed.cancelled().await;
    }

    /// Writes whatever is queued, until the outbox is closed and empty.
    pub(crate) async fn write_to(&self, mut socket: impl AsyncWrite + Unpin) -> io::Result<()> {
        let mut writing = Vec::new();
        loop {
            let is_last = self.closed.run_until_cancelled(self.filled.notified()).await.is_none();
            std::mem::swap(&mut writing, &mut self.queue().bytes);
            socket.write_all(&writing).await?;
            socket.flush().await?;
            writing.clear();
            if is_last {
                return socket.shutdown().await;
            }
        }
    }

    /// Fills every silence with a ping.
    pub(crate) async fn keep_alive(&self) -> std::convert::Infallible {
        loop {
            tokio::time::sleep(SILENCE_CHECK).await;
            if !std::mem::take(&mut self.queue().was_used) {
                self.send(&ServerMessage::Ping);
            }
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        crate::lock(&self.queue)
    }
}
