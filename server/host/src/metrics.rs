//! Counts for Prometheus. They name no player and no tournament.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

#[derive(Debug)]
pub(crate) struct Metrics {
    pub(crate) players: Gauge,
    pub(crate) games_open: Gauge,
    pub(crate) database_failing: Gauge,
    pub(crate) plies: Counter,
    pub(crate) games_ended: Family<[(&'static str, &'static str); 1], Counter>,
    pub(crate) failed_logins: Counter,
    pub(crate) evictions: Counter,
    pub(crate) commit_seconds: Histogram,
    registry: Registry,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("banqi");
        let all = &mut registry;
        let seconds = Histogram::new(exponential_buckets(0.000_25, 4.0, 8));
        Self {
            players: add(
                all,
                "players_connected",
                "Logged-in connections",
                Gauge::default(),
            ),
            games_open: add(all, "games_open", "Games being played", Gauge::default()),
            database_failing: add(
                all,
                "database_failing",
                "1 while play waits for the database",
                Gauge::default(),
            ),
            plies: add(all, "plies", "Plies played", Counter::default()),
            games_ended: add(
                all,
                "games_ended",
                "Games ended, by reason",
                Family::default(),
            ),
            failed_logins: add(
                all,
                "failed_logins",
                "Logins with a wrong name or token",
                Counter::default(),
            ),
            evictions: add(
                all,
                "evictions",
                "Connections closed before a login, to make room",
                Counter::default(),
            ),
            commit_seconds: add(
                all,
                "commit_seconds",
                "How long a game waits for the database",
                seconds,
            ),
            registry,
        }
    }

    /// In the `OpenMetrics` text format.
    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
