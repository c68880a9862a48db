//! Commentary that a visitor has asked for. It is the same as `banqi annotate` gives, but it is made
//! on one thread of its own, a game at a time, and is kept only in memory.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, OnceLock};

use banqi_analysis::likely_start;
use banqi_bots::{Annotation, Comment};
use banqi_formats::Record;
use banqi_rules::{Game, GameResult, Ply};

use crate::lock::lock;
use crate::niceness::give_way_to_other_threads;

/// A longer game would keep the others waiting for minutes.
pub(crate) const MOST_PLIES: usize = 1000;
const MOST_WAITING: usize = 8;
const MOST_KEPT: usize = 64;

/// What there is to be had of a game's commentary.
pub(crate) enum Commentary {
    Ready(Arc<Annotation>),
    /// It is being made, and this many plies are done.
    Coming(usize),
    /// It can be asked for.
    Offered,
    /// It was asked for, but too many games are waiting.
    Busy,
    TooLong,
    /// The game has no result or no ply.
    Impossible,
}

struct Job {
    /// It has the draw rules.
    start: Game,
    plies: Vec<Ply>,
    opening_plies: usize,
    plies_done: AtomicUsize,
    /// It holds `None` if a ply was illegal.
    result: OnceLock<Option<Arc<Annotation>>>,
}

/// Clones share the thread and what it has made.
#[derive(Clone, Default)]
pub(crate) struct Commentator {
    /// The oldest comes first.
    jobs: Arc<Mutex<VecDeque<Arc<Job>>>>,
    /// The thread is started when it is first needed, and ends when this is dropped.
    queue: Arc<OnceLock<SyncSender<Arc<Job>>>>,
}

impl Commentator {
    /// Tells how far the commentary on a game has come. If it `is_wanted`, that starts it.
    pub(crate) fn commentary(&self, record: &Record, is_wanted: bool) -> Commentary {
        if record.result == GameResult::Unfinished || record.plies.is_empty() {
            return Commentary::Impossible;
        }
        if record.plies.len() > MOST_PLIES {
            return Commentary::TooLong;
        }

        let job = Job {
            start: likely_start(record),
            plies: record.bare_plies().collect(),
            opening_plies: record.opening_plies,
            plies_done: AtomicUsize::new(0),
            result: OnceLock::new(),
        };
        let mut jobs = lock(&self.jobs);
        if let Some(known) = jobs.iter().find(|known| known.is_same_game(&job)) {
            return known.commentary();
        }
        if !is_wanted {
            return Commentary::Offered;
        }

        let job = Arc::new(job);
        let queue = self.queue.get_or_init(start_thread);
        if queue.try_send(Arc::clone(&job)).is_err() {
            return Commentary::Busy;
        }
        if jobs.len() == MOST_KEPT {
            jobs.pop_front();
        }
        jobs.push_back(job);
        Commentary::Coming(0)
    }
}

impl Job {
    fn is_same_game(&self, other: &Self) -> bool {
        self.plies == other.plies
            && self.opening_plies == other.opening_plies
            && self.start == other.start
    }

    fn commentary(&self) -> Commentary {
        match self.result.get() {
            Some(Some(annotation)) => Commentary::Ready(Arc::clone(annotation)),
            Some(None) => Commentary::Impossible,
            None => Commentary::Coming(self.plies_done.load(Ordering::Relaxed)),
        }
    }

    fn annotate(&self) -> Option<Annotation> {
        let mut game = self.start.clone();
        let mut comments = Vec::new();
        for &ply in &self.plies {
            comments.push(Comment::on(&game, ply, Comment::USUAL_NODES)?);
            game.play(ply).ok()?;
            self.plies_done.store(comments.len(), Ordering::Relaxed);
        }
        Some(Annotation::new(
            comments,
            self.opening_plies,
            Comment::USUAL_NODES,
        ))
    }
}

fn start_thread() -> SyncSender<Arc<Job>> {
    let (sender, jobs) = mpsc::sync_channel(MOST_WAITING);
    std::thread::spawn(move || work(&jobs));
    sender
}

fn work(jobs: &Receiver<Arc<Job>>) {
    give_way_to_other_threads();
    for job in jobs {
        job.result.get_or_init(|| job.annotate().map(Arc::new));
    }
}
