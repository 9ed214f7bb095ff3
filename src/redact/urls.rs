//! The password in `scheme://user:password@host`, in `scheme://host?password=…`, in Go's
//! `user:password@tcp(host)` or in Oracle's `jdbc:oracle:thin:user/password@host`, and the token in `scheme://token@host`.

use std::ops::Range;

use memchr::memmem;

use super::names::Role;
use super::{Credential, values, words};

/// What follows a URL's scheme. JSON may escape the slashes.
const SIGNS: [&str; 2] = ["://", r":\/\/"];
const NETWORKS: [&str; 5] = ["cloudsql(", "tcp(", "tcp4(", "tcp6(", "unix("];
const ORACLE: &str = "jdbc:oracle:";
const MAX_ORACLE_LOGIN_BYTES: usize = 256;
const MIN_TOKEN_BYTES: usize = 20;

pub fn find(text: &str, found: &mut Vec<Credential>) {
    for sign in SIGNS {
        let mut signs = memmem::find_iter(text.as_bytes(), sign).peekable();
        while let Some(at) = signs.next() {
            let start = at + sign.len();
            let rest = &text[start..signs.peek().copied().unwrap_or(text.len())];
            let url = &rest[..url_length(rest.as_bytes())];
            match password(url) {
                Some(password) => found.push(credential(start, password, "password")),
                None => found.extend(token(url).map(|token| credential(start, token, "secret"))),
            }
            found.extend(password_parameter(url).map(|value| credential(start, value, "password")));
        }
    }
    find_without_scheme(text, found);
    find_in_oracle_urls(text, found);
}

fn find_in_oracle_urls(text: &str, found: &mut Vec<Credential>) {
    for at in memmem::find_iter(text.as_bytes(), ORACLE) {
        let start = at + ORACLE.len();
        let rest = &text[start..text.floor_char_boundary(start + MAX_ORACLE_LOGIN_BYTES)];
        let password = oracle_password(&rest[..url_length(rest.as_bytes())]);
        found.extend(password.map(|password| credential(start, password, "password")));
    }
}

fn oracle_password(url: &str) -> Option<Range<usize>> {
    let (user, password) = url.split_once('@')?.0.split_once('/')?;
    let start = user.len() + 1;
    values::is_credential(password, Role::Password).then(|| start..start + password.len())
}

fn find_without_scheme(text: &str, found: &mut Vec<Credential>) {
    let mut done = 0;
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        if NETWORKS.iter().any(|network| text[at + 1..].starts_with(network)) {
            let start =
                text[done..at].bytes().rposition(ends_a_url).map_or(done, |end| done + end + 1);
            let password = password(&text[start..=at]);
            found.extend(password.map(|password| credential(start, password, "password")));
            done = at;
        }
    }
}

fn credential(start: usize, within: Range<usize>, kind: &'static str) -> Credential {
    Credential { range: start + within.start..start + within.end, kind }
}

fn url_length(rest: &[u8]) -> usize {
    let is_end = |&at: &usize| ends_a_url(rest[at]) && !rest[at..].starts_with(br"\/");
    (0..rest.len()).find(is_end).unwrap_or(rest.len())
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
    // In `docker://image:tag@sha256:…`, a tag stands where the password would.
    if host.starts_with("sha256:") || password.starts_with("//") || is_port_and_path(user, password)
    {
        return None;
    }
    if !values::is_credential(password, Role::Password) {
        return None;
    }
    Some(user.len() + 1..user.len() + 1 + password.len())
}

/// The range of a token that stands for the user in `url`. The key in Sentry's URLs is public.
fn token(url: &str) -> Option<Range<usize>> {
    let (login, host) = url.split('/').next()?.split_once('@')?;
    let user = login.split(':').next()?;
    let is_token = user.len() >= MIN_TOKEN_BYTES
        && user.bytes().all(words::is_in_token)
        && values::is_credential(user, Role::Hint);
    if is_token && !host.contains("sentry") { Some(0..user.len()) } else { None }
}

/// The range of a password among the parameters, where JDBC and libpq take one, or of an AWS
/// session token there.
fn password_parameter(url: &str) -> Option<Range<usize>> {
    let mut start = url.find(['?', ';'])? + 1;
    for parameter in url[start..].split(['&', ';']) {
        if let Some((name, value)) = parameter.split_once('=')
            && (Role::of(name) == Some(Role::Password) || name == "X-Amz-Security-Token")
            && values::is_credential(value, Role::Token)
        {
            return Some(start + name.len() + 1..start + parameter.len());
        }
        start += parameter.len() + 1;
    }
    None
}

/// Whether the `@` after `text` belongs to a path or a query, as in `host:8080/@scope`.
fn is_port_and_path(user: &str, text: &str) -> bool {
    let Some((port, _)) = text.split_once(['/', '\\', '?', '#', ',']) else { return false };
    let is_base64 = text.bytes().all(|byte| words::is_base64(byte) || byte == b'=');
    let is_number = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    // In `git@host:Org2/Repo@v1`, the login has ended before the colon.
    let may_be_path = user.starts_with("git@") || port.is_empty() || text.ends_with('/');
    let is_random =
        (is_base64 && values::is_generated(text)) || (!may_be_path && values::is_scrambled(text));
    is_number || (text.contains('/') && !is_random)
}
