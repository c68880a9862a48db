//! One line of a file to a record.
//!
//! The limits are checked here and not where a [`Record`] is deserialized, since a database must
//! give back whatever an earlier release has stored in it.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::respelled;
use crate::error::ReadError;
use crate::limits;
use crate::lines::Line;
use crate::parsed::{Parsed, ParsedGame};
use crate::record::Record;

/// Parsed, a line may take a hundred times its size. Up to this length that does no harm.
const SHORT_LINE: usize = 1 << 20;
/// How many bytes an error quotes on each side of the fault.
const QUOTED_BEFORE: usize = 30;
const QUOTED_AFTER: usize = 10;

pub(crate) fn recognizes(line: &str) -> bool {
    line.strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub(crate) fn opens_array(line: &str) -> bool {
    let inside = line.strip_prefix('[').map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['{', ']']))
}

pub(crate) fn read(line: &Line) -> Parsed {
    let record = line.check_encoding().and_then(|()| parse(&line.text));
    Ok(ParsedGame {
        line: line.number,
        record: record.map_err(|cause| ReadError::damaged(line.number, cause))?,
        warnings: Vec::new(),
    })
}

fn parse(text: &str) -> Result<Record, String> {
    let explain = |cause| explain(&cause, text);
    if text.len() > SHORT_LINE {
        let lengths: Lengths = serde_json::from_str(text).map_err(explain)?;
        lengths.check()?;
        return serde_json::from_str(text).map_err(explain);
    }

    serde_json::from_str(text).or_else(|cause| {
        let Some(object) = respelled::parse(text) else {
            return Err(explain(cause));
        };
        serde_json::from_value(object).map_err(|left| {
            // The first fault may be one that has been mended, and only that one has a place.
            if cause.to_string().starts_with(&left.to_string()) {
                explain(cause)
            } else {
                left.to_string()
            }
        })
    })
}

/// Quotes the text around the fault. The parser sees one line, so its line number would mislead.
fn explain(cause: &serde_json::Error, text: &str) -> String {
    let start = text.floor_char_boundary(cause.column().saturating_sub(QUOTED_BEFORE));
    let end = text.floor_char_boundary(cause.column() + QUOTED_AFTER);
    let message = cause.to_string();
    let message = message.replace(" at line 1 column ", " at column ");
    format!("{message}, in `{}`", &text[start..end])
}

/// The lengths of a record's lists, which are counted without being kept.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Lengths {
    plies: Length,
    clocks_ms: Length,
    info: Length,
    tags: Length,
}

impl Lengths {
    fn check(&self) -> Result<(), String> {
        limits::check_plies(self.plies.0.max(self.clocks_ms.0).max(self.info.0))?;
        limits::check_tags(self.tags.0)
    }
}

#[derive(Default)]
struct Length(usize);

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
    }
}

impl<'de> Visitor<'de> for Length {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list, an object or null")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<IgnoredAny>()?.is_some() {
            self.0 += 1;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while fields.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {
            self.0 += 1;
        }
        Ok(self)
    }
}
