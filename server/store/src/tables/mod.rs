//! The queries of each table. `migrations/` describes the columns.

pub(crate) mod acts;
pub(crate) mod annotations;
pub(crate) mod claims;
pub(crate) mod counters;
pub(crate) mod games;
pub(crate) mod leases;
pub(crate) mod plies;
pub(crate) mod schedule_pages;
pub(crate) mod servers;
pub(crate) mod staged_parts;
pub(crate) mod tournaments;
