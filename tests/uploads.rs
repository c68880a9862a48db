//! What is sent to `/view`.

use std::io::{Read, Write};
use std::net::TcpStream;

use ureq::http::Request;

use crate::support::{Process, Sandbox, Server, http, long_game, shared_data, wait_until};

const GAME: &str = "[First \"暗棋程式\"]\n[Second \"對弈\"]\n1. d1(g) d3(k) 0-1\n";

/// Sends a file as a browser does, and returns the whole reply.
fn upload(server: &Server, name: &str, file: &[u8]) -> String {
    let head = format!(
        "--edge\r\ncontent-disposition: form-data; name=\"record\"\r\n\r\n\r\n\
         --edge\r\ncontent-disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
    );
    let body = [head.as_bytes(), file, b"\r\n--edge--\r\n"].concat();
    let request = Request::post(format!("http://{}/view", server.http))
        .header("content-type", "multipart/form-data; boundary=edge");
    http::send(request.body(body).unwrap()).whole()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn key_in(page: &str) -> &str {
    &page
        .split_once("upload=")
        .unwrap_or_else(|| panic!("{page}"))
        .1[..32]
}

/// Checks that the page has the record and the messages that the commands have of this file.
#[track_caller]
fn assert_reads_as_the_commands(sandbox: &Sandbox, server: &Server, name: &str, file: &[u8]) {
    sandbox.write(name, file);
    let exported = Process::spawn(sandbox.command("export").arg(name)).wait();
    let page = upload(server, name, file);

    let mut told = exported
        .stderr
        .lines()
        .filter(|line| line.starts_with(name));
    assert!(
        told.all(|line| page.contains(&line.replace('"', "&quot;"))),
        "{exported:?} {page}"
    );
    let shown = server.send(
        "GET",
        &format!("/view/record.cdc?upload={}", key_in(&page)),
        None,
    );
    if exported.stdout.is_empty() {
        assert_eq!(shown.status(), 404, "{name}");
    } else {
        assert!(exported.stdout.starts_with(&shown.text()), "{name}");
    }
}

#[test]
fn a_file_is_read_as_the_commands_read_it() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let gbk = b"[First \"\xb0\xb5\xc6\xe5\xb3\xcc\xd0\xf2\"]\n1. d1(g) d3(k) 0-1\n";
    let utf16: Vec<_> = format!("\u{feff}{GAME}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let broken =
        "[First \"a\"]\r\r\n[Second \"b\"]\r\r\n\r\r\n1. d1(g) d3(k)\r\r\n2. d9(P) 1-0\r\r\n";

    for (name, file) in [
        ("gbk.cdc", &gbk[..]),
        ("utf16.cdc", &utf16),
        ("packed.cdc.gz", &gzip(GAME.as_bytes())),
        ("long.cdc", long_game(60_000).as_bytes()),
        ("broken.cdc", broken.as_bytes()),
        ("half.cdc", format!("1. d1(g) d1(k) 0-1\n{GAME}").as_bytes()),
    ] {
        assert_reads_as_the_commands(&sandbox, &server, name, file);
    }
    assert!(upload(&server, "a", gbk).contains("<title>暗棋程序 – ?"));
    assert!(upload(&server, "a", broken.as_bytes()).starts_with("HTTP/1.1 400"));

    let form = "application/x-www-form-urlencoded";
    let pasted = server.post(
        "/view",
        None,
        form,
        "record=%5BFirst+%22A%22%5D%0A1.+d1(g)+0-1",
    );
    assert!(pasted.text().contains("<title>A – ?"));
}

#[test]
#[ignore = "needs ../shared"]
fn an_old_platform_file_has_the_ending_that_its_name_gives() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let name = "alpha VS beta (2017_01_16_00_47_11)-MoveError_Win.txt";
    let file = shared_data(&format!("platform/samples/{name}"));
    let page = upload(&server, name, &file);
    assert!(page.contains(", illegal move</strong>"));

    // On the command line, the folder would name the tournament. The server's is nobody's business.
    let record = server.get(&format!("/view/record.cdc?upload={}", key_in(&page)), None);
    assert!(
        record.contains("[Reason") && !record.contains("[Event"),
        "{record}"
    );
}

#[test]
fn every_game_of_a_large_file_is_listed() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let games: Vec<_> = (1..=600)
        .map(|game| format!("[First \"p{game}\"]\nd1(g) 1-0\n"))
        .collect();
    let page = upload(&server, "many.cdc", games.concat().as_bytes());
    assert!(page.contains("600 games") && page.contains(">p500<") && page.contains("skip=500"));

    let path = format!("/view?upload={}", key_in(&page));
    assert!(
        server
            .get(&format!("{path}&skip=500"), None)
            .contains(">p600<")
    );
    assert!(
        server
            .get(&format!("{path}&game=600"), None)
            .contains("<title>p600 – ?")
    );
    assert!(
        server
            .get(&format!("{path}&game=601"), None)
            .contains("has no game 601")
    );
    assert!(server.get("/view?upload=0", None).contains("give it again"));
}

#[test]
fn a_file_past_a_limit_is_refused_with_its_mend() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let blank_lines = |kib: usize| (" ".repeat(1023) + "\n").repeat(kib).into_bytes();
    assert!(upload(&server, "a", &gzip(&blank_lines(17 << 10))).contains("over 16 MiB"));
    assert!(upload(&server, "a", &blank_lines(9 << 10)).contains("this is over 8 MiB"));
}

#[test]
fn stalled_uploads_are_given_up_and_keep_no_single_game_out() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let head = "POST /view HTTP/1.1\r\nhost: banqi\r\ncontent-length: 8000000\r\n\r\n";
    let stall = |_| {
        let mut socket = TcpStream::connect(&server.http).unwrap();
        socket.write_all(head.as_bytes()).unwrap();
        socket.write_all(&vec![b' '; 7 << 20]).unwrap();
        socket
    };
    let stalled: Vec<_> = (0..8).map(stall).collect();
    assert!(upload(&server, "a", GAME.as_bytes()).starts_with("HTTP/1.1 200"));

    for mut socket in stalled {
        let mut status = [0; 12];
        socket.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 408");
    }
    let large = " ".repeat(7 << 20) + "\n" + GAME;
    wait_until("a large file is taken again", || {
        upload(&server, "a", large.as_bytes()).starts_with("HTTP/1.1 200")
    });
}
