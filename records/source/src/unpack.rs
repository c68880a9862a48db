//! From a file's bytes to its text. The first bytes tell how it is packed, whatever its name.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use liblzma::bufread::XzDecoder;

use crate::error::OpenError;

const HEAD_BYTES: u64 = 64 << 10;
const BUFFER_BYTES: usize = 64 << 10;

const GZIP: &[u8] = b"\x1f\x8b";
const XZ: &[u8] = b"\xfd7zXZ";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
const PARQUET: &[u8] = b"PAR1\x15";
const UTF_16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];
const UTF_8_MARK: &[u8] = "\u{feff}".as_bytes();

/// A stream whose start has been looked at.
pub(crate) struct Content {
    pub(crate) head: Vec<u8>,
    /// All of the stream, the head included.
    pub(crate) bytes: Box<dyn BufRead + Send>,
}

impl Content {
    fn peek(mut input: impl Read + Send + 'static) -> io::Result<Self> {
        let mut head = Vec::new();
        (&mut input).take(HEAD_BYTES).read_to_end(&mut head)?;

        let whole = Cursor::new(head.clone()).chain(input);
        Ok(Self {
            head,
            bytes: Box::new(BufReader::with_capacity(BUFFER_BYTES, whole)),
        })
    }
}

/// Unpacks gzip, xz or zstd, and turns UTF-16 into UTF-8. Other encodings are left to the reader of
/// the records.
pub(crate) fn unpack(input: impl Read + Send + 'static) -> Result<Content, OpenError> {
    let packed = Content::peek(input)?;
    let unpacked = decompress(packed)?;
    Ok(decode_utf16(unpacked)?)
}

fn decompress(content: Content) -> Result<Content, OpenError> {
    let starts_with = |magic| content.head.starts_with(magic);
    Ok(if starts_with(GZIP) {
        Content::peek(MultiGzDecoder::new(content.bytes))?
    } else if starts_with(XZ) {
        Content::peek(XzDecoder::new_multi_decoder(content.bytes))?
    } else if starts_with(ZSTD) {
        Content::peek(zstd::Decoder::with_buffer(content.bytes)?)?
    } else if starts_with(PARQUET) {
        return Err(OpenError::Parquet);
    } else {
        content
    })
}

fn decode_utf16(content: Content) -> io::Result<Content> {
    if !UTF_16_MARKS
        .iter()
        .any(|mark| content.head.starts_with(mark))
    {
        return Ok(content);
    }

    let decoder = DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .build(content.bytes);
    let text = Content::peek(decoder)?;
    Ok(Content {
        head: text.head,
        // The text is marked as UTF-8, so that an encoding which the user names is not applied to it.
        bytes: Box::new(UTF_8_MARK.chain(text.bytes)),
    })
}
