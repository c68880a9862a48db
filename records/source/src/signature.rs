//! What kind of file this is. Its first bytes tell, whatever its name.

use crate::skip::Skip;

const TAR_BLOCK: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Compressed(Compression),
    Tar,
    Zip,
    Unreadable(Skip),
    /// Text, or else nothing that banqi knows.
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

const SIGNATURES: [(&[u8], Kind); 15] = [
    (b"\x1f\x8b", Kind::Compressed(Compression::Gzip)),
    (b"\xfd7zXZ", Kind::Compressed(Compression::Xz)),
    (b"\x28\xb5\x2f\xfd", Kind::Compressed(Compression::Zstd)),
    (b"PK\x03\x04", Kind::Zip),
    (b"PK\x05\x06", Kind::Zip),
    (b"7z\xbc\xaf\x27\x1c", Kind::Unreadable(Skip::Packed("7z"))),
    (b"Rar!\x1a\x07", Kind::Unreadable(Skip::Packed("RAR"))),
    (b"\x04\x22\x4d\x18", Kind::Unreadable(Skip::Packed("LZ4"))),
    (b"LZIP\x01", Kind::Unreadable(Skip::Packed("lzip"))),
    (b"\x1f\x9d", Kind::Unreadable(Skip::Packed(".Z files"))),
    (b"PAR1\x15", Kind::Unreadable(Skip::Parquet)),
    (b"SQLite format 3\0", Kind::Unreadable(Skip::Database)),
    (b"\xd0\xcf\x11\xe0", Kind::Unreadable(Skip::OldOffice)),
    (b"%PDF-", Kind::Unreadable(Skip::Document)),
    (b"{\\rtf", Kind::Unreadable(Skip::Document)),
];

impl Kind {
    pub(crate) fn of(head: &[u8]) -> Self {
        match head {
            // A tar starts with the name of a file, which could be any of the signatures.
            _ if is_tar(head) => Self::Tar,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Compressed(Compression::Bzip2),
            // `pzstd` starts with a frame that is to be skipped.
            [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Compressed(Compression::Zstd),
            _ => SIGNATURES
                .iter()
                .find(|(signature, _)| head.starts_with(signature))
                .map_or(Self::Plain, |&(_, kind)| kind),
        }
    }
}

/// The oldest form of tar has no signature, but every form has a checksum.
fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head.get(..TAR_BLOCK) else {
        return false;
    };
    let mut header = tar::Header::from_byte_slice(block).clone();
    let Ok(stated) = header.cksum() else {
        return false;
    };

    header.set_cksum();
    header.cksum().is_ok_and(|computed| computed == stated)
}

/// Office files are zip archives. Returns what one is, if it holds a file of this name.
pub(crate) fn office_file_with(name: &[u8]) -> Option<Skip> {
    match name {
        b"xl/workbook.xml" | b"xl/workbook.bin" => Some(Skip::Workbook),
        b"word/document.xml" => Some(Skip::Document),
        // Apple's Numbers.
        _ if name.starts_with(b"Index/Tables/") => Some(Skip::Workbook),
        _ => None,
    }
}

/// An `OpenDocument` file is a zip archive that starts with its media type, not compressed.
pub(crate) fn open_document(head: &[u8]) -> Option<Skip> {
    const NAME_OFFSET: usize = 30;
    let subtype = head
        .get(NAME_OFFSET..)?
        .strip_prefix(b"mimetypeapplication/vnd.oasis.opendocument.")?;
    Some(if subtype.starts_with(b"spreadsheet") {
        Skip::Workbook
    } else {
        Skip::Document
    })
}
