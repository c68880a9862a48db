use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

/// Where a database is. It prints without its password.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    File(PathBuf),
    Url(String),
}

impl Location {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Url(_) => None,
        }
    }
}

impl From<OsString> for Location {
    fn from(text: OsString) -> Self {
        match text.to_str() {
            Some(url) if url.contains("://") => Self::Url(url.into()),
            _ => Self::File(text.into()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            // A password may stand before an `@`, or among the parameters.
            Self::Url(url) => {
                let (scheme, rest) = url.split_once("://").unwrap_or_default();
                let place = rest
                    .rsplit('@')
                    .next()
                    .filter(|_| !rest.contains("password="));
                let place = place.or_else(|| rest.split('?').next()?.rsplit('@').next());
                write!(f, "{scheme}://{}", place.unwrap_or_default())
            }
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
