//! The one Unicode form of a name.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Returns the name of a player or a tournament in the form that a [`Reader`](crate::Reader) gives
/// it, which is NFC.
///
/// ```
/// use banqi_formats::normal_name;
///
/// assert_eq!(normal_name("Zoe\u{301}"), "Zo\u{e9}");
/// ```
pub fn normal_name(name: &str) -> Cow<'_, str> {
    if is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}
