//! What has passed between the bridge and an engine in one game.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

use crate::logs::{CappedFile, LogPair};
use crate::process::without_byte_order_mark;

/// After so many answers to one request, the rest count as chatter. More than one are kept, since a
/// stale answer may come before the right one.
const KEPT_ANSWERS: usize = 8;
/// A write to the files for each line would cost more than all else that the bridge does.
const BETWEEN_FLUSHES: Duration = Duration::from_millis(100);
const RECENT_LINES: usize = 12;
const RECENT_STDERR_LINES: usize = 3;
const RECENT_STDERR: usize = 1024;
const LONGEST_QUOTE: usize = 200;

/// A handle to one game's transcript. The tasks that read the engine's pipes share it.
#[derive(Clone, Debug)]
pub(crate) struct Transcript(Arc<Mutex<State>>);

/// Takes an engine's output as it comes.
#[derive(Clone)]
pub struct Echo(Arc<Sink>);

type Sink = dyn Fn(&[u8]) + Send + Sync;

impl Echo {
    pub fn new(sink: impl Fn(&[u8]) + Send + Sync + 'static) -> Self {
        Self(Arc::new(sink))
    }

    pub(crate) fn write(&self, output: &[u8]) {
        (self.0)(output);
    }
}

impl std::fmt::Debug for Echo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Echo(..)")
    }
}

#[derive(Debug)]
struct State {
    echo: Option<Echo>,
    entries: Entries,
    dialogue: CappedFile,
    stderr: CappedFile,
    last_sent: Vec<u8>,
    since_request: Output,
    last_heard: Vec<u8>,
    /// The last requests and answers, each with its mark.
    recent: VecDeque<(u8, Vec<u8>)>,
    recent_stderr: VecDeque<u8>,
    /// The excerpt as it stood when the game ended, since what follows `quit` explains no loss.
    frozen_excerpt: Option<Excerpt>,
}

/// Makes the lines of the dialogue's file.
#[derive(Debug)]
struct Entries {
    began: Instant,
    /// The last entry. The next one keeps its time if no millisecond has passed.
    line: Vec<u8>,
    milliseconds: Option<u128>,
    length_of_time: usize,
}

impl Entries {
    fn new() -> Self {
        Self {
            began: Instant::now(),
            line: Vec::new(),
            milliseconds: None,
            length_of_time: 0,
        }
    }

    fn make(&mut self, mark: u8, text: &[u8]) -> &[u8] {
        let now = self.began.elapsed().as_millis();
        if self.milliseconds.replace(now) != Some(now) {
            self.line = format!("{:4}.{:03} ", now / 1000, now % 1000).into();
            self.length_of_time = self.line.len();
        }
        self.line.truncate(self.length_of_time);
        self.line.extend([mark, b' ']);
        self.line.extend(text);
        self.line.push(b'\n');
        &self.line
    }
}

/// How much an engine has written.
#[derive(Debug, Default)]
struct Output {
    bytes: usize,
    answers: usize,
}

/// The end of a transcript, fit for a terminal.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub(crate) sent: Option<String>,
    pub(crate) heard: Option<String>,
    pub(crate) stderr: Vec<String>,
    pub(crate) dialogue: Vec<String>,
    /// What it has written since the last request, on stderr too.
    pub(crate) bytes_since_request: usize,
    /// The log files that exist.
    pub(crate) files: Vec<PathBuf>,
}

impl Transcript {
    pub(crate) fn new(LogPair { dialogue, stderr }: LogPair<CappedFile>) -> Self {
        Self(Arc::new(Mutex::new(State {
            echo: None,
            entries: Entries::new(),
            dialogue,
            stderr,
            last_sent: Vec::new(),
            since_request: Output::default(),
            last_heard: Vec::new(),
            recent: VecDeque::new(),
            recent_stderr: VecDeque::new(),
            frozen_excerpt: None,
        })))
    }

    pub(crate) fn sent(&self, line: &str) {
        let state = &mut *self.lock();
        let entry = state.entries.make(b'>', line.as_bytes());
        state.dialogue.keep(entry);
        state.remember(b'>', line.as_bytes());
        line.as_bytes().clone_into(&mut state.last_sent);
        state.since_request = Output::default();
    }

    /// Logs a line of stdout that cannot be an answer.
    pub(crate) fn chatter(&self, line: &[u8]) {
        let state = &mut *self.lock();
        state.hear(line);
        let entry = state.entries.make(b'<', line.trim_ascii_end());
        state.dialogue.write(entry);
        state.echo(line);
    }

    /// From now on, hands on all that the engine writes besides its answers.
    pub(crate) fn echo_to(&self, echo: Echo) {
        self.lock().echo = Some(echo);
    }

    /// Logs a line that may be an answer.
    pub(crate) fn answered(&self, line: &[u8]) {
        let state = &mut *self.lock();
        state.hear(line);
        let entry = state.entries.make(b'<', line.trim_ascii_end());
        if state.since_request.answers < KEPT_ANSWERS {
            state.since_request.answers += 1;
            state.dialogue.keep(entry);
        } else {
            state.dialogue.write(entry);
        }
        state.remember(b'<', without_byte_order_mark(line));
    }

    pub(crate) fn remark(&self, remark: &str) {
        let state = &mut *self.lock();
        let entry = state.entries.make(b'#', remark.as_bytes());
        state.dialogue.write(entry);
    }

    pub(crate) fn stderr(&self, bytes: &[u8]) {
        let mut state = self.lock();
        state.count(bytes);
        state.stderr.write(bytes);
        state.echo(bytes);
        state
            .recent_stderr
            .extend(&bytes[bytes.len().saturating_sub(RECENT_STDERR)..]);
        let excess = state.recent_stderr.len().saturating_sub(RECENT_STDERR);
        state.recent_stderr.drain(..excess);
    }

    pub(crate) fn freeze_excerpt(&self) {
        let excerpt = self.excerpt();
        self.lock().frozen_excerpt = Some(excerpt);
    }

    pub(crate) fn excerpt(&self) -> Excerpt {
        let mut state = self.lock();
        if let Some(excerpt) = &state.frozen_excerpt {
            return excerpt.clone();
        }

        let lines = state
            .recent_stderr
            .make_contiguous()
            .rsplit(|&byte| byte == b'\n')
            .map(quote);
        let mut stderr: Vec<_> = lines
            .filter(|line| !line.is_empty())
            .take(RECENT_STDERR_LINES)
            .collect();

        stderr.reverse();
        let non_empty = |text: String| Some(text).filter(|text| !text.is_empty());
        let marked =
            |(mark, text): &(u8, Vec<u8>)| format!("{} {}", char::from(*mark), quote(text));
        let files = [&state.dialogue, &state.stderr]
            .into_iter()
            .filter(|file| file.exists());
        Excerpt {
            sent: non_empty(quote(&state.last_sent)),
            heard: non_empty(quote(&state.last_heard)),
            stderr,
            dialogue: state.recent.iter().map(marked).collect(),
            bytes_since_request: state.since_request.bytes,
            files: files.map(|file| file.path().to_owned()).collect(),
        }
    }

    /// Keeps the files up to date for whoever follows them, until it is dropped.
    pub(crate) async fn keep_flushing(&self) -> Infallible {
        loop {
            tokio::time::sleep(BETWEEN_FLUSHES).await;
            let mut state = self.lock();
            state.dialogue.flush();
            state.stderr.flush();
        }
    }

    /// Completes the files, and gives their paths.
    pub(crate) fn close(&self) -> LogPair<PathBuf> {
        let mut state = self.lock();
        state.dialogue.close();
        state.stderr.close();
        LogPair {
            dialogue: state.dialogue.path().to_owned(),
            stderr: state.stderr.path().to_owned(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn echo(&self, output: &[u8]) {
        if let Some(echo) = &self.echo {
            echo.write(output);
        }
    }

    fn hear(&mut self, line: &[u8]) {
        self.count(line);
        if !line.trim_ascii().is_empty() {
            line.clone_into(&mut self.last_heard);
        }
    }

    const fn count(&mut self, output: &[u8]) {
        self.since_request.bytes = self.since_request.bytes.saturating_add(output.len());
    }

    fn remember(&mut self, mark: u8, text: &[u8]) {
        let is_full = self.recent.len() == RECENT_LINES;
        let (_, mut buffer) = self.recent.pop_front_if(|_| is_full).unwrap_or_default();
        text.clone_into(&mut buffer);
        self.recent.push_back((mark, buffer));
    }
}

/// An engine's bytes as one short line, with all that is not visible text spelled out.
pub(crate) fn quote(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii();
    let mut text = String::new();
    for chunk in bytes[..bytes.len().min(LONGEST_QUOTE)].utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_hard_to_see(character) {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }

    if bytes.len() > LONGEST_QUOTE {
        text.push('…');
    }
    text
}

/// With one of these, a wrong answer would look like a right one.
fn is_hard_to_see(character: char) -> bool {
    character.is_control()
        || character.is_whitespace() && character != ' '
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}
