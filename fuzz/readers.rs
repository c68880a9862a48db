//! A file's bytes through every reader, and what was read through every writer.

#![no_main]

use banqi_analysis::other_games::{OtherFormat, least_image};
use banqi_formats::{Format, Reader};

const FORMATS: [Format; 4] = [
    Format::Cdc,
    Format::JsonLines,
    Format::Platform,
    Format::Csv,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = OtherFormat::detect(bytes);
    for format in [OtherFormat::Sgf, OtherFormat::Pgn, OtherFormat::Lines] {
        let _ = format.read(bytes, |game| {
            drop(game.map(|game| least_image(game.moves())))
        });
    }
    for record in Reader::new(bytes)
        .path("folder/a-LongCatch_Draws.txt")
        .flatten()
        .take(4)
    {
        let _ = (
            record.verify(),
            record.fingerprint(),
            record.thinking_times(),
        );
        for format in FORMATS {
            let text = format.header() + &format.write(&record);
            let again = Reader::with_format(text.as_bytes(), format)
                .next()
                .map(|read| read.ok());
            if format == Format::JsonLines {
                assert_eq!(again, Some(Some(record.clone())));
            }
        }
    }
});
