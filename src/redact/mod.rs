//! Redaction replaces unmistakable credentials with `[REDACTED:kind]`.
//!
//! A credential is known by its shape (an issuer's token, a private key) or by its place (in a
//! URL or a connection string, under a telling key of a configuration file). Changing code by
//! mistake would mislead the model, so what is in doubt stays. No credential spans a line end, so
//! line numbers stay true.

mod aws;
mod config;
mod hunks;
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
use crate::tool_output::stripped::Stripped;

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

impl Credential {
    /// What takes its place.
    pub fn mark(&self) -> String {
        format!("[REDACTED:{}]", self.kind)
    }
}

/// Gives the text of the file that a diff's header names, if that can be had.
pub type Files<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Where a text comes from, which tells what in it is configuration. In any text that is not, a
/// diff of a configuration file counts.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// The file's path decides.
    File(&'a str),
    /// The text itself decides, and a search's hits in a configuration file count too.
    Piped,
    /// Only its hunks count, since the rest is the user's own words.
    Prompt,
    Other,
}

/// [`find_beside`] for the file at `path` alone, or with none for a name or a heading.
pub fn find(text: &str, path: Option<&str>) -> Vec<Credential> {
    find_beside(text, path.map_or(Source::Other, Source::File), &|_| None)
}

/// The credentials in `text`, in order and without overlaps. Its hunks are judged beside their `files`.
pub fn find_beside(text: &str, source: Source<'_>, files: Files<'_>) -> Vec<Credential> {
    let is_prompt = matches!(source, Source::Prompt);
    if is_prompt && !text.contains("@@ -") {
        return Vec::new();
    }
    let (plain, mut found) = (Stripped::uncoloured(text), Vec::new());
    find_anywhere(&plain.text, &mut found);
    find_in_configuration(&plain.text, source, files, &mut found);
    for credential in &mut found {
        credential.range = plain.restore(credential.range.clone());
    }
    // A terminal does not show the address of a hyperlink, but the model would see it.
    let may_have_link = plain.text.len() < text.len() && !is_prompt;
    if may_have_link && (text.contains("\x1b]") || text.contains("^[]")) {
        find_anywhere(text, &mut found);
    }
    merged(found)
}

/// `text` with each of its `credentials`, as [`find`] gave them, replaced.
pub fn apply(text: &str, credentials: &[Credential]) -> String {
    let (mut redacted, mut copied) = (String::with_capacity(text.len()), 0);
    for credential in credentials {
        redacted.extend([&text[copied..credential.range.start], &credential.mark()]);
        copied = credential.range.end;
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

fn find_in_configuration(
    text: &str,
    source: Source<'_>,
    files: Files<'_>,
    found: &mut Vec<Credential>,
) {
    let syntax = match source {
        Source::File(path) => Syntax::of_path(path),
        Source::Piped => Syntax::of_text(text),
        Source::Prompt | Source::Other => None,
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
        Source::File(_) | Source::Prompt | Source::Other => {
            quoted::find_in_environments(text, found)
        }
    }
    let hunks = hunks::find(text, files, found);
    match source {
        Source::Prompt => found.retain(|credential| hunks.hold(credential)),
        Source::Piped => {
            let settings = quoted::last_settings(text).into_iter();
            found.extend(settings.filter(|setting| !hunks.may_be_code(text, setting)));
        }
        Source::File(_) | Source::Other => {}
    }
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
