//! Redaction replaces unmistakable credentials with `[REDACTED:kind]`.
//!
//! A credential is known by its shape (an issuer's token, a private key) or by its place (in a
//! URL or a connection string, under a telling key of a configuration file). Changing code by
//! mistake would mislead the model, so what is in doubt stays. No credential spans a line end, so
//! line numbers stay true.

mod aws;
mod config;
mod keys;
mod kubernetes;
mod names;
mod parameters;
mod quoted;
mod settings;
mod shapes;
mod syntax;
mod urls;
mod values;
mod words;
mod wrapped;
mod xml;

use std::cmp::Reverse;
use std::ops::Range;

use self::syntax::Syntax;
use crate::code::file_type::FileType;
use crate::tool_output::log_prefix;
use crate::tool_output::uncoloured::Uncoloured;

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

/// Where a text comes from, which tells what in it is configuration. In any text that is not, a
/// diff of a configuration file counts.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// The file's path decides.
    File(&'a str),
    /// The text itself decides, and a search's hits in a configuration file count too.
    Piped,
    Other,
}

/// [`find_in`] for the file at `path`, or with none for a name or a heading.
pub fn find(text: &str, path: Option<&str>) -> Vec<Credential> {
    find_in(text, path.map_or(Source::Other, Source::File))
}

/// The credentials in `text`, in order and without overlaps.
pub fn find_in(text: &str, source: Source<'_>) -> Vec<Credential> {
    let (plain, mut found) = (Uncoloured::new(text), Vec::new());
    find_anywhere(&plain.text, &mut found);
    find_in_configuration(&plain.text, source, &mut found);
    let mut found = merged(found);
    plain.restore(found.iter_mut().map(|credential| &mut credential.range));
    // A terminal does not show the address of a hyperlink, but the model would see it.
    if plain.text.len() < text.len() && (text.contains("\x1b]") || text.contains("^[]")) {
        find_anywhere(text, &mut found);
        return merged(found);
    }
    found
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

/// Adds the credentials that are unmistakable in any text.
fn find_anywhere(text: &str, found: &mut Vec<Credential>) {
    keys::find(text, found);
    find_in_long_words(text, found);
    urls::find(text, found);
    parameters::find(text, found);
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

fn find_in_configuration(text: &str, source: Source<'_>, found: &mut Vec<Credential>) {
    let syntax = match source {
        Source::File(path) => Syntax::of_path(path),
        Source::Piped => Syntax::of_text(text),
        Source::Other => None,
    };
    if let Some(syntax) = syntax {
        find_in_whole(text, syntax, found);
    }
    match source {
        Source::File(_) if syntax.is_some() => return,
        Source::File(path) if FileType::of(path).is_code() => {}
        Source::Piped if text.starts_with("#!") => {}
        Source::Piped => {
            quoted::find_in_hits(text, found);
            quoted::find_in_environments(text, found);
        }
        Source::File(_) | Source::Other => quoted::find_in_environments(text, found),
    }
    quoted::find_in_hunks(text, found);
}

fn find_in_whole(text: &str, syntax: Syntax, found: &mut Vec<Credential>) {
    if syntax != Syntax::Xml {
        config::find_in_whole(text, syntax, found);
    } else if names::next_stem(text).is_some() {
        xml::find(text, lines(text, 0..text.len()), found);
    }
    if syntax == Syntax::Literal && kubernetes::may_be_in(text) {
        kubernetes::find(text, lines(text, 0..text.len()), found);
    }
}

/// Adds the credentials in some `lines` of `text`, which it quotes from a configuration file.
fn find_in_lines(text: &str, lines: &[Range<usize>], syntax: Syntax, found: &mut Vec<Credential>) {
    let lines = lines.iter().cloned();
    if syntax == Syntax::Xml {
        return xml::find(text, lines, found);
    }
    config::find(text, lines.clone(), syntax, found);
    if syntax == Syntax::Literal {
        kubernetes::find(text, lines, found);
    }
}

/// The lines that lie `within` a text, each without a log's prefix and without its LF.
fn lines(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = within.start;
    text[within].split_inclusive('\n').map(move |written| {
        let line = written.strip_suffix('\n').unwrap_or(written);
        let end = start + line.len();
        start += written.len();
        end - log_prefix::strip(line).len()..end
    })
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
