//! The file that holds the admin token.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use banqi_config::new_token;
use banqi_store::Location;

const SHORTEST: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum TokenFileError {
    #[error(
        "there is no admin token in {0}; run this in the server's folder, name the file with \
         --admin-token-file, or set BANQI_ADMIN_TOKEN"
    )]
    Missing(PathBuf),
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("cannot write the admin token to {0}: {1}")]
    Unwritable(PathBuf, io::Error),
    #[error("others may read {0}; delete it for a new token, or run `chmod 600 {0}`")]
    NotPrivate(PathBuf),
    #[error("the token in {0} is under {SHORTEST} characters; delete the file for a new one")]
    TooShort(PathBuf),
}

/// The file's usual place, which is beside the database.
pub fn default_path(db: &Location) -> PathBuf {
    let database = db.path().unwrap_or(Path::new("banqi"));
    database.with_added_extension("admin-token")
}

pub fn read(path: &Path) -> Result<String, TokenFileError> {
    let text = std::fs::read_to_string(path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => TokenFileError::Missing(path.into()),
        _ => TokenFileError::Unreadable(path.into(), cause),
    })?;
    Ok(text.trim_start_matches('\u{feff}').trim().into())
}

pub(crate) fn read_or_make(path: &Path) -> Result<String, TokenFileError> {
    if !path.exists() {
        make(path).map_err(|cause| TokenFileError::Unwritable(path.into(), cause))?;
    }
    #[cfg(unix)]
    check_private(path)?;

    let token = read(path)?;
    if token.len() < SHORTEST {
        return Err(TokenFileError::TooShort(path.into()));
    }
    Ok(token)
}

#[cfg(unix)]
fn check_private(path: &Path) -> Result<(), TokenFileError> {
    use std::os::unix::fs::MetadataExt;

    const GROUP_AND_OTHERS: u32 = 0o077;
    match path.metadata() {
        Ok(metadata) if metadata.mode() & GROUP_AND_OTHERS == 0 => Ok(()),
        Ok(_) => Err(TokenFileError::NotPrivate(path.into())),
        Err(cause) => Err(TokenFileError::Unreadable(path.into(), cause)),
    }
}

/// Writes through a temporary file, which only its owner can read and which a crash cannot leave
/// half written under the real name.
fn make(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new()
        .prefix(".banqi-token-")
        .tempfile_in(folder)?;
    writeln!(file, "{}", new_token())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(&path)?;
    Ok(())
}
