//! A process group is a child and all that it starts. They end when the group is dropped, and also
//! when this process ends without dropping it, as on Ctrl-C or a kill.

#[cfg(unix)]
pub use self::unix::ProcessGroup;
#[cfg(windows)]
pub use self::windows::ProcessGroup;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    pub struct ProcessGroup {
        leader: Pid,
        /// Ctrl-C reaches only the terminal's foreground group, and no handler runs on SIGKILL. So
        /// a shell waits for its stdin to close, as it does however this process ends, and then
        /// kills the group. A system with no shell goes without.
        watchdog: Option<Child>,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let child = command.process_group(0).spawn()?;
            let mut watchdog = Command::new("/bin/sh");
            watchdog.args(["-c", &format!("read line; kill -s KILL -- -{}", child.id())]);
            watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let watchdog = watchdog.env_clear().process_group(0).spawn().ok();
            let leader = Pid::from_child(&child);
            Ok((child, Self { leader, watchdog }))
        }

        /// The system stops a background group that reads the terminal or turns its echo off.
        pub fn waits_for_terminal(&self) -> bool {
            let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
            let Ok(Some(status)) = waitid(WaitId::Pid(self.leader), options) else { return false };
            let signal = status.stopping_signal().and_then(Signal::from_named_raw);
            matches!(signal, Some(Signal::TTIN | Signal::TTOU))
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            let _ = kill_process_group(self.leader, Signal::KILL);
            if let Some(watchdog) = &mut self.watchdog {
                let _ = watchdog.kill();
                let _ = watchdog.wait();
            }
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// The system ends the processes of this job when its handle is closed.
    pub struct ProcessGroup {
        _job: Job,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
            let job = job.map_err(io::Error::other)?;
            let child = command.spawn()?;
            // This fails for a child that has already ended.
            let _ = job.assign_process(child.as_raw_handle() as isize);
            Ok((child, Self { _job: job }))
        }

        /// A job shares the console, so nothing stops it.
        pub fn waits_for_terminal(&self) -> bool {
            false
        }
    }
}
