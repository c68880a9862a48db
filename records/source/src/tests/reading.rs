use std::io::Read;

use crate::{FirstGameError, first_game};

const GAME: &str = "[First \"暗棋\"]\n1. d1(g) d3(k) 0-1\n";

fn packed_every_way(bytes: &[u8]) -> [Vec<u8>; 4] {
    fn all_of(mut input: impl Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).unwrap();
        bytes
    }

    [
        bytes.to_vec(),
        all_of(flate2::read::GzEncoder::new(
            bytes,
            flate2::Compression::fast(),
        )),
        all_of(liblzma::read::XzEncoder::new(bytes, 1)),
        zstd::encode_all(bytes, 1).unwrap(),
    ]
}

#[test]
fn a_game_is_read_however_it_is_packed_and_encoded() {
    let marked = format!("\u{feff}{GAME}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [GAME.as_bytes(), &utf16] {
        for file in packed_every_way(text) {
            let record = first_game(file, 1000).unwrap();
            assert_eq!(record.players.first.as_deref(), Some("暗棋"));
            assert_eq!(record.plies.len(), 2);
        }
    }
}

#[test]
fn a_file_that_unpacks_to_too_much_is_refused() {
    let text = "\n".repeat(1000) + GAME;
    for file in packed_every_way(text.as_bytes()).into_iter().skip(1) {
        assert!(matches!(
            first_game(file, 1000),
            Err(FirstGameError::TooLarge(_))
        ));
    }
}

#[test]
fn a_first_game_must_be_there_and_be_sound() {
    let read = |text: &str| first_game(text.into(), 1000);
    assert!(matches!(read(""), Err(FirstGameError::Empty)));
    assert!(matches!(
        read("1. d1(g) d1(k) 0-1"),
        Err(FirstGameError::Unsound(_))
    ));
}

#[test]
fn the_first_game_of_an_archive_may_follow_other_files() {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, text) in [("README", "My games"), ("a.pdf", "%PDF-"), ("a.cdc", GAME)] {
        let mut header = tar::Header::new_ustar();
        header.set_size(text.len() as u64);
        builder
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    let record = first_game(builder.into_inner().unwrap(), 1000).unwrap();
    assert_eq!(record.plies.len(), 2);
}
