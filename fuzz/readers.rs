//! A file's bytes through unpacking and every reader, and what was read through every writer.

#![no_main]

use banqi_analysis::other_games::{OtherFormat, least_image};
use banqi_formats::{Decoder, Format, Reader, Record};

const FORMATS: [Format; 4] = [
    Format::Cdc,
    Format::JsonLines,
    Format::Platform,
    Format::Csv,
];

/// The platform's reader takes the ending of a game from the name of its file.
const PATH: &str = "folder/a-LongCatch_Draws.txt";
const MOST_RECORDS: usize = 4;
const MOST_UNPACKED_BYTES: usize = 1 << 20;

// A result that is ignored here may be an error. It only must not be a panic.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = banqi_source::read_in_memory("upload", bytes, None, MOST_UNPACKED_BYTES, drop);
    read_as_other_games(bytes);

    let records = Reader::new(bytes).path(PATH).flatten();
    for record in records.take(MOST_RECORDS) {
        let _ = record.verify();
        let _ = record.fingerprint();
        let _ = record.thinking_times();
        write_and_read_again(&record);
    }
});

fn read_as_other_games(bytes: &[u8]) {
    let _ = OtherFormat::detect(bytes);
    for format in [OtherFormat::Sgf, OtherFormat::Pgn, OtherFormat::Lines] {
        let _ = format.read(&mut Decoder::new(bytes, None), |game| {
            if let Ok(game) = game {
                let _ = least_image(game.moves());
            }
        });
    }
}

fn write_and_read_again(record: &Record) {
    for format in FORMATS {
        let text = format.header() + &format.write(record);
        let again = Reader::with_format(text.as_bytes(), format).next();

        // Only JSON Lines holds everything.
        if format == Format::JsonLines {
            assert_eq!(again.and_then(Result::ok).as_ref(), Some(record));
        }
    }
}
