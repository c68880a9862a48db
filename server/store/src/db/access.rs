/// What a database is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only reads. The database must exist.
    Read,
    /// Creates the database if need be. Any number of programs may write beside a server.
    Write,
    /// Writes, and may also lease tournaments. A SQLite file keeps a second server out.
    Serve,
}
