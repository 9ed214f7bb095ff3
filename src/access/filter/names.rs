//! The built-in lists: names that a sweep skips whatever the ignore files say.

use std::path::{MAIN_SEPARATOR, Path};

use crate::base::platform;

const IGNORED: [&str; 2] = ["node_modules", "dist"];
/// Relative to the root.
const IGNORED_PATHS: [&str; 1] = ["docs/.vitepress/cache"];

/// The last segment of a normalised path. `Path::file_name` is slow enough to show in a sweep.
pub fn of(path: &Path) -> &[u8] {
    let path = path.as_os_str().as_encoded_bytes();
    memchr::memrchr(MAIN_SEPARATOR as u8, path).map_or(path, |separator| &path[separator + 1..])
}

pub fn is_ignored(name: &[u8]) -> bool {
    is_git(name) || IGNORED.iter().any(|ignored| name == ignored.as_bytes())
}

pub fn is_ignored_path(below_root: &[u8]) -> bool {
    let below_root = platform::slashed_bytes(below_root);
    IGNORED_PATHS.iter().any(|ignored| *below_root == *ignored.as_bytes())
}

pub fn is_in_git(path: &Path) -> bool {
    path.iter().any(|name| is_git(name.as_encoded_bytes()))
}

fn is_git(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b".git")
}
