//! Redaction replaces unmistakable credentials with `[REDACTED:kind]`.
//!
//! A credential is known by its shape (an issuer's token, a private key) or by its place (in a
//! URL, under a telling key of a configuration file). Changing code by mistake would mislead the
//! model, so what is in doubt stays. No credential spans a line end, so line numbers stay true.

mod aws;
mod config;
mod keys;
mod names;
mod settings;
mod shapes;
mod urls;
mod values;
mod words;
mod wrapped;

use std::cmp::Reverse;
use std::ops::Range;

use memchr::memmem;

use self::config::Syntax;
use crate::tool_output::diff;

/// How much text before a part [`find`] must see to know every credential that touches the part.
/// The longest private key is shorter.
pub const LEAD_BYTES: u64 = 64 << 10;
/// How much text after a part [`find`] must see. No server allows so long a token in a header.
pub const TRAIL_BYTES: u64 = 16 << 10;

#[derive(Debug, PartialEq, Eq)]
pub struct Credential {
    pub range: Range<usize>,
    pub kind: &'static str,
}

/// The credentials in `text`, in order and without overlaps.
///
/// `path` tells whether it is a configuration file. In any other text, a diff of one counts too.
pub fn find(text: &str, path: Option<&str>) -> Vec<Credential> {
    let mut found = Vec::new();
    keys::find(text, &mut found);
    find_in_long_words(text, &mut found);
    urls::find(text, &mut found);
    match path.and_then(Syntax::of) {
        Some(syntax) => config::find(text, 0..text.len(), syntax, &mut found),
        None => find_in_hunks(text, &mut found),
    }
    merged(found)
}

/// `text` with each of its `credentials`, as [`find`] gave them, replaced.
pub fn apply(text: &str, credentials: &[Credential]) -> String {
    let (mut redacted, mut copied) = (String::with_capacity(text.len()), 0);
    for Credential { range, kind } in credentials {
        redacted.extend([&text[copied..range.start], "[REDACTED:", kind, "]"]);
        copied = range.end;
    }
    redacted + &text[copied..]
}

/// Those of `names` that can be offered without showing a credential which the text has redacted.
pub fn harmless(mut names: Vec<String>) -> Vec<String> {
    names.retain(|name| find(name, None).is_empty());
    names
}

fn find_in_long_words(text: &str, found: &mut Vec<Credential>) {
    let mut wrapped_until = 0;
    for word in words::runs::<{ shapes::MIN_TOKEN_BYTES }>(text, 0..text.len(), words::is_in_token)
    {
        shapes::find(text, word.clone(), found);
        for run in words::runs::<{ aws::SECRET_LENGTH }>(text, word, words::is_base64) {
            found.extend(aws::secret_key(text, run.clone()));
            found.extend(aws::session_token(text, run.clone()));
            if run.start >= wrapped_until {
                wrapped_until = wrapped::find(text, run, found);
            }
        }
    }
}

/// Adds the credentials in the hunks of configuration files, wherever `text` has a diff.
fn find_in_hunks(text: &str, found: &mut Vec<Credential>) {
    // Most texts have none, and need not be split into lines.
    if memmem::find(text.as_bytes(), b"@@ -").is_none() {
        return;
    }
    for file in diff::read(text) {
        let syntax = file.all_paths.iter().find_map(|path| Syntax::of(path));
        if let (Some(syntax), Some(body)) = (syntax, file.body) {
            config::find(text, body.bytes, syntax, found);
        }
    }
}

/// Credentials that overlap become one. Of two that are the same text, the first found gives the
/// kind, since a shape says more than a place.
fn merged(mut found: Vec<Credential>) -> Vec<Credential> {
    found.sort_by_key(|credential| (credential.range.start, Reverse(credential.range.end)));
    found.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
    found
}

#[cfg(test)]
mod tests;
