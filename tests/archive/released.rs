//! Archives that were begun with version 0.1, whose records have no uid.

use banqi_formats::{Format, Reader, Record};
use banqi_rules::{GameId, Seat};

use super::corrections::MANY_FLIPS;
use super::event::{Archive, Event, Export, hex};
use super::readers::{STRANGERS, add_strangers};
use crate::support::{Sandbox, on_both_databases};

on_both_databases!(a_new_export_doubles_nothing_that_the_release_imported);

impl Export {
    /// Takes out what version 0.1 did not write. The export must be in JSON Lines.
    pub(super) fn age(&mut self) {
        let aged = self.records().map(|mut record| {
            record
                .tags
                .retain(|tag, _| tag == "Bye" || tag == "Playoff");
            Format::JsonLines.write(&record)
        });
        self.content = aged.collect();
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        Reader::new(self.content.as_bytes()).map(Result::unwrap)
    }
}

/// The first export is of version 0.1. It has a replay, an adjudication and a hidden secret, and each
/// of those games is corrected again before the second.
fn archive_across_an_upgrade() -> Archive {
    let mut event = Event::start(Sandbox::new(), "AB", "cycles = 2\ndeals = 'paired'");
    event.play(Seat::First, MANY_FLIPS);
    event.play(Seat::First, 1);
    event.admin("replay 1");
    event.admin("adjudicate 2 1-0");
    for _ in 0..2 {
        event.play(Seat::Second, 2);
    }
    event.export("jsonl");

    event.play_the_rest();
    for game in [3, 5, 6] {
        event.admin(&format!("adjudicate {game} 0-1"));
    }
    let mut archive = event.close("jsonl");
    archive.exports[0].age();
    assert!(archive.exports[0].content.contains(r#""secret":null"#));
    archive
}

#[test]
fn an_old_export_and_a_new_one_give_the_table() {
    archive_across_an_upgrade().assert_gives_the_table();
}

fn a_new_export_doubles_nothing_that_the_release_imported(sandbox: Sandbox) {
    let archive = archive_across_an_upgrade();
    add_strangers(&sandbox);
    import_as_the_release_did(&sandbox, &archive.exports[0]);

    // The release left the ids of the file in `superseded_by`, where they name strangers.
    let games = sandbox.games();
    assert_eq!(games[STRANGERS]["superseded_by"], 0);

    archive.assert_imports_give_the_table(&sandbox, &[&[1], &[0], &[1]]);
}

/// Writes the rows that version 0.1 wrote into a database with [`STRANGERS`] games.
fn import_as_the_release_did(sandbox: &Sandbox, export: &Export) {
    let mut id = STRANGERS as u64;
    for mut record in export.records() {
        id += 1;
        record.id = Some(GameId(id));
        let successor = record.superseded_by.map(|id| id.to_string());
        sandbox.run_sql(&format!(
            "INSERT INTO games (id, state, event, first_player, second_player, record, result,
                                reason, fingerprint, superseded_by, started_ms)
             VALUES ({id}, 'ended', '{}', '{}', '{}', '{}', '{}', '{}', '{}', {}, {});
             UPDATE counters SET next_id = {id} + 1 WHERE name = 'games'",
            record.tournament.as_ref().unwrap(),
            record.players.first.as_ref().unwrap(),
            record.players.second.as_ref().unwrap(),
            serde_json::to_string(&record).unwrap(),
            record.result,
            record.reason.unwrap(),
            hex(record.fingerprint().as_bytes()),
            successor.as_deref().unwrap_or("NULL"),
            record.started.unwrap().as_millisecond(),
        ));
    }
}
