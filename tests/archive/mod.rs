//! An archive gives the server's table, whenever it was exported and however it is imported.

mod corrections;
mod event;
mod importing;
mod random_acts;
mod readers;
mod released;
