//! Engines that behave, in every dialect.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use banqi_rules::{Game, Ply, Rules, Seat, Secret};
use serde_json::{Value, json};

use crate::support::{PROTOCOLS, Process, Sandbox, shared_data};

const REMOTE_AND_BOT: &str = "name = 'T'\nplayer = [{name = 'e'}, {name = 'r', bot = 'random'}]";

fn connect(sandbox: &Sandbox, address: &str, protocol: &str, quirks: &str) -> Process {
    sandbox.spawn(&format!(
        "connect {address} --name e --protocol {protocol} -- ./mock {protocol} {quirks}"
    ))
}

#[test]
fn a_tournament_file_starts_an_engine_of_each_dialect() {
    let sandbox = Sandbox::with_mock();
    let player =
        |p| format!("{{name = '{p}', command = ['./mock', '{p}', 'alone'], protocol = '{p}'}}");
    let players = PROTOCOLS.map(player).join(",");
    sandbox.write(
        "tournament.toml",
        format!("name = 'T'\nconcurrency = 4\nplayer = [{players}]"),
    );
    let ran = sandbox.run("run");
    assert_eq!(
        ran.stderr.matches("written for `cycle`").count(),
        1,
        "{ran:#?}"
    );
    assert_eq!(
        ran.stderr.matches("set no_progress = 30").count(),
        1,
        "{ran:#?}"
    );
    assert_eq!(sandbox.reasons(), ["board"; 20], "{ran:#?}");
    assert!(
        !sandbox.path("board.txt").exists(),
        "games at once each get a copy of the folder"
    );
}

#[test]
fn chosen_rules_draw_no_remark() {
    let sandbox = Sandbox::with_mock();
    assert!(
        sandbox
            .try_mock("mgtp", "", "")
            .stderr
            .contains("pass --repetition cycle")
    );
    assert!(
        !sandbox
            .try_mock("mgtp", "", "--repetition position")
            .stderr
            .contains("Note")
    );
    sandbox.write(
        "tournament.toml",
        "name = 'T'\nrules.repetition = 'position'\n\
         player = [{name = 'e', command = ['./mock', 'mgtp']}, {name = 'r', bot = 'random'}]",
    );
    assert!(!sandbox.run("run").stderr.contains("Note"));
}

#[test]
fn debug_text_odd_line_ends_and_a_gigabyte_do_no_harm() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.try_mock("mgtp", "chatty gigabyte", "--names mine,other");
    assert_eq!(sandbox.reasons(), ["board"; 2], "{ran:#?}");
    assert_eq!(sandbox.games()[0]["first"], "mine");
    let log = |name| {
        String::from_utf8_lossy(&sandbox.read(&format!("banqi-logs/mine-vs-other/{name}")))
            .into_owned()
    };
    assert!(log("1-mine.log").contains("< =1 MyAI\n") && log("1-mine.log").contains("> 5 quit\n"));
    assert!(log("1-mine.stderr.log").starts_with("1 name\n"));
}

#[test]
fn a_flood_of_output_is_drained_into_capped_logs() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.try_mock("mgtp", "flood=ply2 once=flooded", "");
    assert_eq!(sandbox.reasons(), ["board"; 2], "{ran:#?}");
    let stderr = sandbox.read("banqi-logs/mock-vs-random/1-mock.stderr.log");
    assert!(stderr.len() < 1_100_000 && stderr.ends_with(b"the flood is over\n"));
    assert!(sandbox.read("banqi-logs/mock-vs-random/1-mock.log").len() < 1_100_000);
}

#[test]
fn an_engine_runs_in_its_folder_and_a_path_may_hold_a_space() {
    let sandbox = Sandbox::new();
    sandbox.install_mock("event/my engine/mock");
    sandbox.write("event/my", "not the engine");
    sandbox.write("event/my engine/book", "");
    sandbox.write("event/weights", "");
    sandbox.write(
        "event/t.toml",
        "name = 'T'\nplayer = [{name = 'a', command = ['my engine/mock', 'mgtp', 'needs=book']},\n\
         {name = 'b', command = ['my engine/mock', 'mgtp', 'needs=weights'], dir = '.'}]",
    );
    sandbox.run("run event/t.toml").ok();
    let engine = format!(
        "mgtp:event/my engine/mock{} mgtp needs=book",
        std::env::consts::EXE_SUFFIX
    );
    Process::spawn(sandbox.command("match --games 2 bot:random").arg(engine))
        .wait()
        .ok();
    assert_eq!(sandbox.reasons(), ["board"; 4]);
}

#[test]
fn start_up_is_not_charged() {
    // Only Linux tells when a wakasagi engine has started to read.
    let protocols =
        &["mgtp", "socket-text", "wakasagi"][..2 + usize::from(cfg!(target_os = "linux"))];
    let sandboxes = protocols.iter().map(|protocol| {
        let sandbox = Sandbox::with_mock();
        let process = sandbox.spawn_match(protocol, "slow-start=3000 once=slept", "--games 2");
        (sandbox, process)
    });
    for (sandbox, process) in sandboxes.collect::<Vec<_>>() {
        process.wait().ok();
        let export = sandbox.run("export --format jsonl --id 1").json();
        assert!(
            export["clocks_ms"][0].as_u64().unwrap() > 898_000,
            "{export}"
        );
    }
}

#[test]
fn a_new_bridge_brings_a_new_engine_to_the_current_position() {
    for protocol in PROTOCOLS {
        let sandbox = Sandbox::with_mock();
        sandbox.write("tournament.toml", REMOTE_AND_BOT);
        let server = sandbox.serve();
        let mut bridge = connect(&sandbox, &server.address, protocol, "stall=ply30");
        sandbox.wait_for_file("stalled");
        bridge.kill();
        let ran = connect(&sandbox, &server.address, protocol, "").wait();
        assert_eq!(
            ran.stderr.matches("written for `cycle`").count(),
            1,
            "{ran:#?}"
        );
        server.table();
        assert_eq!(sandbox.reasons(), ["board"; 2], "{ran:#?}");
    }
}

#[test]
fn the_bridge_outlasts_a_restart_of_the_server() {
    for (durability, reasons) in [
        ("ply", &["board"; 2][..]),
        ("game", &["aborted", "board", "board"]),
    ] {
        let sandbox = Sandbox::with_mock();
        sandbox.write(
            "tournament.toml",
            format!("durability = '{durability}'\n{REMOTE_AND_BOT}"),
        );
        let mut server = sandbox.serve();
        let mut command = sandbox.command(&format!("connect {} --name e", server.address));
        command
            .args(["--", "./mock", "mgtp", "stall=ply30"])
            .env("BANQI_TOKEN", "not for the engine");
        let bridge = Process::spawn(&mut command);
        sandbox.wait_for_file("stalled");
        server.process.kill();
        sandbox.write("go", "");
        sandbox.serve_on(&server.address).table();
        let ran = bridge.wait();
        assert_eq!(sandbox.reasons(), reasons, "{ran:#?}");
        assert!(
            ran.stdout.starts_with("Rank ") && !ran.stderr.contains("FAILED"),
            "{ran:#?}"
        );
    }
}

/// What the bridge asks of an engine in `seat`, in a game of these plies and clocks.
fn requests(seat: Seat, plies: &[(Ply, u64)]) -> Vec<String> {
    let sandbox = Sandbox::with_mock();
    let own = plies
        .iter()
        .enumerate()
        .filter(|(before, _)| Seat::after(*before) == seat);
    let squares = |(_, (ply, _)): (_, &(Ply, u64))| match ply {
        Ply::Flip(at, _) => format!("{at}{at}"),
        Ply::Move(from, to) => format!("{from}{to}"),
    };
    let script = format!("script={}", own.map(squares).collect::<Vec<_>>().join(","));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let bridge = connect(&sandbox, &address, "mgtp", &script);
    let (socket, _) = listener.accept().unwrap();
    socket.set_nodelay(true).unwrap();
    let mut lines = BufReader::new(&socket).lines();
    let mut hear = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let say = |message: Value| {
        (&socket)
            .write_all(format!("{message}\n").as_bytes())
            .unwrap()
    };

    hear();
    say(
        json!({"type": "welcome", "protocol": 1, "server": "", "tournament": "T", "heartbeat_ms": 60_000}),
    );
    let mut clock = json!({"first_ms": 900_000, "second_ms": 900_000});
    let mut game = Game::new(Rules::new(180, banqi_rules::Repetition::Cycle));
    say(
        json!({"type": "game_start", "game": 1, "round": 1, "seat": seat, "opponent": "o",
        "rules": {"no_progress": 180, "repetition": "cycle"}, "clock": clock, "increment_ms": 0,
        "lag_ms": 0, "deals": "paired", "commitment": Secret::from_bytes([0; 32]).commitment(),
        "plies": [], "paused": false}),
    );
    hear();
    for (number, &(ply, ms)) in (1..).zip(plies) {
        let mover = game.seat_to_move();
        if mover == seat {
            say(
                json!({"type": "your_turn", "game": 1, "ply": number, "color": game.color_of(seat),
                "position": game.position(), "clock": clock}),
            );
            assert_eq!(hear()["move"], ply.action().to_string());
        }
        game.play(ply).unwrap();
        clock[format!("{mover}_ms")] = ms.into();
        say(json!({"type": "moved", "game": 1, "ply": number, "move": ply, "clock": clock}));
    }
    say(
        json!({"type": "game_end", "game": 1, "result": "1/2-1/2", "reason": "adjudication",
        "plies": [], "secret": null, "nonces": null, "deal": null}),
    );
    say(json!({"type": "tournament_end", "standings": []}));
    bridge.wait().ok();
    let log = sandbox.read(&format!(
        "banqi-logs/{}/1-e.log",
        address.replace(['.', ':'], "-")
    ));
    let log = String::from_utf8(log).unwrap();
    log.lines()
        .filter_map(|line| Some(line.split_once(" > ")?.1.to_owned()))
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_requests_match_the_platforms_log() {
    let log = String::from_utf8(shared_data("platform/mgtp-dialogue.txt")).unwrap();
    let logged: Vec<_> = log.lines().filter(|line| !line.starts_with(">>")).collect();
    let ply = |pair: &[&str]| {
        let ply = match pair[0].split(' ').collect::<Vec<_>>()[..] {
            ["10", _, from, to] => format!("{from}-{to}"),
            ["11", _, at, piece] => format!("{at}({piece})"),
            _ => return None,
        };
        Some((
            ply.parse().unwrap(),
            pair[1].rsplit(' ').next()?.parse().unwrap(),
        ))
    };
    let plies: Vec<_> = logged.windows(2).filter_map(ply).collect();
    assert!(plies.len() > 50);
    assert_eq!(requests(Seat::First, &plies), logged);

    let mut second = requests(Seat::Second, &plies);
    assert_eq!(second.remove(7), "16 time_left red 900000");
    assert_eq!(second[7], "12 genmove red");
    let is_told = |request: &&str| !request.starts_with("12 ");
    assert!(
        second
            .iter()
            .map(String::as_str)
            .filter(is_told)
            .eq(logged.into_iter().filter(is_told))
    );
}
