//! In a configuration file, the value of a key that is named for a password, a secret or a token.
//!
//! The text may be a part of the file, or a diff of it, so nothing is parsed. A setting is a `:` or
//! an `=` with a name before it, which also finds those in comments and in connection strings.

use std::ops::Range;

use super::names::{self, Role};
use super::settings::{ConfigLine, Key, Value, first_name, is_blank, literal_within};
use super::syntax::Syntax;
use super::{Credential, values};

/// How far a `value` is looked for above the `name` that makes it a credential.
const MAX_LINES_BEFORE_NAME: usize = 8;

/// Adds the credentials in some `lines` of `text`.
pub fn find(
    text: &str,
    lines: impl IntoIterator<Item = Range<usize>>,
    syntax: Syntax,
    found: &mut Vec<Credential>,
) {
    let mut scanner = SettingScanner::new(syntax, found);
    for line in lines {
        scanner.read(&ConfigLine::new(text, line));
    }
}

/// Adds the credentials in all of `text`. A setting matters only if a name has a telling stem, so
/// reading skips to the next such line whenever no value is awaited.
pub fn find_in_whole(text: &str, syntax: Syntax, found: &mut Vec<Credential>) {
    let mut scanner = SettingScanner::new(syntax, found);
    let mut at = 0;
    while let Some(stem) = names::next_stem(&text[at..]) {
        let (read, stem) = (at, at + stem);
        let line_start =
            |end: usize| text[read..end].rfind('\n').map_or(read, |newline| read + newline + 1);
        at = line_start(stem);
        if ["name", "Name", "key", "Key"].iter().any(|key| text[at..stem].contains(key)) {
            for _ in 0..MAX_LINES_BEFORE_NAME {
                at = line_start(at.saturating_sub(1).max(read));
            }
        }
        if at > read {
            scanner.entry = Entry::Empty;
        }
        for line in super::lines(text, at..text.len()) {
            scanner.read(&ConfigLine::new(text, line.clone()));
            at = text.len().min(line.end + 1);
            let is_idle =
                scanner.open.is_none() && scanner.announced.is_none() && scanner.parent.is_none();
            if is_idle && at > stem {
                break;
            }
        }
    }
}

struct SettingScanner<'f> {
    syntax: Syntax,
    /// The role of the latest `name: X` or `variable "X"`, which a `value` or `default` takes on.
    announced: Option<Role>,
    /// The role of the key before this one, if that opened a map, which a `value` takes on too.
    parent: Option<Role>,
    open: Option<Open>,
    entry: Entry,
    found: &'f mut Vec<Credential>,
}

/// What has been read of the map that the scanner is in, which may pair a `name` with a `value`.
enum Entry {
    Empty,
    Named,
    /// The value came first. `end` is its end in the whole text, and `indent` that of its line.
    Valued {
        value: String,
        is_quoted: bool,
        end: usize,
        indent: usize,
    },
}

/// A setting whose value goes on in the lines below its key.
#[derive(Clone, Copy)]
struct Open {
    role: Role,
    indent: usize,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The value is the lines that are indented below the key.
    Block,
    /// The value runs up to these quotes.
    Quoted(&'static str),
    /// One value follows, or one on each line.
    Items,
    /// Values follow up to a closing bracket.
    List,
}

impl<'f> SettingScanner<'f> {
    fn new(syntax: Syntax, found: &'f mut Vec<Credential>) -> Self {
        Self { syntax, announced: None, parent: None, open: None, entry: Entry::Empty, found }
    }

    fn read(&mut self, line: &ConfigLine) {
        let is_outside = matches!(self.entry, Entry::Valued { indent, .. } if line.indent < indent);
        if is_outside || line.starts_item || line.text.starts_with(['[', '@']) {
            self.end_entry();
        }
        let mut at = 0;
        // What a hunk leaves open may have ended before the next.
        if let Some(open) = self.open.take().filter(|_| !line.text.starts_with("@@ ")) {
            at = self.read_on(line, open);
        }
        if let Some(rest) = line.text.strip_prefix("variable \"") {
            self.announced = rest.split('"').next().and_then(Role::of);
        }
        let spaced_name = match self.syntax {
            Syntax::Spaced => Some(0),
            Syntax::Dockerfile => after_env(line.text),
            _ => None,
        };
        if let Some((name, value)) = spaced_name.and_then(|at| Value::after_space(line.text, at))
            && let Some(role) = Role::of(name)
        {
            self.judge(line, value, role);
        }
        while let Some(next) = memchr::memchr2(b':', b'=', &line.text.as_bytes()[at..]) {
            self.pass(line, at..at + next);
            at = self.read_setting(line, at + next);
        }
        self.pass(line, at..line.text.len());
    }

    /// Passes over some `bytes` of `line`, in which a map may end.
    fn pass(&mut self, line: &ConfigLine, mut bytes: Range<usize>) {
        if let Entry::Valued { end, .. } = self.entry {
            bytes.start = bytes.start.max(end.saturating_sub(line.offset));
        }
        if line.text.get(bytes).is_some_and(|passed| passed.contains('}')) {
            self.end_entry();
        }
    }

    fn end_entry(&mut self) {
        if matches!(std::mem::replace(&mut self.entry, Entry::Empty), Entry::Valued { .. }) {
            self.announced = None;
        }
    }

    /// Reads what `line` adds to an `open` value, and returns where to go on from.
    fn read_on(&mut self, line: &ConfigLine, open: Open) -> usize {
        let (end, goes_on) = match open.form {
            Form::Items | Form::List => return self.read_items(line, 0, open),
            Form::Block if line.indent <= open.indent => return 0,
            Form::Block => (line.text.len(), true),
            Form::Quoted(quote) => {
                line.text.find(quote).map_or((line.text.len(), true), |end| (end, false))
            }
        };
        self.judge(line, Value { range: 0..end, quote: None }, open.role);
        self.open = Some(open).filter(|_| goes_on);
        0
    }

    /// Reads values from `at` for as long as there is nothing else, and returns where they end.
    fn read_items(&mut self, line: &ConfigLine, mut at: usize, mut open: Open) -> usize {
        let mut rest = line.text[at..].trim_start();
        if let (Form::Items, Some(inner)) = (open.form, rest.strip_prefix('[')) {
            // A bracket at the margin heads an INI section.
            if at == 0 && line.indent <= open.indent && !is_blank(inner) && !inner.starts_with('"')
            {
                return at;
            }
            (open.form, rest) = (Form::List, inner);
        }
        while !is_blank(rest) {
            let (start, is_list) = (line.text.len() - rest.len(), open.form == Form::List);
            let Some((item, after)) = Value::item(line.text, start, is_list) else { return at };
            let is_bare = item.quote.is_none();
            let inner_key = line.text[item.range.clone()].split_once(['=', ':']);
            if inner_key.is_some_and(|(name, _)| Role::of(name).is_some())
                || (is_bare && !is_list && line.indent <= open.indent)
                || (is_bare && self.syntax == Syntax::Terraform)
            {
                return at;
            }
            // `[db_password]` is a placeholder.
            let may_be_name = is_bare && is_list && open.role == Role::Password;
            self.judge(line, item, if may_be_name { Role::Token } else { open.role });
            at = line.text.len() - after.len();
            rest = after.strip_prefix(',').unwrap_or(after);
        }
        self.open = Some(open);
        line.text.len() - rest.len()
    }

    /// Reads the setting around `separator`, if there is one, and returns where to go on from.
    fn read_setting(&mut self, line: &ConfigLine, separator: usize) -> usize {
        let start = separator + 1;
        let Some(mut key) = Key::before(line.text, separator) else { return start };
        key.starts_line &= !matches!(self.syntax, Syntax::Dockerfile | Syntax::Xml);
        let Some(role) = self.role(line, separator, &key) else { return start };
        let open = |form| Open { role, indent: line.indent, form };
        let rest = line.text[start..].trim_start();
        if is_blank(rest) || rest.starts_with('{') {
            self.parent = Some(role);
        }
        if is_blank(rest) || rest.starts_with('[') {
            let end = self.read_items(line, start, open(Form::Items));
            if end > start {
                return end;
            }
        }
        let value = Value::after(line.text, separator, &key);
        match (value.quote, &line.text[value.range.clone()]) {
            (None, "|" | "|-" | "|+" | ">" | ">-" | ">+" | "\\") => {
                self.open = Some(open(Form::Block))
            }
            (Some(quote @ ("\"\"\"" | "'''")), _) if value.range.end == line.text.len() => {
                self.open = Some(open(Form::Quoted(quote)));
            }
            _ => {}
        }
        let (is_spaced, end) = (value.range.start > start, value.range.end);
        if value.quote.is_some() || !is_spaced || self.syntax != Syntax::Terraform {
            self.judge(line, value, role);
        }
        // The rest of a line may be a map, with settings of its own.
        if key.starts_line { start } else { end }
    }

    /// The role of the value after `separator`, by its `key` or by a name before it.
    fn role(&mut self, line: &ConfigLine, separator: usize, key: &Key) -> Option<Role> {
        let parent = self.parent.take();
        match key.name {
            "name" | "Name" | "key" | "Key" | "ParameterKey" => {
                self.announced = Role::of(first_name(&line.text[separator + 1..]));
                match (&mut self.entry, self.announced) {
                    (Entry::Valued { value, is_quoted, end, .. }, Some(role)) => {
                        // A value is judged once, however many names follow it.
                        let value = std::mem::take(value);
                        self.found.extend(credential(&value, *end, *is_quoted, role));
                    }
                    (Entry::Valued { .. }, None) => {}
                    _ => self.entry = Entry::Named,
                }
                None
            }
            "value" | "Value" | "ParameterValue" | "default" => {
                let role = self.announced.take().or(parent);
                if role.is_none() && matches!(self.entry, Entry::Empty) {
                    let Value { range, quote } = Value::after(line.text, separator, key);
                    let (end, value) = (line.offset + range.end, line.text[range].to_owned());
                    self.entry = Entry::Valued {
                        value,
                        is_quoted: quote.is_some(),
                        end,
                        indent: line.indent,
                    };
                }
                role
            }
            _ => Role::of(key.name),
        }
    }

    fn judge(&mut self, line: &ConfigLine, Value { range, quote }: Value, role: Role) {
        let end = line.offset + range.end;
        self.found.extend(credential(&line.text[range], end, quote.is_some(), role));
    }
}

/// The credential in a `value` that ends at `end` of the whole text, if there is one.
fn credential(value: &str, end: usize, is_quoted: bool, role: Role) -> Option<Credential> {
    let (literal, start) = (literal_within(value, 0..value.len()), end - value.len());
    let is_credential =
        if is_quoted { values::is_quoted_credential } else { values::is_credential };
    let range = start + literal.start..start + literal.end;
    is_credential(&value[literal], role).then(|| Credential { range, kind: role.kind() })
}

/// Where the name starts in a Dockerfile's `ENV name value`.
fn after_env(line: &str) -> Option<usize> {
    let (instruction, rest) = line.split_once([' ', '\t'])?;
    instruction.eq_ignore_ascii_case("ENV").then_some(line.len() - rest.trim_start().len())
}
