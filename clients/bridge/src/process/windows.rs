//! An engine and its descendants, as a job object. Windows kills the job when its last handle
//! closes, so it goes with the bridge even if the bridge is killed outright.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use windows::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

#[derive(Debug)]
pub(super) struct ProcessTree(Box<dyn ChildWrapper>);

impl ProcessTree {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        // Ctrl-C reaches every process of a console, except those in a group of their own.
        CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()
            .map(Self)
    }

    pub(super) fn id(&self) -> Option<u32> {
        self.0.id()
    }

    pub(super) fn pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((
            self.0.stdin().take()?,
            self.0.stdout().take()?,
            self.0.stderr().take()?,
        ))
    }

    /// Waits until the engine has ended. Its id stays its own while its handle is open.
    pub(super) async fn ended(&mut self) {
        let _ = self.wait().await;
    }

    /// Waits for the engine alone.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }

    pub(super) fn kill(&mut self) {
        let _ = self.0.start_kill();
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

pub(super) const fn is_unread(_: &ChildStdin) -> bool {
    false
}
