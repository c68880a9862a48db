//! Runs one piece of SQL on either database.

mod access;
pub(crate) mod columns;
mod database;
mod epoch;
mod faults;
mod pool;
pub(crate) mod postgres;
mod row;
pub(crate) mod schema;
pub(crate) mod sqlite;
mod statement;
mod transaction;
mod value;

pub use access::Access;
pub(crate) use database::Database;
pub(crate) use epoch::ServerEpoch;
pub(crate) use pool::Pool;
pub(crate) use row::{Column, only_row};
pub(crate) use statement::Statement;
pub(crate) use transaction::Transaction;
pub(crate) use value::{Value, values};
