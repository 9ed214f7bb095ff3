//! How Windows reads a path. These are functions of text, so they are tested on every platform.
//!
//! Windows rewrites an ordinary path before using it, so that many spellings lead to one file and
//! some to a device. It takes a verbatim path, which starts with `\\?\`, as it stands. The jail
//! holds and looks up only those.

use std::borrow::Cow;

const VERBATIM: &str = r"\\?\";
const VERBATIM_SHARE: &str = r"\\?\UNC\";

/// `path` as the jail may follow it: verbatim if it is absolute. `None` if it starts at a device,
/// at a drive's current directory, or at a share that holds none of the verbatim `roots`. Merely
/// looking at a share offers the user's credentials to its host.
pub fn for_lookup(path: &str, roots: &[&str]) -> Option<String> {
    let path = path.replace('/', r"\");
    let path = ordinary(&path);
    if let Some(remote) = path.strip_prefix(r"\\") {
        let path = format!("{VERBATIM_SHARE}{remote}");
        let wanted = share(&path)?;
        let mut known = roots.iter().filter_map(|root| share(root));
        return known.any(|known| known.eq_ignore_ascii_case(wanted)).then_some(path);
    }
    match after_drive(&path) {
        None => Some(path.into_owned()),
        Some(rest) if rest.starts_with('\\') => {
            Some(format!("{VERBATIM}{}{rest}", path[..2].to_ascii_uppercase()))
        }
        Some(rest) if rest == ".." || rest.contains('\\') => None,
        // `a:10` is a line of the file `a`. As a whole it must be one name, and so no file's.
        Some(_) => Some(format!(r".\{path}")),
    }
}

/// A verbatim path on a drive or a share, as people write it. Any other is returned as it is.
pub fn ordinary(path: &str) -> Cow<'_, str> {
    if let Some(remote) = path.strip_prefix(VERBATIM_SHARE) {
        return format!(r"\\{remote}").into();
    }
    let is_on_drive = |path: &&str| after_drive(path).is_some_and(|rest| rest.starts_with('\\'));
    path.strip_prefix(VERBATIM).filter(is_on_drive).unwrap_or(path).into()
}

/// Whether `name` can only mean a file of that name. Windows drops the dots and spaces that end a
/// name, reads `name:stream` as a stream of a file, and some other characters as wildcards.
pub fn is_file_name(name: &[u8]) -> bool {
    let is_forbidden = |byte: &u8| *byte < b' ' || b":<>\"|?*".contains(byte);
    !matches!(name.last(), Some(b'.' | b' ')) && !name.iter().any(is_forbidden) && !is_device(name)
}

/// A device's name is reserved in every directory, and with any extension.
fn is_device(name: &[u8]) -> bool {
    let stem = name.split(|&byte| byte == b'.').next().unwrap_or(name).trim_ascii_end();
    let stem = String::from_utf8_lossy(stem).to_ascii_uppercase();
    match stem.strip_prefix("COM").or(stem.strip_prefix("LPT")) {
        Some(port) => matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')),
        None => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()),
    }
}

fn after_drive(path: &str) -> Option<&str> {
    path.strip_prefix(|c: char| c.is_ascii_alphabetic())?.strip_prefix(':')
}

/// The `host\share` of a verbatim path.
fn share(path: &str) -> Option<&str> {
    let remote = path.strip_prefix(VERBATIM_SHARE)?;
    Some(&remote[..remote.match_indices('\\').nth(1).map_or(remote.len(), |(at, _)| at)])
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOTS: [&str; 2] = [r"\\?\C:\repo", r"\\?\UNC\nas\code\repo"];

    #[test]
    fn an_absolute_path_becomes_verbatim() {
        for (path, expected) in [
            (r"c:\repo\a.md", r"\\?\C:\repo\a.md"),
            ("D:/x/../y", r"\\?\D:\x\..\y"),
            (r"\\?\C:\repo/src/a", r"\\?\C:\repo\src\a"),
            ("//?/C:/repo", r"\\?\C:\repo"),
            ("//NAS/Code/repo/a", r"\\?\UNC\NAS\Code\repo\a"),
            (r"\\?\UNC\nas\code", r"\\?\UNC\nas\code"),
            ("/repo/a", r"\repo\a"),
            ("src/é", r"src\é"),
            ("", ""),
        ] {
            assert_eq!(for_lookup(path, &ROOTS).as_deref(), Some(expected), "{path}");
        }
    }

    #[test]
    fn devices_and_other_shares_are_never_looked_up() {
        let paths = r"\\host\code\a //nas/code2/a \/nas\other \\nas \\ \\\nas\code \\nas\\code
            \\nas@80\code\a \\?\UNC\host\code \\?\unc\host\code \\.\UNC\host\code \\.\pipe\a
            \\.\C:\repo\a //./NUL \\?\C: \\?\C:a \\?\a \\?\GLOBALROOT\Device\Mup\host\code";
        for path in paths.split_whitespace() {
            assert_eq!(for_lookup(path, &ROOTS), None, "{path}");
        }
    }

    #[test]
    fn a_drive_s_current_directory_is_never_a_start() {
        for path in ["C:..", r"C:..\a", "D:x/a"] {
            assert_eq!(for_lookup(path, &ROOTS), None, "{path}");
        }
        for name in ["a:10", "C:", "C:secret.txt"] {
            assert_eq!(for_lookup(name, &ROOTS), Some(format!(r".\{name}")));
            assert!(!is_file_name(name.as_bytes()));
        }
    }

    #[test]
    fn verbatim_paths_are_shown_as_people_write_them() {
        assert_eq!(ROOTS.map(ordinary), [r"C:\repo", r"\\nas\code\repo"]);
        assert_eq!(ordinary(r"\\?\Volume{1}\a"), r"\\?\Volume{1}\a");
    }

    #[test]
    fn other_spellings_of_a_file_and_devices_are_no_file_names() {
        let names = "a.pem.|a.pem |a.pem. .|.env::$DATA|.env:note|.git::$INDEX_ALLOCATION|a.pe<|\
            a.pe>|a\"pem|??|*|a\n|NUL|con|Aux.c|prn .tar.gz|COM1|lpt9.txt|com²|CONIN$";
        for name in names.split('|') {
            assert!(!is_file_name(name.as_bytes()), "{name}");
        }
        for name in ".env| a|a b.c|console.c|null|com|com10|lpt.1|my.aux|ENV~1|说明".split('|') {
            assert!(is_file_name(name.as_bytes()), "{name}");
        }
    }
}
