mod parquet;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use banqi_formats::Format;
use banqi_rules::GameResult;
use banqi_store::Location;
use clap::ValueEnum;

use crate::draw::counted;
use crate::input::{Games, Input};
use crate::output::{note, write_error};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    /// Tags and move text, in PGN's shape; it loses nothing
    Cdc,
    /// One JSON object a line; it loses nothing
    #[value(alias = "json", alias = "ndjson")]
    Jsonl,
    /// A game a row, for a spreadsheet
    Csv,
    /// As the Olympiad's platform writes them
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
        let output = self.output.filter(|path| path != Path::new("-"));
        let by_extension = || Target::from_str(output.as_ref()?.extension()?.to_str()?, true).ok();
        let format = self.format.or_else(by_extension).unwrap_or(Target::Cdc);
        if format == Target::Parquet && output.is_none() && io::stdout().is_terminal() {
            bail!("Parquet is not text; name a file with --output");
        }
        if let Some(output) = &output {
            self.input.check_spared(output, "--output", db)?;
            if output.extension().is_some_and(|ending| {
                ["gz", "xz", "zst", "zip"]
                    .iter()
                    .any(|packed| ending == *packed)
            }) {
                bail!(
                    "export does not pack files; leave out --output, and pipe it through gzip, xz or zstd"
                );
            }
        }
        let mut games = self.input.open(db).await?;
        match output {
            None => drop(write(&mut games, format, io::stdout()).await?),
            Some(path) => {
                let written = write_file(&mut games, format, &path).await;
                let written =
                    written.with_context(|| format!("cannot export to {}", path.display()))?;
                note!("Wrote {} to {}", counted(written, "game"), path.display());
            }
        }
        if let unfinished @ 1.. = games.passed_over.0 {
            note!("Left out {} without a result.", counted(unfinished, "game"));
        }
        games.finish().await
    }
}

/// An earlier file of that name stays whole until the new one is.
async fn write_file(games: &mut Games, format: Target, path: &Path) -> Result<usize> {
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return write(games, format, File::create(path)?).await;
    }
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let written = async {
        let count = write(games, format, File::create_new(&partial)?).await?;
        if count == 0 && path.exists() {
            bail!("no finished game matches, so the file is left as it was");
        }
        fs::rename(&partial, path)?;
        Ok(count)
    };
    written
        .await
        .inspect_err(|_| drop(fs::remove_file(&partial)))
}

async fn write(games: &mut Games, target: Target, out: impl Write + Send) -> Result<usize> {
    let (mut out, mut written) = (BufWriter::new(out), 0);
    let format = match target {
        Target::Cdc => Format::Cdc,
        Target::Jsonl => Format::JsonLines,
        Target::Csv => Format::Csv,
        Target::Platform => Format::Platform,
        Target::Parquet => {
            let mut writer = parquet::Writer::new(out)?;
            while let Some(record) = next_finished(games).await? {
                writer.add(record)?;
                written += 1;
            }
            return writer
                .finish()?
                .flush()
                .map(|()| written)
                .map_err(write_error);
        }
    };
    out.write_all(format.header().as_bytes())
        .map_err(write_error)?;
    while let Some(record) = next_finished(games).await? {
        out.write_all(format.write(&record).as_bytes())
            .map_err(write_error)?;
        written += 1;
    }
    out.flush().map(|()| written).map_err(write_error)
}

async fn next_finished(games: &mut Games) -> Result<Option<banqi_formats::Record>> {
    while let Some(found) = games.next().await? {
        if found.record.result != GameResult::Unfinished {
            return Ok(Some(found.record));
        }
        games.passed_over.0 += 1;
    }
    Ok(None)
}
