//! What all notations share: the parse error, and macros that serialize a value as its text.

/// Text that is not the notation it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not {what}: {hint}")]
pub struct ParseError {
    text: String,
    what: &'static str,
    hint: String,
}

impl ParseError {
    pub(crate) fn new(text: &str, what: &'static str, hint: impl Into<String>) -> Self {
        const SHOWN: usize = 100;
        let printable = |c: char| if c.is_control() { '\u{fffd}' } else { c };
        let mut shown: String = text.chars().take(SHOWN).map(printable).collect();
        if text.chars().nth(SHOWN).is_some() {
            shown.push('…');
        }
        Self {
            text: shown,
            what,
            hint: hint.into(),
        }
    }
}

/// Serializes a type as its `Display` and deserializes it by its `FromStr`.
macro_rules! serde_as_text {
    ($type:ty) => {
        #[cfg(feature = "serde")]
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Gives each variant of an enum one word, for printing, parsing and serde.
macro_rules! keywords {
    ($type:ty, $what:literal, { $($variant:ident => $word:literal),+ $(,)? }) => {
        impl $type {
            /// The word that stands for this value in messages and records.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::notation::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($word => Ok(Self::$variant),)+
                    _ => {
                        let hint = format!("use one of {}", [$($word),+].join(", "));
                        Err($crate::notation::ParseError::new(text, $what, hint))
                    }
                }
            }
        }

        $crate::notation::serde_as_text!($type);
    };
}

pub(crate) use {keywords, serde_as_text};
