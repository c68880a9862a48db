//! Engines that behave, in every dialect.

use std::time::Duration;

use banqi_rules::{Ply, Seat};

use crate::support::{PROTOCOLS, Process, Sandbox, ScriptedServer, shared_data, wait_until};

const REMOTE_AND_BOT: &str = "name = 'T'
rules.no_progress = 32
player = [{name = 'e'}, {name = 'r', bot = 'random'}]";

#[test]
fn a_tournament_file_starts_an_engine_of_each_dialect() {
    let sandbox = Sandbox::with_mock();
    let player =
        |p| format!("{{name = '{p}', command = ['./mock', '{p}', 'alone'], protocol = '{p}'}}");
    let players = PROTOCOLS.map(player).join(",");
    sandbox.write(
        "tournament.toml",
        format!("name = 'T'\nconcurrency = 4\ndurability = 'game'\nplayer = [{players}]"),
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
    assert!(ran.stderr.contains("set no_progress = 40"), "{ran:#?}");
    assert_eq!(sandbox.reasons(), ["board"; 30], "{ran:#?}");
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

    let log = |name| sandbox.read_text(&format!("banqi-logs/mine-vs-other/{name}"));
    assert!(log("1-mine.log").contains("< =1 MyAI\n"));
    assert!(log("1-mine.stderr.log").starts_with("1 name\n"));
}

#[test]
fn a_byte_order_mark_before_an_answer_is_skipped() {
    for protocol in PROTOCOLS {
        let sandbox = Sandbox::with_mock();
        let ran = sandbox.try_mock(protocol, "byte-order-mark", "--no-progress 4");
        assert_eq!(sandbox.reasons(), ["board"; 2], "{ran:#?}");
    }
}

#[test]
fn an_engine_inherits_no_secret() {
    let private = [
        "BANQI_ADMIN_TOKEN",
        "BANQI_DB",
        "BANQI_TOKEN",
        "PGHOST",
        "PGPASSFILE",
        "PGPASSWORD",
        "PGSERVICEFILE",
        "PGSSLKEY",
        "PGUSER",
    ];
    let own = ["PGN_BOOK", "OMP_NUM_THREADS"];

    let sandbox = Sandbox::with_mock();
    let mut command = sandbox.command("match --games 2 --concurrency 1 --db games.db");
    command.args([
        "mgtp:./mock mgtp resign list-environment=seen",
        "bot:random",
    ]);
    for name in private.iter().chain(&own) {
        command.env(name, "1");
    }
    Process::spawn(&mut command).wait().ok();

    let seen = sandbox.read_text("seen");
    let is_seen = |name: &str| seen.lines().any(|line| line == format!("{name}=1"));
    assert!(!private.into_iter().any(is_seen), "{seen}");
    assert!(own.into_iter().all(is_seen), "{seen}");
}

#[test]
fn each_engine_of_a_match_gets_its_own_variables() {
    let sandbox = Sandbox::with_mock();
    let mut command = sandbox.command("match --games 2 --concurrency 1 --db games.db");
    command.env("DEPTH", "1").args([
        "mgtp:DEPTH=3 BOOK='a b=c' ./mock mgtp resign list-environment=given",
        "mgtp:./mock mgtp resign list-environment=inherited",
    ]);
    Process::spawn(&mut command).wait().ok();

    let has = |file, variable| sandbox.read_text(file).lines().any(|line| line == variable);
    assert!(has("given", "DEPTH=3") && has("given", "BOOK=a b=c"));
    assert!(has("inherited", "DEPTH=1") && !has("inherited", "BOOK=a b=c"));
}

#[test]
fn the_variables_of_a_tournament_file_reach_the_engine_and_are_fixed() {
    let sandbox = Sandbox::with_mock();
    let run_with = |env: &str| {
        let file = format!(
            "name = 'T'\n[[player]]\nname = 'r'\nbot = 'random'\n[[player]]\nname = 'e'\n\
             command = ['./mock', 'mgtp', 'resign', 'list-environment=seen']\nenv = {env}"
        );
        sandbox.write("tournament.toml", file);
        sandbox.run("run")
    };

    for (env, cause) in [
        ("'DEPTH=3'", "8: env: write this as a table"),
        ("{ DEPTH = 3 }", "8: DEPTH: write this as text in quotes"),
        ("{ 'A=B' = '3' }", "8: A=B: name a variable with letters"),
        (r#"{ A = "\u0000" }"#, "8: A: a variable cannot hold"),
    ] {
        let ran = run_with(env);
        assert!(ran.stderr.contains(cause), "{ran:#?}");
    }

    run_with("{ DEPTH = '3' }").ok();
    assert!(sandbox.read_text("seen").contains("DEPTH=3\n"));
    let changed = run_with("{ DEPTH = '4' }");
    assert!(changed.stderr.contains(r#"{"DEPTH": "4"}"#), "{changed:#?}");
}

#[test]
fn an_engine_is_told_to_quit_and_may_then_exit_with_any_status() {
    let sandbox = Sandbox::with_mock();
    let mut server = ScriptedServer::with_bridge(&sandbox, "mgtp", "chatty");
    server.start_game(Seat::First);
    server.expect_ready();
    server.ask_for_move();
    server.end_game("0-1", "adjudication");

    let log_name = server.log_name();
    let stderr = server.finish();
    assert!(!stderr.contains("lost game"), "{stderr}");
    assert!(sandbox.read_text(&log_name).contains("> 5 quit\n"));
}

#[test]
fn a_flood_of_output_is_drained_into_capped_logs() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox.try_mock("mgtp", "flood=ply2 once=flooded", "");
    assert_eq!(sandbox.reasons(), ["board"; 2], "{ran:#?}");
    let stderr = sandbox.read("banqi-logs/mock-vs-random/1-mock.stderr.log");
    assert!(stderr.len() < 1_100_000);
    assert!(stderr.ends_with(b"the flood is over\n"));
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
fn a_game_does_not_begin_while_its_engine_starts_up() {
    // Only Linux tells when a wakasagi engine has started to read.
    let protocols = [
        "mgtp",
        "socket-text",
        #[cfg(target_os = "linux")]
        "wakasagi",
    ];
    for protocol in protocols {
        let sandbox = Sandbox::with_mock();
        let running = sandbox.spawn_match(protocol, "stall=start", "--games 2 --no-progress 2");
        sandbox.wait_for_file("stalled");

        // A bridge that said `ready` too soon would have begun the game by now, and its clocks.
        std::thread::sleep(Duration::from_millis(200));
        assert!(sandbox.games()[0]["nonces"].is_null(), "{protocol}");

        sandbox.write("go", "");
        running.wait().ok();
        assert_eq!(sandbox.reasons(), ["board"; 2], "{protocol}");
    }
}

#[test]
fn a_new_bridge_brings_a_new_engine_to_the_current_position() {
    for protocol in PROTOCOLS {
        let sandbox = Sandbox::with_mock();
        sandbox.write("tournament.toml", REMOTE_AND_BOT);
        let server = sandbox.serve();
        let mut bridge = sandbox.connect_mock(&server.address, protocol, "stall=ply30");
        sandbox.wait_for_file("stalled");
        bridge.kill();
        let ran = sandbox.connect_mock(&server.address, protocol, "").wait();
        assert_eq!(
            ran.stderr.matches("written for `cycle`").count(),
            usize::from(protocol != "uci"),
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
            .env("BANQI_TOKEN", "not for the engine")
            .env("BANQI_ADMIN_TOKEN", "nor is this");
        let bridge = Process::spawn(&mut command);
        sandbox.wait_for_file("stalled");
        server.process.kill();
        sandbox.write("go", "");
        sandbox.serve_on(&server.address).table();
        let ran = bridge.wait();
        assert_eq!(sandbox.reasons(), reasons, "{ran:#?}");
        assert!(ran.stdout.starts_with("Rank "), "{ran:#?}");
        assert!(!ran.stderr.contains("FAILED"), "{ran:#?}");
    }
}

/// A ply of the platform's log, and the time that its player had left.
struct TimedPly {
    ply: Ply,
    ms_left: u64,
}

impl TimedPly {
    /// Reads a request that reports a ply, and the `time_left` that follows it.
    fn parse(report: &str, time_left: &str) -> Option<Self> {
        let ply = match report.split(' ').collect::<Vec<_>>()[..] {
            ["10", _, from, to] => format!("{from}-{to}"),
            ["11", _, at, piece] => format!("{at}({piece})"),
            _ => return None,
        };
        Some(Self {
            ply: ply.parse().unwrap(),
            ms_left: time_left.rsplit(' ').next()?.parse().unwrap(),
        })
    }
}

/// The quirk that makes the mock play the plies of `seat`.
fn script(seat: Seat, plies: &[TimedPly]) -> String {
    let answers: Vec<_> = (0..plies.len())
        .filter(|&before| Seat::after(before) == seat)
        .map(|before| match plies[before].ply {
            Ply::Flip(at, _) => format!("{at}{at}"),
            Ply::Move(from, to) => format!("{from}{to}"),
        })
        .collect();
    format!("script={}", answers.join(","))
}

/// What the bridge asks of an engine in `seat`, in a game of these plies.
fn requests(seat: Seat, plies: &[TimedPly]) -> Vec<String> {
    let sandbox = Sandbox::with_mock();
    let quirks = format!("{} list-answered=answered", script(seat, plies));
    let mut server = ScriptedServer::with_bridge(&sandbox, "mgtp", &quirks);
    server.start_game(seat);
    server.expect_ready();

    for &TimedPly { ply, ms_left } in plies {
        let mover = server.seat_to_move();
        if mover == seat {
            assert_eq!(server.ask_for_move(), ply.action().to_string());
        }
        server.clock[format!("{mover}_ms")] = ms_left.into();
        server.announce(ply);
    }

    // Once the game has ended, the bridge waits only a moment for an engine that is behind.
    let clock_reports = plies.len() + usize::from(seat == Seat::Second);
    wait_until("the engine has heard of every ply", || {
        sandbox.read_text("answered").matches("time_left").count() >= clock_reports
    });
    server.end_game("1/2-1/2", "adjudication");

    let log_name = server.log_name();
    server.finish();
    let log = sandbox.read_text(&log_name);
    log.lines()
        .filter_map(|line| Some(line.split_once(" > ")?.1.to_owned()))
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_requests_match_the_platforms_log() {
    let log = String::from_utf8(shared_data("platform/mgtp-dialogue.txt")).unwrap();
    let logged: Vec<_> = log.lines().filter(|line| !line.starts_with(">>")).collect();
    let plies: Vec<_> = logged
        .windows(2)
        .filter_map(|pair| TimedPly::parse(pair[0], pair[1]))
        .collect();
    assert!(plies.len() > 50);
    assert_eq!(requests(Seat::First, &plies), logged);

    let mut second = requests(Seat::Second, &plies);
    assert_eq!(second.remove(7), "16 time_left red 900000");
    assert_eq!(second[7], "12 genmove red");

    // Only the turns on which it is asked to move differ.
    second.retain(|request| !request.starts_with("12 "));
    let mut reports = logged;
    reports.retain(|request| !request.starts_with("12 "));
    assert_eq!(second, reports);
}
