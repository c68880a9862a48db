//! A tournament as files that work from any web host, or from a disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use banqi_formats::{Format, Reader};
use banqi_rules::GameId;
use banqi_source::GameQuery;
use banqi_store::{Store, StoreError, StoredTournament};

use crate::language::Language;
use crate::pages::{self, ASSETS, Frame, Site, Source};
use crate::tables::Table;

#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{0} is not finished; until it is, `banqi serve` shows it")]
    Unfinished(String),
    #[error("{} holds other files, or another tournament; name a new or an empty folder", .0.display())]
    NotEmpty(PathBuf),
    #[error("cannot write the pages: {0}")]
    Io(#[from] io::Error),
}

/// Writes the pages in both languages, and gives the number of games.
pub async fn publish(
    store: &Store,
    tournament: StoredTournament,
    folder: &Path,
) -> Result<usize, PublishError> {
    if !tournament.course.is_finished {
        return Err(PublishError::Unfinished(tournament.definition.name));
    }
    let assets = folder.join("assets");
    let earlier = File::open(folder.join("games.cdc")).ok().and_then(|file| {
        Reader::new(io::BufReader::new(file))
            .next()?
            .ok()?
            .tournament
    });
    let is_own = assets.join(ASSETS[0].0).exists()
        && earlier.is_none_or(|name| name == tournament.definition.name);
    if folder
        .read_dir()
        .is_ok_and(|mut files| files.next().is_some())
        && !is_own
    {
        return Err(PublishError::NotEmpty(folder.into()));
    }
    fs::create_dir_all(&assets)?;
    ASSETS
        .iter()
        .try_for_each(|(name, _, text)| fs::write(assets.join(name), text))?;
    let write = |stem: String, page: &dyn Fn(&Frame) -> maud::Markup| {
        [Language::English, Language::Chinese]
            .into_iter()
            .try_for_each(|language| {
                let frame = Frame {
                    language,
                    site: Site::Published { stem: stem.clone() },
                };
                fs::write(folder.join(frame.file(&stem)), page(&frame).into_string())
            })
    };
    let mut records = store
        .records()
        .hosted_in(tournament.id, GameQuery::default());
    let (mut all, mut games) = (File::create(folder.join("games.cdc"))?, 0);
    while let Some(record) = records.next().await? {
        let (stem, text) = (
            format!("game-{}", record.id.map_or(0, |id| id.0)),
            Format::Cdc.write(&record),
        );
        fs::write(folder.join(format!("{stem}.cdc")), &text)?;
        all.write_all(text.as_bytes())?;
        let annotation = store
            .annotations()
            .get(record.id.unwrap_or(GameId(0)))
            .await?;
        write(stem, &|frame| {
            pages::game(frame, &record, Source::Stored, annotation.as_ref())
        })?;
        games += 1;
    }
    let table = Table::read(store, tournament).await?;
    write("index".into(), &|frame| {
        pages::tournament(frame, &table, None)
    })?;
    Ok(games)
}
