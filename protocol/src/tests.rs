use banqi_rules::{GameId, Position};
use bytes::BytesMut;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tokio_util::codec::Decoder;

use crate::{ClientMessage, DecodeError, ErrorCode, LineCodec, LineError, Move, ServerMessage};

fn parse(message: &Value) -> Result<ClientMessage, DecodeError> {
    ClientMessage::parse(message.to_string().as_bytes())
}

#[test]
fn client_messages_keep_their_wire_form() {
    for message in [
        json!({"type":"hello","protocol":1,"name":"Poyo","token":"t","tournament":"T","legal":true,
               "max_games":2,"open":[3]}),
        json!({"type":"ready","game":7,"nonce":"k3x9"}),
        json!({"type":"move","game":7,"ply":1,"move":"d1",
               "info":{"win_rate":0.5,"depth":3,"nodes":9,"comment":"hm"}}),
        json!({"type":"resign","game":7,"crashed":true,"note":"oops"}),
        json!({"type":"ping"}),
        json!({"type":"pong"}),
    ] {
        assert_eq!(
            serde_json::to_value(parse(&message).unwrap()).unwrap(),
            message
        );
    }
}

#[test]
fn server_messages_keep_their_wire_form() {
    let clock = json!({"first_ms":900_000,"second_ms":899_000});
    for message in [
        json!({"type":"welcome","protocol":1,"server":"banqi","tournament":"T","heartbeat_ms":5000}),
        json!({"type":"game_start","game":7,"round":2,"seat":"first","opponent":"Yahari",
               "rules":{"no_progress":180,"repetition":"position"},"clock":clock,"increment_ms":0,
               "lag_ms":0,"deals":"independent","commitment":"9f".repeat(32),"plies":[],"paused":false}),
        json!({"type":"game_begin","game":7,"nonces":["k3x9",""]}),
        json!({"type":"your_turn","game":7,"ply":9,"color":"black","clock":clock,"legal":["a2"],
               "position":"4/4/4/4/4/4/X3/K3 b g"}),
        json!({"type":"moved","game":7,"ply":1,"move":"d1(g)","clock":clock}),
        json!({"type":"paused","game":7,"clock":clock}),
        json!({"type":"resumed","game":7,"clock":clock}),
        json!({"type":"game_end","game":7,"result":"0-0","reason":"forfeit","plies":[],
               "secret":null,"nonces":null,"deal":null}),
        json!({"type":"tournament_end","standings":[{"rank":1,"name":"A","points":6,"wins":5,
               "draws":2,"losses":1,"against":{"B":2,"C":1.5}}]}),
        json!({"type":"error","code":"replaced","message":"m","retry":false}),
        json!({"type":"ping"}),
    ] {
        let mut line = Vec::new();
        ServerMessage::parse(message.to_string().as_bytes())
            .unwrap()
            .write_line(&mut line);
        assert_eq!(serde_json::from_slice::<Value>(&line).unwrap(), message);
    }
}

#[test]
fn the_lines_of_a_ply_are_what_serde_would_write() {
    let clock = json!({"first_ms":0,"second_ms":u64::MAX});
    let turn = |position: Position| {
        let color = position.side_to_move();
        json!({"type":"your_turn","game":u64::MAX,"ply":1,"color":color,"position":position,"clock":clock})
    };
    let flipped = Position::START.play("d1(g)".parse().unwrap()).unwrap();
    let mut with_legal = turn(flipped);
    with_legal["legal"] = json!(["a1", "a1-a2"]);

    for message in [
        turn(Position::START),
        turn(flipped),
        with_legal,
        json!({"type":"moved","game":0,"ply":10,"move":"d1(g)","clock":clock}),
        json!({"type":"moved","game":9,"ply":999,"move":"a8-a5","clock":clock}),
    ] {
        let message = ServerMessage::parse(message.to_string().as_bytes()).unwrap();
        let mut line = Vec::new();
        message.write_line(&mut line);
        let by_serde = serde_json::to_string(&message).unwrap() + "\n";
        assert_eq!(String::from_utf8(line).unwrap(), by_serde);
    }
}

#[test]
fn what_is_unknown_is_ignored() {
    let message =
        json!({"type":"move","game":7,"ply":1,"move":"d1","name":5,"mood":[{}],"info":null});
    assert_eq!(
        parse(&message),
        Ok(ClientMessage::Move(Move::new(GameId(7), 1, "d1")))
    );
    assert_eq!(
        ServerMessage::parse(br#"{"type":"news","x":1}"#),
        Ok(ServerMessage::Unknown)
    );
    assert_eq!(
        ServerMessage::parse(br#"{"type":"ping","x":1}"#),
        Ok(ServerMessage::Ping)
    );
    let error = ServerMessage::parse(br#"{"type":"error","code":"new","message":"m"}"#);
    assert!(matches!(error, Ok(ServerMessage::Error(reply)) if reply.code == ErrorCode::Unknown));
}

#[test]
fn a_malformed_info_is_dropped_and_the_move_stands() {
    let nested = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    for info in [
        "7",
        "[0.5,1,1,\"x\"]",
        r#"{"win_rate":1.5}"#,
        r#"{"win_rate":1e999}"#,
        r#"{"depth":-1}"#,
        r#"{"comment":"\ud800"}"#,
        &nested,
    ] {
        let line = format!(r#"{{"type":"move","game":7,"ply":1,"move":"d1","info":{info}}}"#);
        let expected = ClientMessage::Move(Move::new(GameId(7), 1, "d1"));
        assert_eq!(ClientMessage::parse(line.as_bytes()), Ok(expected));
    }
}

#[test]
fn free_text_is_cut_and_cleaned() {
    let note = format!("a\u{0}\u{1b}[2J{}", "帥".repeat(200));
    let Ok(ClientMessage::Resign(resign)) = parse(&json!({"type":"resign","game":1,"note":note}))
    else {
        panic!("not a resignation");
    };
    assert_eq!(resign.note.unwrap(), format!("a  [2J{}", "帥".repeat(83)));
}

#[test]
fn a_bad_message_says_how_to_mend_it() {
    for (line, advice) in [
        (&b"d1"[..], "one JSON object a line"),
        (b"{\"type\":\"move\"", "one JSON object a line"),
        (b"{\"type\":\"\xff\"}", "UTF-8"),
        (b"{}", "`type` is missing"),
        (br#"{"type":"play"}"#, "not \"play\""),
        (
            br#"{"type":"move","game":"7","ply":1,"move":"d1"}"#,
            "`game` must be a whole number",
        ),
        (
            br#"{"type":"move","game":7,"move":"d1"}"#,
            "`ply` is missing",
        ),
        (
            br#"{"type":"move","game":7,"ply":1,"move":3}"#,
            "`move` must be a string",
        ),
        (
            br#"{"type":"ready","game":7,"nonce":"a:b"}"#,
            "letters and digits",
        ),
        (
            br#"{"type":"hello","protocol":1,"name":"a","max_games":0}"#,
            "1 or more",
        ),
        (
            br#"{"type":"hello","protocol":2}"#,
            "speaks protocol 1, not 2",
        ),
    ] {
        let error = ClientMessage::parse(line).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_line_may_be_64_kib_and_no_more() {
    let line = |length: usize, end: &str| {
        let mut buffer = BytesMut::from(("x".repeat(length) + end).as_str());
        LineCodec::for_server()
            .decode(&mut buffer)
            .map(|line| line.map(|line| line.len()))
    };
    assert!(matches!(line(65_536, "\r\n"), Ok(Some(65_536))));
    assert!(matches!(line(65_536, "\r"), Ok(None)));
    assert!(matches!(line(65_537, "\n"), Err(LineError::TooLong(_))));
    assert!(matches!(line(65_537, ""), Err(LineError::TooLong(_))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7733),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive(
        text in "([a{}帥 ]{0,6}\r?\n){0,12}",
        chunk in 1..9usize,
    ) {
        let mut codec = LineCodec::for_server();
        let mut buffer = BytesMut::new();
        let mut lines = vec![];
        for bytes in text.as_bytes().chunks(chunk) {
            buffer.extend_from_slice(bytes);
            while let Some(line) = codec.decode(&mut buffer).unwrap() {
                lines.push(String::from_utf8(line.to_vec()).unwrap());
            }
        }
        let expected: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        prop_assert_eq!(lines, expected);
    }
}
