//! Turns the errors of `sqlx`, SQLite and PostgreSQL into faults that name the mend.
//!
//! An error that is not known here is permanent, so that it is reported and not tried for ever.

use std::io;

use sqlx::migrate::MigrateError;
use sqlx::sqlite::SqliteError;
use tokio_rustls::rustls::{self, CertificateError};

use crate::error::Fault;

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        match &error {
            sqlx::Error::Database(cause) => {
                let code = cause.code().unwrap_or_default();
                if cause.try_downcast_ref::<SqliteError>().is_some() {
                    of_sqlite(code.parse().unwrap_or(0), cause.message())
                } else {
                    of_postgres(&code, cause.message())
                }
            }
            sqlx::Error::Io(cause) => of_socket(cause),
            sqlx::Error::Protocol(cause) => Self::Disconnected(cause.clone()),
            sqlx::Error::Tls(cause) => Self::Tls(format!(
                "{cause}; check `ssl` in postgresql.conf, and the URL's sslmode and files"
            )),
            sqlx::Error::Configuration(cause) => Self::Url(cause.to_string()),
            sqlx::Error::PoolTimedOut => Self::Silent,
            sqlx::Error::PoolClosed => Self::Closed,
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::RowNotFound => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Rejected(error.to_string()),
        }
    }
}

impl From<MigrateError> for Fault {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => cause.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// Explains a failure to reach a SQLite file or its folder.
pub(crate) fn of_file(cause: &io::Error) -> Fault {
    match cause.kind() {
        io::ErrorKind::ReadOnlyFilesystem => Fault::ReadOnly,
        _ => Fault::Unreachable(cause.to_string()),
    }
}

/// Explains one of SQLite's extended result codes.
pub(crate) fn of_sqlite(code: u32, message: &str) -> Fault {
    const BUSY: u32 = 5;
    const LOCKED: u32 = 6;
    const NOMEM: u32 = 7;
    const READONLY: u32 = 8;
    const IOERR: u32 = 10;
    const CORRUPT: u32 = 11;
    const FULL: u32 = 13;
    const CANTOPEN: u32 = 14;
    const PROTOCOL: u32 = 15;
    const NOTADB: u32 = 26;

    // The low byte of an extended result code is the primary code.
    match code & 0xff {
        BUSY | LOCKED | PROTOCOL => Fault::Locked,
        // A quota that is used up shows as an I/O error.
        NOMEM | IOERR => Fault::Unavailable(format!("{message}; check the disk and its quota")),
        READONLY => Fault::ReadOnly,
        CORRUPT => Fault::Damaged(message.into()),
        FULL => Fault::Full,
        CANTOPEN => {
            Fault::Unreachable("check that you may read and write it and its folder".into())
        }
        NOTADB => Fault::Foreign,
        _ => Fault::Rejected(message.into()),
    }
}

/// Explains one of PostgreSQL's error codes. Their first two characters name a class.
pub(crate) fn of_postgres(code: &str, message: &str) -> Fault {
    const CONNECTION_EXCEPTION: &str = "08";
    const INVALID_AUTHORIZATION: &str = "28";
    const TRANSACTION_ROLLBACK: &str = "40";
    const INSUFFICIENT_RESOURCES: &str = "53";
    const OPERATOR_INTERVENTION: &str = "57";
    const SYSTEM_ERROR: &str = "58";

    const READ_ONLY_TRANSACTION: &str = "25006";
    const IDLE_IN_TRANSACTION: &str = "25P03";
    const TRANSACTION_TIMEOUT: &str = "25P04";
    const NO_SUCH_DATABASE: &str = "3D000";
    const NO_SUCH_SCHEMA: &str = "3F000";
    const INSUFFICIENT_PRIVILEGE: &str = "42501";
    const NO_SUCH_COLUMN: &str = "42703";
    const NO_SUCH_TABLE: &str = "42P01";
    const DISK_FULL: &str = "53100";
    const NOT_IN_PREREQUISITE_STATE: &str = "55000";
    const LOCK_NOT_AVAILABLE: &str = "55P03";
    const DATA_CORRUPTED: &str = "XX001";
    const INDEX_CORRUPTED: &str = "XX002";

    let unusable = |mend| Fault::Unusable {
        cause: message.into(),
        mend,
    };
    let class = code.get(..2).unwrap_or_default();
    match (class, code) {
        (_, LOCK_NOT_AVAILABLE) => Fault::Locked,
        (_, DISK_FULL) => Fault::Full,
        (CONNECTION_EXCEPTION, _) => Fault::Disconnected(message.into()),
        // A database is read-only for a while when it fails over to a replica.
        (
            TRANSACTION_ROLLBACK | INSUFFICIENT_RESOURCES | OPERATOR_INTERVENTION | SYSTEM_ERROR,
            _,
        )
        | (_, READ_ONLY_TRANSACTION | IDLE_IN_TRANSACTION | TRANSACTION_TIMEOUT) => {
            Fault::Unavailable(message.into())
        }

        (INVALID_AUTHORIZATION, _) => {
            unusable("check the URL's user and password, the role's LOGIN, and pg_hba.conf")
        }
        (_, NO_SUCH_DATABASE) => {
            unusable("check its name, or create it with `createdb --owner USER NAME`")
        }
        (_, NO_SUCH_SCHEMA | INSUFFICIENT_PRIVILEGE) => unusable(
            "use the role that owns the database and its tables, or grant this one the right",
        ),
        (_, NO_SUCH_TABLE | NO_SUCH_COLUMN) => {
            unusable("undo the change to banqi's tables, or restore a backup")
        }
        (_, NOT_IN_PREREQUISITE_STATE) => unusable("have the database's administrator mend that"),

        (_, DATA_CORRUPTED | INDEX_CORRUPTED) => Fault::Damaged(message.into()),
        _ => Fault::Rejected(message.into()),
    }
}

fn of_socket(cause: &io::Error) -> Fault {
    match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(flaw)) => Fault::Tls(explain_certificate(flaw)),
        Some(other) => Fault::Tls(format!(
            "{other}; check the server's TLS settings, and any sslcert and sslkey"
        )),
        None => Fault::Disconnected(cause.to_string()),
    }
}

fn explain_certificate(flaw: &CertificateError) -> String {
    let cause = format!("the server's certificate is not accepted ({flaw})");
    let mend = match flaw {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            "give the certificate of the authority that signed it as sslrootcert"
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            "connect by a name in its subjectAltName, or use sslmode=verify-ca"
        }
        CertificateError::Expired | CertificateError::ExpiredContext { .. } => "renew it",
        _ => "it must be of version 3, with a subjectAltName, and must not be marked as a CA",
    };
    format!("{cause}; {mend}")
}
