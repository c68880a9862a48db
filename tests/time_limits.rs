//! A limit for each move, and a clock for each player.

use serde_json::json;

use crate::support::{Json, Peer, Sandbox};

#[test]
fn each_player_is_told_its_own_time_and_the_record_has_both() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nmove_time = '30m'\nplayer = [{name = 'A'}, {name = 'B', clock = '1h+2s'}]",
    );
    let server = sandbox.serve();
    let [mut a, mut b] = ["A", "B"].map(|name| Peer::login(&server.address, name));

    let clock = json!({"first_ms": 1_800_000, "second_ms": 3_600_000});
    for (peer, increment, has_no_clock) in [(&mut a, 0, true), (&mut b, 2000, false)] {
        let start = peer.expect("game_start");
        assert_eq!(
            (&start["clock"], &start["increment_ms"]),
            (&clock, &json!(increment))
        );
        assert_eq!(start["move_time_ms"], 1_800_000);
        assert_eq!(start["move_time_only"] == true, has_no_clock);
    }

    a.say_ready(1);
    b.send(&json!({"type": "resign", "game": 1}));
    a.skip_to("game_end");
    let record = sandbox.run("export --id 1").ok();
    for tag in [
        "SecondTimeControl \"3600+2\"",
        "FirstMoveTime \"1800\"",
        "SecondMoveTime \"1800\"",
    ] {
        assert!(record.contains(tag), "{record}");
    }
    assert!(!record.contains("[TimeControl") && !record.contains("FirstTimeControl"));
}

#[test]
fn time_odds_follow_the_player_from_seat_to_seat() {
    let sandbox = Sandbox::new();
    sandbox
        .run("match bot:greedy bot:random --games 2 --clock 1m,2m")
        .ok();
    for game in sandbox.games() {
        let greedy = usize::from(game["first"] != "greedy");
        assert_eq!(game["time_odds"][greedy]["base_ms"], 60_000);
        assert_eq!(game["time_odds"][1 - greedy]["base_ms"], 120_000);
    }
}

#[test]
fn an_engine_that_overruns_a_move_loses_with_a_note_though_its_clock_is_long() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.try_mock("mgtp", "hang=move", "--clock 1h --move-time 200ms,1m");
    assert_eq!(sandbox.reasons(), ["timeout"; 2], "{ran:#?}");
    assert!(
        sandbox.games()[0]["note"]
            .text()
            .contains("more than its 200ms for ply 1")
    );
}

#[test]
fn a_dialect_without_the_notion_is_told_the_clock_and_else_the_limit() {
    for (flags, told) in [
        ("--move-time 1m", 60_000),
        ("--move-time 1m --clock 2m", 120_000),
    ] {
        let sandbox = Sandbox::with_mock();
        sandbox
            .try_mock("mgtp", "resign list-answered=requests", flags)
            .ok();
        let requests = sandbox.read_text("requests");
        assert!(
            requests.contains(&format!("15 time_setting {told}\n")),
            "{requests}"
        );
    }
}
