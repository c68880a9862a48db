//! End-to-end tests: the real binary, real sockets and real files.

// The helpers here are test code too, though no `#[test]` marks them.
#![allow(clippy::unwrap_used, clippy::needless_pass_by_value)]

mod absence;
mod admin;
mod analysis;
mod annotate;
mod archive;
mod ask;
mod bad_clients;
mod bad_input;
mod browser;
mod check_engine;
mod coming_back;
mod commands;
mod connect_limits;
mod connections;
mod course;
mod database_faults;
mod endings;
mod engine_dialects;
mod engine_faults;
mod fair_results;
mod files;
mod formats;
mod holding_play;
mod known_answers;
mod ladder;
mod large_changes;
mod library;
mod login_storms;
#[cfg(unix)]
mod lost_file;
mod matches;
mod memory_cap;
mod openings;
mod own_protocol;
mod pages;
mod people;
mod pinning;
mod postgres_setups;
mod reading;
mod release;
mod resuming;
mod secrecy;
mod shared_matches;
mod standby;
mod staying_up;
mod stopping;
mod support;
mod time_limits;
mod tls;
mod tournament;
mod unicode_names;
mod uploads;
mod web;
