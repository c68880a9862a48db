//! Input past each stated limit is refused with its cause, in bounded memory.

use rand::SeedableRng;
use rand::distr::{Alphanumeric, SampleString};
use rand::rngs::StdRng;
use serde_json::json;

use super::pack::{gzip, tar, xz, zstd};
use crate::support::{Json, Ran, Sandbox, on_both_databases};

const MIB: usize = 1 << 20;
const GAME: &[u8] = b"1. a1(K) 1-0\n";

/// Runs `command` on a file, with 1 GiB of memory where the system can enforce that.
fn run_on(command: &str, file: &[u8]) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("file", file);
    let arguments = format!("{command} file");

    #[cfg(target_os = "linux")]
    let mut command = sandbox.limited("ulimit -d 1048576", &arguments);
    #[cfg(not(target_os = "linux"))]
    let mut command = sandbox.command(&arguments);
    crate::support::Process::spawn(&mut command).wait()
}

/// `start`, and then `piece` again and again for 4 GiB, as zstd.
fn endless(start: &str, piece: &str) -> Vec<u8> {
    let mebibyte = zstd(piece.repeat(MIB / piece.len()).as_bytes());
    [zstd(start.as_bytes()), mebibyte.repeat(4096)].concat()
}

#[test]
fn a_game_of_endless_comments_is_refused() {
    let comments = xz(format!("{{{}}}\n", "x".repeat(MIB)).as_bytes()).repeat(4096);
    let file = [xz(b"1. a1(K)\n"), comments].concat();
    run_on("import", &file).assert_fails(1, "may not be longer than 67108864 bytes");
}

#[test]
fn endless_text_is_refused_in_every_format() {
    let line = "x".repeat(1000) + "\n";
    let platform = "* A vs B\n* 1 2 2 2 2 2 5 1 2 2 2 2 2 5\n";
    for start in ["", "1. a1(K) {\n", "plies,note\na1(K),\"\n", platform] {
        let piece = if start.is_empty() {
            line.replace('x', " ")
        } else {
            line.clone()
        };
        run_on("games", &endless(start, &piece)).assert_fails(1, "longer than 67108864 bytes");
    }
    run_on("games", &endless("{\"note\":\"", "x")).assert_fails(1, "the line is longer than");

    for start in ["1. e4 {\n", "(;C["] {
        run_on("analyze", &endless(start, &line)).assert_fails(1, "longer than 16777216 bytes");
    }
    run_on("analyze", &endless("1. e4 ", "x")).assert_fails(1, "longer than 1048576 bytes");
}

#[test]
fn a_window_that_is_too_large_is_refused() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    std::io::Write::write_all(&mut encoder, GAME).unwrap();
    let mut as_zstd = encoder.finish().unwrap();
    // The window's size is 2 to the power of 10 more than this byte's upper five bits.
    as_zstd[5] = 18 << 3;

    // The block's header follows the stream's. It has the dictionary's size, and then a checksum.
    let mut as_xz = xz(GAME);
    as_xz[16] = 32;
    let mut checksum = flate2::Crc::new();
    checksum.update(&as_xz[12..20]);
    as_xz[20..24].copy_from_slice(&checksum.sum().to_le_bytes());

    for file in [as_zstd, as_xz] {
        run_on("games", &file).assert_fails(1, "dictionary or window of over 128 MiB");
    }
}

#[test]
fn archives_have_limits_too() {
    let three_times = (0..3).fold(GAME.to_vec(), |inner, _| gzip(&tar(&[("a", &inner)])));
    assert_eq!(run_on("games --json", &three_times).json().items().len(), 1);
    run_on("games", &gzip(&three_times)).assert_fails(1, "packed more than 6 times over");

    run_on("games", &endless("PK\x03\x04", "x")).assert_fails(1, "may have 256 MiB at most");

    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::GNULongName);
    header.set_size(4 << 30);
    header.set_cksum();
    let long_name = [zstd(header.as_bytes()), endless("", "x")].concat();
    run_on("games", &long_name).assert_fails(1, "a header in this tar is over 4 MiB");
}

on_both_databases!(a_name_that_is_too_long_costs_only_its_own_game);

fn a_name_that_is_too_long_costs_only_its_own_game(sandbox: Sandbox) {
    // PostgreSQL would compress a name that repeats itself.
    let mut rng = StdRng::seed_from_u64(1);
    let mut name = |bytes| Alphanumeric.sample_string(&mut rng, bytes);
    let mut games =
        vec![json!({"tournament": name(2500), "first": name(2500), "second": name(2500)})];
    games.extend(["tournament", "first", "second"].map(|field| json!({field: name(3000)})));
    games.push(json!({"first": "Ash"}));

    let mut text = String::new();
    for mut game in games {
        game["plies"] = json!(["a1(K)"]);
        text.extend([game.to_string(), "\n".into()]);
    }
    sandbox.write("a.jsonl", text);

    let ran = sandbox.run("import a.jsonl");
    ran.assert_fails(
        1,
        "a.jsonl:2: the name of the tournament has 3000 bytes; shorten it to 2500",
    );
    ran.assert_fails(1, "a.jsonl:4: the name of the second player has 3000 bytes");
    ran.assert_fails(1, "3 records could not be accepted");
    assert_eq!(sandbox.games().len(), 2);
}
