mod encodings;
mod limits;
mod openings;
mod other_formats;
mod reading;
mod round_trip;
mod spreadsheets;
mod verifying;

use crate::{Reader, Record};

const OLYMPIAD: &str = include_str!("../../../../examples/olympiad-2022.txt");

fn read_all(text: impl AsRef<[u8]>) -> Vec<Result<Record, String>> {
    Reader::new(text.as_ref())
        .map(|read| read.map_err(|error| error.to_string()))
        .collect()
}

fn read_one(text: &str) -> Record {
    let [record] = read_all(text).try_into().unwrap();
    record.unwrap()
}
