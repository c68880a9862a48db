//! Opening a file: unpacking it, and telling from its start what it holds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use banqi_analysis::other_games::OtherFormat;
use banqi_formats::Format;

const HEAD: u64 = 64 << 10;

pub(crate) type Bytes = Box<dyn BufRead + Send>;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum InputFormat {
    /// Tags and move text, in PGN's shape
    Cdc,
    /// One JSON object a line
    Jsonl,
    /// The Olympiad platform's records
    Platform,
    /// A table with a column `plies`
    #[value(alias = "tsv", alias = "table")]
    Csv,
    /// Chess, for `analyze`
    Pgn,
    /// Go, for `analyze`
    Sgf,
    /// One game a line, its tokens and then its result, for `analyze`
    Lines,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// With `None` the reader decides, or says why it cannot.
    DarkChess(Option<Format>),
    Other(OtherFormat),
}

impl From<InputFormat> for Content {
    fn from(format: InputFormat) -> Self {
        match format {
            InputFormat::Cdc => Self::DarkChess(Some(Format::Cdc)),
            InputFormat::Jsonl => Self::DarkChess(Some(Format::JsonLines)),
            InputFormat::Platform => Self::DarkChess(Some(Format::Platform)),
            InputFormat::Csv => Self::DarkChess(Some(Format::Csv)),
            InputFormat::Pgn => Self::Other(OtherFormat::Pgn),
            InputFormat::Sgf => Self::Other(OtherFormat::Sgf),
            InputFormat::Lines => Self::Other(OtherFormat::Lines),
        }
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub(super) fn open(path: &Path, format: Option<InputFormat>) -> io::Result<(Content, Bytes)> {
    let (head, bytes) = if is_stdin(path) {
        peek(io::stdin())?
    } else {
        peek(File::open(path)?)?
    };
    let (head, bytes) = match head[..] {
        [0x1f, 0x8b, ..] => peek(flate2::bufread::MultiGzDecoder::new(bytes))?,
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            peek(liblzma::bufread::XzDecoder::new_multi_decoder(bytes))?
        }
        [b'P', b'A', b'R', b'1', 0x15, ..] => {
            return Err(io::Error::other(
                "banqi does not read Parquet; export as cdc or jsonl",
            ));
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] => peek(zstd::Decoder::with_buffer(bytes)?)?,
        _ => (head, bytes),
    };
    let (head, bytes) = match head[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            // The mark is kept, as UTF-8's, so that `--encoding` does not decode the text again.
            peek(
                encoding_rs_io::DecodeReaderBytesBuilder::new()
                    .strip_bom(true)
                    .build(bytes),
            )
            .map(marked)?
        }
        _ => (head, bytes),
    };
    let content = format.map_or_else(
        || match (OtherFormat::detect(&head), Format::detect(&head)) {
            (Some(other @ OtherFormat::Sgf), _) | (Some(other), None) => Content::Other(other),
            _ => Content::DarkChess(None),
        },
        Content::from,
    );
    Ok((content, bytes))
}

fn marked((head, bytes): (Vec<u8>, Bytes)) -> (Vec<u8>, Bytes) {
    (head, Box::new("\u{feff}".as_bytes().chain(bytes)))
}

/// The start of `input`, and all of it.
fn peek(mut input: impl Read + Send + 'static) -> io::Result<(Vec<u8>, Bytes)> {
    let mut head = Vec::new();
    (&mut input).take(HEAD).read_to_end(&mut head)?;
    Ok((
        head.clone(),
        Box::new(BufReader::with_capacity(
            1 << 16,
            Cursor::new(head).chain(input),
        )),
    ))
}
