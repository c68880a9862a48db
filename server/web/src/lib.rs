//! The HTTP side of a server: pages, the JSON API, the admin routes, health and metrics.
//!
//! [`Website::serve`] starts it. A request comes through `transport` and `router` to a handler in
//! `api` or `pages`, which finds what it needs in `app`.
//!
//! This crate is internal to banqi and may change in any release.

mod api;
mod app;
mod assets;
mod blocking;
mod creation;
mod error;
mod explorer;
mod feeds;
mod language;
mod operations;
mod outage;
mod pages;
mod params;
mod publish;
mod router;
mod snapshot;
mod tournament_view;
mod transport;
mod website;

pub use api::Order;
pub use creation::{Creation, CreationError};
pub use error::ErrorBody;
pub use outage::serve_outage;
pub use publish::{PublishError, publish};
pub use website::{DEFAULT_PORT, MOST_CONNECTIONS, Website};
