//! A server's answers, as text.

use std::time::Duration;

use banqi_host::admin::{OpenGame, PlayerStatus, State, Status, WaitingGame};
use banqi_store::StoredAct;
use banqi_tournament::format_duration;

use crate::draw::{columns, counted, printable};

pub(super) fn status(status: &Status) -> String {
    let state = match status.state {
        State::Held => "waiting for `banqi admin start`",
        State::Waiting => "waiting for players",
        State::Playing => "playing",
        State::Paused => "paused",
        State::Finished => "finished",
    };
    let name = console::style(printable(&status.tournament)).bold();
    let (ended, left) = (counted(status.games_ended, "game"), status.games_left);
    let mut parts = vec![format!("{name}: {state}; {ended} ended, {left} left")];
    parts.extend(
        status
            .no_show_in_ms
            .map(|ms| format!("no_show runs out in {}", seconds(ms))),
    );
    parts.push(columns(
        ["Player", "Connected", "Playing"],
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
        let (time, reason) = (
            act.time.strftime("%F %T"),
            act.reason.as_deref().unwrap_or("-"),
        );
        vec![time.to_string(), printable(&act.summary), printable(reason)]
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
    let address = player
        .address
        .map_or("no".into(), |address| format!("from {}", address.ip()));
    vec![name, address, player.games_open.to_string()]
}

fn open_game(
    OpenGame {
        id,
        round,
        first,
        second,
        plies,
        clock,
    }: &OpenGame,
) -> Vec<String> {
    let (first, second) = (
        [printable(first), seconds(clock.first_ms)],
        [printable(second), seconds(clock.second_ms)],
    );
    [
        &[id.to_string(), round.to_string()][..],
        &first,
        &second,
        &[plies.to_string()],
    ]
    .concat()
}

fn waiting_game(
    WaitingGame {
        id,
        round,
        first,
        second,
        absent,
        busy,
    }: &WaitingGame,
) -> Vec<String> {
    let causes = absent.iter().map(|name| format!("{name} to connect"));
    let causes: Vec<_> = causes
        .chain(busy.iter().map(|name| format!("{name} to be free")))
        .collect();
    let causes = if causes.is_empty() {
        "its turn".into()
    } else {
        printable(&causes.join(", "))
    };
    vec![
        id.to_string(),
        round.to_string(),
        printable(first),
        printable(second),
        causes,
    ]
}
