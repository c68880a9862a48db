//! Commentary, and the built-in bots as engines for the platform.

use serde_json::Value;

use crate::support::{Json, Process, Sandbox, on_both_databases};

on_both_databases!(stored_commentary_is_served);

/// Its last ply walks the black king into a trap.
const SHORT: &str = "b2(G) b3(k) a1(P) b3-b2 a2(p) b2-b3 0-1";

/// The commentary on one of the Olympiad's games.
fn olympiad(id: u32) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", include_str!("../examples/olympiad-2022.txt"));
    let command = format!("annotate games.txt --id {id} --nodes 10000 --json");
    sandbox.run(&command).json()[0].take()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_olympiads_first_game_has_the_odds_of_its_report() {
    let game = olympiad(1);
    let flip = &game["plies"][6];
    let outcomes = flip["outcomes"].items();
    let among = |letters: &'static str| {
        outcomes
            .iter()
            .filter(move |outcome| letters.contains(outcome["piece"].text()))
    };
    let count = |letters| {
        among(letters)
            .map(|outcome| outcome["count"].integer())
            .sum::<u64>()
    };
    assert_eq!(count("KP"), 4);
    assert_eq!(count("GMRNC"), 9);
    assert_eq!(count("KGMRNCPkgmrncp"), 26);

    // A red king or pawn there takes the black king, which takes any other red piece.
    for bad in among("KP") {
        for good in among("GMRNC") {
            assert!(number(&bad["win_rate"]) < number(&good["win_rate"]));
        }
    }

    let mean: f64 = outcomes
        .iter()
        .map(|outcome| number(&outcome["count"]) * number(&outcome["win_rate"]) / 26.0)
        .sum();
    assert!((mean - number(&flip["expected"])).abs() < 0.002);
    assert!((mean + number(&flip["luck"]) - number(&flip["win_rate"])).abs() < 0.003);

    assert_eq!(game["plies"][244]["win_rate"], 1.0);
}

/// It takes the usual search, since the win rates are fitted for that.
#[test]
fn the_olympiads_first_winner_is_well_ahead_on_ply_65() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", include_str!("../examples/olympiad-2022.txt"));
    let ran = sandbox.run("annotate games.txt --id 1 --ply 65");
    let text = ran.ok();
    let (_, rate) = text.split_once("CLAP_CDC's win rate after it: ").unwrap();
    let percent: u32 = rate.trim().trim_end_matches('%').parse().unwrap();
    assert!(percent > 70, "{text}");
}

#[test]
fn the_olympiads_second_game_is_let_go_on_ply_380() {
    let game = olympiad(2);
    let marked = game["plies"]
        .items()
        .iter()
        .filter(|ply| ply["allows_draw"] == true);
    assert_eq!(marked.map(|ply| &ply["ply"]).collect::<Vec<_>>(), [380]);

    let ply_380 = &game["plies"][379];
    assert!(number(&ply_380["error"]) > 0.1, "{ply_380}");
    assert_eq!(ply_380["win_rate"], 0.5);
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
    let before = server.send("GET", "/api/games/1/annotation", None);
    assert_eq!(before.status(), 404);

    sandbox.run("annotate --store --nodes 1").ok();
    let mut printed = sandbox.run("annotate --store --nodes 3000 --json").json()[0].take();
    printed.as_object_mut().unwrap().remove("id");
    assert_eq!(server.json("/api/games/1/annotation"), printed);
    let page = server.get("/games/1", None);
    assert!(page.contains("Ply 6, b2-b3: error by"), "{page}");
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
    let requests = std::fs::File::open(sandbox.path("requests")).unwrap();
    let output = sandbox
        .command("bot greedy --mgtp")
        .env("BANQI_TOKEN", "for another command")
        .stdin(requests)
        .output();
    let replies = String::from_utf8(output.unwrap().stdout).unwrap();
    let first_words: Vec<_> = replies
        .lines()
        .map(|line| line.split(' ').next().unwrap())
        .collect();
    assert_eq!(first_words, ["=11", "?10", "?", "=17", "=5"]);
}

#[test]
fn a_players_errors_are_summed_up_over_its_games() {
    let sandbox = Sandbox::new();
    sandbox
        .run("match bot:greedy bot:random --games 4 --no-progress 10")
        .ok();
    let annotate = |flags| sandbox.run(&format!("annotate --player random --nodes 100 {flags}"));

    // The bot moves second in the first game of each pair.
    let games = annotate("--json").json();
    let own_plies = games.items().iter().enumerate().flat_map(|(index, game)| {
        game["plies"]
            .items()
            .iter()
            .skip((index + 1) % 2)
            .step_by(2)
    });
    let errors: Vec<_> = own_plies.map(|ply| number(&ply["error"])).collect();

    let totals = annotate("--summary --json").json();
    assert_eq!(totals["plies"], errors.len());
    assert!((number(&totals["error"]) - errors.iter().sum::<f64>()).abs() < 0.01);
    assert!(annotate("").ok().contains("random in 4 games"));
}
