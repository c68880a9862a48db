//! What `run` shows while the tournament is played.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use banqi_formats::Record;
use banqi_host::{Event, Host};
use banqi_rules::Seat;
use banqi_tournament::{Definition, format_clock, format_duration};
use console::{Alignment, measure_text_width, pad_str};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::draw::{self, counted, printable};
use crate::output::{note, say};

const MOST_NAMED: usize = 10;

pub(super) struct Progress {
    /// Hidden unless stderr is a terminal.
    bar: ProgressBar,
    name_width: usize,
    /// Whether stdout is kept for the JSON alone.
    json: bool,
}

impl Progress {
    pub(super) fn start(
        definition: &Definition,
        host: &Host,
        address: SocketAddr,
        json: bool,
    ) -> Self {
        let Definition { name, terms, entrants } = definition;
        let (players, games) = (counted(entrants.len(), "player"), counted(host.games(), "game"));
        note!("{name}: {players}, {games}; clock {}, {}", format_clock(terms.clock), terms.rules);
        if host.games_ended() + host.games_open() > 0 {
            note!(
                "Resuming, with {} ended and {} open",
                counted(host.games_ended(), "game"),
                host.games_open()
            );
        }
        note!("Listening on {address}");

        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} games, {elapsed}");
        let bar = ProgressBar::new(host.games() as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_position(host.games_ended() as u64)
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(500));
        let name_width =
            entrants.iter().map(|entrant| measure_text_width(&entrant.name)).max().unwrap_or(0);
        Self { bar, name_width, json }
    }

    pub(super) fn show(&mut self, event: &Event) -> Result<()> {
        let remark = match event {
            Event::Connected(name) => format!("{name} has connected"),
            Event::Disconnected(name) => format!("{name} has disconnected"),
            Event::Waiting { players, has_begun, patience } => {
                waiting(players, *has_begun, *patience)
            }
            Event::GameEnded(record) => {
                self.bar.inc(1);
                if !self.json {
                    return self.bar.suspend(|| say!("{}", self.result(record)));
                }
                self.result(record)
            }
        };
        self.bar.suspend(|| note!("{remark}"));
        Ok(())
    }

    fn result(&self, record: &Record) -> String {
        let name = |seat, align| {
            pad_str(&draw::player(record, seat), self.name_width, align, None).into_owned()
        };
        let note = record
            .note
            .as_deref()
            .map_or_else(String::new, |note| format!(": {}", printable(note)));
        format!(
            "Game {:<3} round {:<3} {} {:^7} {}  {}, {}{note}",
            record.id.map_or(0, |id| id.0),
            record.round.unwrap_or(0),
            name(Seat::First, Alignment::Right),
            record.result,
            name(Seat::Second, Alignment::Left),
            draw::reason(record),
            counted(record.plies.len(), "ply"),
        )
    }
}

fn waiting(players: &[String], has_begun: bool, patience: Option<Duration>) -> String {
    let (named, others) = players.split_at(players.len().min(MOST_NAMED));
    let others =
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let patience = patience.map(|time| {
        format_duration(Duration::from_secs((time + Duration::from_millis(500)).as_secs()))
    });
    let then = match patience {
        None => String::new(),
        Some(time) if has_begun => format!("; whoever is still absent in {time} forfeits"),
        Some(time) => format!("; in {time} play starts without whoever is absent"),
    };
    format!("Waiting for {}{others}{then}", named.join(", "))
}
