//! A connection's output. Sending never waits, so no client can hold up a game: the sender writes
//! what the socket takes at once, which is nearly always all, and the connection's task the rest.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use banqi_protocol::ServerMessage;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;

use super::postponed::Postponed;
use crate::lock::lock;

/// A client that lets this much pile up is not reading, and is disconnected.
const MOST_QUEUED: usize = 8 << 20;
const MOST_QUEUED_BEFORE_LOGIN: usize = 32 << 10;
/// A buffer that a long line has made larger than this is not kept, since connections are many.
const MOST_KEPT: usize = 1 << 10;
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(5);
/// Two checks fit into a heartbeat, so no silence lasts as long as one.
const SILENCE_CHECK: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Outbox {
    queue: Mutex<Queue>,
    backed_up: Notify,
    /// The server cancels this too, when it stops.
    closed: CancellationToken,
    /// This is asked several times for each ply, and the token would take a lock to answer.
    is_closed: AtomicBool,
}

#[derive(Default)]
struct Queue {
    /// The outbox has the socket while [`Outbox::write_to`] runs.
    socket: Option<Pin<Box<dyn AsyncWrite + Send>>>,
    /// A player inside the server has this instead of a socket.
    channel: Option<mpsc::UnboundedSender<ServerMessage>>,
    bytes: Vec<u8>,
    /// How many of the bytes have left.
    sent: usize,
    /// Whether the connection's task waits for the socket, and nobody else may poll it.
    is_backed_up: bool,
    /// Whether anything was sent since the last check for silence.
    was_used: bool,
    /// How many bytes may wait, once the client has logged in.
    room: Option<usize>,
    /// If the bytes wait for the next write, how often [`Postponed`] has seen them do so.
    postponed_for: Option<u8>,
    /// Whether [`Postponed`] has this outbox.
    is_looked_after: bool,
}

impl std::fmt::Debug for Queue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.bytes.len() - self.sent)
    }
}

impl Queue {
    fn push(&mut self, message: &ServerMessage) {
        match &self.channel {
            Some(channel) => drop(channel.send(message.clone())),
            None => message.write_line(&mut self.bytes),
        }
    }

    fn is_overfull(&self) -> bool {
        self.bytes.len() - self.sent > self.room.unwrap_or(MOST_QUEUED_BEFORE_LOGIN)
    }

    /// Writes as much as the socket takes without waiting. Returns whether that was all.
    fn drain_now(&mut self) -> bool {
        let drained = self.poll_drain(&mut Context::from_waker(Waker::noop()));
        matches!(drained, Poll::Ready(Ok(())))
    }

    fn poll_drain(&mut self, context: &mut Context) -> Poll<io::Result<()>> {
        self.is_backed_up = true;
        let Some(socket) = &mut self.socket else {
            return Poll::Pending;
        };
        while self.sent < self.bytes.len() {
            let unsent = &self.bytes[self.sent..];
            let written = ready!(socket.as_mut().poll_write(context, unsent))?;
            if written == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            self.sent += written;

            // Otherwise a client that keeps up only just would grow the buffer for ever.
            if 2 * self.sent >= self.bytes.len() {
                self.bytes.drain(..self.sent);
                self.sent = 0;
            }
        }
        ready!(socket.as_mut().poll_flush(context))?;
        self.is_backed_up = false;
        if self.bytes.capacity() > MOST_KEPT {
            self.bytes = Vec::new();
        }
        Poll::Ready(Ok(()))
    }
}

/// Closes the socket or the channel when its task ends, however long games hold the outbox.
pub(super) struct Guard<'a>(&'a Outbox);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        let mut queue = self.0.queue();
        queue.socket = None;
        queue.channel = None;
    }
}

/// A message for several clients. It is made a line at most once.
pub(crate) struct News<'a> {
    message: &'a ServerMessage,
    line: &'a mut Vec<u8>,
}

impl<'a> News<'a> {
    pub(crate) fn new(message: &'a ServerMessage, buffer: &'a mut Vec<u8>) -> Self {
        buffer.clear();
        Self {
            message,
            line: buffer,
        }
    }

    fn line(&mut self) -> &[u8] {
        if self.line.is_empty() {
            self.message.write_line(self.line);
        }
        self.line
    }
}

impl Outbox {
    pub(crate) fn new(closed: CancellationToken) -> Self {
        Self {
            queue: Mutex::default(),
            backed_up: Notify::new(),
            closed,
            is_closed: AtomicBool::new(false),
        }
    }

    pub(super) fn in_process(channel: mpsc::UnboundedSender<ServerMessage>) -> Self {
        let outbox = Self::new(CancellationToken::new());
        outbox.queue().channel = Some(channel);
        outbox
    }

    pub(crate) fn is_in_process(&self) -> bool {
        self.queue().channel.is_some()
    }

    pub(super) const fn guard(&self) -> Guard<'_> {
        Guard(self)
    }

    /// Gives a client that has logged in its full room, beyond the `asked_for` bytes with which its
    /// login is answered.
    pub(crate) fn enlarge(&self, asked_for: usize) {
        self.queue().room = Some(MOST_QUEUED + asked_for);
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        self.send_all([message]);
    }

    /// Sends the messages in one write.
    pub(crate) fn send_all<'a>(&self, messages: impl IntoIterator<Item = &'a ServerMessage>) {
        self.enqueue(|queue| {
            for message in messages {
                queue.push(message);
            }
        });
    }

    /// Sends `news`, and in the same write a message for this client alone.
    pub(crate) fn send_news(&self, news: &mut News, own: Option<&ServerMessage>) {
        self.enqueue(|queue| {
            if queue.channel.is_some() {
                queue.push(news.message);
            } else {
                queue.bytes.extend_from_slice(news.line());
            }
            if let Some(own) = own {
                queue.push(own);
            }
        });
    }

    /// Sends `news` with the next write, or else a moment later.
    pub(crate) fn postpone(self: &Arc<Self>, news: &mut News, postponed: &Postponed) {
        let mut queue = self.queue();
        if queue.channel.is_some() || queue.is_backed_up || self.is_closed() {
            drop(queue);
            return self.send_news(news, None);
        }

        queue.bytes.extend_from_slice(news.line());
        queue.postponed_for.get_or_insert(0);
        let is_new = !std::mem::replace(&mut queue.is_looked_after, true);
        drop(queue);
        if is_new {
            postponed.add(Arc::clone(self));
        }
    }

    /// Sends what was already postponed at the last call. Returns whether to call again.
    pub(super) fn age_postponed(&self) -> bool {
        let mut queue = self.queue();
        if queue.postponed_for == Some(1) {
            self.write_now(&mut queue);
        }
        queue.postponed_for = queue.postponed_for.map(|calls| calls + 1);
        queue.is_looked_after = queue.postponed_for.is_some();
        queue.is_looked_after
    }

    /// Sends messages that are kept as lines, since they are long or many.
    pub(crate) fn send_lines(&self, lines: &[u8]) {
        self.enqueue(|queue| {
            if queue.channel.is_none() {
                return queue.bytes.extend_from_slice(lines);
            }
            let lines = lines.split_inclusive(|&byte| byte == b'\n');
            for message in lines.flat_map(ServerMessage::parse) {
                queue.push(&message);
            }
        });
    }

    fn enqueue(&self, push: impl FnOnce(&mut Queue)) {
        let mut queue = self.queue();
        if queue.is_overfull() {
            self.close();
        }
        if self.is_closed() {
            return;
        }

        push(&mut queue);
        self.write_now(&mut queue);
    }

    fn write_now(&self, queue: &mut Queue) {
        queue.was_used = true;
        queue.postponed_for = None;
        if !queue.is_backed_up && !queue.bytes.is_empty() && !queue.drain_now() {
            self.backed_up.notify_one();
        }
    }

    /// Ends the connection, once what is queued has been written.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
        self.closed.cancel();
    }

    pub(crate) fn close_with(&self, message: &ServerMessage) {
        self.send(message);
        self.close();
    }

    pub(crate) async fn closed(&self) {
        self.closed.cancelled().await;
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    pub(crate) fn while_open<F: Future>(&self, work: F) -> impl Future<Output = Option<F::Output>> {
        self.closed.run_until_cancelled(work)
    }

    /// Writes whatever senders leave, until the outbox is closed and empty.
    pub(crate) async fn write_to(
        &self,
        socket: impl AsyncWrite + Send + 'static,
    ) -> io::Result<()> {
        self.queue().socket = Some(Box::pin(socket));
        let _guard = self.guard();
        loop {
            let is_closed = self.while_open(self.backed_up.notified()).await.is_none();
            poll_fn(|context| self.queue().poll_drain(context)).await?;
            if is_closed {
                break;
            }
        }

        let socket = self.queue().socket.take();
        match socket {
            Some(mut socket) => socket.shutdown().await,
            None => Ok(()),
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
        lock(&self.queue)
    }
}
