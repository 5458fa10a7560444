//! How each operating system starts and ends an adapter. The adapter gets a process group of its
//! own, so that it survives Ctrl-C long enough to finish the round in play.

use std::ffi::OsStr;
use std::process::{Child, Command};

#[cfg(unix)]
pub fn command(program: &OsStr) -> Command {
    let mut command = Command::new(program);
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

#[cfg(unix)]
pub fn kill_descendants(adapter: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = kill_process_group(Pid::from_child(adapter), Signal::KILL);
}

#[cfg(windows)]
pub fn command(program: &OsStr) -> Command {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    // `Command` looks only for an .exe, but `npx` and many others are .cmd files.
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    command
}

/// Windows finds a process's descendants only while that process runs.
#[cfg(windows)]
pub fn kill_descendants(adapter: &mut Child) {
    if let Ok(None) = adapter.try_wait() {
        let id = adapter.id().to_string();
        let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id]).output();
    }
}
