//! What every request can reach.

use std::net::SocketAddr;
use std::sync::Arc;

use banqi_bots::Annotation;
use banqi_formats::Record;
use banqi_host::Server;
use banqi_rules::GameId;
use banqi_store::Store;
use banqi_tournament::TokenHash;
use tokio::sync::mpsc;

use crate::blocking::HeavyWork;
use crate::creation::Creation;
use crate::error::HttpError;
use crate::explorer::Explorers;
use crate::feeds::Feeds;
use crate::params::GameParams;
use crate::tournament_view::TournamentViews;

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
    pub(crate) explorers: Explorers,
    pub(crate) feeds: Feeds,
    pub(crate) heavy_work: HeavyWork,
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
}

/// One page of a list of games, newest first.
pub(crate) struct GamePage {
    pub(crate) games: Vec<Record>,
    /// The parameters that give the next page, if there is one.
    pub(crate) next: Option<GameParams>,
}

impl App {
    /// Finds the game whose id is written in a path.
    pub(crate) async fn game(&self, id: &str) -> Result<StoredGame, HttpError> {
        let unknown =
            || HttpError::not_found(format!("there is no game {id}, or it has not started"));
        let id = GameId(id.parse().map_err(|_| unknown())?);
        let record = self.store.records().get(id).await?.ok_or_else(unknown)?;
        Ok(StoredGame { id, record })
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
