//! A file of another game than dark chess, on its way from the thread that unpacks it.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};

use banqi_formats::{Decoder, Encoding};

use crate::options::ReadOptions;
use crate::paths::InputFile;

const CHUNK_BYTES: u64 = 64 << 10;
const CHUNKS_AHEAD: usize = 4;

type Chunk = io::Result<Vec<u8>>;

/// A file of another game than dark chess. The files after it wait until it is read or dropped.
pub struct OtherFile {
    pub file: InputFile,
    /// The start of `text`, by which the file was recognized.
    pub head: Vec<u8>,
    /// The encoding that was taken for `head`, unless it is UTF-8 or the one that was named.
    pub head_encoding: Option<Encoding>,
    pub text: Decoder<Box<dyn Read + Send>>,
}

impl OtherFile {
    /// Returns the file and the end into which its bytes are to be put, if the bytes at its `start`
    /// are those of another game.
    pub(crate) fn recognize(
        file: &InputFile,
        start: &[u8],
        options: &ReadOptions,
    ) -> Option<(Self, Inlet)> {
        let is_other_game = options.is_other_game?;
        let mut head = Vec::new();
        let mut decoder = Decoder::new(start, options.encoding);
        decoder.read_to_end(&mut head).ok()?;
        if !is_other_game(&head) {
            return None;
        }

        let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        let outlet: Box<dyn Read + Send> = Box::new(Outlet {
            chunks,
            chunk: Cursor::default(),
        });
        let other = Self {
            file: file.clone(),
            head,
            head_encoding: decoder.taken(),
            text: Decoder::new(outlet, options.encoding),
        };
        Some((other, Inlet(sender)))
    }
}

impl fmt::Debug for OtherFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OtherFile")
            .field("file", &self.file)
            .finish_non_exhaustive()
    }
}

/// Unlike a pipe of the system's, this passes on the error that ends the input.
pub(crate) struct Inlet(SyncSender<Chunk>);

impl Inlet {
    /// Passes `bytes` on until they end or fail, or the [`OtherFile`] is dropped.
    pub(crate) fn fill(self, mut bytes: impl Read) {
        loop {
            let mut chunk = Vec::new();
            let read = (&mut bytes).take(CHUNK_BYTES).read_to_end(&mut chunk);
            let is_dropped = !chunk.is_empty() && self.0.send(Ok(chunk)).is_err();
            match read {
                Ok(1..) if !is_dropped => {}
                Ok(_) => return,
                Err(cause) => return drop(self.0.send(Err(cause))),
            }
        }
    }
}

struct Outlet {
    chunks: Receiver<Chunk>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Outlet {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64
            && let Ok(next) = self.chunks.recv()
        {
            self.chunk = Cursor::new(next?);
        }
        self.chunk.read(buffer)
    }
}
