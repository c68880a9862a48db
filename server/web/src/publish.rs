//! Writes a tournament as files that work from any web host, or from a disk.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use banqi_analysis::Language;
use banqi_formats::{Format, Reader, Record, normal_name};
use banqi_source::{Found, GameQuery};
use banqi_store::{RecordCursor, Store, StoreError};
use banqi_tournament::{StoredTournament, TagError};
use maud::Markup;

use crate::assets::{ASSETS, STYLE_SHEET};
use crate::commentator::Commentary;
use crate::pages::{self, Frame, PlayerNumbers, Replay, Site, Source};
use crate::tournament_view::{ImportedTournament, TournamentView};

const ALL_GAMES: &str = "games.cdc";

#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{0} is not finished; until it is, `banqi serve` shows it")]
    Unfinished(String),
    #[error(transparent)]
    Tag(#[from] TagError),
    #[error("{} holds other files, or another tournament; name a new or an empty folder", .0.display())]
    NotEmpty(PathBuf),
    #[error("cannot write the pages: {0}")]
    Io(#[from] io::Error),
}

/// A tournament that is to be published.
#[derive(Debug)]
pub enum Publication {
    Hosted(Box<StoredTournament>),
    /// The imported games that name this tournament, or those that name none.
    Imported(Option<String>),
}

impl Publication {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Hosted(tournament) => Some(&tournament.definition.name),
            Self::Imported(name) => name.as_deref(),
        }
    }

    fn games(&self, store: &Store) -> RecordCursor {
        match self {
            Self::Hosted(hosted) => store.records().hosted_in(hosted.id, GameQuery::default()),
            Self::Imported(name) => store.records().cursor(GameQuery {
                tournaments: name.iter().cloned().collect(),
                ..GameQuery::default()
            }),
        }
    }

    async fn next_game(&self, games: &mut RecordCursor) -> Result<Option<Found>, StoreError> {
        // A query cannot ask for the games without a tournament.
        while let Some(record) = games.next().await? {
            if self.name().is_some() || record.tournament.is_none() {
                return Ok(Some(Found::stored(record)));
            }
        }
        Ok(None)
    }

    async fn view(&self, store: &Store) -> Result<TournamentView, PublishError> {
        if let Self::Hosted(hosted) = self {
            let name = &hosted.definition.name;
            let found = store.tournaments().with_schedule(name).await?;
            let found = found.filter(|(tournament, _)| tournament.state.is_finished);
            let (tournament, games) =
                found.ok_or_else(|| PublishError::Unfinished(name.clone()))?;
            // A ladder has no schedule, so only its records tell of its games.
            if !tournament.definition.terms.format.is_endless() {
                return Ok(TournamentView::of_schedule(&tournament, &games));
            }
        }

        let mut imported = ImportedTournament::new(self.name().map(String::from));
        let mut games = self.games(store);
        while let Some(game) = self.next_game(&mut games).await? {
            imported.add(game.id, &game.record)?;
        }
        Ok(imported.into_view())
    }
}

/// Writes the pages in both languages, and returns the number of games.
///
/// # Errors
/// Fails if a hosted tournament is not finished, if `folder` holds anything but an earlier
/// publication of the same tournament, or if the database or the disk fails.
pub async fn publish(
    store: &Store,
    publication: &Publication,
    folder: &Path,
) -> Result<usize, PublishError> {
    let view = publication.view(store).await?;
    if has_files(folder) && !is_publication_of(folder, publication.name()) {
        return Err(PublishError::NotEmpty(folder.into()));
    }

    let assets = folder.join("assets");
    fs::create_dir_all(&assets)?;
    for asset in ASSETS.iter() {
        fs::write(assets.join(asset.name), &asset.text)?;
    }

    let site = Folder {
        path: folder,
        players: PlayerNumbers::of(&view.rows),
    };
    let count = write_games(store, publication, &site).await?;
    for (row, games) in pages::games_by_player(&view) {
        site.write_page(&site.players.stem(&row.name).unwrap_or_default(), |frame| {
            pages::published_player(frame, &view, row, &games)
        })?;
    }
    site.write_page("index", |frame| pages::tournament(frame, &view, None))?;
    Ok(count)
}

async fn write_games(
    store: &Store,
    publication: &Publication,
    site: &Folder<'_>,
) -> Result<usize, PublishError> {
    let mut all_games = BufWriter::new(File::create(site.path.join(ALL_GAMES))?);
    let mut count = 0;
    let mut games = publication.games(store);
    while let Some(game) = publication.next_game(&mut games).await? {
        let stem = format!("game-{}", game.id);
        let text = Format::Cdc.write(&game.record);
        fs::write(site.path.join(format!("{stem}.cdc")), &text)?;
        all_games.write_all(text.as_bytes())?;

        let annotation = store.annotations().get(game.id).await?.map(Arc::new);
        let replay = Replay {
            record: &game.record,
            source: Source::Stored(game.id),
            commentary: annotation.map_or(Commentary::Impossible, Commentary::Ready),
            is_turned: false,
        };
        site.write_page(&stem, |frame| pages::game(frame, &replay))?;
        count += 1;
    }
    all_games.flush()?;
    Ok(count)
}

fn has_files(folder: &Path) -> bool {
    folder
        .read_dir()
        .is_ok_and(|mut files| files.next().is_some())
}

/// A publication that was interrupted before its first game counts as one of any tournament.
fn is_publication_of(folder: &Path, tournament: Option<&str>) -> bool {
    let is_same =
        |game: Record| game.tournament.as_deref() == tournament.map(normal_name).as_deref();
    folder.join("assets").join(STYLE_SHEET).exists() && first_game_in(folder).is_none_or(is_same)
}

fn first_game_in(folder: &Path) -> Option<Record> {
    let file = File::open(folder.join(ALL_GAMES)).ok()?;
    Reader::new(BufReader::new(file)).next()?.ok()
}

struct Folder<'a> {
    path: &'a Path,
    players: PlayerNumbers,
}

impl Folder<'_> {
    /// Writes one page in each language.
    fn write_page(&self, stem: &str, page: impl Fn(&Frame) -> Markup) -> io::Result<()> {
        for language in [Language::English, Language::Chinese] {
            let site = Site::Published {
                stem: stem.into(),
                players: self.players.clone(),
            };
            let frame = Frame { language, site };
            let path = self.path.join(frame.file_name(stem));
            fs::write(path, page(&frame).into_string())?;
        }
        Ok(())
    }
}
