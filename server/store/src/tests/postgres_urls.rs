//! A URL means what it means to libpq, or is refused with the cause.

use std::ffi::OsString;
use std::time::Duration;

use sqlx::postgres::PgSslMode;

use crate::Location;
use crate::db::postgres_url::{Environment, Settings, parse};

/// Any file will do as a certificate until a connection is made.
const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");

fn settings(query: &str, environment: &Environment) -> Settings {
    parse(&format!("postgres://me@db/x?{query}"), environment).unwrap()
}

fn mode(query: &str, environment: &Environment) -> PgSslMode {
    settings(query, environment).options.get_ssl_mode()
}

#[test]
fn a_root_certificate_makes_require_check_the_server() {
    let bare = Environment::default();
    assert!(matches!(mode("sslmode=require", &bare), PgSslMode::Require));
    let query = format!("sslmode=require&sslrootcert={FILE}");
    assert!(matches!(mode(&query, &bare), PgSslMode::VerifyCa));
    assert!(matches!(
        mode("sslrootcert=system", &bare),
        PgSslMode::VerifyFull
    ));

    let from_variables = Environment {
        ssl_mode: Some("require".into()),
        root_certificate: Some(FILE.into()),
        ..Environment::default()
    };
    assert!(matches!(mode("", &from_variables), PgSslMode::VerifyCa));
    let from_the_home_folder = Environment {
        default_root_certificate: Some(FILE.into()),
        ..Environment::default()
    };
    assert!(matches!(
        mode("sslmode=require", &from_the_home_folder),
        PgSslMode::VerifyCa
    ));
}

#[test]
fn the_keys_that_hosted_databases_hand_out_are_taken() {
    let query = "connect_timeout=3&keepalives=1&channel_binding=prefer&dbname=y&port=6543";
    let settings = settings(query, &Environment::default());
    assert_eq!(settings.connect_timeout, Some(Duration::from_secs(3)));
    assert_eq!(settings.options.get_database(), Some("y"));
    assert_eq!(settings.options.get_port(), 6543);

    let url = "postgresql://me@/x?host=/run/postgresql";
    let options = parse(url, &Environment::default()).unwrap().options;
    assert_eq!(
        options.get_socket().unwrap().to_str(),
        Some("/run/postgresql")
    );
}

#[test]
fn what_cannot_be_honoured_is_refused_without_printing_the_password() {
    for (text, expected) in [
        (
            "postgres://me:hush@db/x?sslmod=verify-full",
            "did you mean sslmode?",
        ),
        ("postgres://me:hush@db/x?sslmode=verify", "is no sslmode"),
        ("postgres://me@db/x?pasword=hush", "did you mean password?"),
        (
            "postgres://me:hush@db/x?channel_binding=require",
            "cannot honour",
        ),
        (
            "postgres://me:hush@db/x?sslmode=require&sslrootcert=none.crt",
            "cannot read none.crt",
        ),
        (
            "postgres://me:hush@db/x?sslmode=require&sslrootcert=system",
            "needs sslmode=verify-full",
        ),
        ("postgres://me:hush@one,two/x", "several hosts"),
        ("postgres://me:hush#1@db/x", "%23"),
        ("postgres://me:12?hush@db/x", "%3F"),
        ("host=db password=hush dbname=x", "postgres://USER"),
        ("dbname=x password=hush", "postgres://USER"),
        ("jdbc:postgresql://db/x?password=hush", "postgres://USER"),
        ("postgres:/me:hush@db/x", "postgres://USER"),
        ("mysql://me:hush@db/x", "postgres://USER"),
    ] {
        let location = Location::from(OsString::from(text));
        assert_eq!(location.path(), None, "{text}");

        let fault = parse(text, &Environment::default()).unwrap_err();
        let message = format!("{location}: {fault}");
        assert!(message.contains(expected), "{text}: {message}");
        assert!(!message.contains("hush"), "{text}: {message}");
    }
}

#[test]
fn an_ordinary_path_is_a_file() {
    for path in [
        "banqi.db",
        "./host=db",
        "year=2026/banqi.db",
        r"C:\games\postgres.db",
    ] {
        assert!(
            Location::from(OsString::from(path)).path().is_some(),
            "{path}"
        );
    }
}
