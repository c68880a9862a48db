use std::io::Read;

use banqi_formats::Record;

use crate::{TooLarge, read_in_memory};

const GAME: &str = "[First \"暗棋\"]\n1. d1(g) d3(k) 0-1\n";

/// Each game of the file, or what is wrong with it.
fn read(file: &[u8]) -> Result<Vec<Result<Record, String>>, TooLarge> {
    let mut games = Vec::new();
    read_in_memory("upload", file, None, 1000, |read| {
        games.push(match read {
            Ok(found) => match found.known_fault() {
                Some(fault) => Err(fault.to_string()),
                None => Ok(found.record),
            },
            Err(cause) => Err(cause.to_string()),
        });
    })?;
    Ok(games)
}

fn only_game(file: &[u8]) -> Record {
    let [game] = read(file).unwrap().try_into().unwrap();
    game.unwrap()
}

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
            let record = only_game(&file);
            assert_eq!(record.players.first.as_deref(), Some("暗棋"));
            assert_eq!(record.plies.len(), 2);
        }
    }
}

#[test]
fn a_file_that_unpacks_to_too_much_is_refused() {
    let text = "\n".repeat(1000) + GAME;
    for file in packed_every_way(text.as_bytes()).into_iter().skip(1) {
        assert!(read(&file).is_err());
    }
}

#[test]
fn a_game_that_is_not_sound_is_told_and_the_next_is_read() {
    assert!(read(b"").unwrap().is_empty());
    let games = read(format!("1. d1(g) d1(k) 0-1\n{GAME}").as_bytes()).unwrap();
    assert!(matches!(&games[..], [Err(_), Ok(_)]), "{games:?}");
}

#[test]
fn a_game_of_an_archive_may_follow_other_files() {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, text) in [("README", "My games"), ("a.pdf", "%PDF-"), ("a.cdc", GAME)] {
        let mut header = tar::Header::new_ustar();
        header.set_size(text.len() as u64);
        builder
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    let record = only_game(&builder.into_inner().unwrap());
    assert_eq!(record.plies.len(), 2);
}
