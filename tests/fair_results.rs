//! No point, medal or verdict is unearned. `banqi-tournament` tests each rule by itself, and these
//! tests see the same through the real commands.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Duel, Json, Peer, Sandbox, shared_data, two_remotes, wait_until};

const THREE_BOTS: &str = "name = 'T'
seed = 1
rules.no_progress = 20
player = [
    {name = 'A', bot = 'greedy'}, {name = 'B', bot = 'random'}, {name = 'C', bot = 'random'},
]";

/// Each row's name, points and medal, best first.
fn rows(table: &Value) -> String {
    let row = |row: &Value| {
        let medal = row["medal"].as_str().unwrap_or_default();
        let text = format!("{} {} {medal}", row["name"].text(), row["points"]);
        text.trim_end().to_owned()
    };
    let rows: Vec<_> = table["standings"].items().iter().map(row).collect();
    rows.join(", ")
}

fn standings(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.run(&format!("standings --json {flags}")).json()
}

#[test]
fn engines_that_cannot_start_score_nothing_and_are_told_why() {
    let sandbox = Sandbox::with_mock();
    let engine = |name| format!("{{name = '{name}', command = ['./mock', 'mgtp', 'crash=start']}}");
    let players = ["a", "b", "c"].map(engine).join(", ");
    sandbox.write(
        "tournament.toml",
        format!("name = 'T'\nplayer = [{players}]"),
    );

    let ran = sandbox.run("run --json");
    assert!(ran.stderr.contains("exit"), "{ran:#?}");
    assert_eq!(rows(&ran.json()), "a 0, b 0, c 0");
    assert_eq!(json!(sandbox.games()).each("result"), ["0-0"; 6]);
    sandbox.run("verify").ok();
}

#[test]
fn a_team_that_is_replaced_before_the_start_gives_no_free_points() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nstart = 'manual'\nplayer = [{name = 'old'}, {name = 'r', bot = 'random'}]",
    );
    let server = sandbox.serve();
    server.admin(&sandbox, "withdraw old").ok();
    let added = server.admin(&sandbox, "add new --json").json();
    let newcomer = Peer::login_with(
        &server.address,
        &json!({"name": "new", "token": added["token"]}),
    );
    server.admin(&sandbox, "start").ok();
    newcomer.lose_the_rest();

    assert_eq!(
        rows(&server.process.wait().json()),
        "r 2 gold, new 0 silver, old 0"
    );
    assert_eq!(sandbox.games().len(), 2);
}

#[test]
fn medals_move_up_when_the_leader_is_withdrawn_after_the_end() {
    let sandbox = two_remotes("");
    let server = sandbox.serve_many("tournament.toml");
    Peer::login(&server.address, "A").beat(Peer::login(&server.address, "B"));
    assert_eq!(rows(&standings(&sandbox, "")), "A 2 gold, B 0 silver");

    server.admin(&sandbox, "withdraw A").ok();
    assert_eq!(rows(&standings(&sandbox, "")), "A 2, B 0 gold");
}

#[test]
fn both_lose_if_neither_comes_back_after_a_kill() {
    let mut duel = Duel::begin("");
    duel.play("a1");
    duel.server.process.kill();

    let file = duel.sandbox.read_text("tournament.toml");
    duel.sandbox
        .write("tournament.toml", format!("no_show = '1ms'\n{file}"));
    let table = duel.sandbox.serve().process.wait().json();
    assert_eq!(rows(&table), "A 0, B 0");
    assert_eq!(json!(duel.sandbox.games()).each("result"), ["0-0"; 2]);
    duel.sandbox.run("verify").ok();
}

#[test]
fn a_replayed_game_keeps_the_deal_of_its_pair() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\ndeals = 'paired'\nrules.no_progress = 10
        player = [{name = 'a', bot = 'random'}, {name = 'b', bot = 'random'}]",
    );
    sandbox.run("run").ok();
    let server = sandbox.serve_many("tournament.toml");
    server.admin(&sandbox, "replay 1").ok();
    wait_until("the game is replayed", || {
        server.status(&sandbox)["state"] == "finished"
    });

    let games = sandbox.games();
    assert_eq!(games[0]["superseded_by"], 3);
    assert!(games[1]["deal"].is_string(), "{}", games[1]);
    assert_eq!(games[2]["deal"], games[1]["deal"]);
}

#[test]
fn a_table_of_chosen_games_has_no_medals_and_no_empty_rows() {
    let sandbox = Sandbox::with_tournament(THREE_BOTS);
    sandbox.run("run").ok();
    sandbox.run("export --output all.cdc").ok();
    assert!(rows(&standings(&sandbox, "")).contains("gold"));

    for source in ["", "all.cdc"] {
        let of_one = standings(&sandbox, &format!("{source} --player C"));
        assert_eq!(of_one["standings"].total("points"), 4);
        assert_eq!(
            of_one["standings"].each("medal"),
            [Value::Null, Value::Null, Value::Null]
        );

        let of_two = standings(&sandbox, &format!("{source} --player A --player C"));
        assert_eq!(of_two["standings"].each("name"), ["A", "C"]);

        let text = sandbox.run(&format!("standings {source} --player C")).ok();
        assert!(text.starts_with("T: only the 4 games chosen"), "{text}");
    }
}

#[test]
fn records_without_uids_from_before_and_after_a_correction_are_not_added_up_silently() {
    let game = "[GameId \"1\"]\n[First \"A\"]\n[Second \"B\"]\n1. a1(K) 1-0\n";
    let sandbox = Sandbox::new();
    sandbox.write("before.cdc", game);
    let correction = game.replace("\"1\"", "\"2\"").replace("1-0", "0-1");
    sandbox.write(
        "after.cdc",
        format!("[SupersededBy \"2\"]\n{game}\n{correction}"),
    );

    for files in ["before.cdc after.cdc", "after.cdc before.cdc"] {
        let ran = sandbox.run(&format!("standings {files}"));
        ran.assert_fails(
            1,
            "leave out the export that was made before the correction",
        );
    }
    sandbox.run("standings after.cdc after.cdc").ok();
}

#[test]
fn a_match_is_not_resumed_from_the_other_side() {
    let sandbox = Sandbox::new();
    let flags = "--tournament M --games 2 --no-progress 10";
    sandbox
        .run(&format!("match bot:greedy bot:random {flags}"))
        .ok();

    let swapped = sandbox.run(&format!("match bot:random bot:greedy {flags}"));
    swapped.assert_fails(1, "it measured greedy against random");
}

#[test]
fn a_match_waits_for_a_remote_player_who_drops_out() {
    let sandbox = Sandbox::new();
    let flags = "--games 4 --concurrency 1 --no-progress 10 --listen 127.0.0.1:0 --json";
    let mut host = sandbox.spawn(&format!("match remote:far bot:random {flags}"));
    let address = host.hear_address("Listening on ");

    let mut far = Peer::login(&address, "far");
    far.expect("game_start");
    drop(far);
    host.hear("far has disconnected");

    Peer::login(&address, "far").play_the_rest();
    assert_eq!(
        host.wait().json()["pairs"]
            .items()
            .iter()
            .map(Json::integer)
            .sum::<u64>(),
        2
    );
    assert_eq!(sandbox.reasons(), ["board"; 4]);
}

#[test]
fn a_match_that_is_resumed_with_fewer_games_plays_that_many() {
    let sandbox = Sandbox::with_mock();
    let play = |games| {
        let flags = format!("--games {games} --tournament M --no-progress 1");
        sandbox.spawn_match("mgtp", "resign stall-in-game=5", &flags)
    };
    let mut interrupted = play(200);
    sandbox.wait_for_file("stalled");
    interrupted.kill();

    let resumed = play(40).wait();
    assert!(
        resumed.stderr.contains("M: 40 games in pairs"),
        "{resumed:#?}"
    );
    assert!(resumed.ok().contains("M: 40 games;"));

    let too_few = play(10).wait();
    assert!(
        too_few.stderr.contains("cannot be cut to 10 games"),
        "{too_few:#?}"
    );
    assert!(too_few.ok().contains("M: 40 games;"));
}

#[test]
fn the_connection_of_a_player_who_is_taken_back_is_closed() {
    let mut duel = Duel::gather("");
    duel.admin("pause").ok();
    duel.admin("withdraw A").ok();
    duel.admin("add A").ok();

    assert_eq!(duel.peers.first.skip_to("error")["code"], "unauthorized");
    assert_eq!(duel.peers.first.next(), None);
}

#[test]
fn a_reason_is_stored_whole_or_refused() {
    let duel = Duel::gather("");
    let long = "暗".repeat(4000);
    duel.admin(&format!("pause --reason {long}x"))
        .assert_fails(1, "4000");
    duel.admin(&format!("pause --reason {long}")).ok();
    assert_eq!(duel.admin("log --json").json().each("reason"), [long]);
}

#[test]
fn a_new_name_may_hold_nothing_invisible() {
    let sandbox = Sandbox::with_tournament(&THREE_BOTS.replace("'C'", "'A\u{200b}'"));
    sandbox.run("run").assert_fails(1, "U+200B");

    let duel = Duel::gather("");
    duel.admin("add A\u{200b}").assert_fails(1, "U+200B");
}

fn play_awkward_swiss(name: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tournament.toml",
        shared_data(&format!("awkward/{name}.toml")),
    );
    let table = sandbox.run("run --json").json();
    (sandbox, table)
}

/// Who moved first and who second, for each two who have met in that order.
fn meetings(sandbox: &Sandbox) -> BTreeSet<[String; 2]> {
    let players = |game: &Value| ["first", "second"].map(|seat| game[seat].text().to_owned());
    sandbox.games().iter().map(players).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn six_players_have_no_rematch_in_four_rounds() {
    let (sandbox, _) = play_awkward_swiss("swiss-six-players-four-rounds-rematch");
    assert_eq!(sandbox.games().len(), 24);
    assert_eq!(meetings(&sandbox).len(), 24);
}

#[test]
#[ignore = "needs ../shared"]
fn head_to_head_does_not_part_players_who_have_not_all_met() {
    let (sandbox, table) = play_awkward_swiss("swiss-head-to-head-not-all-met");
    assert!(!meetings(&sandbox).contains(&["P2", "P5"].map(String::from)));

    // P7 has met both of the others, which must not count in its favour.
    let leaders = json!(table["standings"].items()[..3]);
    assert_eq!(leaders.each("name"), ["P2", "P7", "P5"]);
    assert_eq!(leaders.each("points"), [7, 7, 7]);
    let only_sonneborn_berger = |value: f64| json!([{"name": "sonneborn_berger", "value": value}]);
    assert_eq!(
        leaders.each("tiebreaks"),
        [32.0, 26.5, 26.0].map(only_sonneborn_berger)
    );
}
