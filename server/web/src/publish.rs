//! Writes a tournament as files that work from any web host, or from a disk.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use banqi_formats::{Format, Reader};
use banqi_source::{Found, GameQuery};
use banqi_store::{Store, StoreError};
use banqi_tournament::StoredTournament;
use maud::Markup;

use crate::assets::{ASSETS, STYLE_SHEET};
use crate::language::Language;
use crate::pages::{self, Frame, GameSource, Site};
use crate::tournament_view::TournamentView;

const ALL_GAMES: &str = "games.cdc";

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

/// Writes the pages in both languages, and returns the number of games.
///
/// # Errors
/// Fails if the tournament is not finished, if `folder` holds anything but an earlier publication
/// of it, or if the database or the disk fails.
pub async fn publish(
    store: &Store,
    tournament: StoredTournament,
    folder: &Path,
) -> Result<usize, PublishError> {
    if !tournament.state.is_finished {
        return Err(PublishError::Unfinished(tournament.definition.name));
    }
    if has_files(folder) && !is_publication_of(folder, &tournament.definition.name) {
        return Err(PublishError::NotEmpty(folder.into()));
    }

    let assets = folder.join("assets");
    fs::create_dir_all(&assets)?;
    for asset in &ASSETS {
        fs::write(assets.join(asset.name), asset.text)?;
    }

    let mut records = store
        .records()
        .hosted_in(tournament.id, GameQuery::default());
    let mut all_games = File::create(folder.join(ALL_GAMES))?;
    let mut count = 0;
    while let Some(game) = records.next().await?.map(Found::stored) {
        let stem = format!("game-{}", game.id);
        let text = Format::Cdc.write(&game.record);
        fs::write(folder.join(format!("{stem}.cdc")), &text)?;
        all_games.write_all(text.as_bytes())?;

        let annotation = store.annotations().get(game.id).await?;
        write_page(folder, &stem, |frame| {
            pages::game(frame, &game.record, GameSource::Stored, annotation.as_ref())
        })?;
        count += 1;
    }

    let view = TournamentView::read(store, tournament).await?;
    write_page(folder, "index", |frame| {
        pages::tournament(frame, &view, None)
    })?;
    Ok(count)
}

fn has_files(folder: &Path) -> bool {
    folder
        .read_dir()
        .is_ok_and(|mut files| files.next().is_some())
}

/// A publication that was interrupted before its first game counts as one of any tournament.
fn is_publication_of(folder: &Path, tournament: &str) -> bool {
    folder.join("assets").join(STYLE_SHEET).exists()
        && published_tournament(folder).is_none_or(|name| name == tournament)
}

fn published_tournament(folder: &Path) -> Option<String> {
    let file = File::open(folder.join(ALL_GAMES)).ok()?;
    let first_game = Reader::new(BufReader::new(file)).next()?.ok()?;
    first_game.tournament
}

/// Writes one page in each language.
fn write_page(folder: &Path, stem: &str, page: impl Fn(&Frame) -> Markup) -> io::Result<()> {
    for language in [Language::English, Language::Chinese] {
        let frame = Frame {
            language,
            site: Site::Published { stem: stem.into() },
        };
        fs::write(
            folder.join(frame.file_name(stem)),
            page(&frame).into_string(),
        )?;
    }
    Ok(())
}
