//! A child process whose output the test reads.

use std::io::{BufRead, BufReader, Read, pipe, read_to_string};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::{PATIENCE, Ran};

/// A running program. Dropping it kills it without warning.
pub(crate) struct Process {
    child: Child,
    stdout: Option<JoinHandle<String>>,
    stderr: Receiver<String>,
    heard: String,
}

impl Process {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.stdin(Stdio::null()).spawn().unwrap();

        let stdout = child.stdout.take().unwrap();
        let stderr = child.stderr.take().unwrap();
        Self {
            child,
            stdout: Some(thread::spawn(|| read_to_string(stdout).unwrap())),
            stderr: lines_of(stderr),
            heard: String::new(),
        }
    }

    /// As [`Process::spawn`], but what it prints on stdout is heard as if it were on stderr.
    pub(crate) fn spawn_with_one_output(command: &mut Command) -> Self {
        let (output, writer) = pipe().unwrap();
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        Self {
            child: command.stdin(Stdio::null()).spawn().unwrap(),
            stdout: None,
            stderr: lines_of(output),
            heard: String::new(),
        }
    }

    /// The next line on stderr that holds `text`.
    #[track_caller]
    pub(crate) fn hear(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Some(line) = self.next_line(deadline) {
            if line.contains(text) {
                return line;
            }
        }
        panic!("it ended without saying {text:?}:\n{}", self.heard)
    }

    /// The `HOST:PORT` that follows `text` on stderr, in a log of either format.
    #[track_caller]
    pub(crate) fn hear_address(&mut self, text: &str) -> String {
        let line = self.hear(text);
        let (_, rest) = line.split_once(text).unwrap();
        let address = rest.split_once("://").map_or(rest, |(_, address)| address);
        address.split([';', '"']).next().unwrap().to_owned()
    }

    /// Waits for it to end. It may take any time, as long as it does not fall silent.
    pub(crate) fn wait(mut self) -> Ran {
        while self.next_line(Instant::now() + PATIENCE).is_some() {}
        let code = self.child.wait().unwrap().code();
        Ran {
            code,
            stdout: self.stdout.take().unwrap().join().unwrap(),
            stderr: self.heard.clone(),
        }
    }

    pub(crate) fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    /// What has been read of stderr so far.
    pub(crate) fn heard(&self) -> &str {
        &self.heard
    }

    #[cfg(unix)]
    pub(crate) fn interrupt(&self) {
        self.signal("INT");
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        send_signal(name, self.id());
    }

    /// The next line on stderr, or `None` once that is closed.
    fn next_line(&mut self, deadline: Instant) -> Option<String> {
        let time_left = deadline.saturating_duration_since(Instant::now());
        match self.stderr.recv_timeout(time_left) {
            Ok(line) => {
                self.heard.extend([&line, "\n"]);
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("it hangs, after:\n{}", self.heard),
        }
    }
}

#[cfg(unix)]
pub(crate) fn send_signal(name: &str, process: u32) {
    let kill = format!("kill -{name} {process}");
    let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(status.success());
}

/// Reads a pipe on a thread of its own, so that the program never waits for the test.
fn lines_of(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(pipe)
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    lines
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
