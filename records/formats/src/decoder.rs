//! Bytes to text. This is the only place that chooses an encoding.

use std::fmt;
use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, UTF_8};
use memchr::memmem;

use crate::encoding::Encoding;

/// How many bytes the detector sees, from the first one that is not ASCII.
const SAMPLE_BYTES: usize = 64 << 10;
/// How many bytes are decoded at a time, at most.
const PIECE_BYTES: usize = 16 << 10;
/// In the platform's files an engine's output follows this. It may be any bytes, so it is no part
/// of the sample.
const ENGINE_OUTPUT: &[u8] = b"\n#";
/// This byte is not UTF-8, so it cannot be mistaken for a U+FFFD that the text really holds.
const GARBLED: u8 = 0xff;

/// Reads text in any encoding as UTF-8. A [`Reader`](crate::Reader) has one of its own.
///
/// The encoding is that of a byte-order mark, or else the one that is named, or else the one that
/// is [declared](Self::declare), or else the one that `chardetng` detects. Bytes that do not fit
/// the encoding come out as the byte `0xFF`, which is never UTF-8.
///
/// ```
/// let mut decoder = banqi_formats::Decoder::new(&b"[First \"\xa4\x6a\xa4\x73\"]"[..], None);
/// assert_eq!(std::io::read_to_string(&mut decoder)?, "[First \"大山\"]");
/// assert_eq!(decoder.taken().unwrap().to_string(), "Big5");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Decoder<R> {
    input: R,
    has_begun: bool,
    has_ended: bool,
    /// Why the input ended early. It is told once the text before it has been read.
    failure: Option<io::Error>,
    /// Bytes of the input, of which those before `raw_start` have been decoded.
    raw: Vec<u8>,
    raw_start: usize,
    /// The latest piece of text, of which the bytes before `text_start` have been read.
    text: Vec<u8>,
    text_start: usize,
    marked: Option<Encoding>,
    named: Option<Encoding>,
    declared: Option<Encoding>,
    detected: Option<Encoding>,
    current: Option<encoding_rs::Decoder>,
    taken: Option<Encoding>,
}

impl<R: Read> Decoder<R> {
    /// A decoder that reads nothing until text is asked for.
    pub fn new(input: R, named: Option<Encoding>) -> Self {
        Self {
            input,
            has_begun: false,
            has_ended: false,
            failure: None,
            raw: Vec::new(),
            raw_start: 0,
            text: Vec::new(),
            text_start: 0,
            marked: None,
            named,
            declared: None,
            detected: None,
            current: None,
            taken: None,
        }
    }

    /// The first encoding that has been taken so far, other than UTF-8 and the one that was named.
    pub const fn taken(&self) -> Option<Encoding> {
        self.taken
    }

    /// Sets the encoding that the text itself declares, as SGF does, from its next character that
    /// is not ASCII.
    pub fn declare(&mut self, encoding: Option<Encoding>) {
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        self.declared = encoding.filter(|encoding| encoding.0.is_ascii_compatible());
    }

    /// The next bytes that have not been decoded, in which to look for a declaration.
    pub fn undecoded(&self) -> &[u8] {
        &self.raw[self.raw_start..]
    }

    /// Reads until a whole sample is ahead, or the input ends.
    fn read_ahead(&mut self) {
        if self.has_ended || self.undecoded().len() >= SAMPLE_BYTES + PIECE_BYTES {
            return;
        }

        self.raw.drain(..std::mem::take(&mut self.raw_start));
        let wanted = 2 * SAMPLE_BYTES;
        let mut more = (&mut self.input).take(wanted as u64);
        let read = more.read_to_end(&mut self.raw);
        self.has_ended = !read.as_ref().is_ok_and(|&read| read == wanted);
        self.failure = read.err();

        if !std::mem::replace(&mut self.has_begun, true)
            && let Some((marked, length)) = encoding_rs::Encoding::for_bom(&self.raw)
        {
            self.marked = Some(Encoding(marked));
            self.raw_start = length;
        }
    }

    fn detect(&self) -> Encoding {
        let ahead = self.undecoded();
        let sample = &ahead[..ahead.len().min(SAMPLE_BYTES)];
        let sample = &sample[..memmem::find(sample, ENGINE_OUTPUT).unwrap_or(sample.len())];
        let is_last = self.has_ended && sample.len() == ahead.len();

        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.text, false);
        detector.feed(sample, is_last);
        Encoding(detector.guess(None, Utf8Detection::Allow))
    }

    /// The encoding of the next piece. Detection waits for a byte that is not ASCII, however late
    /// in the file that comes.
    fn choose(&mut self) -> Encoding {
        let is_ascii = self.undecoded().first().is_none_or(u8::is_ascii);
        if let Some(known) = self.marked.or(self.named) {
            known
        } else if is_ascii {
            let current = self.current.as_ref();
            Encoding(current.map_or(UTF_8, encoding_rs::Decoder::encoding))
        } else if let Some(known) = self.declared.or(self.detected) {
            known
        } else {
            *self.detected.insert(self.detect())
        }
    }

    /// Decodes up to the end of the next run of ASCII, so that a declaration in that run can still
    /// apply to all that follows it.
    fn decode_piece(&mut self) {
        let encoding = self.choose();
        if encoding.0 != UTF_8 && Some(encoding) != self.named {
            self.taken.get_or_insert(encoding);
        }
        self.current
            .take_if(|decoder| decoder.encoding() != encoding.0);
        let decoder = self
            .current
            .get_or_insert_with(|| encoding.0.new_decoder_without_bom_handling());

        let ahead = &self.raw[self.raw_start..];
        let piece = &ahead[..ahead.len().min(PIECE_BYTES)];
        let others = piece.iter().take_while(|byte| !byte.is_ascii()).count();
        let piece = &piece[..others + encoding_rs::Encoding::ascii_valid_up_to(&piece[others..])];
        let is_last = self.has_ended && piece.len() == ahead.len();

        self.raw_start += piece.len();
        self.text_start = 0;
        self.text.clear();
        decode(decoder, piece, is_last, &mut self.text);
    }
}

/// Appends the text of `bytes` to `text`.
fn decode(decoder: &mut encoding_rs::Decoder, mut bytes: &[u8], is_last: bool, text: &mut Vec<u8>) {
    let mut end = text.len();
    loop {
        // No byte gives more than three of UTF-8, and the decoder may hold a few from before.
        text.resize(end + 3 * bytes.len() + 16, 0);
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut text[end..], is_last);
        bytes = &bytes[read..];
        end += written;

        match result {
            DecoderResult::InputEmpty => return text.truncate(end),
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => {
                text[end] = GARBLED;
                end += 1;
            }
        }
    }
}

impl<R: Read> BufRead for Decoder<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.text_start == self.text.len() {
            self.read_ahead();
            if self.undecoded().is_empty() {
                return self.failure.take().map_or(Ok(&[]), Err);
            }
            self.decode_piece();
        }
        Ok(&self.text[self.text_start..])
    }

    fn consume(&mut self, amount: usize) {
        self.text_start = self.text.len().min(self.text_start + amount);
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl<R> fmt::Debug for Decoder<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder")
            .field("taken", &self.taken)
            .finish_non_exhaustive()
    }
}
