//! Ways to misbehave.
//!
//! `crash`, `hang`, `babble`, `eat` and `stall` take the moment at which they strike: `start`,
//! `move`, `ply10` for the turn after ten or eleven plies, or the number of an mgtp request.
//! So that a test can wait for that moment, `hang` and `babble` then create the file `hanging`, and
//! `stall` creates `stalled` and goes on once there is a file `go`.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, Write, stderr, stdout};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

pub(crate) struct Quirks(HashMap<String, String>);

impl Quirks {
    pub(crate) fn new(args: &[String]) -> Self {
        let split = |arg: &String| {
            let (name, value) = arg.split_once('=').unwrap_or((arg, ""));
            (name.to_owned(), value.to_owned())
        };
        let mut quirks = Self(args.iter().map(split).collect());

        // With `once`, only the engine that creates the marker has any quirk.
        if quirks
            .get("once")
            .is_some_and(|marker| File::create_new(marker).is_err())
        {
            quirks.0.clear();
        }
        quirks.start_up();
        quirks
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// What each answer begins with.
    pub(crate) fn mark(&self) -> &'static str {
        if self.has("byte-order-mark") {
            "\u{feff}"
        } else {
            ""
        }
    }

    fn start_up(&self) {
        if let Some(path) = self.get("list-environment") {
            for (name, value) in std::env::vars_os() {
                append_line(path, &format!("{}={}", name.display(), value.display()));
            }
        }
        if let Some(path) = self.get("pid") {
            std::fs::write(path, std::process::id().to_string()).unwrap();
        }
        if let Some(path) = self.get("needs") {
            std::fs::read(path).unwrap();
        }
        if let Some(address) = self.get("spawn") {
            let helper = Command::new(std::env::current_exe().unwrap())
                .args(["helper", address])
                .spawn();
            std::mem::forget(helper.unwrap());
            let mut own = TcpStream::connect(address).unwrap();
            own.write_all(b"e").unwrap();
            std::mem::forget(own);
        }
        if self.has("gigabyte") {
            std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(1 << 30)));
        }
        if let Some(number) = self.get("stall-in-game")
            && append_line("starts", "").to_string() == number
        {
            stall();
        }
        self.reach("start");
    }

    pub(crate) fn reach(&self, moment: &str) {
        let strikes = |quirk| self.get(quirk) == Some(moment);
        if strikes("crash") {
            eprintln!("assertion failed: depth > 0");
            std::process::exit(3);
        }
        if strikes("hang") {
            println!("thinking hard");
            File::create("hanging").unwrap();
            sleep(Duration::from_mins(5));
        }
        if strikes("eat") {
            let _meal = std::hint::black_box(vec![1_u8; 128 << 20]);
            sleep(Duration::from_mins(5));
        }
        if strikes("babble") {
            File::create("hanging").unwrap();
            loop {
                stdout().write_all(b"=99 still here\nand so on\n").unwrap();
            }
        }
        if strikes("flood") {
            let chunk = vec![b'x'; 1 << 20];
            (0..143).for_each(|_| stderr().write_all(&chunk).unwrap());
            eprintln!("\nthe flood is over");
            // One long line, whose later pieces look like a reply.
            (0..1 << 19).for_each(|_| stdout().write_all(b"=77 a0 a0 xxxxxx").unwrap());
            println!();
        }
        if strikes("stall") {
            stall();
        }
    }
}

fn stall() {
    File::create("stalled").unwrap();
    while !Path::new("go").exists() {
        sleep(Duration::from_millis(5));
    }
}

/// Adds a line to a file, and returns its number there.
///
/// Engines that run at once share the file. So the line and its end are one write, which
/// `writeln!` would make two, and what others have added since is not counted.
pub(crate) fn append_line(path: &str, line: &str) -> usize {
    let mut file = File::options()
        .create(true)
        .append(true)
        .open(path)
        .unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
    let end = usize::try_from(file.stream_position().unwrap()).unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    text[..end].lines().count()
}

/// Runs as a child of the engine. Its socket closes when it dies, and it ends by itself when the test has.
pub(crate) fn help(address: &str) {
    let mut socket = TcpStream::connect(address).unwrap();
    socket.write_all(b"h").unwrap();
    let _ = socket.read(&mut [0]);
}
