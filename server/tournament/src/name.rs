//! What a player or a tournament may be called, and which spellings are one name.
//!
//! A new name is stored in its normal form. Version 0.1 stored names as they were typed, and those
//! stay as they are, so a name from outside is looked up with [`find_name`].

use banqi_formats::normal_name;
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, JoinControl, VariationSelector};
use unicode_normalization::UnicodeNormalization;

const LONGEST_NAME: usize = 64;
const LINE_SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("{0:?} holds a control character; remove it")]
    Control(String),
    #[error("a name has 1 to {LONGEST_NAME} characters")]
    Length,
    #[error("{0:?} starts or ends with a space; remove it")]
    Padded(String),
    #[error(
        "the name {name:?} holds the invisible character U+{:04X}; type the name anew",
        u32::from(*character)
    )]
    Invisible { name: String, character: char },
    #[error("{0} is entered twice, in two Unicode forms; give each player its own name")]
    Twice(String),
    #[error(
        "on a ladder, {0} and {1} are one name; choose one that differs in more than case or width"
    )]
    Alike(String, String),
}

/// Checks the form that every name has, and returns the name.
pub fn check_name(name: &str) -> Result<String, NameError> {
    // The normal form is mostly the shorter, but for a few letters it is the longer.
    let length = name.chars().count().min(normal_name(name).chars().count());

    if name.contains(char::is_control) {
        Err(NameError::Control(name.into()))
    } else if name.is_empty() || length > LONGEST_NAME {
        Err(NameError::Length)
    } else if name.trim() != name {
        Err(NameError::Padded(name.into()))
    } else {
        Ok(name.into())
    }
}

/// Finds the item that is called `wanted`, in whichever Unicode form. The same form comes first, since
/// version 0.1 could store two items under two forms of one name.
pub fn find_name<'a, T>(
    wanted: &str,
    mut items: impl Iterator<Item = (&'a str, T)> + Clone,
) -> Option<T> {
    let exact = items.clone().find(|(name, _)| *name == wanted);
    let found = exact.or_else(|| {
        let wanted = normal_name(wanted);
        items.find(|(name, _)| normal_name(name) == wanted)
    });
    found.map(|(_, item)| item)
}

/// A name without its case, its width, its Unicode form and whatever does not show. Strangers choose
/// the names on a ladder, so there two names are one if this is the same for both.
pub fn folded_name(name: &str) -> String {
    let shown = name.nfkc().filter(|&character| !is_invisible(character));
    // The way through upper case makes `ß` one with `ss`, and `ς` with `σ`.
    shown
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfkc()
        .collect()
}

/// Checks a name that is about to be stored for the first time. It may not hold a character that
/// does not show, since two names would then look alike. Names that are already stored are exempt,
/// so that their tournaments can still be resumed.
pub(crate) fn check_new_name(name: &str) -> Result<(), NameError> {
    check_name(name)?;

    let mut previous = ' ';
    for character in name.chars() {
        let shapes_previous = shapes_its_neighbour(character) && !previous.is_ascii();
        if is_invisible(character) && !shapes_previous {
            let name = name.into();
            return Err(NameError::Invisible { name, character });
        }
        previous = character;
    }
    Ok(())
}

fn is_invisible(character: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        || LINE_SEPARATORS.contains(&character)
}

/// Persian, the scripts of India, emoji and rare Chinese characters need these to be drawn rightly.
fn shapes_its_neighbour(character: char) -> bool {
    CodePointSetData::new::<JoinControl>().contains(character)
        || CodePointSetData::new::<VariationSelector>().contains(character)
}
