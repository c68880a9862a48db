//! Packing bytes in each way that banqi unpacks.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

pub(super) type Entry<'a> = (&'a str, &'a [u8]);

fn all_of(mut input: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).unwrap();
    bytes
}

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    all_of(flate2::read::GzEncoder::new(
        bytes,
        flate2::Compression::fast(),
    ))
}

pub(super) fn bzip2(bytes: &[u8]) -> Vec<u8> {
    all_of(bzip2::read::BzEncoder::new(
        bytes,
        bzip2::Compression::fast(),
    ))
}

pub(super) fn xz(bytes: &[u8]) -> Vec<u8> {
    all_of(liblzma::read::XzEncoder::new(bytes, 0))
}

pub(super) fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

/// As `pzstd` packs: each frame follows one that holds its size, and is to be skipped.
pub(super) fn pzstd(bytes: &[u8]) -> Vec<u8> {
    let frames = bytes.chunks(bytes.len().div_ceil(2)).map(|half| {
        let frame = zstd(half);
        let size = u32::try_from(frame.len()).unwrap().to_le_bytes();
        [&b"\x50\x2a\x4d\x18\x04\0\0\0"[..], &size, &frame].concat()
    });
    frames.flatten().collect()
}

pub(super) fn tar(entries: &[Entry]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub(super) fn zip(entries: &[Entry]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// `bytes` with every `old` replaced by `new`, which is as long.
pub(super) fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(old) {
            bytes[start..start + old.len()].copy_from_slice(new);
        }
    }
    bytes
}
