//! The HTTP side of a server: pages, the JSON API, the admin routes, health and metrics.
//!
//! This crate is internal to banqi and may change in any release.

mod admin;
mod api;
mod error;
mod explorer;
mod feeds;
mod filter;
mod language;
mod operations;
mod pages;
mod publish;
mod routes;
mod tables;
mod transport;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use banqi_host::{Gate, Server};
use banqi_store::Store;
use banqi_tournament::TokenHash;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub use admin::{Creation, Order};
pub use error::ErrorBody;
pub use publish::{PublishError, publish};

pub const DEFAULT_PORT: u16 = 7780;
/// When there are more, the oldest from the busiest address is closed.
pub const MOST_CONNECTIONS: usize = 4096;

#[derive(Debug)]
pub struct Website {
    pub server: Server,
    /// With connections of its own, so that no reader holds up the journal.
    pub reader: Store,
    pub admin_token: TokenHash,
    /// Where new tournaments go, if this server takes any.
    pub creations: Option<mpsc::Sender<Creation>>,
    /// Where players connect, and whether by TLS.
    pub players_port: (SocketAddr, bool),
}

/// What every request can reach.
#[derive(Debug)]
struct Shared {
    site: Website,
    tables: tables::Tables,
    explorers: explorer::Explorers,
    feeds: feeds::Feeds,
    closing: CancellationToken,
}

type App = Arc<Shared>;

impl Website {
    /// Serves until `closing`, and then completes the replies that are under way. It blocks, and
    /// runs on the calling thread alone, so that no crowd of spectators takes a game's.
    pub fn serve(self, gate: Gate, closing: CancellationToken) -> std::io::Result<()> {
        let (tables, explorers, feeds) = Default::default();
        let app = Arc::new(Shared {
            site: self,
            tables,
            explorers,
            feeds,
            closing: closing.clone(),
        });
        let routes = Router::new()
            .merge(operations::routes())
            .nest("/api/admin", admin::routes(&app))
            .nest("/api", api::routes())
            .merge(routes::pages())
            .layer(axum::middleware::map_response(routes::with_policy))
            .with_state(Arc::clone(&app));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            transport::serve(gate, routes, closing).await;
            app.site.reader.close().await;
        });
        runtime.shutdown_background();
        Ok(())
    }
}

/// Runs slow work beside the thread that serves.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, error::HttpError> {
    let failed = |_| {
        error::HttpError::new(
            axum::http::StatusCode::INTERNAL_SERVER_ERROR,
            "the page could not be made",
        )
    };
    tokio::task::spawn_blocking(work).await.map_err(failed)
}
