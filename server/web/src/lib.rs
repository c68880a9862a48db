//! The HTTP side of a server: the admin routes, health and metrics.
//!
//! This crate is internal to banqi and may change in any release.

mod admin;
mod error;
mod operations;
mod transport;

use axum::Router;
use banqi_host::{Gate, Server};
use banqi_tournament::TokenHash;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub use admin::{Creation, Order};
pub use error::ErrorBody;

use crate::error::HttpError;

pub const DEFAULT_PORT: u16 = 7780;
/// When there are more, the oldest from the busiest address is closed.
pub const MOST_CONNECTIONS: usize = 4096;

#[derive(Clone, Debug)]
pub struct App {
    pub server: Server,
    pub admin_token: TokenHash,
    /// Where new tournaments go, if this server takes any.
    pub creations: Option<mpsc::Sender<Creation>>,
}

impl App {
    /// Serves until `closing`, and then completes the replies that are under way.
    pub async fn serve(self, gate: Gate, closing: CancellationToken) {
        let routes = Router::new()
            .merge(operations::routes())
            .nest("/api/admin", admin::routes(&self))
            .fallback(async || HttpError::not_found("there is no such page"))
            .with_state(self);
        transport::serve(gate, routes, closing).await;
    }
}
