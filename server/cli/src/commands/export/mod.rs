//! `banqi export`: writes the finished games in one format.

mod parquet;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use banqi_formats::{Format, Record};
use banqi_rules::GameResult;
use banqi_source::Found;
use banqi_store::Location;
use banqi_tournament::INFO_TAG;
use clap::ValueEnum;

use crate::draw::counted;
use crate::input::{Games, Input};
use crate::output::{csv_mark, note, write_error};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    /// Tags and move text, in PGN's shape; it loses nothing
    Cdc,
    /// One JSON object a line; it loses nothing
    #[value(alias = "json", alias = "ndjson")]
    Jsonl,
    /// A game a row, for a spreadsheet
    Csv,
    /// As the Olympiad's platform writes them, without the superseded games
    Platform,
    /// In columns, for a query engine
    Parquet,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The format to write [default: the one that --output ends in, else cdc]
    #[arg(long)]
    format: Option<Target>,
    /// The file to write [default: stdout]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let output = self
            .output
            .as_deref()
            .filter(|&path| path != Path::new("-"));
        let target = self
            .format
            .or_else(|| Target::of_path(output?))
            .unwrap_or(Target::Cdc);
        if target == Target::Parquet && output.is_none() && io::stdout().is_terminal() {
            bail!("Parquet is not text; name a file with --output");
        }
        if let Some(path) = output {
            self.input.refuse_to_overwrite(path, "--output", db)?;
            if names_an_archive(path) {
                bail!(
                    "export does not pack files; leave out --output, and pipe it through gzip, xz or zstd"
                );
            }
        }

        let mut export = Export {
            games: self.input.open(db).await?,
            target,
            is_part: self.input.query().keeps_part_of_a_tournament(),
            written: 0,
            unfinished: 0,
            superseded: 0,
        };
        if let Some(path) = output {
            let written = export.write_file(path).await;
            written.with_context(|| format!("cannot export to {}", path.display()))?;
            note!(
                "Wrote {} to {}",
                counted(export.written, "game"),
                path.display()
            );
        } else {
            export.write(io::stdout(), csv_mark(None)).await?;
        }

        if export.unfinished > 0 {
            note!(
                "Left out {} without a result.",
                counted(export.unfinished, "game")
            );
        }
        if export.superseded > 0 {
            note!(
                "Left out {}, which the platform's format cannot mark.",
                counted(export.superseded, "superseded game")
            );
        }
        export.games.finish().await
    }
}

impl Target {
    fn of_path(path: &Path) -> Option<Self> {
        let ignore_case = true;
        Self::from_str(path.extension()?.to_str()?, ignore_case).ok()
    }
}

fn names_an_archive(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    matches!(extension, Some("gz" | "xz" | "zst" | "zip"))
}

/// An export that is under way.
struct Export {
    games: Games,
    target: Target,
    /// Whether a filter may keep only some of a tournament's games.
    is_part: bool,
    written: usize,
    unfinished: usize,
    /// How many superseded games have been left out.
    superseded: usize,
}

impl Export {
    /// Writes a file. An earlier one of that name stays whole until the new one is.
    async fn write_file(&mut self, path: &Path) -> Result<()> {
        // A device, a pipe or a link must be written to, not replaced.
        if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return self.write_to(File::create(path)?).await;
        }

        let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
        let outcome = self.write_and_rename(&partial, path).await;
        if outcome.is_err() {
            let _ = fs::remove_file(&partial);
        }
        outcome
    }

    async fn write_and_rename(&mut self, partial: &Path, path: &Path) -> Result<()> {
        self.write_to(File::create_new(partial)?).await?;
        if self.written == 0 && path.exists() {
            bail!("no finished game matches, so the file is left as it was");
        }
        Ok(fs::rename(partial, path)?)
    }

    async fn write_to(&mut self, file: File) -> Result<()> {
        self.write(&file, csv_mark(Some(&file))).await
    }

    async fn write(&mut self, out: impl Write + Send, csv_mark: &str) -> Result<()> {
        let mut out = BufWriter::new(out);
        if self.target == Target::Csv {
            out.write_all(csv_mark.as_bytes()).map_err(write_error)?;
        }
        match self.target {
            Target::Cdc => self.write_text(Format::Cdc, out).await,
            Target::Jsonl => self.write_text(Format::JsonLines, out).await,
            Target::Csv => self.write_text(Format::Csv, out).await,
            Target::Platform => self.write_text(Format::Platform, out).await,
            Target::Parquet => self.write_parquet(out).await,
        }
    }

    async fn write_text(&mut self, format: Format, mut out: impl Write) -> Result<()> {
        let header = format.header();
        out.write_all(header.as_bytes()).map_err(write_error)?;
        while let Some(record) = self.next_finished().await? {
            let text = format.write(&record);
            out.write_all(text.as_bytes()).map_err(write_error)?;
            self.written += 1;
        }
        out.flush().map_err(write_error)
    }

    async fn write_parquet(&mut self, out: impl Write + Send) -> Result<()> {
        let mut writer = parquet::Writer::new(out)?;
        while let Some(record) = self.next_finished().await? {
            writer.add(record)?;
            self.written += 1;
        }
        writer.finish()?.flush().map_err(write_error)
    }

    async fn next_finished(&mut self) -> Result<Option<Record>> {
        while let Some(Found { mut record, .. }) = self.games.next().await? {
            if record.result == GameResult::Unfinished {
                self.unfinished += 1;
            } else if self.target == Target::Platform && !record.counts() {
                self.superseded += 1;
            } else {
                if self.is_part {
                    record.tags.remove(INFO_TAG);
                }
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}
