//! Text that is not UTF-8.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, GBK, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::lenient;

const CHINESE: [&encoding_rs::Encoding; 2] = [BIG5, GBK];

/// A character encoding, by a label such as `big5`, `gbk` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

/// A label that names no [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no such encoding; try utf-8, big5, gbk, shift_jis, utf-16le or latin1")]
#[non_exhaustive]
pub struct UnknownEncoding;

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or(UnknownEncoding)
    }
}

/// UTF-16 without a byte-order mark shows in the zeros of its ASCII.
pub(crate) fn unmarked_utf16(head: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match head {
        [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The likeliest encoding of `sample`, which is not UTF-8. A name is too short for statistics
/// alone, so where they are unsure, this takes what dark chess records most often are.
pub(crate) fn guess(sample: &[u8]) -> &'static encoding_rs::Encoding {
    let decoded = |encoding: &'static encoding_rs::Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(sample)
    };

    let has_flip =
        |&encoding: &_| decoded(encoding).is_some_and(|text| lenient::has_chinese_flip(&text));
    if let Some(encoding) = CHINESE.into_iter().find(has_flip) {
        return encoding;
    }
    if looks_western(sample) {
        return WINDOWS_1252;
    }

    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, true);
    let anywhere = detector.guess(None, Utf8Detection::Deny);
    let in_taiwan = detector.guess(Some(b"tw"), Utf8Detection::Deny);

    let detected = [anywhere, in_taiwan]
        .into_iter()
        .find(|guess| CHINESE.contains(guess));
    let decodable = || {
        CHINESE
            .into_iter()
            .find(|&encoding| decoded(encoding).is_some())
    };
    detected.or_else(decodable).unwrap_or(anywhere)
}

/// An accented letter is one byte that follows an ASCII letter. Chinese characters are pairs.
fn looks_western(sample: &[u8]) -> bool {
    let has_pair = sample
        .array_windows()
        .any(|[a, b]| !a.is_ascii() && !b.is_ascii());
    let has_accent = sample
        .array_windows()
        .any(|[a, b]| a.is_ascii_alphabetic() && !b.is_ascii());
    has_accent && !has_pair
}
