//! Counts for Prometheus. They name no player and no tournament.

use std::time::Instant;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::clock::real_now;

#[derive(Debug)]
pub(crate) struct Metrics {
    pub(crate) players: Gauge,
    pub(crate) games_open: Gauge,
    pub(crate) tournaments_set_aside: Gauge,
    pub(crate) database_failing: Gauge,
    pub(crate) plies: Counter,
    pub(crate) games_ended: Family<[(&'static str, &'static str); 1], Counter>,
    pub(crate) failed_logins: Counter,
    pub(crate) evictions: Counter,
    commit_seconds: Histogram,
    registry: Registry,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("banqi");
        let commit_seconds = Histogram::new(exponential_buckets(0.000_25, 4.0, 8));
        registry.register(
            "commit_seconds",
            "How long a game waits for the database",
            commit_seconds.clone(),
        );
        Self {
            players: register(&mut registry, "players_connected", "Logged-in connections"),
            games_open: register(&mut registry, "games_open", "Games being played"),
            tournaments_set_aside: register(
                &mut registry,
                "tournaments_set_aside",
                "Tournaments that have failed",
            ),
            database_failing: register(
                &mut registry,
                "database_failing",
                "1 while play waits for the database",
            ),
            plies: register(&mut registry, "plies", "Plies played"),
            games_ended: register(&mut registry, "games_ended", "Games ended, by reason"),
            failed_logins: register(
                &mut registry,
                "failed_logins",
                "Logins with a wrong name or token",
            ),
            evictions: register(
                &mut registry,
                "evictions",
                "Connections closed before a login, to make room",
            ),
            commit_seconds,
            registry,
        }
    }

    /// Counts a commit for which a game has waited `since` that time.
    pub(crate) fn note_commit(&self, since: Instant) {
        let waited = real_now() - since;
        self.commit_seconds.observe(waited.as_secs_f64());
    }

    /// Writes them in the `OpenMetrics` text format.
    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

fn register<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}
