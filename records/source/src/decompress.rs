//! gzip, bzip2, xz and zstd, in bounded memory.

use std::io::{self, BufRead, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use liblzma::bufread::XzDecoder;
use liblzma::stream::{self, CONCATENATED, Stream};

use crate::signature::Compression;

/// The largest dictionary of xz, and window of zstd, is 2 to this power: 128 MiB.
const LARGEST_WINDOW_LOG: u32 = 27;
/// What xz needs besides its dictionary is less than this.
const XZ_OVERHEAD: u64 = 1 << 20;

pub(crate) fn decompress<'a>(
    compression: Compression,
    input: impl BufRead + 'a,
) -> io::Result<impl Read + 'a> {
    let decoder: Box<dyn Read> = match compression {
        Compression::Gzip => Box::new(MultiGzDecoder::new(input)),
        Compression::Bzip2 => Box::new(MultiBzDecoder::new(input)),
        Compression::Xz => {
            let most_memory = (1 << LARGEST_WINDOW_LOG) + XZ_OVERHEAD;
            let stream = Stream::new_stream_decoder(most_memory, CONCATENATED)?;
            Box::new(XzDecoder::new_stream(input, stream))
        }
        Compression::Zstd => {
            let mut decoder = zstd::Decoder::with_buffer(input)?;
            decoder.window_log_max(LARGEST_WINDOW_LOG)?;
            Box::new(decoder)
        }
    };
    Ok(Explained(decoder))
}

/// Puts the decoders' words for a window that is too large into ours.
struct Explained<R>(R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| {
            let of_xz = cause.get_ref().and_then(|inner| inner.downcast_ref());
            // zstd's errors have only their text.
            let is_too_large = matches!(of_xz, Some(stream::Error::MemLimit))
                || cause.to_string().contains("requires too much memory");
            if !is_too_large {
                return cause;
            }
            io::Error::other(format!(
                "the file was packed with a dictionary or window of over {} MiB; unpack it first",
                1 << (LARGEST_WINDOW_LOG - 20)
            ))
        })
    }
}
