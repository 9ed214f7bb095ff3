//! Credentials among `name=value` parameters, in any text: the password of a connection string,
//! and the signature of a storage URL. The parameters around them tell them from code.

use std::ops::Range;

use memchr::memmem;

use super::names::Role;
use super::{Credential, values, words};

/// How far to either side the other parameters are looked for.
const MAX_REACH_BYTES: usize = 256;
const MAX_PASSWORD_BYTES: usize = 256;
/// Ports below 1,024 are for the system's services.
const MIN_PORT_DIGITS: usize = 4;
/// SHA-1, in base64.
const MIN_SIGNATURE_BYTES: usize = 27;
const PASSWORD_NAMES: [&str; 2] = ["password", "pwd"];
/// What ADO.NET, ODBC and libpq call the server, the database and the user.
const CONNECTION_NAMES: [&str; 11] = [
    "data source=",
    "database=",
    "dbname=",
    "driver=",
    "dsn=",
    "host=",
    "initial catalog=",
    "server=",
    "uid=",
    "user id=",
    "username=",
];
/// The name of a signature, the kind that it is redacted as, and parameters that come with it.
const SIGNATURES: [(&str, &str, &[&str]); 3] = [
    ("sig=", "azure", &["sv=", "se="]),
    ("Signature=", "aws", &["x-amz-", "awsaccesskeyid=", "key-pair-id="]),
    ("Signature=", "google", &["x-goog-", "googleaccessid="]),
];

pub fn find(text: &str, found: &mut Vec<Credential>) {
    for ending in ["d=", "D="] {
        for at in memmem::find_iter(text.as_bytes(), ending) {
            let password = connection_password(text, at + ending.len());
            found.extend(password.map(|range| Credential { range, kind: "password" }));
        }
    }
    for alike in SIGNATURES.chunk_by(|a, b| a.0 == b.0) {
        let mut done = 0;
        for at in memmem::find_iter(text.as_bytes(), alike[0].0) {
            // In code, a bracket or a space comes before an argument.
            if at < done || text[..at].ends_with(['(', ' ', ',', '_', '.']) {
                continue;
            }
            let range = signature(text, at + alike[0].0.len());
            done = range.end;
            if range.len() >= MIN_SIGNATURE_BYTES && values::is_generated(&text[range.clone()]) {
                let around = surroundings(text, at..range.end);
                let store =
                    alike.iter().find(|(.., names)| names.iter().any(|it| around.contains(it)));
                found.extend(store.map(|&(_, kind, _)| Credential { range, kind }));
            }
        }
    }
}

/// The password that starts at `start`, right after an `=`, if it is a connection string's.
fn connection_password(text: &str, start: usize) -> Option<Range<usize>> {
    let before = &text.as_bytes()[..start - 1];
    let name = PASSWORD_NAMES.iter().find_map(|name| {
        let at = before.len().checked_sub(name.len())?;
        before[at..].eq_ignore_ascii_case(name.as_bytes()).then_some(at)
    })?;
    let rest = &text[start..text.floor_char_boundary(start + MAX_PASSWORD_BYTES)];
    if is_after_port(&text[..name]) {
        let password = rest.split(|c: char| c <= ' ' || ",\"'`<\\".contains(c)).next()?;
        return values::is_credential(password, Role::Password)
            .then(|| start..start + password.len());
    }
    // After a comma or a bracket, it is an argument in code.
    let is_in_list = match &before[..name] {
        [.., b',', b' '] => false,
        [.., last] => b";\"'`> \n\t".contains(last),
        [] => true,
    };
    let (value, is_quoted) = password_value(rest)?;
    let (password, range) = (&rest[value.clone()], start + value.start..start + value.end);
    let is_credential = if is_quoted {
        values::is_quoted_credential(password, Role::Password)
    } else {
        !password.ends_with([',', ')']) && values::is_credential(password, Role::Password)
    };
    if !is_in_list || !is_credential {
        return None;
    }
    let around = surroundings(text, name..range.end);
    CONNECTION_NAMES.iter().any(|name| around.contains(name)).then_some(range)
}

/// Whether `before` ends in `host:6380,` and perhaps some options, as .NET's client of Redis takes them.
fn is_after_port(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_REACH_BYTES))..];
    let Some(options) = near.strip_suffix(',') else { return false };
    let address = options.rsplit(',').find(|option| !option.contains('=') || option.contains(':'));
    let Some((host, port)) = address.and_then(|it| it.rsplit_once(':')) else { return false };
    let is_port = port.len() >= MIN_PORT_DIGITS && port.bytes().all(|byte| byte.is_ascii_digit());
    is_port && host.ends_with(|c: char| c.is_ascii_alphanumeric())
}

/// Where the value lies in `rest`, which follows its `=`, and whether it has quotes.
fn password_value(rest: &str) -> Option<(Range<usize>, bool)> {
    for quote in ["'", "&quot;", "\\\""] {
        if let Some(inner) = rest.strip_prefix(quote) {
            let length = inner.find(quote).filter(|&end| !inner[..end].contains(['\n', '"']))?;
            // `'" + password + "'` ends one string of code and starts the next.
            let is_joined = inner.starts_with([' ', '+', '.']);
            return if is_joined { None } else { Some((quote.len()..quote.len() + length, true)) };
        }
    }
    // ODBC puts braces around a password that has a `;`.
    if let Some((inner, _)) = rest.strip_prefix('{').and_then(|inner| inner.split_once('}'))
        && (inner.contains(';') || values::is_scrambled(inner))
        && !inner.contains('\n')
    {
        return Some((1..1 + inner.len(), true));
    }
    let is_end = |c: char| c <= ' ' || ";\"'`<\\".contains(c);
    Some((0..rest.find(is_end).unwrap_or(rest.len()), false))
}

/// The base64 or hex at `start`, which may be percent-encoded.
fn signature(text: &str, start: usize) -> Range<usize> {
    let is_member = |byte: &u8| words::is_base64(*byte) || b"%=-_~".contains(byte);
    start..start + text[start..].bytes().take_while(is_member).count()
}

/// What stands near `parameter` on its line, in lower case.
fn surroundings(text: &str, parameter: Range<usize>) -> String {
    let start = text.floor_char_boundary(parameter.start.saturating_sub(MAX_REACH_BYTES));
    let end = text.floor_char_boundary(parameter.end + MAX_REACH_BYTES);
    let before = text[start..parameter.start].rsplit('\n').next().unwrap_or_default();
    let after = text[parameter.end..end].split('\n').next().unwrap_or_default();
    format!("{before} {after}").to_ascii_lowercase()
}
