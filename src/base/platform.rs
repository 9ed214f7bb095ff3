//! Everything that differs between operating systems.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

/// Opening a FIFO must not wait for a writer, and a checked path has no symlink left to follow.
#[cfg(unix)]
const OPEN_FLAGS: i32 = {
    use rustix::fs::OFlags;
    OFlags::NONBLOCK.union(OFlags::NOFOLLOW).union(OFlags::NOCTTY).bits() as i32
};

pub fn read_options() -> cap_std::fs::OpenOptions {
    let mut options = cap_std::fs::OpenOptions::new();
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(&mut options, OPEN_FLAGS);
    options.read(true);
    options
}

/// An existing path, in the letter case that the file system stores. Where names match in any
/// case, `@PROD.TFVARS` would otherwise slip past a rule for `*.tfvars`.
pub fn as_stored(path: PathBuf) -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok(path) } else { path.canonicalize() }
}

/// A path's bytes with `/` between its segments, as references are written.
pub fn slashed(path: &Path) -> Cow<'_, [u8]> {
    slashed_bytes(path.as_os_str().as_encoded_bytes())
}

pub fn slashed_bytes(path: &[u8]) -> Cow<'_, [u8]> {
    if cfg!(windows) {
        path.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect()
    } else {
        Cow::Borrowed(path)
    }
}

pub fn is_stdin_a_pipe() -> bool {
    #[cfg(unix)]
    return rustix::fs::fstat(io::stdin())
        .is_ok_and(|stat| rustix::fs::FileType::from_raw_mode(stat.st_mode).is_fifo());
    #[cfg(not(unix))]
    return false;
}

/// The library's own handle takes a stdout that is open only for reading for a success.
pub fn stdout() -> io::Result<impl io::Write> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(std::fs::File::from);
    #[cfg(not(unix))]
    return Ok(io::stdout());
}

pub const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// The path of the file that stdout goes to, where the system tells. For a pipe it names nothing.
pub fn stdout_path() -> Option<PathBuf> {
    #[cfg(target_vendor = "apple")]
    return Some(rustix::fs::getpath(io::stdout()).ok()?.into_string().ok()?.into());
    #[cfg(not(target_vendor = "apple"))]
    return std::fs::read_link("/proc/self/fd/1").ok();
}
