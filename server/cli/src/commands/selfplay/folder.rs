//! The folder of a run. Each file appears whole or not at all, and its name says which games of
//! which seed it holds. So a run can resume, and the files of several runs can share a folder.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

const GAMES_PER_FILE: usize = 50;
const MANIFEST: &str = "selfplay.json";

/// All but the seed that decides how a game goes.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) bot: String,
    /// The checksum of the bot's network. Its path is not kept, so that the file may move.
    pub(super) network: Option<String>,
    pub(super) no_progress: u32,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    settings: Settings,
    seed: u32,
}

pub(super) struct Folder {
    path: PathBuf,
    seed: u32,
    /// It keeps a second run out for as long as it is open.
    _lock: File,
}

impl Folder {
    /// Makes the folder, or checks that it was begun with the same settings.
    pub(super) fn open(path: &Path, settings: Settings, seed: Option<u32>) -> Result<Self> {
        let name = path.display();
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {name}"))?;
        let lock = File::create(path.join(".lock"));
        let lock = lock.with_context(|| format!("cannot write to {name}"))?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another selfplay is writing to {name}; give each run its own --output");
        }

        let file = path.join(MANIFEST);
        let seed = match fs::read(&file) {
            Ok(text) => {
                let begun: Manifest = serde_json::from_slice(&text)
                    .with_context(|| format!("{} is damaged; remove it", file.display()))?;
                begun
                    .check(&settings, seed)
                    .with_context(|| format!("cannot resume in {name}"))?;
                begun.seed
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                let seed = seed.unwrap_or_else(rand::random);
                let manifest = Manifest { settings, seed };
                write_whole(&file, &serde_json::to_vec_pretty(&manifest)?)?;
                seed
            }
            Err(cause) => bail!("cannot read {}: {cause}", file.display()),
        };
        Ok(Self {
            path: path.into(),
            seed,
            _lock: lock,
        })
    }

    pub(super) const fn seed(&self) -> u32 {
        self.seed
    }

    /// The first `games` games that no file holds yet, as a range for each file to come.
    pub(super) fn missing_batches(&self, games: usize) -> Result<Vec<Range<usize>>> {
        let mut written = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            written.extend(self.games_in(&entry?.file_name().to_string_lossy()));
        }
        written.push(games..games);
        written.sort_by_key(|range| range.start);

        let mut batches = Vec::new();
        let mut next = 0;
        for range in written {
            let gap_end = range.start.min(games);
            let starts = (next..gap_end).step_by(GAMES_PER_FILE);
            batches.extend(starts.map(|start| start..gap_end.min(start + GAMES_PER_FILE)));
            next = next.max(range.end);
        }
        Ok(batches)
    }

    pub(super) fn write(&self, games: &Range<usize>, bytes: &[u8]) -> Result<()> {
        let name = format!(
            "{}-{:08}-{:08}.parquet",
            self.seed,
            games.start,
            games.end - 1
        );
        write_whole(&self.path.join(name), bytes)
    }

    /// The games of this run that a file of this name holds.
    fn games_in(&self, name: &str) -> Option<Range<usize>> {
        let numbers = name.strip_prefix(&format!("{}-", self.seed))?;
        let (first, last) = numbers.strip_suffix(".parquet")?.split_once('-')?;
        Some(first.parse().ok()?..last.parse::<usize>().ok()?.checked_add(1)?)
    }
}

impl Manifest {
    fn check(&self, settings: &Settings, seed: Option<u32>) -> Result<()> {
        let begun = &self.settings;
        let difference = if begun.bot != settings.bot {
            format!("the bot {}", begun.bot)
        } else if begun.network != settings.network {
            "another network".into()
        } else if begun.no_progress != settings.no_progress {
            format!("--no-progress {}", begun.no_progress)
        } else if seed.is_some_and(|seed| seed != self.seed) {
            format!("--seed {}", self.seed)
        } else {
            return Ok(());
        };
        bail!("it was begun with {difference}; use that again, or give another --output")
    }
}

fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    // Readers of Parquet folders pass over a name that starts with a dot.
    let name = path.file_name().unwrap_or_default().display();
    let partial = path.with_file_name(format!(".{name}.partial"));
    let write = || {
        let mut file = File::create(&partial)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&partial, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
