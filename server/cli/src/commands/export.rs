use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use banqi_formats::Format;
use banqi_rules::GameResult;
use banqi_store::Location;

use crate::draw::counted;
use crate::input::{FileFormat, Games, Input};
use crate::output::{note, write_error};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The format to write [default: jsonl for an --output that ends in .jsonl, else cdc]
    #[arg(long)]
    format: Option<FileFormat>,
    /// The file to write [default: stdout]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let output = self.output.filter(|path| path != Path::new("-"));
        let is_jsonl =
            output.as_ref().and_then(|path| path.extension()).is_some_and(|end| end == "jsonl");
        let format = self
            .format
            .map_or(if is_jsonl { Format::JsonLines } else { Format::Cdc }, Format::from);
        if let Some(output) = output.as_ref().and_then(|path| path.canonicalize().ok()) {
            let mut sources = self.input.paths.iter().map(PathBuf::as_path).chain(db.path());
            if sources.any(|source| source.canonicalize().is_ok_and(|source| source == output)) {
                bail!(
                    "--output would overwrite {}, which holds the games; name another file",
                    output.display()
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
        games.finish().await
    }
}

/// An earlier file of that name stays whole until the new one is.
async fn write_file(games: &mut Games, format: Format, path: &Path) -> Result<usize> {
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return write(games, format, File::create(path)?).await;
    }
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let written = async {
        let count = write(games, format, File::create_new(&partial)?).await?;
        fs::rename(&partial, path)?;
        Ok(count)
    };
    written.await.inspect_err(|_| drop(fs::remove_file(&partial)))
}

async fn write(games: &mut Games, format: Format, out: impl Write) -> Result<usize> {
    let (mut out, mut written) = (BufWriter::new(out), 0);
    while let Some(found) = games.next().await? {
        if found.record.result != GameResult::Unfinished {
            out.write_all(format.write(&found.record).as_bytes()).map_err(write_error)?;
            written += 1;
        }
    }
    out.flush().map_err(write_error)?;
    Ok(written)
}
