//! Archives and folders: every game in them is read, and whatever is not read is named.

use std::fs;

use serde_json::Value;

use super::assert_notes;
use super::pack::{Entry, bzip2, gzip, patched, pzstd, tar, xz, zip, zstd};
use crate::support::{Json, Sandbox};

const GAME: &[u8] = b"1. a1(K) d1(p) 1-0\n";

/// A file of the platform's, which has one game and ends in an engine's output.
fn platform_file(square: &str) -> Vec<u8> {
    let board = "* X X X X\n".repeat(8);
    let text = format!(
        "* 2:11pm Mar 24, 2026\n* Ash vs Beech\n* 1 2 2 2 2 2 5 1 2 2 2 2 2 5\n{board}\
         * 1. {square}(K) d1(p)\n* Ash wins\n* Comment 0 0\n###\nName: Ash\n"
    );
    text.into()
}

#[test]
fn every_game_in_an_archive_is_read_however_that_is_packed_and_given() {
    let [one, two, three] = ["a1", "a2", "a3"].map(platform_file);
    let long_name = format!("Cup/{}.txt", "long ".repeat(40));
    let packed = gzip(&three);
    let entries: [Entry; 3] = [
        ("Cup/1.txt", &one),
        (&long_name, &two),
        ("./Cup/3.gz", &packed),
    ];
    let as_tar = tar(&entries);
    let as_zip = zip(&entries);

    let archives = [
        ("tar.gz", gzip(&as_tar)),
        ("tar.bz2", bzip2(&as_tar)),
        ("tar.xz", xz(&as_tar)),
        ("tar.zst", zstd(&as_tar)),
        ("pzstd", pzstd(&as_tar)),
        ("joined", [tar(&entries[..1]), tar(&entries[1..])].concat()),
        ("zip.gz", gzip(&as_zip)),
        ("zip in tar", tar(&[("a.zip", &as_zip)])),
        ("tar in zip", zip(&[("a.tgz", &gzip(&as_tar))])),
        ("zip in zip", zip(&[("a.zip", &as_zip)])),
        ("backslashes", patched(as_zip.clone(), b"Cup/", b"Cup\\")),
        ("tar", as_tar),
        ("zip", as_zip),
    ];
    for (kind, bytes) in archives {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("folder")).unwrap();
        sandbox.write("folder/archive", bytes);

        for path in ["folder/archive", "folder", "-"] {
            let stdin = fs::File::open(sandbox.path("folder/archive")).unwrap();
            let mut command = sandbox.command(&format!("games --json {path}"));
            let output = command.stdin(stdin).output().unwrap();
            assert!(
                output.status.success() && output.stderr.is_empty(),
                "{kind}: {output:?}"
            );

            let games: Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(games.each("tournament"), ["Cup"; 3], "{kind}, {path}");
        }
    }
}

#[test]
fn an_archive_names_the_tournament_of_the_files_at_its_top() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Cup 2.0.tar.gz",
        gzip(&tar(&[("1.txt", &platform_file("a1"))])),
    );
    let games = sandbox.run("games --json .").json();
    assert_eq!(games.each("tournament"), ["Cup 2.0"]);
}

#[test]
fn names_in_a_zip_may_be_in_big5() {
    let sandbox = Sandbox::new();
    let archive = zip(&[("NAMENAME/1.txt", &platform_file("a1"))]);
    let big5 = b"\xb7\x74\xb4\xd1\xa4\x6a\xae\x76";
    sandbox.write("a.zip", patched(archive, b"NAMENAME", big5));

    let ran = sandbox.run("games --json a.zip");
    assert_notes(&ran, "the names in a.zip: read as Big5");
    assert_eq!(ran.json().each("tournament"), ["暗棋大師"]);
}

#[test]
fn chess_is_read_from_an_archive_too() {
    let sandbox = Sandbox::new();
    let many = "[White \"A\"]\n1. e4 e5 1-0\n".repeat(20_000);
    let entries: [Entry; 3] = [
        ("a.pgn", many.as_bytes()),
        ("b.cdc", GAME),
        ("c.pgn", b"1. d4 0-1"),
    ];
    sandbox.write("a.tgz", gzip(&tar(&entries)));
    assert_eq!(
        sandbox.run("analyze --json --game chess a.tgz").json()["games"],
        20_001
    );

    let ran = sandbox.run("games --json a.tgz");
    assert_notes(
        &ran,
        "a.tgz/a.pgn: skipped, since it is no dark chess record",
    );
    assert_eq!(ran.json().items().len(), 1);
}

#[test]
fn what_is_not_read_is_named_in_a_folder_and_in_an_archive() {
    let workbook = zip(&[("[Content_Types].xml", b"<"), ("xl/workbook.xml", b"<")]);
    let skipped: [(&str, &[u8], &str); 8] = [
        (
            "a.xlsx",
            &workbook,
            "this is a spreadsheet's workbook; save its sheet as CSV",
        ),
        (
            "a.xls",
            b"\xd0\xcf\x11\xe0\xa1\xb1",
            "this is a workbook or a document",
        ),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "banqi does not unpack 7z"),
        ("a.parquet", b"PAR1\x15", "banqi does not read Parquet"),
        ("a.json", b"[{\"plies\":[]}]", "it is a JSON array"),
        ("README", b"My games", "it holds no records"),
        ("a.pgn", b"1. e4 e5 1-0", "it is no dark chess record"),
        (".old.cdc", GAME, "it is hidden"),
    ];
    let mut entries: Vec<Entry> = skipped
        .iter()
        .map(|&(name, bytes, _)| (name, bytes))
        .collect();
    entries.extend([
        ("game.cdc", GAME),
        ("._game.cdc", b"\0"),
        ("a.info", b"x"),
        ("b.command", b"x"),
    ]);

    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("folder")).unwrap();
    for (name, bytes) in &entries {
        sandbox.write(&format!("folder/{name}"), bytes);
    }
    sandbox.write("all.zip", zip(&entries));
    sandbox.write("all.tar", tar(&entries));

    for path in ["folder", "all.zip", "all.tar"] {
        let ran = sandbox.run(&format!("games --json {path}"));
        for (name, _, cause) in skipped {
            assert_notes(&ran, &format!("{path}/{name}: skipped, since {cause}"));
        }
        assert_notes(&ran, "Skipped 2 log files of the platform's.");
        assert_eq!(ran.stderr.lines().count(), skipped.len() + 1, "{ran:#?}");
        assert_eq!(ran.json().items().len(), 1);
    }
    sandbox
        .run("games folder/a.xlsx")
        .assert_fails(1, "workbook; save its sheet as CSV");
}

#[test]
fn many_notes_of_one_kind_are_counted() {
    let sandbox = Sandbox::new();
    for number in 0..300 {
        sandbox.write(&format!("{number}.txt"), "A remark");
    }
    let ran = sandbox.run("games .");
    assert_notes(
        &ran,
        "Skipped 280 more files, each since it holds no records",
    );
}

#[cfg(unix)]
#[test]
fn links_and_hidden_folders_are_named() {
    let sandbox = Sandbox::new();
    for folder in [".old", ".git"] {
        fs::create_dir(sandbox.path(folder)).unwrap();
        sandbox.write(&format!("{folder}/a.cdc"), GAME);
    }
    std::os::unix::fs::symlink(".", sandbox.path("circle")).unwrap();
    std::os::unix::fs::symlink("gone", sandbox.path("broken")).unwrap();

    let ran = sandbox.run("games --json .");
    assert_notes(&ran, "./.old: skipped, since it is hidden");
    assert_notes(&ran, "./circle: skipped, since it is a link to a folder");
    assert_notes(&ran, "./broken: skipped, since it is a link or a device");
    assert_eq!(ran.stderr.lines().count(), 3, "{ran:#?}");
    assert_eq!(sandbox.run("games --json .old").json().items().len(), 1);
}

#[test]
fn a_damaged_archive_fails_the_command_even_in_a_folder() {
    let entries: [Entry; 2] = [("a.cdc", GAME), ("b.cdc", GAME)];
    let as_zip = zip(&entries);
    let with_password = patched(as_zip.clone(), b"\x14\0\0\0\x08\0", b"\x14\0\x01\0\x08\0");
    let mut wrong_checksum = gzip(&tar(&entries));
    let checksum = wrong_checksum.len() - 8;
    wrong_checksum[checksum] ^= 1;

    for (bytes, cause) in [
        (
            &as_zip[..as_zip.len() - 30],
            "the zip is damaged or cut short",
        ),
        (&with_password, "this needs a password"),
        (
            &patched(as_zip.clone(), b"b.cdc", b"a.cdc"),
            "have the same name",
        ),
        (&tar(&entries)[..1024 + 512 + 5], "EOF"),
        (&wrong_checksum, "checksum"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("archive", bytes);
        sandbox.run("games .").assert_fails(1, cause);
    }
}
