//! `banqi init`: writes a tournament file to start from.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::output::say;
use crate::tournament_file::DEFAULT_FILE;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to write; an existing one is never overwritten
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let path = self.file.display();
        let written = File::create_new(&self.file)
            .and_then(|mut file| file.write_all(banqi_config::TEMPLATE.as_bytes()));
        match written {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                bail!(
                    "{path} already exists and was left as it is; to write another, give its name"
                )
            }
            written => written.with_context(|| format!("cannot write {path}"))?,
        }

        if self.file == Path::new(DEFAULT_FILE) {
            say!("Wrote {path}. Play it with: banqi run")
        } else {
            say!("Wrote {path}. Play it with: banqi run {path}")
        }
    }
}
