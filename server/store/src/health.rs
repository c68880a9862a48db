//! What is wrong with a database at this moment, for the log and for `/healthz`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Fault, StoreError};

/// The faults that the tasks of one server are waiting out. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Health(Arc<Mutex<Reports>>);

#[derive(Debug, Default)]
struct Reports {
    next_id: u64,
    faults: BTreeMap<u64, Fault>,
}

impl Health {
    /// `consequence` is a sentence for the log, which says what a failure of this task means.
    pub(crate) fn reporter(&self, consequence: &'static str) -> Reporter {
        let mut reports = self.lock();
        reports.next_id += 1;
        Reporter {
            health: self.clone(),
            id: reports.next_id,
            consequence,
            logged: Vec::new(),
        }
    }

    /// One of the present faults. Silence comes last, since any other fault tells more.
    pub(crate) fn failure(&self) -> Option<Fault> {
        let reports = self.lock();
        let faults = reports.faults.values();
        faults.min_by_key(|fault| **fault == Fault::Silent).cloned()
    }

    fn lock(&self) -> MutexGuard<'_, Reports> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reports the failures of one task that tries again and again. Dropping it withdraws its report.
#[derive(Debug)]
pub struct Reporter {
    health: Health,
    id: u64,
    consequence: &'static str,
    /// The faults since the last success. Each is logged once, however often it comes.
    logged: Vec<Fault>,
}

impl Reporter {
    pub fn failed(&mut self, error: &StoreError) {
        let fault = &error.fault;
        self.health.lock().faults.insert(self.id, fault.clone());
        if !self.logged.contains(fault) {
            self.logged.push(fault.clone());
            tracing::error!("{error}. {}", self.consequence);
        }
    }

    /// Withdraws the report, and returns whether there was one.
    pub fn succeeded(&mut self) -> bool {
        let was_failing = self.is_failing();
        if was_failing {
            self.logged.clear();
            self.health.lock().faults.remove(&self.id);
        }
        was_failing
    }

    pub(crate) const fn is_failing(&self) -> bool {
        !self.logged.is_empty()
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.succeeded();
    }
}
