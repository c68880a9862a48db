//! What `run` shows while the tournament is played.

use std::net::SocketAddr;

use anyhow::Result;
use banqi_bridge::Report;
use banqi_formats::Record;
use banqi_host::{Event, Host};
use banqi_rules::Seat;
use banqi_tournament::{Definition, format_clock};
use console::{Alignment, measure_text_width, pad_str};
use indicatif::ProgressBar;

use crate::draw::{self, counted, printable};
use crate::engines::EngineNews;
use crate::hosting::{Display, status};
use crate::output::{note, say};

pub(super) struct Progress {
    bar: ProgressBar,
    engine_news: EngineNews,
    name_width: usize,
    /// Whether stdout is kept for the JSON alone.
    json: bool,
}

impl Display for Progress {
    fn event(&mut self, event: &Event) -> Result<()> {
        let mut remark = status::remark(event);
        if let Event::Acted { games_left, .. } = event {
            self.bar
                .set_length(self.bar.position() + *games_left as u64);
        }
        if let Event::GameEnded { record, .. } = event {
            self.bar.inc(1);
            if !self.json {
                return self.bar.suspend(|| say!("{}", self.result(record)));
            }
            remark = Some(self.result(record));
        }
        self.bar
            .suspend(|| remark.iter().for_each(|remark| note!("{remark}")));
        Ok(())
    }

    fn report(&mut self, report: &Report) {
        self.bar.suspend(|| self.engine_news.tell(report));
    }
}

impl Progress {
    pub(super) fn start(host: &Host, address: SocketAddr, json: bool) -> Self {
        let Definition {
            name,
            terms,
            entrants,
        } = host.definition();
        let (players, games) = (
            counted(entrants.len(), "player"),
            counted(host.games(), "game"),
        );
        note!(
            "{name}: {players}, {games}; clock {}, {}",
            format_clock(terms.clock),
            terms.rules
        );
        status::resuming(host).inspect(|resuming| note!("{resuming}"));
        note!("Listening on {address}");

        let bar = status::live_line("{bar:40} {pos}/{len} games, {elapsed}", host.games(), host);
        let name_width = entrants
            .iter()
            .map(|entrant| measure_text_width(&entrant.name))
            .max()
            .unwrap_or(0);
        Self {
            bar,
            engine_news: EngineNews::default(),
            name_width,
            json,
        }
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
