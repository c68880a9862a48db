/// What a database is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only reads. The database must exist, and keeps its schema even if that is an older one.
    Read,
    /// Creates the database if need be. Any number of programs may write beside a server.
    Write,
    /// Writes, as a worker of a shared match. Like a server, it does not wait long for an answer.
    Share,
    /// Writes, and may also lease tournaments. A SQLite file keeps a second server out.
    Serve,
    /// Leases tournaments as a server does, in order to move them. The database need not be fit to
    /// host in, since that may be why they are moved.
    Move,
}

impl Access {
    pub(crate) const fn takes_leases(self) -> bool {
        matches!(self, Self::Serve | Self::Move)
    }
}
