//! One line of a file to a record.
//!
//! The limits are checked here and not where a [`Record`] is deserialized, since a database must
//! give back whatever an earlier release has stored in it.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::ReadError;
use crate::lines::Line;
use crate::parsed::{Parsed, ParsedGame};
use crate::record::Record;
use crate::{limits, spreadsheet};

/// Parsed, a line may take a hundred times its size. Up to this length that does no harm.
const SHORT_LINE: usize = 1 << 20;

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
    if text.len() > SHORT_LINE {
        let lengths: Lengths = serde_json::from_str(text).map_err(|cause| explain(&cause))?;
        lengths.check()?;
        return serde_json::from_str(text).map_err(|cause| explain(&cause));
    }

    serde_json::from_str(text).or_else(|cause| {
        let mut object = serde_json::from_str(text).map_err(|cause| explain(&cause))?;
        drop_points(&mut object);
        serde_json::from_value(object).map_err(|_| explain(&cause))
    })
}

/// The parser sees one line, so its own line number would mislead.
fn explain(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    message.replace(" at line 1 column ", " at column ")
}

/// Turns `2.0` into `2`. pandas writes the first in any column of numbers that has a null.
fn drop_points(value: &mut Value) {
    match value {
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().and_then(spreadsheet::exactly_whole) {
                *number = whole.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(drop_points),
        Value::Object(fields) => fields.values_mut().for_each(drop_points),
        _ => {}
    }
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
