//! An import shares its database with a server, and with other imports.

use banqi_rules::Square;
use serde_json::json;

use crate::support::{Duel, Json, Sandbox, on_both_databases, wait_until};

on_both_databases!(
    a_game_goes_on_beside_an_import,
    imports_at_the_same_time_store_each_game_once,
    an_import_that_was_cut_short_is_completed_by_the_next,
    a_successor_without_a_uid_is_found_in_a_later_batch,
);

/// This is many batches.
const GAMES: usize = 2000;
const IMPORTED: &str = "SELECT count(*) FROM games WHERE tournament_id IS NULL";

/// A forfeit in each round, from a program that writes no uids.
fn forfeit(round: usize) -> serde_json::Value {
    json!({
        "id": round, "tournament": "Other", "round": round, "first": "x", "second": "y",
        "result": "1-0", "reason": "forfeit", "plies": [],
    })
}

fn many_games() -> String {
    let lines: Vec<_> = (1..=GAMES)
        .map(|round| forfeit(round).to_string())
        .collect();
    lines.join("\n")
}

fn assert_all_are_there(sandbox: &Sandbox) {
    assert_eq!(sandbox.count(IMPORTED), i64::try_from(GAMES).unwrap());
}

fn a_game_goes_on_beside_an_import(sandbox: Sandbox) {
    let mut duel = Duel::begin_served(sandbox, "", "");
    duel.sandbox.write("many.jsonl", many_games());
    let import = duel.sandbox.spawn("import --json many.jsonl");
    wait_until("the import is under way", || {
        duel.sandbox.count(IMPORTED) > 0
    });
    for square in Square::all() {
        duel.play(&square.to_string());
    }

    assert_eq!(import.wait().json()["imported"], GAMES);
    assert_all_are_there(&duel.sandbox);

    // A busy machine may pause play too, so only the log tells whether the database has.
    duel.server.process.kill();
    let log = duel.server.process.wait().stderr;
    assert!(!log.contains("until it is back"), "{log}");
}

fn imports_at_the_same_time_store_each_game_once(sandbox: Sandbox) {
    sandbox.write("one.jsonl", forfeit(1).to_string());
    sandbox.run("import one.jsonl").ok();
    sandbox.write("many.jsonl", many_games());

    let imports = [(); 3].map(|()| sandbox.spawn("import --json many.jsonl"));
    let counts = imports.map(|import| import.wait().json()["imported"].integer());
    assert_eq!(counts.iter().sum::<u64>(), GAMES as u64 - 1);
    assert_all_are_there(&sandbox);
}

fn an_import_that_was_cut_short_is_completed_by_the_next(sandbox: Sandbox) {
    sandbox.write("one.jsonl", forfeit(1).to_string());
    sandbox.run("import one.jsonl").ok();
    sandbox.write("many.jsonl", many_games());
    sandbox.refuse("INSERT ON games", "NEW.id = 1000");
    sandbox
        .run("import many.jsonl")
        .assert_fails(1, "can be given again");
    assert!(sandbox.count(IMPORTED) > 500);

    sandbox.stop_refusing();
    sandbox.run("import many.jsonl").ok();
    assert_all_are_there(&sandbox);
}

fn a_successor_without_a_uid_is_found_in_a_later_batch(sandbox: Sandbox) {
    sandbox.write("one.jsonl", forfeit(GAMES + 1).to_string());
    sandbox.run("import one.jsonl").ok();

    let mut games: Vec<_> = (1..=200).map(forfeit).collect();
    games[0]["superseded_by"] = 200.into();
    games[199]["round"] = 1.into();
    games[199]["result"] = "0-1".into();
    // The game with this id is of another round, so the successor is not in the file.
    games[1]["superseded_by"] = 3.into();
    let lines: Vec<_> = games.iter().map(ToString::to_string).collect();
    sandbox.write("games.jsonl", lines.join("\n"));
    sandbox.run("import games.jsonl").ok();

    let stored = sandbox.games();
    assert_eq!(stored[200]["result"], "0-1");
    assert_eq!(stored[1]["superseded_by"], stored[200]["id"]);
    assert_eq!(stored[2]["superseded_by"], 0);
}

#[test]
fn an_import_names_its_tournament_and_merges_spellings() {
    let sandbox = Sandbox::new();
    let mut other_spelling = forfeit(2);
    other_spelling["first"] = json!("X2");
    sandbox.write("games", format!("{}\n{other_spelling}", forfeit(1)));

    let import = "import games --as Cup --alias X2=x --alias nobody=y";
    assert!(
        sandbox
            .run(import)
            .stderr
            .contains("No game has a player \"nobody\"")
    );
    sandbox.run(import).ok();
    let games = sandbox.run("games --tournament Cup --json").json();
    assert_eq!(games.each("first"), ["x", "x"]);
}
