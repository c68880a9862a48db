//! Exports from before and after each kind of correction.

use banqi_rules::Seat;
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::event::{Event, hex};
use super::readers::{STRANGERS, add_strangers};
use crate::support::{Json, Sandbox};

/// With this many flips, a game without its secret is known by its plies alone.
pub(super) const MANY_FLIPS: usize = 12;

/// Both games of A and B have been played and exported. Each has won one.
fn exported_duel(format: &str) -> Event {
    let mut event = Event::start(Sandbox::new(), "AB", "");
    event.play_the_rest();
    event.export(format);
    event
}

#[test]
fn a_uid_is_made_of_public_facts_as_the_manual_says() {
    let event = exported_duel("cdc");
    event.admin("adjudicate 1 0-1");
    let games = event.sandbox.games();

    let started: Timestamp = games[0]["started"].text().parse().unwrap();
    let (first, second) = (games[0]["first"].text(), games[0]["second"].text());
    let facts = format!("Open\n1\n{first}\n{second}\n{}", started.as_millisecond());
    let place = hex(&Sha256::digest(facts)[..16]);
    assert_eq!(games[0]["tags"]["GameUid"], format!("{place}-1"));
    assert_eq!(games[2]["tags"]["GameUid"], format!("{place}-3"));
}

#[test]
fn a_replay_takes_the_place_of_its_game() {
    let mut event = exported_duel("cdc");
    event.admin("replay 1");
    event.play(Seat::First, 2);

    let archive = event.close("jsonl");
    assert_eq!(archive.points(), "B 2, A 0");
    archive.assert_gives_the_table();
}

#[test]
fn a_game_whose_replay_is_still_to_come_does_not_count() {
    let event = exported_duel("jsonl");
    event.admin("replay 1");

    let archive = event.close("csv");
    assert_eq!(archive.points(), "B 1, A 0");
    assert_eq!(archive.table["finished"], false);
    archive.assert_gives_the_table();
}

#[test]
fn an_adjudication_takes_the_place_of_its_game() {
    let event = exported_duel("csv");
    event.admin("adjudicate 2 1/2-1/2");

    let archive = event.close("cdc");
    assert_eq!(archive.points(), "A 1.5, B 0.5");
    archive.assert_gives_the_table();
}

#[test]
fn a_game_that_is_adjudicated_again_and_again_keeps_every_record() {
    let mut event = exported_duel("jsonl");
    for (game, result) in [(1, "0-1"), (3, "1-0"), (4, "0-1"), (5, "0-1")] {
        event.admin(&format!("adjudicate {game} {result}"));
        event.export("cdc");
    }

    let archive = event.close("jsonl");
    assert_eq!(archive.points(), "B 2, A 0");
    assert_eq!(archive.records, 6);
    archive.assert_gives_the_table();
}

#[test]
fn a_game_is_known_again_once_its_pair_has_revealed_the_secret() {
    for flips in [1, MANY_FLIPS] {
        let mut event = Event::start(Sandbox::new(), "AB", "deals = 'paired'");
        event.play(Seat::First, flips);
        event.export("jsonl");
        event.play(Seat::Second, flips);

        let archive = event.close("cdc");
        assert!(archive.exports[0].content.contains(r#""secret":null"#));
        assert_eq!(archive.points(), "B 2, A 0");
        archive.assert_gives_the_table();

        let reader = Sandbox::new();
        let files = archive.hand_over(&reader, &[0, 1]);
        reader.run(&format!("import {files}")).ok();
        assert!(reader.games()[0]["secret"].is_string());
        let stats = reader.run(&format!("stats --json {files}")).json();
        assert_eq!(stats["games"], 2);
    }
}

#[test]
fn a_successor_is_named_by_its_id_in_the_database_that_imports_it() {
    let event = exported_duel("cdc");
    event.admin("adjudicate 1 0-1");
    let archive = event.close("cdc");

    let reader = Sandbox::new();
    add_strangers(&reader);
    let file = archive.hand_over(&reader, &[1]);
    reader.run(&format!("import {file}")).ok();
    let games = reader.games();
    assert_eq!(games[STRANGERS]["superseded_by"], STRANGERS + 3);
    assert_eq!(games[STRANGERS + 2]["reason"], "adjudication");
}

#[test]
fn the_tiebreaks_travel_with_the_records() {
    // A and B end level. B has won their games, but A has more wins.
    let mut orders = Vec::new();
    for tiebreaks in ["['head_to_head']", "['wins']", "[]"] {
        let mut event = Event::start(Sandbox::new(), "ABC", &format!("tiebreaks = {tiebreaks}"));
        while let Some(game) = event.next_game() {
            let result = match (game["first"].text(), game["second"].text()) {
                ("A", "C") | ("B", "A") => "1-0",
                ("C", "A") => "0-1",
                _ => "1/2-1/2",
            };
            event.admin(&format!("adjudicate {} {result}", game["id"]));
        }

        let archive = event.close("csv");
        archive.assert_gives_the_table();
        let rows = &archive.table["standings"];
        orders.push(format!("{} {}", rows[0]["name"].text(), rows[1]["rank"]));
    }
    assert_eq!(orders, ["B 2", "A 2", "A 1"]);
}

#[test]
fn a_withdrawal_after_the_end_moves_the_medals_in_the_archive_too() {
    let mut event = Event::start(Sandbox::new(), "ABC", "");
    event.play_the_rest();
    event.export("cdc");
    event.admin("withdraw A");

    let archive = event.close("jsonl");
    let rows = archive.table["standings"].items();
    let withdrawn = rows.iter().find(|row| row["name"] == "A").unwrap();
    assert_eq!(withdrawn["withdrawn"], true);
    assert_eq!(withdrawn["medal"], Value::Null);
    archive.assert_gives_the_table();
}

#[test]
fn byes_and_a_playoff_travel_with_the_records() {
    let mut event = Event::start(Sandbox::new(), "ABC", "format = 'swiss'\nrounds = 3");
    event.play_the_rest();
    event.export("cdc");
    event.admin("playoff --clock 1m");
    event.play(Seat::First, 1);
    event.export("csv");
    event.play_the_rest();

    let archive = event.close("jsonl");
    assert_eq!(archive.table["standings"].each("points"), [4.0, 4.0, 4.0]);
    assert_eq!(archive.table["standings"].each("rank"), [1, 2, 3]);
    archive.assert_gives_the_table();
}

#[test]
fn the_platforms_format_leaves_overruled_games_out() {
    let event = exported_duel("cdc");
    event.admin("adjudicate 1 0-1");

    let export = event.sandbox.run("export --format platform -o games.txt");
    assert!(export.stderr.contains("Left out 1 superseded game"));
    let table = event.sandbox.run("standings --json games.txt").json();
    assert_eq!(table["standings"].each("name"), ["B", "A"]);
    assert_eq!(table["standings"].each("points"), [2.0, 0.0]);
}

#[test]
fn a_table_from_which_games_are_missing_says_so_and_gives_no_medal() {
    let archive = exported_duel("jsonl").close("jsonl");
    let reader = Sandbox::new();
    let first_game = archive.exports[0].content.lines().next().unwrap();
    reader.write("part.jsonl", first_game);

    let table = reader.run("standings --json part.jsonl");
    assert!(table.stderr.contains("ended with 2 games"), "{table:?}");
    let table = table.json();
    assert_eq!(table["finished"], false);
    assert_eq!(table["standings"][0]["medal"], Value::Null);
}

#[test]
fn an_edited_copy_of_a_game_is_refused() {
    let archive = exported_duel("jsonl").close("jsonl");
    let reader = Sandbox::new();
    let file = archive.hand_over(&reader, &[0]);
    let edited = archive.exports[0].content.replacen("1-0", "0-1", 1);
    reader.write("edited.jsonl", edited);

    for command in ["standings", "import"] {
        reader
            .run(&format!("{command} {file} edited.jsonl"))
            .assert_fails(
                1,
                "edited.jsonl:1: game 1: an earlier record has this GameUid",
            );
    }
    assert_eq!(reader.run("standings --json").json(), archive.table);
}

#[test]
fn a_server_that_imports_its_own_exports_gains_nothing() {
    let mut event = Event::start(Sandbox::new(), "AB", "deals = 'paired'");
    event.play(Seat::First, 1);
    event.sandbox.run("export -o early.cdc").ok();
    event.play_the_rest();
    event.admin("adjudicate 1 0-0");
    event.sandbox.run("export -o late.csv").ok();

    let before = event.sandbox.games();
    let count = event.sandbox.run("import --json early.cdc late.csv").json();
    assert_eq!(count["duplicates"], 4);
    assert_eq!(event.sandbox.games(), before);
}

#[test]
fn a_list_of_players_past_its_limit_is_refused() {
    let players: Vec<_> = (0..300_000)
        .map(|name| json!({"name": name.to_string()}))
        .collect();
    let info = json!({"revision": 1, "finished": true, "medals": true, "players": players});
    let game = json!({"plies": [], "tags": {"TournamentInfo": info.to_string()}});

    let reader = Sandbox::new();
    reader.write("wide.jsonl", game.to_string());
    reader
        .run("standings wide.jsonl")
        .assert_fails(1, "TournamentInfo is over 4 MiB");
}
