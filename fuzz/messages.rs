//! A client's bytes through the line codec, the message parsers and the referee.

#![no_main]

use std::time::{Duration, Instant};

use banqi_protocol::{ClientMessage, LineCodec, ServerMessage};
use banqi_rules::{Nonce, Seat, Secret};
use banqi_tournament::{Effect, Input, Referee, Terms};
use bytes::BytesMut;
use tokio_util::codec::Decoder;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&piece, stream)) = input.split_first() else {
        return;
    };
    let whole = lines(stream, usize::MAX);
    assert_eq!(
        lines(stream, usize::from(piece) + 1),
        whole,
        "framing depends on the packets"
    );

    let mut now = Instant::now();
    let mut referee = Referee::new(
        &Terms::default(),
        Secret::from_bytes([0; 32]),
        now + Duration::from_secs(300),
    );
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

        now += Duration::from_secs(u64::from(piece));
        if let Effect::Begun(_) | Effect::Played { .. } = referee_hears(&mut referee, message, now)
        {
            referee.open_turn(now);
        }
    }
});

fn lines(stream: &[u8], packet: usize) -> Vec<Vec<u8>> {
    let (mut codec, mut buffer, mut lines) = (LineCodec::for_server(), BytesMut::new(), Vec::new());
    for packet in stream.chunks(packet) {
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
fn referee_hears(referee: &mut Referee, message: ClientMessage, now: Instant) -> Effect {
    let is_clean = |text: &String| text.len() < 1024 && !text.contains(char::is_control);
    let seat = referee.game().seat_to_move();
    let effect = match message {
        ClientMessage::Ready(ready) => referee.handle(Input::Ready(seat, ready.nonce), now),
        ClientMessage::Move(play) => {
            assert!(
                play.info
                    .iter()
                    .filter_map(|info| info.comment.as_ref())
                    .all(is_clean)
            );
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
                crashed: resign.crashed,
                note: resign.note,
            },
            now,
        ),
        _ => Effect::None,
    };
    if let Effect::Ended(ending) = &effect {
        assert!(ending.note.iter().all(is_clean), "{ending:?}");
    }
    effect
}
