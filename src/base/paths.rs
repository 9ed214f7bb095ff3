//! How one normalised path lies to another. Nothing here asks the file system.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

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
            _ => normalised.push(component),
        }
    }
    normalised
}

/// The part of `path` below `directory`, if it lies strictly below it. Both are normalised, so
/// bytes can be compared, which a sweep needs: `Path::strip_prefix` parses both again.
pub fn below<'a>(directory: &Path, path: &'a Path) -> Option<&'a [u8]> {
    const SEPARATOR: &[u8] = std::path::MAIN_SEPARATOR_STR.as_bytes();
    let directory = directory.as_os_str().as_encoded_bytes();
    let directory = directory.strip_suffix(SEPARATOR).unwrap_or(directory);
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(directory)?;
    rest.strip_prefix(SEPARATOR).filter(|rest| !rest.is_empty())
}

/// `Path::strip_prefix` for normalised paths, without parsing them where bytes will do.
pub fn strip_directory<'a>(path: &'a Path, directory: &Path) -> Option<&'a Path> {
    #[cfg(unix)]
    return below(directory, path).map(|rest| {
        Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(rest))
    });
    #[cfg(not(unix))]
    return path.strip_prefix(directory).ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_paths() {
        assert_eq!(relative(Path::new("/p/sub"), Path::new("/p/lib/a")), &b"../lib/a"[..]);
        assert_eq!(relative(Path::new("/p"), Path::new("/p/a")), &b"a"[..]);
    }

    #[test]
    fn below_respects_segments() {
        assert_eq!(below(Path::new("/p"), Path::new("/p/a/b")), Some(&b"a/b"[..]));
        assert_eq!(below(Path::new("/"), Path::new("/p")), Some(&b"p"[..]));
        assert_eq!(below(Path::new("/p"), Path::new("/p-2/a")), None);
        assert_eq!(below(Path::new("/"), Path::new("/")), None);
    }
}
