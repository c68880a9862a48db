//! What has passed between the bridge and an engine in one game.

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::logs::CappedFile;

const RECENT_LINES: usize = 12;
const RECENT_STDERR_LINES: usize = 3;
const RECENT_STDERR: usize = 1024;
const LONGEST_QUOTE: usize = 200;

/// Shared by the tasks that read the engine's pipes.
#[derive(Clone, Debug)]
pub(crate) struct Transcript(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    began: Instant,
    dialogue: CappedFile,
    stderr: CappedFile,
    last_sent: Vec<u8>,
    last_heard: Vec<u8>,
    recent: VecDeque<String>,
    recent_stderr: VecDeque<u8>,
    /// The dialogue as it stood when the game ended, since the parting explains nothing.
    before_parting: Option<LastWords>,
}

/// The end of a transcript, fit for a terminal.
#[derive(Clone, Debug)]
pub(crate) struct LastWords {
    pub(crate) sent: Option<String>,
    pub(crate) heard: Option<String>,
    pub(crate) stderr: Vec<String>,
    pub(crate) dialogue: Vec<String>,
    /// The log files that exist.
    pub(crate) files: Vec<PathBuf>,
}

impl Transcript {
    pub(crate) fn new([dialogue, stderr]: [CappedFile; 2]) -> Self {
        Self(Arc::new(Mutex::new(State {
            began: Instant::now(),
            dialogue,
            stderr,
            last_sent: Vec::new(),
            last_heard: Vec::new(),
            recent: VecDeque::new(),
            recent_stderr: VecDeque::new(),
            before_parting: None,
        })))
    }

    pub(crate) fn sent(&self, line: &str) {
        let mut state = self.lock();
        state.log('>', line.as_bytes());
        state.remember('>', line.as_bytes());
        line.as_bytes().clone_into(&mut state.last_sent);
    }

    /// Anything that the engine says, apart from on stderr.
    pub(crate) fn heard(&self, line: &[u8]) {
        let mut state = self.lock();
        state.log('<', line.trim_ascii_end());
        if !line.trim_ascii().is_empty() {
            line.clone_into(&mut state.last_heard);
        }
    }

    /// A line that was heard, and is more than debug output.
    pub(crate) fn answered(&self, line: &[u8]) {
        self.lock().remember('<', line);
    }

    pub(crate) fn remark(&self, remark: &str) {
        self.lock().log('#', remark.as_bytes());
    }

    pub(crate) fn stderr(&self, bytes: &[u8]) {
        let mut state = self.lock();
        state.stderr.write(bytes);
        state
            .recent_stderr
            .extend(&bytes[bytes.len().saturating_sub(RECENT_STDERR)..]);
        let excess = state.recent_stderr.len().saturating_sub(RECENT_STDERR);
        state.recent_stderr.drain(..excess);
    }

    pub(crate) fn begin_parting(&self) {
        let words = self.last_words();
        self.lock().before_parting = Some(words);
    }

    pub(crate) fn last_words(&self) -> LastWords {
        let mut state = self.lock();
        if let Some(words) = &state.before_parting {
            return words.clone();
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
        let said = |text: String| Some(text).filter(|text| !text.is_empty());
        let files = [&state.dialogue, &state.stderr]
            .into_iter()
            .filter(|file| file.exists());
        LastWords {
            sent: said(quote(&state.last_sent)),
            heard: said(quote(&state.last_heard)),
            stderr,
            dialogue: state.recent.iter().cloned().collect(),
            files: files.map(|file| file.path().to_owned()).collect(),
        }
    }

    /// Completes the files, and gives their paths.
    pub(crate) fn close(&self) -> [PathBuf; 2] {
        let state = &mut *self.lock();
        [&mut state.dialogue, &mut state.stderr].map(|file| {
            file.close();
            file.path().to_owned()
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn log(&mut self, mark: char, text: &[u8]) {
        let mut line = Vec::with_capacity(text.len() + 16);
        let time = self.began.elapsed();
        let _ = write!(
            line,
            "{:4}.{:03} {mark} ",
            time.as_secs(),
            time.subsec_millis()
        );
        line.extend(text);
        line.push(b'\n');
        self.dialogue.write(&line);
    }

    fn remember(&mut self, mark: char, text: &[u8]) {
        if self.recent.len() == RECENT_LINES {
            self.recent.pop_front();
        }
        self.recent.push_back(format!("{mark} {}", quote(text)));
    }
}

/// An engine's bytes as one short line, with all that is not text spelled out.
pub(crate) fn quote(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii();
    let mut text = String::new();
    for chunk in bytes[..bytes.len().min(LONGEST_QUOTE)].utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() {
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
