//! Numbered requests on stdin, each answered on stdout.

use std::io::{BufRead, Write, stdin, stdout};

use banqi_rules::{Action, Color};

use crate::board::letters;
use crate::engine::Engine;
use crate::quirks::append_line;

pub(crate) fn serve(engine: &mut Engine) {
    let script = engine.quirks.get("script").unwrap_or_default().to_owned();
    let mut script = script.split_terminator(',');
    for line in stdin().lock().split(b'\n') {
        let line = String::from_utf8(line.unwrap()).unwrap();
        assert!(
            !line.contains('\r'),
            "a CR would stay glued to the last argument"
        );
        let words: Vec<_> = line.split(' ').collect();
        engine.quirks.reach(words[0]);
        let mut reply = format!("={}", words[0]).into_bytes();
        match words[..] {
            ["1", "name"] => reply.extend(b" MyAI"),
            ["2", "version"] => reply.extend(b" 1.0.0"),
            ["5", "quit"] | ["7", "reset_board"] | ["14", "ready"] => {}
            ["15", "time_setting", ms] | ["16", "time_left", "red" | "black", ms] => {
                ms.parse::<u32>().unwrap();
            }
            ["10", "move", from, to] => engine.play(format!("{from}-{to}").parse().unwrap()),
            ["11", "flip", at, piece] => engine.play(format!("{at}({piece})").parse().unwrap()),
            ["12", "genmove", color] => reply = genmove(engine, color, script.next()),
            _ => panic!("no log shows {line:?}"),
        }
        if engine.quirks.has("chatty") {
            eprintln!("{line}\n={} a0 a0", words[0]);
            println!(
                "=====\n={}0 a0 a0\n?\n\n{}",
                words[0],
                letters(&engine.position)
            );
            stdout().write_all(b"\xb6\x48 \xff\n").unwrap();
            reply.extend(b"  \r");
        }
        reply.push(b'\n');
        print!("{}", engine.quirks.mark());
        stdout().write_all(&reply).unwrap();

        if let Some(path) = engine.quirks.get("list-answered") {
            append_line(path, &line);
        }
        if words[0] == "5" && engine.quirks.has("chatty") {
            std::process::exit(1);
        }
    }
    panic!("stdin has closed");
}

fn genmove(engine: &Engine, color: &str, scripted: Option<&str>) -> Vec<u8> {
    let on_turn = engine.position.side_to_move();
    let on_turn = on_turn.map(|color| if color == Color::Red { "red" } else { "black" });
    assert_eq!(color, on_turn.unwrap_or("unknown"));
    match (scripted, engine.choose()) {
        (Some(squares), _) => format!("=12 {} {}", &squares[..2], &squares[2..]).into(),
        _ if engine.quirks.has("refuse") => b"?12 out of memory".into(),
        _ if engine.quirks.has("resign") => b"=12 a0 a0".into(),
        (_, Some(Action::Flip(at))) => format!("=12 {at} {at}").into(),
        (_, Some(Action::Move(from, to))) => format!("=12 {from} {to}").into(),
        (_, None) => b"=12 \xff\xfe \x80\x01".into(),
    }
}
