//! How one normalised path lies to another. Nothing here asks the file system.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};

use super::platform;

/// The way from `base` to `path`, with slashes. Both are absolute and free of symlinks.
pub fn relative<'a>(base: &Path, path: &'a Path) -> Cow<'a, [u8]> {
    if let Some(below) = below(base, path) {
        return platform::slashed_bytes(below);
    }
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(shared)).collect();
    platform::slashed(&way).into_owned().into()
}

/// `path` with each `..` taken out, and the segment before it.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = normalised.pop(),
            Component::Normal(name) if normalised.has_root() => append(&mut normalised, name),
            _ => normalised.push(component),
        }
    }
    normalised
}

/// Adds one segment to an absolute path. On Windows, `PathBuf::push` would start afresh at a name
/// such as `C:x`.
pub fn append(path: &mut PathBuf, name: &OsStr) {
    let path = path.as_mut_os_string();
    if !path.as_encoded_bytes().ends_with(MAIN_SEPARATOR_STR.as_bytes()) {
        path.push(MAIN_SEPARATOR_STR);
    }
    path.push(name);
}

/// The part of `path` below `directory`, if it lies strictly below it. Both are normalised, so
/// bytes can be compared, which a sweep needs: `Path::strip_prefix` parses both again.
pub fn below<'a>(directory: &Path, path: &'a Path) -> Option<&'a [u8]> {
    const SEPARATOR: &[u8] = MAIN_SEPARATOR_STR.as_bytes();
    let directory = directory.as_os_str().as_encoded_bytes();
    let directory = directory.strip_suffix(SEPARATOR).unwrap_or(directory);
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(directory)?;
    rest.strip_prefix(SEPARATOR).filter(|rest| !rest.is_empty())
}

/// `Path::strip_prefix` for normalised paths, without parsing them where bytes will do.
pub fn strip_directory<'a>(path: &'a Path, directory: &Path) -> Option<&'a Path> {
    #[cfg(unix)]
    return below(directory, path)
        .map(|rest| Path::new(<OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(rest)));
    #[cfg(not(unix))]
    return path.strip_prefix(directory).ok();
}

/// A `path` that a test writes with slashes, with the separators of this system.
#[cfg(test)]
pub fn native(path: &str) -> PathBuf {
    path.replace('/', MAIN_SEPARATOR_STR).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_paths() {
        assert_eq!(relative(&native("/p/sub"), &native("/p/lib/a")), &b"../lib/a"[..]);
        assert_eq!(relative(&native("/p"), &native("/p/a")), &b"a"[..]);
    }

    #[test]
    fn below_respects_segments() {
        assert_eq!(
            below(&native("/p"), &native("/p/a/b")),
            Some(native("a/b").as_os_str().as_encoded_bytes())
        );
        assert_eq!(below(&native("/"), &native("/p")), Some(&b"p"[..]));
        assert_eq!(below(&native("/p"), &native("/p-2/a")), None);
        assert_eq!(below(&native("/"), &native("/")), None);
    }
}
