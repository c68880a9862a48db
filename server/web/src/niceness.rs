/// Gives this thread the lowest priority, since engines may be thinking on this machine and their
/// clocks run. Only Linux has a niceness for each thread.
pub fn give_way_to_other_threads() {
    #[cfg(target_os = "linux")]
    {
        const NICEST: i32 = 19;
        let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), NICEST);
    }
}
