//! Saves the contents of a SQLite file that has lost its name, while this program still has it open.

use std::path::Path;

use crate::db::{Database, faults, values};
use crate::error::{Fault, Rescue};

/// Returns the fault with what was done about it, or `None` if the file is in its place.
pub(crate) async fn rescue(db: &Database) -> Option<Fault> {
    let path = db.location.path()?;
    let fault = db.check_file().err()?;
    if !matches!(fault, Fault::FileGone { .. }) {
        return Some(fault);
    }

    let rescue = db.rescue.get_or_init(async || {
        // The log is emptied first. It may now lie beside another file of the old name, and whoever
        // opens that file would write the log into it.
        let _ = db
            .writer
            .execute("PRAGMA wal_checkpoint(TRUNCATE)", &[])
            .await;
        let rescue = match save(db, path).await {
            Ok(name) => Rescue::SavedAs(name),
            Err(fault) => Rescue::Failed(fault.to_string()),
        };
        tracing::error!("{}: the file is gone; {rescue}", db.location);
        rescue
    });
    Some(Fault::FileGone {
        rescue: Some(rescue.await.clone()),
    })
}

/// Returns the name of the new file.
async fn save(db: &Database, path: &Path) -> Result<String, Fault> {
    let path = std::path::absolute(path).map_err(|cause| faults::of_file(&cause))?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();

    // The file holds the secrets of the games to come, and only its owner may read a temporary file.
    let file = tempfile::Builder::new()
        .prefix(&format!("{stem}-rescued-"))
        .suffix(".db")
        .tempfile_in(path.parent().unwrap_or(&path))
        .map_err(|cause| faults::of_file(&cause))?
        .into_temp_path();
    let target = file.to_string_lossy().into_owned();
    db.writer.execute("VACUUM INTO $1", values![target]).await?;

    let kept = file.keep().map_err(|cause| faults::of_file(&cause.error))?;
    Ok(kept.file_name().unwrap_or_default().display().to_string())
}
