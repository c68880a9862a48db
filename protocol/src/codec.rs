use bytes::BytesMut;
use tokio_util::codec::Decoder;

/// Splits a stream into lines of bounded length.
///
/// Lines come as bytes, so that one which is not UTF-8 is a bad message and not a broken stream.
/// CRLF is accepted, blank lines are skipped, and a last line without its end is dropped.
///
/// ```
/// use banqi_protocol::LineCodec;
/// use bytes::BytesMut;
/// use tokio_util::codec::Decoder;
///
/// let mut codec = LineCodec::for_server();
/// let mut buffer = BytesMut::from("one\r\ntw");
/// assert_eq!(codec.decode(&mut buffer)?, Some("one".into()));
/// assert_eq!(codec.decode(&mut buffer)?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LineCodec {
    limit: usize,
    /// How much of the buffer is known to hold no line end.
    searched: usize,
}

/// Why no more lines can be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// A line passed this limit, in bytes.
    #[error("a line is longer than {0} bytes")]
    TooLong(usize),
    /// The stream failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl LineCodec {
    /// A codec with which a server reads its clients. A line may have 64 KiB.
    pub const fn for_server() -> Self {
        Self {
            limit: 64 << 10,
            searched: 0,
        }
    }

    /// A codec with which a client reads the server. A line may have 16 MiB.
    pub const fn for_client() -> Self {
        Self {
            limit: 16 << 20,
            searched: 0,
        }
    }
}

impl Decoder for LineCodec {
    type Item = BytesMut;
    type Error = LineError;

    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<BytesMut>, LineError> {
        loop {
            let end = memchr::memchr(b'\n', &buffer[self.searched..])
                .map(|offset| self.searched + offset);

            let text = &buffer[..end.unwrap_or(buffer.len())];
            let length = text.strip_suffix(b"\r").unwrap_or(text).len();
            if length > self.limit {
                return Err(LineError::TooLong(self.limit));
            }
            let Some(end) = end else {
                self.searched = buffer.len();
                return Ok(None);
            };
            self.searched = 0;

            let mut line = buffer.split_to(end + 1);
            line.truncate(length);
            if !line.trim_ascii().is_empty() {
                return Ok(Some(line));
            }
        }
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> Result<Option<BytesMut>, LineError> {
        self.decode(buffer)
    }
}
