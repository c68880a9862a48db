//! Runs one piece of SQL on either database.

mod access;
pub(crate) mod columns;
mod database;
mod epoch;
pub(crate) mod faults;
mod file_guard;
mod pool;
pub(crate) mod postgres;
pub(crate) mod postgres_url;
mod row;
pub(crate) mod schema;
pub(crate) mod sqlite;
mod statement;
mod transaction;
mod value;
mod watchdog;

pub use access::Access;
pub(crate) use database::Database;
pub(crate) use epoch::ServerEpoch;
pub(crate) use file_guard::FileGuard;
pub(crate) use pool::Pool;
pub(crate) use row::{Column, only_row};
pub(crate) use statement::{Statement, Template};
pub(crate) use transaction::Transaction;
pub(crate) use value::{Value, values};
pub(crate) use watchdog::RenewablePool;
