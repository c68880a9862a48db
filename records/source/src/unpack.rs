//! From a file to the plain files in it, through any compression and archives.
//!
//! Nothing is unpacked to disk by its name, so the names in an archive can do no harm.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::ops::ControlFlow;

use banqi_formats::{Decoder, Encoding};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::allowance::Allowance;
use crate::decompress::decompress;
use crate::error::OpenError;
use crate::paths::{self, InputFile};
use crate::signature::{self, Kind};
use crate::skip::Skip;

const HEAD_BYTES: u64 = 64 << 10;
const BUFFER_BYTES: usize = 64 << 10;

/// Each compression and each archive is a layer, so a `.tar.gz` has two.
pub(crate) const MOST_LAYERS: usize = 6;
/// A zip is read from its end, so one that is no file of its own must first be copied whole.
pub(crate) const LARGEST_COPIED_ZIP: u64 = 256 << 20;
const LARGEST_ZIP_IN_MEMORY: usize = 4 << 20;
/// What stands between two files of a tar, such as a long name, is held in memory.
pub(crate) const LONGEST_TAR_HEADER: u64 = 4 << 20;

/// A stream whose start has been looked at.
pub(crate) struct Content<'a> {
    pub(crate) head: &'a [u8],
    /// All of the stream, the head included.
    pub(crate) bytes: &'a mut dyn BufRead,
}

/// Is told what a file holds. It breaks to end the unpacking.
pub(crate) trait Visitor {
    fn plain_file(&mut self, file: &InputFile, content: Content) -> ControlFlow<()>;
    fn unread(&mut self, file: &InputFile, cause: OpenError) -> ControlFlow<()>;
    /// The names in `archive` are not UTF-8, and were taken to be in `encoding`.
    fn names_decoded(&mut self, archive: &InputFile, encoding: Encoding);
}

/// Why a file was left before its end.
enum Stop {
    Visitor,
    Failed(OpenError),
}

impl<E: Into<OpenError>> From<E> for Stop {
    fn from(cause: E) -> Self {
        Self::Failed(cause.into())
    }
}

fn go_on(flow: ControlFlow<()>) -> Result<(), Stop> {
    flow.continue_value().ok_or(Stop::Visitor)
}

fn head_of(input: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

pub(crate) struct Unpacker<'a> {
    pub(crate) visitor: &'a mut dyn Visitor,
    /// The encoding that the user named, which serves for names that are not UTF-8.
    pub(crate) encoding: Option<Encoding>,
    /// It bounds all that is decompressed, over all layers.
    pub(crate) allowance: &'a Allowance,
}

impl Unpacker<'_> {
    /// Unpacks a file on disk, or stdin.
    pub(crate) fn open(&mut self, file: &InputFile) -> ControlFlow<()> {
        if file.is_stdin() {
            return self.read(file, &mut io::stdin());
        }
        let outcome = self.on_disk(file);
        self.report(file, outcome)
    }

    pub(crate) fn read(&mut self, file: &InputFile, input: &mut dyn Read) -> ControlFlow<()> {
        let outcome = self.stream(file, input, 0);
        self.report(file, outcome)
    }

    fn report(&mut self, file: &InputFile, outcome: Result<(), Stop>) -> ControlFlow<()> {
        match outcome {
            Ok(()) => ControlFlow::Continue(()),
            Err(Stop::Visitor) => ControlFlow::Break(()),
            Err(Stop::Failed(cause)) => self.visitor.unread(file, cause),
        }
    }

    fn on_disk(&mut self, file: &InputFile) -> Result<(), Stop> {
        let mut input = File::open(&file.path)?;
        let head = head_of(&mut input)?;
        if Kind::of(&head) == Kind::Zip && input.metadata()?.is_file() {
            self.zip(file, &head, input, 1)
        } else {
            self.after_head(file, &head, &mut input, 0)
        }
    }

    /// Unpacks a stream that lies under this many `layers`.
    fn stream(
        &mut self,
        file: &InputFile,
        input: &mut dyn Read,
        layers: usize,
    ) -> Result<(), Stop> {
        let head = head_of(&mut *input)?;
        self.after_head(file, &head, input, layers)
    }

    fn after_head(
        &mut self,
        file: &InputFile,
        head: &[u8],
        rest: &mut dyn Read,
        layers: usize,
    ) -> Result<(), Stop> {
        let bytes = &mut BufReader::with_capacity(BUFFER_BYTES, Cursor::new(head).chain(rest));
        match Kind::of(head) {
            Kind::Plain => go_on(self.visitor.plain_file(file, Content { head, bytes })),
            Kind::Unreadable(skip) => Err(skip.into()),
            _ if layers == MOST_LAYERS => Err(OpenError::TooDeep.into()),
            Kind::Compressed(compression) => {
                let mut unpacked = self.allowance.bound(decompress(compression, bytes)?);
                self.stream(file, &mut unpacked, layers + 1)
            }
            Kind::Tar => self.tar(file, bytes, layers + 1),
            Kind::Zip => {
                let mut copy = tempfile::spooled_tempfile(LARGEST_ZIP_IN_MEMORY);
                let size = io::copy(&mut bytes.take(LARGEST_COPIED_ZIP + 1), &mut copy)?;
                if size > LARGEST_COPIED_ZIP {
                    return Err(OpenError::ZipTooLarge.into());
                }
                self.zip(file, head, copy, layers + 1)
            }
        }
    }

    fn tar(&mut self, archive: &InputFile, input: impl Read, layers: usize) -> Result<(), Stop> {
        let for_header = Allowance::new(LONGEST_TAR_HEADER);
        let mut tar = tar::Archive::new(for_header.bound(input));
        // This reads on into archives joined end to end, and up to the compression's checksum.
        tar.set_ignore_zeros(true);

        let mut name_encoding = None;
        for entry in tar.entries()? {
            if for_header.is_exceeded() {
                return Err(OpenError::TarHeaderTooLong.into());
            }
            let mut entry = entry?;
            let entry_type = entry.header().entry_type();
            if entry_type.is_dir() || entry_type.is_pax_global_extensions() {
                continue;
            }

            let name = self.name(archive, &entry.path_bytes(), &mut name_encoding);
            if entry_type.is_file() || entry_type.is_contiguous() {
                for_header.set(u64::MAX);
                self.entry(archive, &name, Ok(&mut entry), layers)?;
                io::copy(&mut entry, &mut io::sink())?;
            } else {
                self.entry(archive, &name, Err(Skip::NoPlainFile.into()), layers)?;
            }
            for_header.set(LONGEST_TAR_HEADER);
        }
        Ok(())
    }

    fn zip(
        &mut self,
        archive: &InputFile,
        head: &[u8],
        input: impl Read + Seek,
        layers: usize,
    ) -> Result<(), Stop> {
        let mut zip = ZipArchive::new(BufReader::new(input)).map_err(OpenError::Zip)?;
        let names: Vec<_> = zip.file_names_raw().map(<[u8]>::to_vec).collect();
        let office_file = names
            .iter()
            .find_map(|name| signature::office_file_with(name));
        if let Some(skip) = office_file.or_else(|| signature::open_document(head)) {
            return Err(skip.into());
        }

        let mut name_encoding = None;
        for (index, name) in names.iter().enumerate() {
            let name = self.name(archive, name, &mut name_encoding);
            if name.ends_with(['/', '\\']) {
                continue;
            }

            match zip.by_index(index) {
                Ok(entry) if entry.is_symlink() => {
                    self.entry(archive, &name, Err(Skip::NoPlainFile.into()), layers)?;
                }
                Ok(entry) => {
                    let mut unpacked = self.allowance.bound(entry);
                    self.entry(archive, &name, Ok(&mut unpacked), layers)?;
                }
                Err(cause) => self.entry(archive, &name, Err(explain(cause)), layers)?,
            }
        }

        if zip.has_duplicate_names() {
            return Err(OpenError::SameNames.into());
        }
        Ok(())
    }

    /// Unpacks one file of an archive. It fails only if the visitor has had enough.
    fn entry(
        &mut self,
        archive: &InputFile,
        name: &str,
        input: Result<&mut dyn Read, OpenError>,
        layers: usize,
    ) -> Result<(), Stop> {
        let Some(listed) = paths::in_archive(archive, name) else {
            return Ok(());
        };
        let outcome = match (listed.skip, input) {
            (Some(skip), _) => Err(skip.into()),
            (None, Err(cause)) => Err(cause.into()),
            (None, Ok(input)) => self.stream(&listed.file, input, layers),
        };
        go_on(self.report(&listed.file, outcome))
    }

    /// Decodes the name of a file in an archive. The first that is not UTF-8 settles the `encoding`
    /// of the others, so that one folder never gets two names.
    fn name(&mut self, archive: &InputFile, raw: &[u8], encoding: &mut Option<Encoding>) -> String {
        if let Ok(name) = str::from_utf8(raw) {
            return name.into();
        }

        let mut decoder = Decoder::new(raw, encoding.or(self.encoding));
        let mut name = Vec::new();
        // Reading from memory cannot fail.
        let _ = decoder.read_to_end(&mut name);
        if let Some(taken) = decoder.taken() {
            self.visitor.names_decoded(archive, *encoding.insert(taken));
        }
        String::from_utf8_lossy(&name).into_owned()
    }
}

fn explain(cause: ZipError) -> OpenError {
    match cause {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => OpenError::Encrypted,
        ZipError::CompressionMethodNotSupported(_) => OpenError::ZipMethod,
        cause => OpenError::Zip(cause),
    }
}
