//! A server's answers, as text.

use std::time::Duration;

use banqi_host::admin::{OpenGame, PlayerStatus, State, Status, WaitingGame};
use banqi_store::StoredAct;
use banqi_tournament::format_duration;

use crate::draw::{columns, counted, printable};

pub(super) fn status(status: &Status) -> String {
    let name = console::style(printable(&status.tournament)).bold();
    let state = match status.state {
        State::Held => "waiting for `banqi admin start`",
        State::Waiting => "waiting for players",
        State::Playing => "playing",
        State::Paused => "paused",
        State::Draining => "draining, until `banqi admin resume`",
        State::Finished => "finished",
        State::Failed => {
            let cause = printable(status.error.as_deref().unwrap_or_default());
            return format!("{name}: set aside until the server is started again: {cause}");
        }
    };
    let ended = counted(status.games_ended, "game");
    let rest = if status.endless { "open" } else { "left" };

    let mut parts = vec![format!(
        "{name}: {state}; {ended} ended, {} {rest}",
        status.games_left
    )];
    if let Some(milliseconds) = status.no_show_in_ms {
        parts.push(format!("no_show runs out in {}", seconds(milliseconds)));
    }
    let headings = ["Player", "Connected", "Playing"];
    parts.push(columns(
        headings,
        status.players.iter().map(player),
        &[0, 1],
    ));
    if !status.playing.is_empty() {
        let headings = [
            "Playing", "Round", "First", "Clock", "Second", "Clock", "Plies",
        ];
        parts.push(columns(
            headings,
            status.playing.iter().map(open_game),
            &[2, 4],
        ));
    }
    if !status.next.is_empty() {
        let headings = ["Next", "Round", "First", "Second", "Waits for"];
        parts.push(columns(
            headings,
            status.next.iter().map(waiting_game),
            &[2, 3, 4],
        ));
    }
    parts.join("\n\n")
}

pub(super) fn log(acts: &[StoredAct]) -> String {
    let row = |act: &StoredAct| {
        vec![
            act.time.strftime("%F %T").to_string(),
            printable(&act.summary),
            printable(act.reason.as_deref().unwrap_or("-")),
        ]
    };
    columns(
        ["Time (UTC)", "Act", "Reason"],
        acts.iter().map(row),
        &[0, 1, 2],
    )
}

fn seconds(milliseconds: u64) -> String {
    format_duration(Duration::from_secs(milliseconds / 1000))
}

fn player(player: &PlayerStatus) -> Vec<String> {
    let name = printable(&player.name) + if player.withdrawn { " (withdrawn)" } else { "" };
    let connected = match player.address {
        Some(address) => format!("from {}", address.ip()),
        None => "no".into(),
    };
    vec![name, connected, player.games_open.to_string()]
}

fn open_game(game: &OpenGame) -> Vec<String> {
    vec![
        game.id.to_string(),
        game.round.to_string(),
        printable(&game.first),
        seconds(game.clock.first_ms),
        printable(&game.second),
        seconds(game.clock.second_ms),
        game.plies.to_string(),
    ]
}

fn waiting_game(game: &WaitingGame) -> Vec<String> {
    let absent = game.absent.iter().map(|name| format!("{name} to connect"));
    let busy = game.busy.iter().map(|name| format!("{name} to be free"));
    let mut waits_for: Vec<_> = absent.chain(busy).collect();
    if waits_for.is_empty() {
        waits_for.push("its turn".into());
    }

    vec![
        game.id.to_string(),
        game.round.to_string(),
        printable(&game.first),
        printable(&game.second),
        printable(&waits_for.join(", ")),
    ]
}
