//! What a search is asked to do.

use banqi_rules::{Action, Game};

use crate::budget::Budget;

pub(crate) struct Task<'a> {
    pub(crate) game: &'a Game,
    /// There is at least one. The first of equal ones is preferred.
    pub(crate) actions: &'a [Action],
    pub(crate) most_depth: u32,
    /// What each thread may spend.
    pub(crate) budget: Budget,
    pub(crate) threads: usize,
}

impl Task<'_> {
    /// Runs `work` with each thread's number. Returns the result of the calling thread, which is
    /// number 0, and those of its helpers.
    pub(crate) fn on_threads<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> (T, Vec<T>) {
        let work = &work;
        std::thread::scope(|scope| {
            // If the system has no thread to spare, the search goes on with fewer.
            let start = |thread| {
                let builder = std::thread::Builder::new();
                builder.spawn_scoped(scope, move || work(thread)).ok()
            };
            let helpers: Vec<_> = (1..self.threads).filter_map(start).collect();
            let own = work(0);

            let results = helpers.into_iter().map(|helper| {
                let result = helper.join();
                result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            (own, results.collect())
        })
    }
}
