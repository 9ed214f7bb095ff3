//! The password in `scheme://user:password@host`, or in `scheme://host?password=…`.

use std::ops::Range;

use memchr::memmem;

use super::names::Role;
use super::{Credential, values, words};

const SIGN: &str = "://";

pub fn find(text: &str, found: &mut Vec<Credential>) {
    let mut signs = memmem::find_iter(text.as_bytes(), SIGN).peekable();
    while let Some(sign) = signs.next() {
        let start = sign + SIGN.len();
        let rest = &text[start..signs.peek().copied().unwrap_or(text.len())];
        let url = &rest[..rest.bytes().position(ends_a_url).unwrap_or(rest.len())];
        for password in password(url).into_iter().chain(password_parameter(url)) {
            let range = start + password.start..start + password.end;
            found.push(Credential { range, kind: "password" });
        }
    }
}

fn ends_a_url(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'"' | b'\'' | b'`' | b'<' | b'>' | b'\\')
}

/// Where the password is in a URL that has lost its scheme. People leave `@`, `#`, `?` and `/`
/// unescaped in it, so a strict parser would miss some.
fn password(url: &str) -> Option<Range<usize>> {
    let (user, rest) = url.split_once(':')?;
    if user.contains(['/', '?', '#', '[', ',']) {
        return None;
    }
    let first_at = rest.find('@')?;
    let host_end = rest[first_at..].find(['/', '?', ',']).map_or(rest.len(), |end| first_at + end);
    let (password, host) = rest[..host_end].rsplit_once('@')?;
    // In `docker://image:tag@sha256:…` it is a tag.
    if host.starts_with("sha256:") || is_port_and_path(password) {
        return None;
    }
    if !values::is_credential(password, Role::Password) {
        return None;
    }
    Some(user.len() + 1..user.len() + 1 + password.len())
}

/// JDBC and libpq also take the password among the parameters.
fn password_parameter(url: &str) -> Option<Range<usize>> {
    let mut start = url.find(['?', ';'])? + 1;
    for parameter in url[start..].split(['&', ';']) {
        if let Some((name, value)) = parameter.split_once('=')
            && Role::of(name) == Some(Role::Password)
            && values::is_credential(value, Role::Token)
        {
            return Some(start + name.len() + 1..start + parameter.len());
        }
        start += parameter.len() + 1;
    }
    None
}

/// Whether the `@` after `text` belongs to a path or a query, as in `host:8080/@scope`.
fn is_port_and_path(text: &str) -> bool {
    let Some((port, _)) = text.split_once(['/', '?', '#', ',']) else { return false };
    let is_base64 = text.bytes().all(|byte| words::is_base64(byte) || byte == b'=');
    let is_number = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    is_number || (text.contains('/') && !(is_base64 && values::is_generated(text)))
}
