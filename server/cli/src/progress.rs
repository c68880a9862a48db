//! What `run`, `match` and `serve` all show while games are played.

use std::time::Duration;

use banqi_host::Event;
use banqi_runtime::Notice;
use banqi_tournament::{Tournament, format_duration};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::draw::counted;
use crate::output::note;

const MOST_NAMED: usize = 10;
const REDRAW_EVERY: Duration = Duration::from_millis(500);

pub(crate) fn print_notice(notice: Notice) {
    note!("{notice}");
}

/// The number of games that a tournament has or is sure to get.
pub(crate) fn total_games(tournament: &Tournament) -> usize {
    tournament.games_ended() + tournament.games_left()
}

/// A line that is redrawn in place. It is hidden unless stderr is a terminal.
pub(crate) fn live_line(template: &str, games: usize, ended: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    let bar = ProgressBar::new(games as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_position(ended as u64)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(REDRAW_EVERY);
    bar
}

/// Says how far the tournament had come, unless it is new.
pub(crate) fn note_resuming(tournament: &Tournament) {
    let ended = tournament.games_ended();
    let open = tournament.schedule().open().len();
    if ended + open > 0 {
        note!(
            "Resuming, with {} ended and {open} open",
            counted(ended, "game")
        );
    }
}

/// Puts any event but a result into words.
pub(crate) fn remark(event: &Event) -> Option<String> {
    match event {
        Event::Connected(name) => Some(format!("{name} has connected")),
        Event::Disconnected(name) => Some(format!("{name} has disconnected")),
        Event::WaitingForPlayers {
            players,
            has_begun,
            patience,
        } => Some(waiting_for(players, *has_begun, *patience)),
        Event::WaitingForResume => Some("Waiting for `banqi admin resume`".into()),
        Event::WaitingForStart => Some("Waiting for `banqi admin start`".into()),
        Event::Rematch { round, players } => Some(format!(
            "{} and {} meet again in round {round}, since no other pairing was possible",
            players.first, players.second
        )),
        Event::Acted { summary, .. } => Some(summary.clone()),
        Event::GameEnded { .. } | Event::Scored(_) | Event::Opened => None,
    }
}

fn waiting_for(players: &[String], has_begun: bool, patience: Option<Duration>) -> String {
    let (shown, others) = players.split_at(players.len().min(MOST_NAMED));
    let mut names = shown.join(", ");
    if !others.is_empty() {
        names = format!("{names} and {} more", others.len());
    }
    let Some(patience) = patience else {
        return format!("Waiting for {names}");
    };

    let nearest_second = (patience + Duration::from_millis(500)).as_secs();
    let time = format_duration(Duration::from_secs(nearest_second));
    if has_begun {
        format!("Waiting for {names}; whoever is still absent in {time} forfeits")
    } else {
        format!("Waiting for {names}; in {time} play starts without whoever is absent")
    }
}
