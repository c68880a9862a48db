//! Reads a PostgreSQL URL as libpq does, or says why it cannot.
//!
//! `sqlx` passes over any key that it does not know. A misspelt `sslmode` would then send the
//! password and the deals in clear text.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::error::Fault;

const FORM: &str = "postgres://USER:PASSWORD@HOST:PORT/DATABASE";

/// The keys that `sqlx` reads, and that need no checking here.
const PASSED_ON: [&str; 9] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "options",
    "application_name",
    "statement-cache-capacity",
];
/// Keys that change nothing for banqi. It notices silent connections by its own means.
const NEEDLESS: [&str; 9] = [
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_count",
    "tcp_user_timeout",
    "fallback_application_name",
    "client_encoding",
    "sslcompression",
    "load_balance_hosts",
];
/// Keys of which banqi can honour only these values.
const RESTRICTED: [(&str, &[&str]); 6] = [
    ("channel_binding", &["disable", "prefer"]),
    ("gssencmode", &["disable", "prefer"]),
    ("target_session_attrs", &["any", "read-write", "primary"]),
    ("sslsni", &["1"]),
    ("sslnegotiation", &["postgres"]),
    ("ssl_min_protocol_version", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
];
/// The keys that are read here.
const READ_HERE: [&str; 5] = [
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "connect_timeout",
];

#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) options: PgConnectOptions,
    pub(crate) connect_timeout: Option<Duration>,
}

/// What libpq takes from outside the URL to decide how to check the server.
#[derive(Debug, Default)]
pub(crate) struct Environment {
    pub(crate) ssl_mode: Option<String>,
    pub(crate) root_certificate: Option<String>,
    /// The usual file of root certificates, if it exists.
    pub(crate) default_root_certificate: Option<PathBuf>,
}

impl Environment {
    pub(crate) fn of_this_process() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let folder = if cfg!(windows) {
            variable("APPDATA").map(|folder| Path::new(&folder).join("postgresql"))
        } else {
            std::env::home_dir().map(|home| home.join(".postgresql"))
        };
        Self {
            ssl_mode: variable("PGSSLMODE"),
            root_certificate: variable("PGSSLROOTCERT"),
            default_root_certificate: folder
                .map(|folder| folder.join("root.crt"))
                .filter(|file| file.is_file()),
        }
    }
}

pub(crate) fn parse(text: &str, environment: &Environment) -> Result<Settings, Fault> {
    let mut url = parse_url(text)?;
    let mut ssl_mode = environment.ssl_mode.clone();
    let mut root_certificate = environment.root_certificate.clone();
    let mut connect_timeout = None;

    let mut passed_on = Vec::new();
    for (key, value) in url.query_pairs().into_owned() {
        match key.as_str() {
            "sslmode" | "ssl-mode" => ssl_mode = Some(value),
            "ssl" if value == "true" => ssl_mode = Some("require".into()),
            "sslrootcert" | "ssl-root-cert" | "ssl-ca" => root_certificate = Some(value),
            "sslcert" | "ssl-cert" | "sslkey" | "ssl-key" => {
                check_readable(&key, &value)?;
                passed_on.push((key, value));
            }
            "connect_timeout" => connect_timeout = parse_seconds(&value)?,
            name if PASSED_ON.contains(&name) || name.starts_with("options[") => {
                passed_on.push((key, value));
            }
            name if NEEDLESS.contains(&name) => {}
            name => check_restricted(name, &value)?,
        }
    }
    url.query_pairs_mut().clear().extend_pairs(passed_on);

    let options = PgConnectOptions::from_url(&url)
        .map_err(|cause| Fault::Url(format!("{cause}; write {FORM}")))?;
    let ssl_mode = ssl_mode.as_deref().map(parse_ssl_mode).transpose()?;
    Ok(Settings {
        options: with_tls(options, ssl_mode, root_certificate.as_deref(), environment)?,
        connect_timeout,
    })
}

fn parse_url(text: &str) -> Result<Url, Fault> {
    if !text.starts_with("postgres://") && !text.starts_with("postgresql://") {
        return Err(Fault::Url(format!(
            "write a file's path, or {FORM}; if this is the name of a file, put ./ before it"
        )));
    }

    // libpq lets the key `host` stand in for the host, but a URL with a user must have one.
    let has_host_key = text.contains("?host=") || text.contains("&host=");
    let parsed = match Url::parse(text) {
        Err(url::ParseError::EmptyHost) if has_host_key => {
            Url::parse(&text.replacen("@/", "@localhost/", 1))
        }
        parsed => parsed,
    };
    let mistake = |cause: &str| {
        Fault::Url(format!(
            "{cause}; write {FORM}, with one host, and with %23, %2F and %3F for any #, / and ? in \
             the password"
        ))
    };
    match parsed {
        Ok(url) if url.fragment().is_some() => Err(mistake("the URL holds a #")),
        Ok(url) if url.host_str().is_some_and(|host| host.contains(',')) => {
            Err(mistake("the URL names several hosts"))
        }
        Ok(url) => Ok(url),
        Err(cause) => Err(mistake(&cause.to_string())),
    }
}

fn with_tls(
    options: PgConnectOptions,
    mode: Option<PgSslMode>,
    root_certificate: Option<&str>,
    environment: &Environment,
) -> Result<PgConnectOptions, Fault> {
    if root_certificate == Some("system") {
        if !matches!(mode, None | Some(PgSslMode::VerifyFull)) {
            let mend = "sslrootcert=system needs sslmode=verify-full, since a public authority \
                        signs for anyone";
            return Err(Fault::Url(mend.into()));
        }
        let no_other_roots = options.ssl_root_cert_from_pem(Vec::new());
        return Ok(no_other_roots.ssl_mode(PgSslMode::VerifyFull));
    }

    let mode = mode.unwrap_or_default();
    let file = root_certificate
        .map(Path::new)
        .or(environment.default_root_certificate.as_deref());
    let (file, mode) = match (file, mode) {
        // With a root certificate, libpq checks the server's certificate even for `require`.
        (Some(file), PgSslMode::Require | PgSslMode::VerifyCa) => (file, PgSslMode::VerifyCa),
        (Some(file), PgSslMode::VerifyFull) => (file, mode),
        _ => return Ok(options.ssl_mode(mode)),
    };
    check_readable("sslrootcert", file)?;
    Ok(options.ssl_mode(mode).ssl_root_cert(file))
}

fn parse_ssl_mode(value: &str) -> Result<PgSslMode, Fault> {
    value.parse().map_err(|_| {
        Fault::Url(format!(
            "{value:?} is no sslmode; in the URL and in PGSSLMODE, write disable, allow, prefer, \
             require, verify-ca or verify-full"
        ))
    })
}

/// libpq takes 0 for no limit. Here that gives the usual one, since a server must not wait for ever.
fn parse_seconds(value: &str) -> Result<Option<Duration>, Fault> {
    let seconds: u16 = value.parse().map_err(|_| {
        Fault::Url(format!(
            "connect_timeout is {value:?}; write a whole number of seconds"
        ))
    })?;
    Ok((seconds > 0).then(|| Duration::from_secs(seconds.into())))
}

fn check_readable(key: &str, file: impl AsRef<Path>) -> Result<(), Fault> {
    let file = file.as_ref();
    match std::fs::File::open(file) {
        Ok(_) => Ok(()),
        Err(cause) => Err(Fault::Url(format!(
            "cannot read {}, the file for {key}: {cause}",
            file.display()
        ))),
    }
}

fn check_restricted(key: &str, value: &str) -> Result<(), Fault> {
    match RESTRICTED.iter().find(|(known, _)| *known == key) {
        Some((_, allowed)) if allowed.contains(&value) => Ok(()),
        Some((_, allowed)) => Err(Fault::Url(format!(
            "banqi cannot honour {key}={value}; remove it, or write {}",
            allowed.join(" or ")
        ))),
        None => Err(unknown_key(key)),
    }
}

fn unknown_key(key: &str) -> Fault {
    const LARGEST_TYPO: usize = 2;

    // The rest of a password with a `?` or `&` in it is read as a key, and must not be printed.
    if key.contains(['@', '/']) {
        return Fault::Url(format!("write {FORM}, with %3F for a ? in the password"));
    }

    let typed = key.to_lowercase();
    let nearest = READ_HERE
        .iter()
        .chain(&PASSED_ON)
        .map(|known| (strsim::damerau_levenshtein(&typed, known), known))
        .min();
    let mend = match nearest {
        Some((distance, known)) if distance <= LARGEST_TYPO => format!("did you mean {known}?"),
        _ if typed == "passfile" => "name that file in PGPASSFILE".into(),
        _ => "remove it".into(),
    };
    Fault::Url(format!("banqi does not know the URL's key {key:?}; {mend}"))
}
