//! An engine's process and its pipes. Dropping it kills all that the engine has started.

mod environment;
mod memory;
mod metered;
mod stdout;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::fmt::{Display, Write};
use std::pin::Pin;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, Command};
use tokio::task::JoinSet;
use tokio::time::{Instant, Sleep, sleep, timeout};

pub use self::environment::is_variable_name;
use self::memory::Watch;
pub use self::memory::parse_memory_cap;
use self::metered::MeteredTree;
pub(crate) use self::stdout::AnswerFilter;
use self::stdout::Stdout;
use self::tree::ProcessTree;
use crate::cores;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::transcript::Transcript;

/// An engine's exit and the closing of its pipes are seen in either order, this close together.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// An engine that answers quickly is looked at this often, and not for each answer.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(crate) struct Process {
    // Fields drop in order. The engine must be killed before its stdin closes, or most crash.
    tree: MeteredTree,
    memory: Option<Arc<Watch>>,
    stdin: ChildStdin,
    /// The last request, whose buffer serves the next.
    request: String,
    stdout: Stdout,
    stderr_reader: JoinSet<()>,
    /// When to measure the engine, and to see whether it is still there.
    next_look: Pin<Box<Sleep>>,
    transcript: Transcript,
}

impl Process {
    pub(crate) fn spawn(
        engine: &Engine,
        more_args: &[String],
        is_answer: AnswerFilter,
        transcript: &Transcript,
    ) -> Result<Self, Fault> {
        let command = command(engine, more_args);
        let spawned = match engine.core {
            Some(core) => cores::start_on(core, || ProcessTree::spawn(command)),
            None => ProcessTree::spawn(command),
        };
        let mut tree = spawned.map_err(Fault::Start)?;
        let memory = Option::zip(tree.id(), engine.memory_cap)
            .map(|(id, cap)| Watch::start(id, cap, engine.meter.clone()))
            .transpose()
            .map_err(Fault::io("measure the engine's memory"))?;
        let (stdin, stdout, stderr) = tree.pipes().ok_or(Fault::Closed("pipes"))?;
        let mut stderr_reader = JoinSet::new();
        stderr_reader.spawn(read_stderr(stderr, transcript.clone()));

        Ok(Self {
            tree: MeteredTree::new(tree, engine.meter.clone()),
            memory,
            stdin,
            request: String::new(),
            stdout: Stdout::new(stdout, is_answer, transcript.clone()),
            stderr_reader,
            next_look: Box::pin(sleep(BETWEEN_LOOKS)),
            transcript: transcript.clone(),
        })
    }

    /// Starts the engine, and kills it before it has been told anything.
    pub(crate) fn try_start(engine: &Engine) -> std::io::Result<()> {
        ProcessTree::spawn(command(engine, &[])).map(drop)
    }

    pub(crate) async fn send(&mut self, line: impl Display) -> Result<(), Fault> {
        let mut request = std::mem::take(&mut self.request);
        request.clear();
        let _ = write!(request, "{line}");
        self.transcript.sent(&request);

        request.push('\n');
        let written = self.write(request.as_bytes()).await;
        self.request = request;
        written
    }

    pub(crate) async fn write(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        // Windows' pipes are written by another thread, which only a flush waits for.
        let write = async {
            self.stdin.write_all(bytes).await?;
            self.stdin.flush().await
        };
        match write.await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.why_closed("input").await),
        }
    }

    /// Waits until the engine has read all that it was sent, where the system can tell.
    pub(crate) async fn wait_until_read(&mut self) -> Result<(), Fault> {
        let mut pause = Duration::from_millis(1);
        while tree::is_unread(&self.stdin) {
            if let Ok(status) = timeout(pause, self.exit()).await {
                return Err(Fault::Ended(status?));
            }
            pause = (pause * 2).min(Duration::from_millis(50));
        }
        Ok(())
    }

    /// The next line that may be an answer.
    pub(crate) async fn answer(&mut self) -> Result<Vec<u8>, Fault> {
        let answer = tokio::select! {
            biased;
            answer = self.stdout.answer() => answer,
            // A helper may keep the pipe open after the engine has gone.
            () = async {
                self.next_look.as_mut().await;
                self.next_look.as_mut().reset(Instant::now() + BETWEEN_LOOKS);
                let _ = self.tree.wait().await;
                self.tree.kill();
                sleep(EXIT_GRACE).await;
            } => None,
        };

        match answer {
            Some(answer) => Ok(answer),
            None => Err(self.why_closed("output").await),
        }
    }

    pub(crate) async fn forget_answers(&mut self) {
        self.stdout.forget_answers().await;
    }

    /// Waits for the engine to end by itself, and for the rest of its output.
    pub(crate) async fn exit(&mut self) -> Result<ExitStatus, Fault> {
        let status = self
            .tree
            .wait()
            .await
            .map_err(Fault::io("wait for the engine"))?;
        self.stop().await;
        self.breach().map_or(Ok(status), Err)
    }

    /// The fault behind a closed pipe or socket, which is most often the engine's end.
    pub(crate) async fn why_closed(&mut self, what: &'static str) -> Fault {
        let fault = match timeout(EXIT_GRACE, self.tree.wait()).await {
            Ok(Ok(status)) => {
                self.stop().await;
                Fault::Ended(status)
            }
            _ => Fault::Closed(what),
        };
        self.breach().unwrap_or(fault)
    }

    fn breach(&self) -> Option<Fault> {
        self.memory.as_ref()?.breached_cap().map(Fault::Memory)
    }

    /// Kills the engine and its helpers, and logs what they had still written.
    pub(crate) async fn stop(&mut self) {
        self.tree.kill();
        let drained = async { tokio::join!(self.stdout.drain(), self.stderr_reader.join_next()) };
        let _ = timeout(EXIT_GRACE, drained).await;
    }
}

fn command(engine: &Engine, more_args: &[String]) -> Command {
    let mut command = Command::new(&engine.program);
    command
        .args(&engine.args)
        .args(more_args)
        .current_dir(&engine.dir);
    environment::remove_private(&mut command);
    command
        .envs(&engine.env)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Some languages, such as C#, begin a stream of UTF-8 with this mark, or even each piece of one.
pub(crate) fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

async fn read_stderr(mut stderr: ChildStderr, transcript: Transcript) {
    let mut buffer = Vec::with_capacity(1 << 16);
    while let Ok(1..) = stderr.read_buf(&mut buffer).await {
        transcript.stderr(&buffer);
        buffer.clear();
    }
}
