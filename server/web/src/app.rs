//! What every request can reach.

use std::net::SocketAddr;
use std::sync::Arc;

use banqi_bots::Annotation;
use banqi_formats::{Record, RecordedPly};
use banqi_host::{LiveGame, Server};
use banqi_rules::GameId;
use banqi_store::{Ending, Store};
use banqi_tournament::TokenHash;
use tokio::sync::{Semaphore, mpsc};
use tokio_util::sync::CancellationToken;

use crate::audience::Audience;
use crate::blocking::{HeavyWork, run_blocking};
use crate::commentator::Commentator;
use crate::creation::Creation;
use crate::error::HttpError;
use crate::explorers::Explorers;
use crate::feeds::Feeds;
use crate::ladders::Ladders;
use crate::params::GameParams;
use crate::tournament_views::TournamentViews;
use crate::uploads::Uploads;

const GAMES_PER_PAGE: usize = 50;

/// The extractor by which a handler gets the [`App`].
pub(crate) type AppState = axum::extract::State<Arc<App>>;
pub(crate) type Routes = axum::Router<Arc<App>>;

pub(crate) struct App {
    pub(crate) server: Server,
    pub(crate) store: Store,
    pub(crate) admin_token: TokenHash,
    pub(crate) creations: Option<mpsc::UnboundedSender<Creation>>,
    pub(crate) players_port: PlayersPort,
    pub(crate) tournaments: TournamentViews,
    pub(crate) ladders: Ladders,
    pub(crate) explorers: Explorers,
    pub(crate) feeds: Feeds,
    pub(crate) audience: Audience,
    pub(crate) commentator: Commentator,
    pub(crate) uploads: Uploads,
    pub(crate) heavy_work: HeavyWork,
    /// A record may take a hundred megabytes to read, so only a few are worked on at a time.
    pub(crate) record_turns: Arc<Semaphore>,
    pub(crate) closing: CancellationToken,
}

/// Where players connect.
#[derive(Clone, Copy)]
pub(crate) struct PlayersPort {
    pub(crate) address: SocketAddr,
    pub(crate) has_tls: bool,
}

pub(crate) struct StoredGame {
    pub(crate) id: GameId,
    pub(crate) record: Record,
    /// Whether this server is hosting the game now.
    pub(crate) is_live: bool,
}

/// An open game that this server hosts.
pub(crate) struct HostedGame {
    pub(crate) game: LiveGame,
    /// Those of its plies that were asked for.
    pub(crate) plies: Vec<RecordedPly>,
    pub(crate) is_paused: bool,
}

/// One page of a list of games, newest first.
pub(crate) struct GamePage {
    pub(crate) games: Vec<Record>,
    /// The parameters that give the next page, if there is one.
    pub(crate) next: Option<GameParams>,
}

impl App {
    /// Reads a game, and makes something of it on another thread.
    pub(crate) async fn with_game<T: Send + 'static>(
        &self,
        id: GameId,
        work: impl FnOnce(StoredGame) -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        let turn = Arc::clone(&self.record_turns).acquire_owned().await;
        let record = self.store.records().get(id).await?;
        let mut record = record.ok_or_else(|| HttpError::no_game(id))?;

        // With `durability = "game"`, only the host has an open game's plies.
        let hosted = self.hosted_game(id, 0);
        let hosted = hosted.filter(|_| !Ending::of(&record).has_ended);
        let is_live = hosted.is_some();
        if let Some(hosted) = hosted {
            record.plies = hosted.plies;
        }

        run_blocking(move || {
            let _turn = turn; // Held until the work ends, even if the request is dropped.
            work(StoredGame {
                id,
                record,
                is_live,
            })
        })
        .await
    }

    /// Tells how a game stands, and fails unless it has started.
    pub(crate) async fn ending_of(&self, id: GameId) -> Result<Ending, HttpError> {
        let ending = self.store.records().ending_of(id).await?;
        ending.ok_or_else(|| HttpError::no_game(id))
    }

    /// Finds an open game, with its plies after the first `skipped`.
    pub(crate) fn hosted_game(&self, id: GameId, skipped: usize) -> Option<HostedGame> {
        self.server.tournaments().iter().find_map(|tournament| {
            let (game, plies) = tournament.live_game_with_plies(id, skipped)?;
            Some(HostedGame {
                game,
                plies,
                is_paused: tournament.is_paused(),
            })
        })
    }

    pub(crate) async fn annotation(&self, game: GameId) -> Result<Option<Annotation>, HttpError> {
        Ok(self.store.annotations().get(game).await?)
    }

    pub(crate) async fn game_page(&self, params: &GameParams) -> Result<GamePage, HttpError> {
        let query = params.to_query()?;
        // One game more than fits tells whether there is another page.
        let mut games = self
            .store
            .records()
            .search(&query, GAMES_PER_PAGE + 1)
            .await?;
        let has_more = games.len() > GAMES_PER_PAGE;
        games.truncate(GAMES_PER_PAGE);

        let last_id = games.last().and_then(|game| game.id);
        let next = last_id.filter(|_| has_more).map(|id| GameParams {
            before: id.to_string(),
            ..params.clone()
        });
        Ok(GamePage { games, next })
    }
}
