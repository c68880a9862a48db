//! Reading everyone's records, and studying them.

use std::io::Write;

use banqi_analysis::other_games::{OtherFormat, OtherGame};
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::{Value, json};

use crate::support::{Json, Process, Ran, Sandbox, repository, shared_data};

/// Runs a command on a file or folder of the reference data.
fn on_shared(arguments: &str, path: &str) -> Ran {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(arguments);
    command.arg(repository("../shared/data").join(path));
    Process::spawn(&mut command).wait()
}

fn olympiad() -> Vec<u8> {
    std::fs::read(repository("examples/olympiad-2022.txt")).unwrap()
}

/// Counts must be equal, least-squares figures within 1e-6, and likelihood fits within 1e-3.
fn assert_matches(found: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(fields) => {
            let is_counts = ["first_moves", "counts", "commonest"]
                .iter()
                .any(|name| path.ends_with(name));
            assert!(!is_counts || found == expected, "{path}");
            for (name, value) in fields {
                assert_matches(
                    found.get(name).unwrap_or(&json!("missing")),
                    value,
                    &format!("{path}.{name}"),
                );
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (place, item) in items.iter().enumerate() {
                assert_matches(&found[place], item, &format!("{path}[{place}]"));
            }
        }
        Value::Number(number) if number.is_f64() => {
            let tolerance = if path.contains("_mle") { 1e-3 } else { 1e-6 };
            let gap = found
                .as_f64()
                .map(|found| (found - number.as_f64().unwrap()).abs());
            assert!(
                gap.is_some_and(|gap| gap < tolerance),
                "{path}: {found}, not {expected}"
            );
        }
        _ => assert_eq!(found, expected, "{path}"),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_figure_matches_the_reference() {
    for (expected, flags, games) in [
        ("nine-games", "--min-parent 2", "nine-games.txt"),
        ("go", "--game go", "go.txt.xz"),
        ("go-sample-10000", "--game go --sample 10000", "go.txt.xz"),
        ("chess", "", "chess.txt.xz"),
    ] {
        let found = on_shared(
            &format!("analyze --json {flags}"),
            &format!("openings/{games}"),
        )
        .json();
        let reference = shared_data(&format!("openings/expected/{expected}.json"));
        assert_matches(
            &found,
            &serde_json::from_slice(&reference).unwrap(),
            expected,
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_of_chess_and_go_gives_its_main_lines() {
    let samples: Value =
        serde_json::from_slice(&shared_data("openings/samples/expected.json")).unwrap();
    assert_eq!(samples.as_object().unwrap().len(), 15);
    for (name, sample) in samples.as_object().unwrap() {
        let bytes = shared_data(&format!("openings/samples/{name}"));
        let mut read = Vec::new();
        let keep = |game: Result<&OtherGame, _>| {
            let game = game.unwrap();
            let moves = game.moves().collect::<Vec<_>>().join(&b' ');
            let moves = String::from_utf8(moves).unwrap();
            read.push(json!({"moves": moves, "setup": game.has_setup}));
        };
        let format = OtherFormat::detect(&bytes).unwrap();
        format
            .read(&mut banqi_formats::Decoder::new(&bytes[..], None), keep)
            .unwrap();

        let expected: Vec<_> = sample["games"]
            .items()
            .iter()
            .map(|game| json!({"moves": game["moves"], "setup": game["setup"]}))
            .collect();
        assert_eq!(read, expected, "{name}");
    }

    let go = on_shared("analyze --json --game go", "openings/samples").json();
    assert_eq!(go["games"], 5);
    assert_eq!(go["left_out"]["with a handicap"], 3);
    assert_eq!(
        on_shared("analyze --json --game chess", "openings/samples").json()["games"],
        53
    );
    on_shared("analyze", "openings/samples").assert_fails(1, "choose one with --game");
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_of_the_platform_reads_as_expected() {
    let expected = String::from_utf8(shared_data("platform/samples/expected.tsv")).unwrap();
    assert_eq!(expected.lines().count(), 11);
    for row in expected.lines().skip(1) {
        let file = row.split('\t').next().unwrap();
        let games = on_shared("games --json", &format!("platform/samples/{file}")).json();
        let [game] = games.items() else {
            panic!("{file} does not give one game");
        };

        let text = |field: &str| game[field].as_str().unwrap_or("-");
        let plies = game["plies"].items().len().to_string();
        let cells = [
            file,
            text("first"),
            text("second"),
            &plies,
            text("result"),
            text("reason"),
        ];
        assert_eq!(cells.join("\t"), row);
    }

    assert_eq!(
        on_shared("verify --json", "olympiad-2022/games.txt").json()["ended_on_board"],
        2
    );
    let real = on_shared("stats --json", "platform/games.tsv.xz").json();
    assert_eq!(real["records"], 2151);
}

#[test]
fn packed_files_and_folders_are_read_and_logs_passed_over() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("all/v1")).unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&olympiad()).unwrap();
    sandbox.write("all/a.gz", gzip.finish().unwrap());
    sandbox.write("all/b.xz", liblzma::encode_all(&olympiad()[..], 1).unwrap());
    sandbox.write("all/c", zstd::encode_all(&olympiad()[..], 1).unwrap());
    sandbox
        .run("export all/c --format platform --output all/v1/game.txt")
        .ok();
    for other in ["game.command", "game.info"] {
        sandbox.write(&format!("all/v1/{other}"), "1. a1(K) what");
    }
    sandbox.write("all/notes.txt", "nothing here");
    assert_eq!(
        sandbox.run("import all --json").json(),
        json!({"imported": 2, "duplicates": 6, "failed": 0})
    );
    assert_eq!(
        sandbox
            .run("games all --tournament v1 --player CLAP_CDC --seat second --json")
            .json()[0]["first"],
        "DarkKnight"
    );
    let stats = sandbox.run("stats all --json").json();
    assert_eq!(stats["records"], 8);
    assert_eq!(stats["games"], 2);
    assert_eq!(stats["first_player"]["score"], 0.75);

    let packed = sandbox.read("all/b.xz");
    sandbox.write("cut.xz", &packed[..packed.len() / 2]);
    sandbox.run("verify cut.xz all/c").assert_fails(1, "cut.xz");
}

#[test]
fn csv_and_parquet_hold_the_games() {
    let sandbox = Sandbox::new();
    sandbox.run("match bot:greedy bot:random --games 2").ok();
    sandbox.run("export --output games.csv").ok();

    let stored = json!(sandbox.games());
    let from_csv = sandbox.run("games games.csv --json").json();
    for field in [
        "id",
        "first",
        "result",
        "reason",
        "plies",
        "clocks_ms",
        "deal",
        "started",
    ] {
        assert_eq!(from_csv.each(field), stored.each(field), "{field}");
    }

    sandbox.write("odd.cdc", "[Reason \"forfeit\"] 1-0\n1. a1(K) 0-1");
    sandbox
        .run("export odd.cdc games.csv --output games.parquet")
        .ok();
    let file = std::fs::File::open(sandbox.path("games.parquet")).unwrap();
    let reader = SerializedFileReader::new(file).unwrap();
    let rows: Vec<_> = reader
        .get_row_iter(None)
        .unwrap()
        .map(|row| row.unwrap().to_string())
        .collect();

    let [no_plies, no_clocks, _, second_game] = &rows[..] else {
        panic!("{rows:?}");
    };
    assert!(
        no_plies.contains("plies: [], clocks_ms: [], game_uid: null"),
        "{no_plies}"
    );
    let one_ply = "plies: [\"a1(K)\"], clocks_ms: [null],";
    assert!(no_clocks.contains(one_ply), "{no_clocks}");
    assert!(second_game.contains("first: \"random\""), "{second_game}");
    let deal = format!("deal: {}", stored[1]["deal"]);
    assert!(second_game.contains(&deal), "{second_game}");
}

#[test]
fn a_line_is_followed_in_any_mirror_image() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games",
        "1. b2(K) b3(p) 1-0\n1. c7(k) c6(g) 0-1\n1. c2(P) d1(p) 1-0\n1. a1(P) 1-0",
    );
    let found = sandbox.run("analyze games --json --line c7").json();
    assert_eq!(found["line"], json!(["b2"]));
    assert_eq!(found["games"], 3);
    assert_eq!(found["tree"][0]["move"], "b3");
    assert_eq!(found["tree"][0]["score"], 0.5);

    let none = sandbox.run("analyze games --line a4").ok();
    assert!(none.starts_with("None of 4 games begins with a4"), "{none}");
}

#[test]
fn no_games_or_one_give_a_sensible_report() {
    let sandbox = Sandbox::new();
    for games in ["", "1. a1(K) 1-0", &"a b c 1-0\n".repeat(500)] {
        sandbox.write("games", games);
        let analyzed = sandbox
            .run("analyze games --html report.html --bootstrap 5")
            .ok();
        let stats = sandbox.run("stats games").stdout;
        for text in [analyzed, stats, sandbox.read_text("report.html")] {
            assert!(!text.to_lowercase().contains("nan"), "{text}");
            assert!(!text.contains("inf"), "{text}");
        }
    }
    sandbox
        .run("stats games")
        .assert_fails(1, "only `banqi analyze` reads other games");
}
