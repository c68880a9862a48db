//! What a server tells whatever monitors it. Anyone may read this, so it names no player.

use std::fmt;

use banqi_store::Fault;

/// Why a tournament was set aside.
#[derive(Clone, Debug)]
pub(crate) struct SetAside {
    /// The cause, for the organizer.
    pub(crate) cause: String,
    /// The fault of the database, if that was the cause.
    pub(crate) fault: Option<Fault>,
}

/// A server's health at one moment. It prints as the body of `/healthz`.
#[derive(Debug, Default)]
pub struct Health {
    /// What keeps the server from using its database.
    pub(crate) failure: Option<Fault>,
    pub(crate) hosts_any: bool,
    /// The tournaments that have been set aside, by name.
    pub(crate) set_aside: Vec<(String, SetAside)>,
    /// The tournaments in which an act has met a fault of the database, by name.
    pub(crate) failed_acts: Vec<(String, Fault)>,
}

impl Health {
    /// The health of a server that has stopped hosting because of `fault`.
    pub fn of_outage(fault: Fault) -> Self {
        Self {
            failure: Some(fault),
            ..Self::default()
        }
    }

    /// Whether the server can do its work. One tournament's failure does not count while others are
    /// hosted, since a monitor may stop an unhealthy server.
    pub fn is_ok(&self) -> bool {
        let mut causes = self.set_aside.iter().map(|(_, why)| &why.fault);
        let has_lost_all = !self.hosts_any && causes.any(Option::is_some);
        self.failure.is_none() && !has_lost_all
    }
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.failure {
            Some(fault) => writeln!(f, "the database is failing: {}", fault.public_cause())?,
            None if self.is_ok() => writeln!(f, "ok")?,
            None => writeln!(f, "no tournament can be hosted")?,
        }
        for (tournament, why) in &self.set_aside {
            let cause = why.fault.as_ref().map(Fault::public_cause);
            let cause = cause
                .as_deref()
                .unwrap_or("`banqi admin status` has the cause");
            writeln!(f, "{tournament} is set aside: {cause}")?;
        }
        for (tournament, fault) in &self.failed_acts {
            writeln!(f, "an act in {tournament} failed: {}", fault.public_cause())?;
        }
        Ok(())
    }
}
