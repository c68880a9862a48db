//! An engine's stdout. Whoever waits for an answer reads the pipe itself, since a task in between
//! would cost more than all else in a quick dialogue. A task reads only while nobody does, so that
//! an engine that talks unasked is logged and never stuck.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::ChildStdout;
use tokio::sync::{Mutex, MutexGuard, Notify};
use tokio::task::coop::unconstrained;
use tokio::task::yield_now;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use super::without_byte_order_mark;
use crate::transcript::Transcript;

/// A longer line is logged in pieces, and only its first piece can be an answer.
const LONGEST_LINE: usize = 4096;
/// An engine that writes more answers than this unasked has to wait until they are taken.
const UNREAD_ANSWERS: usize = 64;
/// After this many lines, other games and this task's own timers get their turn.
const LINES_IN_A_ROW: usize = 32;
/// An engine may write lines as fast as they are read, so catching up with it has a limit.
const MOST_LINES_TO_CATCH_UP: usize = 4096;
/// The task begins to read when nobody has for this long, or at most twice as long.
const UNATTENDED: Duration = Duration::from_millis(10);

/// Whether a line of stdout may be an answer. The others are only logged.
pub(crate) type AnswerFilter = fn(&[u8]) -> bool;

#[derive(Debug)]
pub(super) struct Stdout<R = ChildStdout> {
    shared: Arc<Shared<R>>,
    _reader: AbortOnDropHandle<()>,
}

#[derive(Debug)]
struct Shared<R> {
    lines: Mutex<Lines<R>>,
    /// Asks the task to let go of the lines.
    wanted: Notify,
}

#[derive(Debug)]
struct Lines<R> {
    pipe: BufReader<R>,
    /// What has been read of the next line, so that reading is safe to cancel.
    line: Vec<u8>,
    starts_line: bool,
    answers: VecDeque<Vec<u8>>,
    was_attended: bool,
    read_in_a_row: usize,
    is_answer: AnswerFilter,
    transcript: Transcript,
}

impl<R: AsyncRead + Unpin + Send + 'static> Stdout<R> {
    pub(super) fn new(pipe: R, is_answer: AnswerFilter, transcript: Transcript) -> Self {
        let lines = Lines {
            pipe: BufReader::new(pipe),
            line: Vec::new(),
            starts_line: true,
            answers: VecDeque::new(),
            was_attended: false,
            read_in_a_row: 0,
            is_answer,
            transcript,
        };
        let shared = Arc::new(Shared {
            lines: Mutex::new(lines),
            wanted: Notify::new(),
        });
        let reader = tokio::spawn(read_while_unattended(Arc::clone(&shared)));
        Self {
            shared,
            _reader: AbortOnDropHandle::new(reader),
        }
    }

    /// The next line that may be an answer, or `None` if the pipe is closed. It is safe to cancel.
    pub(super) async fn answer(&self) -> Option<Vec<u8>> {
        let mut lines = self.attend().await;
        while lines.answers.is_empty() && lines.read().await {}
        lines.answers.pop_front()
    }

    /// Drops the answers that have come so far.
    pub(super) async fn forget_answers(&self) {
        let mut lines = self.attend().await;
        for _ in 0..MOST_LINES_TO_CATCH_UP {
            if unconstrained(lines.read_line()).now_or_never() != Some(true) {
                break;
            }
        }
        lines.answers.clear();
    }

    /// Logs all that is still to come.
    pub(super) async fn drain(&self) {
        let mut lines = self.attend().await;
        while lines.read().await {
            lines.answers.truncate(UNREAD_ANSWERS);
        }
    }

    async fn attend(&self) -> MutexGuard<'_, Lines<R>> {
        let mut lines = if let Ok(lines) = self.shared.lines.try_lock() {
            lines
        } else {
            // This queues for the lock before it asks, or the task could take the lock back.
            let lock = unconstrained(self.shared.lines.lock());
            let ask = async { self.shared.wanted.notify_one() };
            tokio::join!(biased; lock, ask).0
        };
        lines.was_attended = true;
        lines.read_in_a_row = 0;
        lines
    }
}

async fn read_while_unattended(shared: Arc<Shared<impl AsyncRead + Unpin>>) {
    loop {
        sleep(UNATTENDED).await;
        let mut lines = shared.lines.lock().await;
        if std::mem::take(&mut lines.was_attended) {
            continue;
        }
        tokio::select! {
            biased;
            () = shared.wanted.notified() => {}
            () = lines.read_ahead().then(|()| std::future::pending()) => {}
        }
    }
}

impl<R: AsyncRead + Unpin> Lines<R> {
    /// Reads until the pipe is closed, or enough answers are waiting.
    async fn read_ahead(&mut self) {
        while self.answers.len() < UNREAD_ANSWERS && self.read().await {}
    }

    /// Works like [`Lines::read_line`], but never keeps the thread for long.
    async fn read(&mut self) -> bool {
        self.read_in_a_row += 1;
        if self.read_in_a_row.is_multiple_of(LINES_IN_A_ROW) {
            yield_now().await;
        }
        self.read_line().await
    }

    /// Reads and logs one line. Returns false if the pipe is closed.
    async fn read_line(&mut self) -> bool {
        let room = LONGEST_LINE - self.line.len();
        let mut pipe = (&mut self.pipe).take(room as u64);
        if pipe.read_until(b'\n', &mut self.line).await.is_err() || self.line.is_empty() {
            return false;
        }

        let text = without_byte_order_mark(&self.line).trim_ascii();
        if self.starts_line && (self.is_answer)(text) {
            self.transcript.answered(&self.line);
            self.answers.push_back(text.to_vec());
        } else {
            self.transcript.chatter(&self.line);
        }
        self.starts_line = self.line.ends_with(b"\n");
        self.line.clear();
        true
    }
}

#[cfg(test)]
mod tests {
    use banqi_rules::GameId;
    use tokio::io::{AsyncWriteExt, DuplexStream, duplex};

    use super::*;
    use crate::logs::Logs;

    const PIPE_SIZE: usize = 1024;

    fn engine_and_stdout() -> (DuplexStream, Stdout<DuplexStream>, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let logs = Logs::create(folder.path(), "event", "player").unwrap();
        let transcript = Transcript::new(logs.open(GameId(1)));
        let (engine, pipe) = duplex(PIPE_SIZE);
        let stdout = Stdout::new(pipe, |line| line.starts_with(b"="), transcript);
        (engine, stdout, folder)
    }

    #[tokio::test(start_paused = true)]
    async fn an_engine_that_talks_unasked_is_not_stuck_and_loses_no_answer() {
        let (mut engine, stdout, _folder) = engine_and_stdout();
        let chatter = "pondering\n".repeat(PIPE_SIZE);
        for _ in 0..2 {
            let output = format!("=1\n{chatter}=");
            engine.write_all(output.as_bytes()).await.unwrap();
            assert_eq!(stdout.answer().await.unwrap(), b"=1");

            // Reading is cancelled in mid-line.
            assert!(stdout.answer().now_or_never().is_none());
            engine.write_all(b"2\n").await.unwrap();
            assert_eq!(stdout.answer().await.unwrap(), b"=2");
        }

        drop(engine);
        assert_eq!(stdout.answer().await, None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_flood_leaves_its_task_the_budget_for_timers() {
        let (mut engine, stdout, _folder) = engine_and_stdout();
        engine.write_all(&[b'\n'; PIPE_SIZE]).await.unwrap();
        drop(engine);
        tokio::select! {
            biased;
            _ = stdout.answer() => panic!("all was read before anything else had a turn"),
            () = tokio::task::coop::consume_budget() => {}
        }
    }

    #[tokio::test(start_paused = true)]
    async fn answers_that_nobody_has_read_yet_are_forgotten_too() {
        let (mut engine, stdout, _folder) = engine_and_stdout();
        let stale = format!("{}=stale\n", ".\n".repeat(PIPE_SIZE / 4));
        engine.write_all(stale.as_bytes()).await.unwrap();
        stdout.forget_answers().await;
        engine.write_all(b"=fresh\n").await.unwrap();
        assert_eq!(stdout.answer().await.unwrap(), b"=fresh");
    }
}
