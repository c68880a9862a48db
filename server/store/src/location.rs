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
    /// Whatever is meant for a database server is taken as a URL, even if it is not a valid one.
    /// It would otherwise become a file with a password in its name.
    fn from(text: OsString) -> Self {
        match text.to_str() {
            Some(url) if is_meant_for_a_server(url) => Self::Url(url.into()),
            _ => Self::File(text.into()),
        }
    }
}

fn is_meant_for_a_server(text: &str) -> bool {
    const FIRST_KEYS: [&str; 10] = [
        "host", "hostaddr", "port", "dbname", "user", "password", "sslmode", "service", "server",
        "database",
    ];

    let text = text.trim().to_lowercase();
    let first_key = text.split_once('=').map(|(key, _)| key.trim());
    text.contains("://")
        || text.starts_with("postgres:")
        || text.starts_with("postgresql:")
        || text.contains("password=")
        || first_key.is_some_and(|key| FIRST_KEYS.contains(&key))
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = match self {
            Self::File(path) => return path.display().fmt(f),
            Self::Url(url) => url,
        };
        let is_scheme = |word: &str| !word.contains(['=', '@', ' ']);
        let Some((scheme, rest)) = url.split_once("://").filter(|(word, _)| is_scheme(word)) else {
            return f.write_str("the connection string");
        };

        // A password may stand before an `@`, or among the parameters, even under a misspelt key.
        let parameters = rest
            .match_indices('?')
            .map(|(start, _)| start)
            .find(|&start| starts_with_key(&rest[start + 1..]));
        let before_parameters = &rest[..parameters.unwrap_or(rest.len())];
        let place = before_parameters.rsplit('@').next().unwrap_or_default();
        write!(f, "{scheme}://{place}")
    }
}

fn starts_with_key(text: &str) -> bool {
    text.split_once('=')
        .is_some_and(|(key, _)| !key.contains(['@', '?']))
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
