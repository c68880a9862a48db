//! Commentary, and the built-in bots as engines for the platform.

use serde_json::Value;

use crate::support::{Process, Sandbox, on_both_databases, repository};

on_both_databases!(stored_commentary_is_served);

/// Its last ply walks the black king into a trap.
const SHORT: &str = "b2(G) b3(k) a1(P) b3-b2 a2(p) b2-b3 0-1";

fn olympiad(id: u32) -> Value {
    let sandbox = Sandbox::new();
    std::fs::copy(
        repository("examples/olympiad-2022.txt"),
        sandbox.path("games.txt"),
    )
    .unwrap();
    sandbox
        .run(&format!(
            "annotate games.txt --id {id} --nodes 10000 --json"
        ))
        .json()[0]
        .take()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_olympiads_first_game_has_the_odds_of_its_report() {
    let game = olympiad(1);
    let flip = &game["plies"][6];
    let outcomes = flip["outcomes"].as_array().unwrap();
    let among = |letters: &'static str| {
        outcomes
            .iter()
            .filter(move |outcome| letters.contains(outcome["piece"].as_str().unwrap()))
    };
    let count = |letters| {
        among(letters)
            .map(|outcome| outcome["count"].as_u64().unwrap())
            .sum::<u64>()
    };
    assert_eq!(
        [count("KP"), count("GMRNC"), count("KGMRNCPkgmrncp")],
        [4, 9, 26]
    );
    // A red king or pawn there takes the black king, which takes any other red piece.
    assert!(among("KP").all(|bad| {
        among("GMRNC").all(|good| number(&bad["win_rate"]) < number(&good["win_rate"]))
    }));
    let mean = outcomes
        .iter()
        .map(|outcome| number(&outcome["count"]) * number(&outcome["win_rate"]) / 26.0)
        .sum::<f64>();
    assert!((mean - number(&flip["expected"])).abs() < 0.002);
    assert!((mean + number(&flip["luck"]) - number(&flip["win_rate"])).abs() < 0.003);
    assert!(
        number(&game["plies"][64]["win_rate"]) > 0.7,
        "{}",
        game["plies"][64]
    );
    assert_eq!(game["plies"][244]["win_rate"], 1.0);
}

#[test]
fn the_olympiads_second_game_is_let_go_on_ply_380() {
    let game = olympiad(2);
    let marked = game["plies"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|ply| ply["allows_draw"] == true);
    assert_eq!(marked.map(|ply| &ply["ply"]).collect::<Vec<_>>(), [380]);
    assert!(number(&game["plies"][379]["error"]) > 0.1 && game["plies"][379]["win_rate"] == 0.5);
}

#[test]
fn commentary_is_written_as_text_and_as_comments() {
    let sandbox = Sandbox::new();
    sandbox.write("game.cdc", SHORT.replace("a1(P)", "a1(P) {my plan}"));
    let annotate = |arguments: &str| sandbox.run(&format!("annotate --nodes 3000 {arguments}"));
    let summary = annotate("game.cdc").ok();
    assert!(
        summary.contains("ply   6  b2-b3  second  error -"),
        "{summary}"
    );
    assert!(annotate("game.cdc --ply 2").ok().contains("5/31"));
    annotate("game.cdc --ply 7").assert_fails(1, "from 1 to 6");
    annotate("game.cdc --id 2").assert_fails(1, "no game matches");
    annotate("game.cdc --store").assert_fails(2, "cannot be used with");
    let commented = annotate("game.cdc --cdc").ok();
    assert!(commented.contains("{my plan banqi: first"), "{commented}");
    sandbox.write("commented.cdc", &commented);
    assert_eq!(annotate("commented.cdc --cdc").ok(), commented);
}

fn stored_commentary_is_served(sandbox: Sandbox) {
    sandbox.write("game.cdc", SHORT);
    sandbox.run("import game.cdc").ok();
    let server = sandbox.serve_many("");
    assert!(
        server
            .get("/api/games/1/annotation", None)
            .starts_with("HTTP/1.1 404")
    );
    sandbox.run("annotate --store --nodes 1").ok();
    let mut printed = sandbox.run("annotate --store --nodes 3000 --json").json()[0].take();
    printed.as_object_mut().unwrap().remove("id");
    assert_eq!(server.json("/api/games/1/annotation"), printed);
    assert!(
        server
            .get("/games/1", None)
            .contains("<a href=\"#6\">b2-b3 -")
    );
}

#[test]
fn a_built_in_bot_is_an_mgtp_engine() {
    let sandbox = Sandbox::new();
    let banqi = env!("CARGO_BIN_EXE_banqi");
    let mut check = sandbox.command("check-engine --");
    check.args([banqi, "bot", "mcts:weak", "--mgtp"]);
    Process::spawn(&mut check).wait().ok();

    // With both seeds the games are always the same, so no lucky draw can fail the test.
    let engine = format!("mgtp:'{banqi}' bot alphabeta:weak --seed 1 --mgtp");
    let mut play = sandbox.command("match --games 2 --repetition cycle --seed 1 --json");
    play.args([&engine, "bot:random"]);
    let table = Process::spawn(&mut play).wait().json();
    assert_eq!(table["standings"][0]["wins"], 2);

    sandbox.run("bot greedy").assert_fails(2, "--name");

    sandbox.write(
        "requests",
        b"11 flip a1 K\r\n\n10 move a1 a2\n\xff 1\n17 showboard\n5 quit\n1 name\n",
    );
    let mut command = sandbox.command("bot greedy --mgtp");
    let replies = command
        .stdin(std::fs::File::open(sandbox.path("requests")).unwrap())
        .output()
        .unwrap()
        .stdout;
    let replies = String::from_utf8(replies).unwrap();
    assert_eq!(
        replies
            .lines()
            .map(|line| line.split(' ').next().unwrap())
            .collect::<Vec<_>>(),
        ["=11", "?10", "?", "=17", "=5"]
    );
}
