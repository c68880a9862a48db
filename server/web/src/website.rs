//! Starts and stops the website.

use std::net::SocketAddr;
use std::sync::Arc;

use banqi_host::{Listener, Server};
use banqi_store::Store;
use banqi_tournament::TokenHash;
use tokio::sync::{Semaphore, mpsc};
use tokio_util::sync::CancellationToken;

use crate::app::{App, PlayersPort};
use crate::audience::Audience;
use crate::blocking::HeavyWork;
use crate::commentator::Commentator;
use crate::creation::Creation;
use crate::explorers::Explorers;
use crate::feeds::Feeds;
use crate::ladders::Ladders;
use crate::tournament_views::TournamentViews;
use crate::uploads::Uploads;
use crate::{router, transport};

pub const DEFAULT_PORT: u16 = 7780;
/// When there are more connections, the oldest from the busiest address is closed.
pub const MOST_CONNECTIONS: usize = 4096;
const RECORDS_AT_ONCE: usize = 2;

/// What the website needs from the rest of the server.
#[derive(Debug)]
pub struct Website {
    pub server: Server,
    /// A store with connections of its own, so that no reader holds up the journal.
    pub reader: Store,
    pub admin_token: TokenHash,
    /// Where new tournaments go, if this server takes any.
    pub creations: Option<mpsc::UnboundedSender<Creation>>,
    /// Where players connect, and whether by TLS.
    pub players_port: (SocketAddr, bool),
    pub audience: Audience,
    /// Whether to build the explorer's first tree now, so that its first visitor need not wait.
    pub prepares_explorer: bool,
}

impl Website {
    /// Serves until `closing` is cancelled, and then completes the replies that are under way.
    ///
    /// It blocks, and serves on the calling thread alone, so that spectators cannot take the
    /// threads that play the games.
    ///
    /// # Errors
    /// Fails if its runtime cannot be started.
    pub fn serve(self, listener: Listener, closing: CancellationToken) -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;

        let prepares_explorer = self.prepares_explorer;
        let app = Arc::new(self.into_app(&closing));
        runtime.block_on(async {
            if prepares_explorer {
                app.explorers.prepare();
            }
            transport::serve(listener, router::router(&app), closing).await;
            app.store.close().await;
        });

        // An opening tree may still be being built, and nobody waits for it any more.
        runtime.shutdown_background();
        Ok(())
    }

    fn into_app(self, closing: &CancellationToken) -> App {
        let heavy_work = HeavyWork::default();
        let (address, has_tls) = self.players_port;
        let tournaments = TournamentViews::new(self.reader.clone(), self.server.clone());
        let ladders = Ladders::new(self.reader.clone(), self.server.clone());
        App {
            explorers: Explorers::new(self.reader.clone(), heavy_work.clone()),
            feeds: Feeds::new(
                self.server.clone(),
                tournaments.clone(),
                ladders.clone(),
                self.audience.clone(),
                closing.clone(),
            ),
            tournaments,
            ladders,
            closing: closing.clone(),
            audience: self.audience,
            commentator: Commentator::default(),
            uploads: Uploads::default(),
            record_turns: Arc::new(Semaphore::new(RECORDS_AT_ONCE)),
            heavy_work,
            server: self.server,
            store: self.reader,
            admin_token: self.admin_token,
            creations: self.creations,
            players_port: PlayersPort { address, has_tls },
        }
    }
}
