//! Forced openings and set positions, from the file to the record.

use banqi_rules::Seat;
use serde_json::{Value, json};

use crate::support::{
    Duel, Json, OPENINGS, PROTOCOLS, Peer, SET_POSITION, Sandbox, on_both_databases, two_remotes,
};

on_both_databases!(each_kind_survives_a_kill_in_mid_game);

/// Two games of each of the [`OPENINGS`], and two more of the first.
fn played() -> Sandbox {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\ncycles = 4\nopenings = 'openings.txt'
         player = [{name = 'g', bot = 'greedy'}, {name = 'r', bot = 'random', move_time = '1m'}]",
    );
    sandbox.write(
        "openings.txt",
        format!("# Three kinds\n\n{}", OPENINGS.join("\n")),
    );
    sandbox.run("run").ok();
    sandbox
}

fn forced_plies(game: &Value) -> String {
    let count = usize::try_from(game["opening_plies"].integer()).unwrap();
    let plies: Vec<_> = game["plies"].items()[..count]
        .iter()
        .map(Json::text)
        .collect();
    plies.join(" ")
}

#[test]
fn each_kind_is_played_from_both_seats_in_order_and_again_from_the_top() {
    let sandbox = played();
    let games = sandbox.games();
    for (pair, opening) in games.chunks(2).zip([0, 1, 2, 0]) {
        assert_eq!(pair[0]["first"], pair[1]["second"]);
        for game in pair {
            let forced = forced_plies(game);
            match opening {
                0 => assert!(
                    forced.starts_with("b2(") && forced.contains(") b3("),
                    "{forced}"
                ),
                1 => assert_eq!(forced, OPENINGS[1]),
                _ => assert_eq!((&*forced, &game["start"]), ("", &json!(SET_POSITION))),
            }
        }
    }
    assert_eq!(sandbox.reasons(), ["board"; 8]);
    assert_eq!(sandbox.run("verify --json").json()["sound"], 8);
}

#[test]
fn each_kind_comes_back_whole_from_each_format() {
    let sandbox = played();
    for format in ["cdc", "jsonl", "csv", "platform"] {
        let other = Sandbox::new();
        other.write(
            "games",
            sandbox.run(&format!("export --format {format}")).ok(),
        );
        other.run("import games").ok();
        assert_eq!(other.run("verify --json").json()["sound"], 8, "{format}");

        let mut fields = vec!["start", "plies", "result"];
        if format != "platform" {
            fields.extend([
                "opening_plies",
                "deal",
                "nonces",
                "time_odds",
                "move_times_ms",
                "clocks_ms",
            ]);
        }
        for field in fields {
            let [before, after] = [&sandbox, &other].map(|own| json!(own.games()).each(field));
            assert_eq!(before, after, "{field} in {format}");
        }
    }
}

#[test]
fn an_altered_opening_fails_verification_even_if_every_ply_stays_legal() {
    let mut duel = Duel::gather("openings = ['b2(p) b3(K)']").ready();
    duel.mover().send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");
    assert_alteration_shows(&duel.sandbox, "b3(K)", "b3(G)");

    let sandbox = two_remotes(&format!("openings = ['{SET_POSITION}']"));
    let server = sandbox.serve();
    let [a, b] = ["A", "B"].map(|name| with_start(&server.address, name));
    a.beat(b);
    server.table();
    // The first removes a piece that never moves. The second changes only what is face down.
    assert_alteration_shows(&sandbox, "1n2/XXM1", "4/XXM1");
    assert_alteration_shows(&sandbox, "pR1g r Krp", "pR1g r Krc");
}

#[track_caller]
fn assert_alteration_shows(sandbox: &Sandbox, honest: &str, altered: &str) {
    for format in ["cdc", "jsonl", "csv"] {
        let text = sandbox
            .run(&format!("export --id 1 --format {format}"))
            .ok();
        assert!(text.contains(honest));
        sandbox.write("honest", &text);
        sandbox.write("altered", text.replace(honest, altered));

        sandbox.run("verify honest").ok();
        let ran = sandbox.run("verify altered");
        assert_eq!(ran.code, Some(1), "{format}: {ran:#?}");
    }
}

fn with_start(address: &str, name: &str) -> Peer {
    Peer::login_with(address, &json!({"name": name, "features": ["start"]}))
}

fn each_kind_survives_a_kill_in_mid_game(sandbox: Sandbox) {
    sandbox.install_mock("mock");
    for (number, opening) in OPENINGS.iter().enumerate() {
        let flags =
            format!("--games 2 --durability ply --tournament T{number} --openings openings");
        sandbox.write("openings", opening);
        let _ = std::fs::remove_file(sandbox.path("go"));
        let _ = std::fs::remove_file(sandbox.path("stalled"));

        let mut first_run = sandbox.spawn_match("banqi", "stall=ply8", &flags);
        sandbox.wait_for_file("stalled");
        first_run.kill();
        let cut_short = sandbox.games()[2 * number].take();
        assert_eq!(cut_short["plies"].items().len(), 8);

        sandbox.write("go", "");
        sandbox
            .spawn_match("banqi", "stall=ply8", &flags)
            .wait()
            .ok();
        let resumed = &sandbox.games()[2 * number];
        assert!(
            resumed["plies"]
                .items()
                .starts_with(cut_short["plies"].items())
        );
        for field in ["id", "start", "opening_plies"] {
            assert_eq!(resumed[field], cut_short[field]);
        }
    }
    assert_eq!(sandbox.reasons(), ["board"; 6]);
    assert_eq!(sandbox.run("verify --json").json()["sound"], 6);
}

#[test]
fn a_kill_before_the_first_chosen_ply_keeps_the_forced_ones() {
    for opening in ["b2 b3", "b2(p) b3(K)"] {
        let mut duel = Duel::begin(&format!("openings = ['{opening}']"));
        let position = duel.turn["position"].clone();
        duel.restart();

        let mut peers = Duel::NAMES.map(|name| Peer::login(&duel.server.address, name));
        for seat in Seat::ALL {
            assert_eq!(peers[seat].expect("game_start")["opening_plies"], 2);
            peers[seat].send(&json!({"type": "ready", "game": 1}));
        }
        let turn = peers.first.skip_to("your_turn");
        assert_eq!((&turn["position"], &turn["ply"]), (&position, &json!(3)));
    }
}

#[test]
fn every_dialect_plays_the_openings_that_it_can_reach() {
    let by_flips = "XXXX/XXXX/XXXX/XXXX/XXXX/XXXX/XXXX/KpXg r GGMMRRNNCCPPPPPkgmmrrnnccpppp";
    for protocol in PROTOCOLS.into_iter().chain(["banqi"]) {
        let set = if protocol == "mgtp" {
            by_flips
        } else {
            SET_POSITION
        };
        for opening in [OPENINGS[0], OPENINGS[1], set] {
            let sandbox = Sandbox::with_mock();
            sandbox.write("openings", opening);
            let quirks = match opening {
                SET_POSITION => format!("expects={}", opening.replace(' ', "_")),
                _ => String::new(),
            };
            let ran = sandbox.try_mock(protocol, &quirks, "--openings openings --no-progress 20");
            assert_eq!(sandbox.reasons(), ["board"; 2], "{opening}: {ran:#?}");
        }
    }
}

#[test]
fn a_player_who_cannot_reach_the_position_is_refused_before_play() {
    let sandbox = Sandbox::with_mock();
    sandbox.write("openings", SET_POSITION);
    sandbox
        .try_mock("mgtp", "", "--openings openings")
        .assert_fails(1, "since it lacks pieces");
    assert!(!sandbox.path("banqi.db").exists());

    let sandbox = two_remotes(&format!("openings = ['{SET_POSITION}']"));
    sandbox.install_mock("mock");
    let server = sandbox.serve();
    let refusal =
        Peer::hello(&server.address, &json!({"name": "A"})).expect_error("unsupported_protocol");
    assert!(refusal["message"].text().contains("hello.features"));
    sandbox
        .run(&format!(
            "connect {} --name A -- ./mock mgtp",
            server.address
        ))
        .assert_fails(1, "flips alone do not lead to");
}

/// Such a client takes a missing secret for fraud unless deals are paired, and knows one way to deal.
#[test]
fn a_released_client_is_told_only_of_deals_that_it_can_check() {
    for (opening, deals, is_revealed) in [
        ("b2 b3", "independent", true),
        ("a1(K) b1(k) c1(G) d1(g) a2(M) b2(m)", "paired", false),
    ] {
        let mut duel = Duel::begin(&format!("openings = ['{opening}']"));
        assert_eq!(duel.peers.first.transcript[1]["deals"], deals);
        duel.mover().send(&json!({"type": "resign", "game": 1}));
        assert_eq!(
            duel.both_expect("game_end")["secret"].is_string(),
            is_revealed
        );
        assert!(duel.sandbox.games()[0]["secret"].is_string());
    }
}

#[test]
fn analysis_counts_no_forced_ply_as_a_choice() {
    let sandbox = played();
    let comments = sandbox.run("annotate --id 3 --nodes 50 --json").json()[0]["plies"].take();
    for (index, comment) in comments.items().iter().enumerate() {
        assert_eq!(comment["forced"] == true, index < 5);
        assert!(index >= 5 || comment["error"] == 0.0 && comment["luck"] == 0.0);
    }
    assert!(
        sandbox
            .run("replay --id 3 --ply 5")
            .ok()
            .contains("d8(r), forced")
    );
    let analysis = sandbox.run("analyze").ok();
    assert!(analysis.contains("or a set position: 8"), "{analysis}");
}

#[test]
fn a_bad_line_is_named_and_nothing_is_stored() {
    let sandbox = two_remotes("openings = 'openings.txt'");
    sandbox.write("openings.txt", "b2 b3\r\n# Next comes a slip.\r\nb2 b2\r\n");
    for command in ["run", "match bot:random bot:greedy --openings openings.txt"] {
        sandbox
            .run(command)
            .assert_fails(1, "openings.txt:3: ply 2, b2, is illegal");
    }
    assert_eq!(sandbox.files(), ["openings.txt", "tournament.toml"]);
}
