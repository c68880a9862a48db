//! An engine and its descendants, as a process group.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use backon::{BlockingRetryable, ConstantBuilder};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::signal::unix::{SignalKind, signal};

/// Leads the group, and kills it when its stdin closes. So the group goes with the bridge even if
/// the bridge is killed outright, and the group's id cannot pass to a stranger meanwhile.
const WATCHDOG: &str = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";

#[derive(Debug)]
pub(super) struct ProcessTree {
    engine: Child,
    /// The group's id, until the group has been killed.
    group: Option<Pid>,
    _watchdog: Option<Child>,
}

impl ProcessTree {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG]).env_clear().process_group(0);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());

        // On a system without a shell, the engine leads the group itself.
        let watchdog = shell.spawn().ok();
        let leader = watchdog.as_ref().and_then(pid);
        let engine = spawn_with_retry(command.process_group(Pid::as_raw(leader)))?;
        Ok(Self {
            group: leader.or_else(|| pid(&engine)),
            engine,
            _watchdog: watchdog,
        })
    }

    pub(super) fn id(&self) -> Option<u32> {
        self.engine.id()
    }

    pub(super) fn pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        let engine = &mut self.engine;
        Some((
            engine.stdin.take()?,
            engine.stdout.take()?,
            engine.stderr.take()?,
        ))
    }

    /// Waits until the engine has ended, but does not reap it, so that it can still be measured.
    pub(super) async fn ended(&mut self) {
        let Some((engine, mut children)) = pid(&self.engine).zip(signal(SignalKind::child()).ok())
        else {
            return;
        };
        let only_look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while let Ok(None) = waitid(WaitId::Pid(engine), only_look) {
            children.recv().await;
        }
    }

    /// Waits for the engine alone.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.engine.wait().await
    }

    pub(super) fn kill(&mut self) {
        if let Some(group) = self.group.take() {
            let _ = kill_process_group(group, Signal::KILL);
            // The engine may have left the group.
            let _ = self.engine.start_kill();
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A program that was just copied is busy while another thread's new child still has it open.
fn spawn_with_retry(command: &mut Command) -> io::Result<Child> {
    let delays = ConstantBuilder::new()
        .with_delay(Duration::from_millis(1))
        .with_max_times(50);
    let spawn = || command.spawn();
    spawn
        .retry(delays)
        .sleep(std::thread::sleep)
        .when(|cause| cause.kind() == io::ErrorKind::ExecutableFileBusy)
        .call()
}

fn pid(child: &Child) -> Option<Pid> {
    Pid::from_raw(child.id()?.try_into().ok()?)
}

/// Whether the pipe holds unread bytes. Only Linux can tell from the writing end; other systems
/// always say no.
pub(super) fn is_unread(stdin: &ChildStdin) -> bool {
    rustix::io::ioctl_fionread(stdin).is_ok_and(|bytes| bytes > 0)
}
