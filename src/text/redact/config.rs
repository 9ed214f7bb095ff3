//! In a configuration file, the value of a key that is named for a password, a secret or a token.
//!
//! The text may be a part of the file, or a diff of it, so nothing is parsed. A setting is a `:` or
//! an `=` with a name before it, which also finds those in comments and in connection strings.

use std::ops::Range;

use super::names::Role;
use super::{Credential, values, words};

const LITERAL_EXTENSIONS: [&str; 18] = [
    "cfg",
    "cnf",
    "conf",
    "credentials",
    "env",
    "envrc",
    "gitconfig",
    "ini",
    "json",
    "json5",
    "jsonc",
    "npmrc",
    "properties",
    "pypirc",
    "tfstate",
    "toml",
    "yaml",
    "yml",
];
const TERRAFORM_EXTENSIONS: [&str; 3] = ["hcl", "tf", "tfvars"];
/// A copy or a template of a file has one of these after its own extension.
const COPY_EXTENSIONS: [&str; 11] =
    ["backup", "bak", "dist", "erb", "example", "j2", "local", "old", "orig", "sample", "template"];
const LONGEST_NAME: usize = 128;
/// The longer come first. An escaped one belongs to JSON inside a string.
const QUOTES: [&str; 5] = ["\"\"\"", "'''", "\\\"", "\"", "'"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// A value without quotes is text.
    Literal,
    /// A value without quotes is an expression.
    Terraform,
}

impl Syntax {
    /// The syntax of the file at `path`, if it is a configuration file.
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next()?.trim_end_matches('~').to_ascii_lowercase();
        let extension = name.rsplit('.').find(|piece| !COPY_EXTENSIONS.contains(piece))?;
        if TERRAFORM_EXTENSIONS.contains(&extension) {
            Some(Self::Terraform)
        } else if LITERAL_EXTENSIONS.contains(&extension) || name.starts_with(".env.") {
            Some(Self::Literal)
        } else {
            None
        }
    }
}

/// Adds the credentials in some `lines` of `text`.
pub fn find(text: &str, lines: Range<usize>, syntax: Syntax, found: &mut Vec<Credential>) {
    let mut reader = Reader { syntax, announced: None, block: None, found };
    let mut offset = lines.start;
    for line in text[lines].split_inclusive('\n') {
        reader.read(&Line::new(line, offset));
        offset += line.len();
    }
}

/// A line less its margin, and less the colour and spaces at its end.
struct Line<'t> {
    text: &'t str,
    /// Where `text` starts in the whole text.
    offset: usize,
    /// The width of the margin: a diff's signs, the indent and a list's dash.
    indent: usize,
}

impl<'t> Line<'t> {
    fn new(line: &'t str, offset: usize) -> Self {
        let (mut start, mut indent) = (0, 0);
        while let Some(byte) = line.as_bytes().get(start) {
            if let Some(length) = words::colour_length(&line.as_bytes()[start..]) {
                start += length;
            } else if b" \t+-".contains(byte) {
                (start, indent) = (start + 1, indent + 1);
            } else {
                break;
            }
        }
        let mut text = line[start..].trim_end();
        while let Some(rest) = words::without_last_colour(text.as_bytes()) {
            text = text[..rest.len()].trim_end();
        }
        Self { text, offset: offset + start, indent }
    }
}

struct Reader<'f> {
    syntax: Syntax,
    /// The role of the latest `name: X` or `variable "X"`, which a `value` or `default` takes on.
    announced: Option<Role>,
    /// The role and the indent of a YAML key whose value is the lines below it.
    block: Option<(Role, usize)>,
    found: &'f mut Vec<Credential>,
}

impl Reader<'_> {
    fn read(&mut self, line: &Line) {
        match self.block {
            Some((role, indent)) if line.indent > indent => {
                self.judge(line, 0..line.text.len(), role);
            }
            _ => self.block = None,
        }
        if let Some(rest) = line.text.strip_prefix("variable \"") {
            self.announced = rest.split('"').next().and_then(Role::of);
        }
        let mut at = 0;
        while let Some(next) = memchr::memchr2(b':', b'=', &line.text.as_bytes()[at..]) {
            at = self.read_setting(line, at + next);
        }
    }

    /// Reads the setting around `separator`, if there is one, and returns where to go on from.
    fn read_setting(&mut self, line: &Line, separator: usize) -> usize {
        let Some(key) = Key::before(line.text, separator) else { return separator + 1 };
        let role = match key.name {
            "name" | "Name" | "key" | "Key" | "ParameterKey" => {
                self.announced = Role::of(name_after(line.text, separator));
                None
            }
            "value" | "Value" | "ParameterValue" | "default" => self.announced.take(),
            _ => Role::of(key.name),
        };
        let Some(role) = role else { return separator + 1 };
        let value = Value::after(line.text, separator, &key);
        if matches!(&line.text[value.range.clone()], "|" | "|-" | "|+" | ">" | ">-" | ">+") {
            self.block = Some((role, line.indent));
        }
        let is_spaced = value.range.start > separator + 1;
        if value.is_quoted || !is_spaced || self.syntax == Syntax::Literal {
            self.judge(line, value.range.clone(), role);
        }
        // The rest of a line may be a map, with settings of its own.
        if key.starts_line { separator + 1 } else { value.range.end }
    }

    fn judge(&mut self, line: &Line, value: Range<usize>, role: Role) {
        let literal = literal_within(line.text, value);
        if values::is_credential(&line.text[literal.clone()], role) {
            let range = line.offset + literal.start..line.offset + literal.end;
            self.found.push(Credential { range, kind: role.kind() });
        }
    }
}

struct Key<'t> {
    name: &'t str,
    starts_line: bool,
}

impl<'t> Key<'t> {
    fn before(line: &'t str, separator: usize) -> Option<Self> {
        let spaced = line[..separator].trim_end();
        let end = without_last_quote(spaced).unwrap_or(spaced);
        let length = end.bytes().rev().take(LONGEST_NAME).take_while(|&b| is_in_name(b)).count();
        let (lead, name) = end.split_at(end.len() - length);
        let is_quoted = end.len() < spaced.len();
        let lead = if is_quoted { without_last_quote(lead)? } else { lead };
        let starts_line = matches!(lead, "" | "\u{feff}" | "export ");
        // `arn:aws:secretsmanager:secret:name` is no chain of settings.
        let is_joint = line[separator..].starts_with(':') && !line[separator..].starts_with(": ");
        if name.is_empty() || (is_joint && !is_quoted && !starts_line) {
            return None;
        }
        Some(Self { name, starts_line: starts_line && !is_quoted })
    }
}

fn without_last_quote(text: &str) -> Option<&str> {
    QUOTES.iter().find_map(|quote| text.strip_suffix(quote))
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The name that is the value of the setting at `separator`.
fn name_after(line: &str, separator: usize) -> &str {
    let rest = line[separator + 1..].trim_start().trim_start_matches(['"', '\'']);
    &rest[..rest.bytes().take(LONGEST_NAME).take_while(|&byte| is_in_name(byte)).count()]
}

struct Value {
    /// Without its quotes.
    range: Range<usize>,
    is_quoted: bool,
}

impl Value {
    fn after(line: &str, separator: usize, key: &Key) -> Self {
        let rest = without_anchor(line[separator + 1..].trim_start());
        let start = line.len() - rest.len();
        if let Some(quote) = QUOTES.into_iter().find(|quote| rest.starts_with(quote)) {
            let start = start + quote.len();
            return Self {
                range: start..start + quoted_length(&line[start..], quote),
                is_quoted: true,
            };
        }
        let length = if key.starts_line { length_to_comment(rest) } else { inner_length(rest) };
        Self { range: start..start + length, is_quoted: false }
    }
}

/// In YAML, `&name` or `!!str` may stand before a value.
fn without_anchor(value: &str) -> &str {
    let Some(marked) = value.strip_prefix('&').or(value.strip_prefix("!!")) else { return value };
    let name = marked.bytes().take_while(|&byte| is_in_name(byte)).count();
    marked[name..].strip_prefix(' ').map_or(value, str::trim_start)
}

/// How much of `rest` comes before the closing `quote`.
fn quoted_length(rest: &str, quote: &str) -> usize {
    let (bytes, mut at) = (rest.as_bytes(), 0);
    while at < bytes.len() {
        match &bytes[at..] {
            [b'\\', ..] if quote.starts_with('"') => at += 2,
            [b'\'', b'\'', ..] if quote == "'" => at += 2,
            closing if closing.starts_with(quote.as_bytes()) => return at,
            _ => at += 1,
        }
    }
    rest.len()
}

fn length_to_comment(rest: &str) -> usize {
    let comment = [" #", "\t#", " ;", " //"].iter().filter_map(|opening| rest.find(opening)).min();
    rest[..comment.unwrap_or(rest.len())].trim_end().len()
}

/// The length of a bare value that shares its line with more: a list, a map or a string. One
/// that opens a list or a map is left to be read as settings.
fn inner_length(rest: &str) -> usize {
    if rest.starts_with(['{', '[']) {
        return 0;
    }
    let mut end = rest.len();
    for (at, c) in rest.char_indices() {
        let starts_next = matches!(c, ';' | '&' | ',') && starts_a_setting(&rest[at + 1..]);
        if starts_next || c <= ' ' || matches!(c, '"' | '\'' | '`' | '\\') {
            end = at;
            break;
        }
    }
    let value = rest[..end].trim_end_matches([',', ';']);
    let is_bracketed = value.contains(['{', '[', '(']);
    if is_bracketed { value.len() } else { value.trim_end_matches(['}', ']', ')']).len() }
}

fn starts_a_setting(text: &str) -> bool {
    let name = text.bytes().take(LONGEST_NAME).take_while(|&b| is_in_name(b) || b == b' ').count();
    name > 0 && text[name..].starts_with(['=', ':'])
}

/// The part of a value that may be a credential: all of it, unless it is `Bearer X` or
/// `${NAME:-X}`.
fn literal_within(line: &str, value: Range<usize>) -> Range<usize> {
    let text = &line[value.clone()];
    for scheme in ["Bearer ", "Basic ", "Token ", "token "] {
        if text.strip_prefix(scheme).is_some_and(values::is_generated) {
            return value.start + scheme.len()..value.end;
        }
    }
    let variable = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    match variable.and_then(|variable| variable.split_once(':')) {
        Some((name, default))
            if name != "env" && !default.starts_with('?') && !default.contains(':') =>
        {
            let default = default.strip_prefix(['-', '=']).unwrap_or(default);
            value.end - 1 - default.len()..value.end - 1
        }
        _ => value,
    }
}
