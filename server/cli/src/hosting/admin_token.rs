//! The file that holds the admin token.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use banqi_store::Location;

use super::new_token;

const SHORTEST: usize = 16;

#[derive(clap::Args)]
pub(crate) struct TokenFileArgs {
    /// The file with the admin token [default: the database's name with .admin-token, or for
    /// PostgreSQL banqi.admin-token]
    #[arg(long, value_name = "FILE", global = true)]
    admin_token_file: Option<PathBuf>,
}

impl TokenFileArgs {
    pub(crate) fn path(&self, db: &Location) -> PathBuf {
        let beside_database = || {
            db.path()
                .unwrap_or(Path::new("banqi"))
                .with_added_extension("admin-token")
        };
        self.admin_token_file
            .clone()
            .unwrap_or_else(beside_database)
    }
}

pub(crate) fn read(path: &Path) -> Result<String> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').trim().into()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => bail!(
            "there is no admin token in {}; run this in the server's folder, name the file with \
             --admin-token-file, or set BANQI_ADMIN_TOKEN",
            path.display()
        ),
        Err(cause) => Err(cause).with_context(|| format!("cannot read {}", path.display())),
    }
}

pub(super) fn read_or_make(path: &Path) -> Result<String> {
    if !path.exists() {
        make(path)
            .with_context(|| format!("cannot write the admin token to {}", path.display()))?;
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o077 != 0 {
        bail!(
            "others may read {0}; delete it for a new token, or run `chmod 600 {0}`",
            path.display()
        );
    }
    match read(path)? {
        token if token.len() >= SHORTEST => Ok(token),
        _ => bail!(
            "the token in {} is under {SHORTEST} characters; delete the file for a new one",
            path.display()
        ),
    }
}

/// A temporary file is its owner's alone, and a crash leaves no half-written token.
fn make(path: &Path) -> Result<()> {
    let folder = std::path::absolute(path)?
        .parent()
        .map(Path::to_owned)
        .unwrap_or_default();
    let mut file = tempfile::Builder::new()
        .prefix(".banqi-token-")
        .tempfile_in(folder)?;
    writeln!(file, "{}", new_token())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}
