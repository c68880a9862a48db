//! The HTTP side of a server: pages, the JSON API, the admin routes, health and metrics.
//!
//! [`Website::serve`] starts it. A request comes through `transport` and `router` to a handler in
//! `api` or `pages`, which finds what it needs in `app`.
//!
//! This crate is internal to banqi and may change in any release.

mod api;
mod app;
mod assets;
mod audience;
mod blocking;
mod commentator;
mod creation;
mod diagnosis;
mod error;
mod explorer;
mod explorers;
mod feeds;
mod ladders;
mod language;
mod lock;
mod niceness;
mod operations;
mod outage;
mod pages;
mod params;
mod publish;
mod router;
mod snapshot;
mod test_course;
mod tournament_view;
mod tournament_views;
mod transport;
mod uploads;
mod website;

pub use api::Order;
pub use audience::Audience;
pub use creation::{Creation, CreationError};
pub use error::ErrorBody;
pub use niceness::give_way_to_other_threads;
pub use outage::serve_outage;
pub use pages::play_links;
pub use publish::{Publication, PublishError, publish};
pub use website::{DEFAULT_PORT, MOST_CONNECTIONS, Website};
