//! The cap on the resident memory of an engine and its descendants.
//!
//! The systems' own limits do not serve. Unix's count address space, of which a Java engine
//! reserves far more than it uses, and a breach of them shows only as some crash.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock, Weak};
use std::time::Duration;

use bytesize::ByteSize;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::usage::Meter;

const INTERVAL: Duration = Duration::from_millis(100);
/// A smaller cap is most likely a number that lacks its unit.
const LEAST_CAP: ByteSize = ByteSize::mib(1);

/// One thread measures all engines, since finding descendants takes a list of every process.
static WATCHER: LazyLock<Option<Sender<Weak<Watch>>>> = LazyLock::new(|| {
    let system = System::new().ok()?;
    let (sender, arrivals) = mpsc::channel();
    std::thread::spawn(move || keep_watch(system, &arrivals));
    Some(sender)
});

/// Reads a cap such as `1GiB`, and gives it in bytes.
pub fn parse_memory_cap(text: &str) -> Result<u64, &'static str> {
    match text.trim().parse::<ByteSize>() {
        Ok(cap) if cap >= LEAST_CAP => Ok(cap.as_u64()),
        _ => Err("write a size of at least 1MiB with its unit, such as 512MiB or 2GiB"),
    }
}

/// An engine that is killed if it exceeds its cap, for as long as this lives.
#[derive(Debug)]
pub(super) struct Watch {
    engine: Pid,
    cap: u64,
    meter: Option<Meter>,
    is_breached: AtomicBool,
}

impl Watch {
    pub(super) fn start(engine: u32, cap: u64, meter: Option<Meter>) -> io::Result<Arc<Self>> {
        let watcher = WATCHER.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        let watch = Arc::new(Self {
            engine: Pid::from_u32(engine),
            cap,
            meter,
            is_breached: AtomicBool::new(false),
        });
        watcher
            .send(Arc::downgrade(&watch))
            .map_err(io::Error::other)?;
        Ok(watch)
    }

    /// The cap, if the engine was killed for exceeding it.
    pub(super) fn breached_cap(&self) -> Option<ByteSize> {
        let is_breached = self.is_breached.load(Ordering::SeqCst);
        is_breached.then_some(ByteSize(self.cap))
    }
}

fn keep_watch(mut system: System, arrivals: &Receiver<Weak<Watch>>) {
    let figures = ProcessRefreshKind::nothing().without_tasks().with_memory();

    // The thread sleeps here while no engine is watched.
    while let Ok(first) = arrivals.recv() {
        let mut watches = vec![first];
        while !watches.is_empty() {
            std::thread::sleep(INTERVAL);
            watches.extend(arrivals.try_iter());
            watches.retain(|watch| watch.strong_count() > 0);

            system.refresh_processes_specifics(ProcessesToUpdate::All, true, figures);
            let families = Families::of(&system);
            for watch in watches.iter().filter_map(Weak::upgrade) {
                enforce(&watch, &families.of_engine(watch.engine));
            }
        }
    }
}

fn enforce(watch: &Watch, family: &[&sysinfo::Process]) {
    let resident: u64 = family.iter().map(|process| process.memory()).sum();
    if resident > watch.cap {
        // A dead process has no memory to measure, and the record must show the peak that killed it.
        if let Some(meter) = &watch.meter {
            meter.read();
        }
        // Whoever sees the engine end must already find the cause.
        watch.is_breached.store(true, Ordering::SeqCst);
        for process in family {
            process.kill();
        }
    }
}

/// The machine's processes, by their parents.
struct Families<'a>(HashMap<Pid, Vec<&'a sysinfo::Process>>);

impl<'a> Families<'a> {
    fn of(system: &'a System) -> Self {
        let mut children = HashMap::<_, Vec<_>>::new();
        for process in system.processes().values() {
            if let Some(parent) = process.parent() {
                children.entry(parent).or_default().push(process);
            }
        }
        Self(children)
    }

    fn children(&self, parent: Pid) -> impl Iterator<Item = &'a sysinfo::Process> {
        self.0.get(&parent).into_iter().flatten().copied()
    }

    /// The engine, and then its descendants.
    fn of_engine(&self, engine: Pid) -> Vec<&'a sysinfo::Process> {
        // The id of an engine that has ended may have passed to a stranger, who is no child of ours.
        let own_children = self.children(Pid::from_u32(std::process::id()));
        let mut family: Vec<_> = own_children.filter(|child| child.pid() == engine).collect();

        // Windows leaves an orphan its dead parent's id, which may since have passed to the engine.
        // Such an orphan is older than its supposed parent, and may even close a circle.
        let mut seen = HashSet::from([engine]);
        let mut next = 0;
        while let Some(&parent) = family.get(next) {
            let children = self.children(parent.pid());
            family.extend(children.filter(|child| {
                child.start_time() >= parent.start_time() && seen.insert(child.pid())
            }));
            next += 1;
        }
        family
    }
}
