//! In a configuration file, the value of a key that is named for a password, a secret or a token.
//!
//! The text may be a part of the file, or a diff of it, so nothing is parsed. A setting is a `:` or
//! an `=` with a name before it, which also finds those in comments and in connection strings.

use std::ops::Range;

use super::names::{self, Role};
use super::settings::{ConfigLine, Key, Value, first_name, is_blank, literal_within};
use super::syntax::Syntax;
use super::{Credential, values};

/// Adds the credentials in some `lines` of `text`.
pub fn find(
    text: &str,
    lines: impl IntoIterator<Item = Range<usize>>,
    syntax: Syntax,
    found: &mut Vec<Credential>,
) {
    let mut scanner = SettingScanner { syntax, announced: None, parent: None, open: None, found };
    for line in lines {
        scanner.read(&ConfigLine::new(text, line));
    }
}

/// Adds the credentials in all of `text`. A setting matters only if a name has a telling stem, so
/// reading skips to the next such line whenever no value is awaited.
pub fn find_in_whole(text: &str, syntax: Syntax, found: &mut Vec<Credential>) {
    let mut scanner = SettingScanner { syntax, announced: None, parent: None, open: None, found };
    let mut at = 0;
    while let Some(stem) = names::next_stem(&text[at..]) {
        at += text[at..at + stem].rfind('\n').map_or(0, |end| end + 1);
        for line in super::lines(text, at..text.len()) {
            scanner.read(&ConfigLine::new(text, line.clone()));
            at = text.len().min(line.end + 1);
            if scanner.open.is_none() && scanner.announced.is_none() && scanner.parent.is_none() {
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
    found: &'f mut Vec<Credential>,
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

impl SettingScanner<'_> {
    fn read(&mut self, line: &ConfigLine) {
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
            at = self.read_setting(line, at + next);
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
        let Some(role) = self.role(&key, &line.text[start..]) else { return start };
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

    /// The role of the `value` of a `key`, by its own name or by one before it.
    fn role(&mut self, key: &Key, value: &str) -> Option<Role> {
        let parent = self.parent.take();
        match key.name {
            "name" | "Name" | "key" | "Key" | "ParameterKey" => {
                self.announced = Role::of(first_name(value));
                None
            }
            "value" | "Value" | "ParameterValue" | "default" => self.announced.take().or(parent),
            _ => Role::of(key.name),
        }
    }

    fn judge(&mut self, line: &ConfigLine, value: Value, role: Role) {
        let literal = literal_within(line.text, value.range);
        let is_credential = if value.quote.is_some() {
            values::is_quoted_credential
        } else {
            values::is_credential
        };
        if is_credential(&line.text[literal.clone()], role) {
            let range = line.offset + literal.start..line.offset + literal.end;
            self.found.push(Credential { range, kind: role.kind() });
        }
    }
}

/// Where the name starts in a Dockerfile's `ENV name value`.
fn after_env(line: &str) -> Option<usize> {
    let (instruction, rest) = line.split_once([' ', '\t'])?;
    instruction.eq_ignore_ascii_case("ENV").then_some(line.len() - rest.trim_start().len())
}
