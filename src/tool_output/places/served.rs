//! A served file is one of the project's as a browser or a bundle names it in a stack trace: by a
//! dev server's URL, or by webpack's. The URL is only read, and never fetched.

use percent_encoding::percent_decode_str;

use super::path::Written;
use super::{At, Place};

const OWN_HOSTS: [&str; 4] = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]"];

/// The place in a URL, where `before` ends in its scheme and `address` follows its `://`.
pub fn place(before: &str, address: &str) -> Option<Place> {
    let (host, path) = address.split_once('/')?;
    let path = if before.ends_with("webpack") || before.ends_with("webpack-internal") {
        // Next.js names a layer first, as in `(rsc)/./app/page.tsx`.
        path.split_once("/./").map_or(path, |(_, path)| path)
    } else if is_own_host(host) {
        // Vite serves a file outside its root by the absolute path.
        path.strip_prefix("@fs").unwrap_or(path)
    } else {
        return None;
    };
    let (path, last) = split_last_number(path.trim_end_matches([')', ',', '.', ':']))?;
    let (path, line) = split_last_number(path).unwrap_or((path, last));
    let path = percent_decode_str(path.split('?').next()?).decode_utf8_lossy();
    let written = Written::exact(&path);
    if line > 0 && written.has_extension() { written.into_place(At::Line(line)) } else { None }
}

fn is_own_host(host: &str) -> bool {
    let name = split_last_number(host).map_or(host, |(name, _port)| name);
    OWN_HOSTS.contains(&name) || name.ends_with(".localhost")
}

fn split_last_number(text: &str) -> Option<(&str, u64)> {
    let (rest, digits) = text.rsplit_once(':')?;
    Some((rest, digits.parse().ok()?))
}
