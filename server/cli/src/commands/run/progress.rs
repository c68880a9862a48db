//! What `run` shows while the tournament is played.

use std::net::SocketAddr;

use banqi_bridge::Report;
use banqi_formats::Record;
use banqi_host::Event;
use banqi_rules::Seat;
use banqi_runtime::Observer;
use banqi_tournament::Tournament;
use console::{Alignment, measure_text_width, pad_str};
use indicatif::ProgressBar;

use crate::draw::{self, counted, printable};
use crate::engines::EngineNews;
use crate::output::{note, say};
use crate::progress::{live_line, note_resuming, remark, total_games};

pub(super) struct Progress {
    bar: ProgressBar,
    engine_news: EngineNews,
    name_width: usize,
    /// Whether stdout is kept for the JSON alone.
    json: bool,
}

impl Progress {
    pub(super) fn start(tournament: &Tournament, address: SocketAddr, json: bool) -> Self {
        let definition = &tournament.stored().definition;
        let games = total_games(tournament);
        let (length, line) = if definition.terms.format.is_endless() {
            ("a ladder until Ctrl-C".into(), "{pos} games, {elapsed}")
        } else {
            (
                counted(games, "game"),
                "{bar:40} {pos}/{len} games, {elapsed}",
            )
        };
        note!(
            "{}: {}, {length}; {}, {}",
            definition.name,
            counted(definition.entrants.len(), "player"),
            definition.time_in_words(),
            definition.terms.rules
        );
        note_resuming(tournament);
        note!("Listening on {address}");

        let widths = definition
            .entrants
            .iter()
            .map(|entrant| measure_text_width(&entrant.name));
        Self {
            bar: live_line(line, games, tournament.games_ended()),
            engine_news: EngineNews::default(),
            name_width: widths.max().unwrap_or(0),
            json,
        }
    }

    fn print_result(&self, record: &Record) {
        let name = |seat, alignment| {
            pad_str(
                &draw::player(record, seat),
                self.name_width,
                alignment,
                None,
            )
            .into_owned()
        };
        let note = record
            .note
            .as_deref()
            .map(|note| format!(": {}", printable(note)));
        let line = format!(
            "Game {:<3} round {:<3} {} {:^7} {}  {}, {}{}",
            record.id.map_or(0, |id| id.0),
            record.round.unwrap_or(0),
            name(Seat::First, Alignment::Right),
            record.result,
            name(Seat::Second, Alignment::Left),
            draw::reason(record),
            counted(record.plies.len(), "ply"),
            note.unwrap_or_default(),
        );

        if self.json {
            note!("{line}");
        } else {
            // An output that cannot be written must not stop the games. The table will report it.
            let _ = say!("{line}");
        }
    }
}

impl Observer for Progress {
    fn event(&mut self, event: &Event) {
        match event {
            Event::GameEnded { record, .. } => {
                self.bar.inc(1);
                self.bar.suspend(|| self.print_result(record));
            }
            Event::Acted { games_left, .. } => {
                self.bar
                    .set_length(self.bar.position() + *games_left as u64);
            }
            _ => {}
        }
        if let Some(remark) = remark(event) {
            self.bar.suspend(|| note!("{remark}"));
        }
    }

    fn report(&mut self, report: &Report) {
        self.bar.suspend(|| self.engine_news.tell(report));
    }
}
