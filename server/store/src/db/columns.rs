//! Values to and from columns.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use banqi_formats::Record;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Fault;

/// Converts a number for storing, since both databases have only signed integers. It saturates,
/// but nothing that this program counts reaches the limit.
pub(crate) fn signed(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

pub(crate) fn unsigned<T: TryFrom<i64>>(number: i64) -> Result<T, Fault> {
    T::try_from(number).map_err(|_| Fault::Damaged(format!("{number} is out of range")))
}

pub(crate) fn duration(milliseconds: i64) -> Result<Duration, Fault> {
    unsigned::<u64>(milliseconds).map(Duration::from_millis)
}

pub(crate) fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, Fault> {
    text.parse()
        .map_err(|cause: T::Err| Fault::Damaged(cause.to_string()))
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored values have only string keys")
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|cause| Fault::Damaged(cause.to_string()))
}

/// The value of the column `started_ms`.
pub(crate) fn started_ms(record: &Record) -> Option<i64> {
    record.started.map(jiff::Timestamp::as_millisecond)
}

/// The value of the column `fingerprint`.
pub(crate) fn fingerprint(record: &Record) -> String {
    hex::encode(record.fingerprint().as_bytes())
}
