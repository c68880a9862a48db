//! What `run` and `match` both show while games are played.

use std::time::Duration;

use banqi_host::{Event, Host};
use banqi_tournament::format_duration;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::draw::counted;

const MOST_NAMED: usize = 10;

/// A line that is redrawn in place. It is hidden unless stderr is a terminal.
pub(crate) fn live_line(template: &str, games: usize, host: &Host) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    let bar = ProgressBar::new(games as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_position(host.games_ended() as u64)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(500));
    bar
}

pub(crate) fn resuming(host: &Host) -> Option<String> {
    let (ended, open) = (host.games_ended(), host.games_open());
    (ended + open > 0).then(|| {
        format!(
            "Resuming, with {} ended and {open} open",
            counted(ended, "game")
        )
    })
}

/// Any news but a result.
pub(crate) fn remark(event: &Event) -> Option<String> {
    match event {
        Event::Connected(name) => Some(format!("{name} has connected")),
        Event::Disconnected(name) => Some(format!("{name} has disconnected")),
        Event::Waiting {
            players,
            has_begun,
            patience,
        } => Some(waiting(players, *has_begun, *patience)),
        Event::Held { is_paused: true } => Some("Waiting for `banqi admin resume`".into()),
        Event::Held { is_paused: false } => Some("Waiting for `banqi admin start`".into()),
        Event::Acted { summary, .. } => Some(summary.clone()),
        Event::GameEnded { .. } | Event::Opened => None,
    }
}

fn waiting(players: &[String], has_begun: bool, patience: Option<Duration>) -> String {
    let (named, others) = players.split_at(players.len().min(MOST_NAMED));
    let others = if others.is_empty() {
        String::new()
    } else {
        format!(" and {} more", others.len())
    };
    let patience = patience.map(|time| {
        format_duration(Duration::from_secs(
            (time + Duration::from_millis(500)).as_secs(),
        ))
    });
    let then = match patience {
        None => String::new(),
        Some(time) if has_begun => format!("; whoever is still absent in {time} forfeits"),
        Some(time) => format!("; in {time} play starts without whoever is absent"),
    };
    format!("Waiting for {}{others}{then}", named.join(", "))
}
