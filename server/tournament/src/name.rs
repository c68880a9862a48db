//! What a player or a tournament may be called.

use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, JoinControl, VariationSelector};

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
}

/// Checks the form that every name has, and returns the name.
pub fn check_name(name: &str) -> Result<String, NameError> {
    if name.contains(char::is_control) {
        Err(NameError::Control(name.into()))
    } else if name.is_empty() || name.chars().count() > LONGEST_NAME {
        Err(NameError::Length)
    } else if name.trim() != name {
        Err(NameError::Padded(name.into()))
    } else {
        Ok(name.into())
    }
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
