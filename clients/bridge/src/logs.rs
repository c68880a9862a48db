//! Log files: where they go, how large they grow, and how many are kept.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use banqi_rules::GameId;

/// A file keeps this much from the start of its stream, and as much from the end.
pub(crate) const KEPT_AT_EACH_END: usize = 512 << 10;
/// The logs of this many games are kept. Without a limit, a long match would fill the disk.
const KEPT_GAMES: usize = 200;
/// The dialogue of a whole game mostly fits into this.
const BUFFER: usize = 32 << 10;
const LONGEST_NAME: usize = 100;

/// The folder for one player's logs.
#[derive(Clone, Debug)]
pub struct Logs {
    folder: PathBuf,
    player: String,
    /// The files of past games, oldest first. Those of games lost by a fault are kept apart, so
    /// that other games do not push them out.
    sound_games: VecDeque<LogPair<PathBuf>>,
    faulty_games: VecDeque<LogPair<PathBuf>>,
}

/// The two logs of one game.
#[derive(Clone, Debug)]
pub(crate) struct LogPair<T> {
    pub(crate) dialogue: T,
    pub(crate) stderr: T,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write logs in {}: {cause}; choose another folder with --logs", folder.display())]
pub struct LogError {
    folder: PathBuf,
    cause: io::Error,
}

impl Logs {
    /// Makes the folder `root/event`.
    pub fn create(root: &Path, event: &str, player: &str) -> Result<Self, LogError> {
        let folder = root.join(file_name(event));
        match std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder)) {
            Ok(_) => Ok(Self {
                folder,
                player: file_name(player),
                sound_games: VecDeque::new(),
                faulty_games: VecDeque::new(),
            }),
            Err(cause) => Err(LogError { folder, cause }),
        }
    }

    /// New files for a game's dialogue and its stderr. A game that is taken up again gets its own.
    pub(crate) fn open(&self, game: GameId) -> LogPair<CappedFile> {
        let create = |stem: String| match File::create_new(self.folder.join(format!("{stem}.log")))
        {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => None,
            file => Some((stem, Some(file))),
        };
        let (stem, file) = stems(game, &self.player)
            .find_map(create)
            .unwrap_or_default();

        let mut dialogue = CappedFile::new(self.folder.join(format!("{stem}.log")));
        dialogue.file = file.map(|file| file.map(buffered));
        LogPair {
            dialogue,
            stderr: CappedFile::new(self.folder.join(format!("{stem}.stderr.log"))),
        }
    }

    /// The latest dialogue of `player` in `game`, if there is one under `root`.
    pub fn find(root: &Path, event: &str, player: &str, game: GameId) -> Option<PathBuf> {
        let folder = root.join(file_name(event));
        let paths = stems(game, &file_name(player)).map(|stem| folder.join(format!("{stem}.log")));
        paths.take_while(|path| path.is_file()).last()
    }

    /// Lets these files be deleted once enough later games of their kind have been played.
    pub(crate) fn retire(&mut self, files: LogPair<PathBuf>, is_fault: bool) {
        let past = if is_fault {
            &mut self.faulty_games
        } else {
            &mut self.sound_games
        };
        past.push_back(files);

        // The first fault stays, since a grade sheet names its log.
        if past.len() > KEPT_GAMES
            && let Some(oldest) = past.remove(usize::from(is_fault))
        {
            let _ = std::fs::remove_file(oldest.dialogue);
            let _ = std::fs::remove_file(oldest.stderr);
        }
    }
}

/// The names for a game's files, in the order in which they are used.
fn stems(game: GameId, player: &str) -> impl Iterator<Item = String> + use<> {
    let first = format!("{game}-{player}");
    (1_u64..).map(move |attempt| match attempt {
        1 => first.clone(),
        _ => format!("{first}-{attempt}"),
    })
}

/// A name that is one harmless part of a path on every system.
fn file_name(name: &str) -> String {
    let safe = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    let safe = safe
        .split('-')
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    if safe.is_empty() {
        "_".into()
    } else {
        safe[..safe.floor_char_boundary(LONGEST_NAME)].into()
    }
}

/// The start of a stream, written as it comes, and its end, written on closing. Lines that must
/// not be lost can be put between the two.
///
/// A missing file is made by the first write. A failure loses the log, and never the game.
#[derive(Debug)]
pub(crate) struct CappedFile {
    path: PathBuf,
    file: Option<io::Result<BufWriter<File>>>,
    is_in_line: bool,
    room_in_head: usize,
    /// The bytes that came after all that is written, the tail's among them.
    unwritten: usize,
    tail: VecDeque<u8>,
}

impl CappedFile {
    pub(crate) const fn new(path: PathBuf) -> Self {
        Self {
            path,
            file: None,
            is_in_line: false,
            room_in_head: KEPT_AT_EACH_END,
            unwritten: 0,
            tail: VecDeque::new(),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) const fn exists(&self) -> bool {
        matches!(self.file, Some(Ok(_)))
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(self.room_in_head.min(bytes.len()));
        self.room_in_head -= head.len();
        self.append(head);

        self.unwritten = self.unwritten.saturating_add(rest.len());
        let rest = &rest[rest.len().saturating_sub(KEPT_AT_EACH_END)..];
        let excess = (self.tail.len() + rest.len()).saturating_sub(KEPT_AT_EACH_END);
        self.tail.drain(..excess);
        self.tail.extend(rest);
    }

    /// Writes a line whatever the cap. The tail so far is dropped, since it would be out of order.
    pub(crate) fn keep(&mut self, line: &[u8]) {
        self.tail.clear();
        self.write_tail();
        self.append(line);
    }

    /// Lets other programs see what has been written so far.
    pub(crate) fn flush(&mut self) {
        if let Some(Ok(file)) = &mut self.file {
            let _ = file.flush();
        }
    }

    /// Writes the end of the stream. Whatever comes later is lost.
    pub(crate) fn close(&mut self) {
        self.write_tail();
        // The error takes the file's place, so that a later write does not create it anew.
        self.file = Some(Err(io::ErrorKind::BrokenPipe.into()));
    }

    fn write_tail(&mut self) {
        let tail = Vec::from(std::mem::take(&mut self.tail));
        let left_out = std::mem::take(&mut self.unwritten) - tail.len();
        if left_out > 0 {
            let line_end = if self.is_in_line { "\n" } else { "" };
            self.append(format!("{line_end}[{left_out} bytes are left out here]\n").as_bytes());
        }
        self.append(&tail);
    }

    fn append(&mut self, bytes: &[u8]) {
        let create = || File::create(&self.path).map(buffered);
        if let Some(&last) = bytes.last()
            && let Ok(file) = self.file.get_or_insert_with(create)
        {
            self.is_in_line = last != b'\n';
            let _ = file.write_all(bytes);
        }
    }
}

fn buffered(file: File) -> BufWriter<File> {
    BufWriter::with_capacity(BUFFER, file)
}

impl Drop for CappedFile {
    fn drop(&mut self) {
        self.close();
    }
}
