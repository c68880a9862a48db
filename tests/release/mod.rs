//! What a release wrote and offered still works. `tests/fixtures/README.md` describes the fixtures.

mod fixture;
mod interface;
mod stored;
