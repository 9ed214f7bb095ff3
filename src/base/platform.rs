//! Everything that differs between operating systems.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::windows_paths;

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

/// Whether a file answers to names other than its own: in another letter case, or a short name.
pub const HAS_LOOSE_NAMES: bool = !cfg!(target_os = "linux");

/// `path` in the form to look up, or `None` if a jail with these `roots` must not even look.
pub fn for_lookup<'p, 'r>(
    path: &'p Path,
    roots: impl Iterator<Item = &'r Path>,
) -> Option<Cow<'p, Path>> {
    if !cfg!(windows) {
        return Some(path.into());
    }
    let roots = Vec::from_iter(roots.filter_map(Path::to_str));
    Some(PathBuf::from(windows_paths::for_lookup(&path.to_string_lossy(), &roots)?).into())
}

/// Whether the system takes `name` for the name of a file, and nothing more.
pub fn is_file_name(name: &OsStr) -> bool {
    !cfg!(windows) || windows_paths::is_file_name(name.as_encoded_bytes())
}

/// A canonical path as people and other programs write it.
pub fn ordinary(path: &Path) -> Cow<'_, Path> {
    match path.to_str() {
        Some(text) if cfg!(windows) => PathBuf::from(&*windows_paths::ordinary(text)).into(),
        _ => path.into(),
    }
}

/// A path's bytes with `/` between its segments, as references are written.
pub fn slashed(path: &Path) -> Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if cfg!(windows) {
        slashed_bytes(ordinary(path).as_os_str().as_encoded_bytes()).into_owned().into()
    } else {
        bytes.into()
    }
}

pub fn slashed_bytes(path: &[u8]) -> Cow<'_, [u8]> {
    if cfg!(windows) {
        path.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect()
    } else {
        Cow::Borrowed(path)
    }
}

/// A name from a program's output, which on Windows is UTF-8.
pub fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Whether its owner may run it. Windows has no such bit.
pub fn is_executable(_file: &File) -> bool {
    #[cfg(unix)]
    return _file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o100 != 0);
    #[cfg(not(unix))]
    return false;
}

pub fn is_stdin_a_pipe() -> bool {
    #[cfg(unix)]
    return rustix::fs::fstat(io::stdin())
        .is_ok_and(|stat| rustix::fs::FileType::from_raw_mode(stat.st_mode).is_fifo());
    #[cfg(windows)]
    return winapi_util::file::typ(winapi_util::HandleRef::stdin()).is_ok_and(|it| it.is_pipe());
}

/// The library's own handle takes a stdout that is open only for reading for a success.
pub fn stdout() -> io::Result<impl io::Write> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from);
    #[cfg(not(unix))]
    return Ok(io::stdout());
}

pub const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// The path of the file that stdout goes to, where the system tells. For a pipe it names nothing.
pub fn stdout_path() -> Option<PathBuf> {
    #[cfg(target_vendor = "apple")]
    return Some(rustix::fs::getpath(io::stdout()).ok()?.into_string().ok()?.into());
    #[cfg(all(unix, not(target_vendor = "apple")))]
    return std::fs::read_link("/proc/self/fd/1").ok();
    #[cfg(windows)]
    {
        let stdout = winapi_util::HandleRef::stdout();
        // Asking for the name of a pipe may block.
        winapi_util::file::typ(&stdout).ok().filter(|kind| kind.is_disk())?;
        winx::file::get_file_path(stdout.as_file()).ok()
    }
}
