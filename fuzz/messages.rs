//! A client's bytes through the line codec, the message parsers and the referee.

#![no_main]

use std::time::{Duration, Instant};

use banqi_protocol::{ClientMessage, LineCodec, ServerMessage};
use banqi_rules::{BySeat, DealMode, Nonce, Reason, Rules, Seat, Secret};
use banqi_tournament::{GameTerms, Input, Referee, Ruling};
use bytes::BytesMut;
use tokio_util::codec::Decoder;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The first byte chooses the size of the packets, and the seconds between two messages.
    let Some((&choice, stream)) = input.split_first() else {
        return;
    };
    let whole = lines(stream, usize::MAX);
    assert_eq!(
        lines(stream, usize::from(choice) + 1),
        whole,
        "framing depends on the packets"
    );

    let mut now = Instant::now();
    let terms = GameTerms {
        rules: Rules::default(),
        opening: None,
        time: BySeat::default(),
        lag: Duration::ZERO,
        deals: DealMode::Independent,
        no_show: Duration::from_secs(300),
        waits_for_absent_players: false,
    };
    let mut referee = Referee::new(terms, Secret::from_bytes([0; 32]), now);
    let _ = referee.handle(Input::Ready(Seat::Second, Nonce::default()), now);
    for line in whole {
        let _ = ServerMessage::parse(&line);
        let Ok(message) = ClientMessage::parse(&line) else {
            continue;
        };
        let mut written = Vec::new();
        message.write_line(&mut written);
        assert_eq!(
            ClientMessage::parse(written.trim_ascii_end()).ok().as_ref(),
            Some(&message)
        );

        now += Duration::from_secs(u64::from(choice));
        if let Ruling::Begun(_) | Ruling::Played { .. } = referee_hears(&mut referee, message, now)
        {
            referee.open_turn(now);
        }
    }
});

/// The lines that the server reads, if the stream comes in packets of this size.
fn lines(stream: &[u8], packet_size: usize) -> Vec<Vec<u8>> {
    let mut codec = LineCodec::for_server();
    let mut buffer = BytesMut::new();
    let mut lines = Vec::new();

    for packet in stream.chunks(packet_size) {
        buffer.extend_from_slice(packet);
        loop {
            match codec.decode(&mut buffer) {
                Ok(Some(line)) => lines.push(line.to_vec()),
                Ok(None) => break,
                Err(_) => return lines,
            }
        }
    }
    lines
}

/// Whatever is stored or sent on must be short, and free of control characters.
fn referee_hears(referee: &mut Referee, message: ClientMessage, now: Instant) -> Ruling {
    let is_clean = |text: &String| text.len() < 1024 && !text.contains(char::is_control);
    let seat = referee.game().seat_to_move();
    let ruling = match message {
        ClientMessage::Ready(ready) => referee.handle(Input::Ready(seat, ready.nonce), now),
        ClientMessage::Move(play) => {
            let comment = play.info.as_ref().and_then(|info| info.comment.as_ref());
            assert!(comment.is_none_or(is_clean));
            referee.handle(
                Input::Move {
                    seat,
                    ply: play.ply,
                    action: &play.action,
                },
                now,
            )
        }
        ClientMessage::Resign(resign) => referee.handle(
            Input::Resign {
                seat,
                reason: Reason::Resignation,
                note: resign.note,
            },
            now,
        ),
        _ => Ruling::Nothing,
    };
    if let Ruling::Ended(ending) = &ruling {
        assert!(ending.note.iter().all(is_clean), "{ending:?}");
    }
    ruling
}
