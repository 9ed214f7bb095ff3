//! Reads what a syntax tree would tell from the looks of lines and their indentation: for text with no
//! grammar, for what a grammar is not shown, and for files that are too many to parse.

use std::ops::Range;

use memchr::memmem;

use super::by_line::defined_by;
use super::{Definition, Kind, Language};
use crate::base::words::{is_among, is_name_byte, rarity};
use crate::code::file_type::FileType;
use crate::code::languages::naming::Naming;
use crate::code::languages::syntax::{PLAIN, Style, Syntax};
use crate::code::languages::text::string_length;
use crate::code::languages::text::words;

/// What stands for each byte of a string, once only the code of a text is left.
pub const STRING: u8 = b'"';
/// Only this much of a line may declare a name, and only lines that are nested less deeply.
const MAX_LINE_BYTES: usize = 300;
const MAX_NESTING: usize = 32;
/// Words that open a line which declares nothing.
const STATEMENTS: &str = "return if else elif elsif for while do end case switch try except finally \
    break continue goto throw raise yield await assert delete package pass default in not";
const DECLARING: &str = "let var val const local export type";

/// How the lines of one file are read.
#[derive(Clone, Copy)]
pub struct Reader {
    pub syntax: &'static Syntax,
    pub naming: &'static Naming,
    pub file_type: FileType,
    pub has_grammar: bool,
}

impl Reader {
    pub fn of(path: &str, text: &str) -> Self {
        const PROSE: Naming = Naming { comments: "<!--", import_words: "", ..Naming::PLAIN };
        const SETTINGS: Naming = Naming { comments: "// /* # <!--", ..PROSE };
        let language = Language::of(path, text);
        let syntax = language.map_or(&PLAIN, Language::syntax);
        let file_type =
            language.map_or_else(|| FileType::of(path), |it| FileType::Code(it.style()));
        let naming = match file_type {
            FileType::Code(_) => syntax.naming,
            _ if file_type.is_prose() => &PROSE,
            _ => &SETTINGS,
        };
        Self { syntax, naming, file_type, has_grammar: language.is_some() }
    }

    /// `text` with spaces for its comments and [`STRING`] for its strings. What is in doubt is code.
    pub fn code(self, text: &str) -> Vec<u8> {
        let (text, mut code, mut at) = (text.as_bytes(), text.as_bytes().to_vec(), 0);
        // An opening with no closing after it is code. Searching anew for each would be quadratic.
        let last = ["\"\"\"", "*/", "-->"].map(|it| (it, memmem::rfind(text, it.as_bytes())));
        while let Some(skipped) = text[at..].iter().position(|byte| b"\"'`/#-<".contains(byte)) {
            at += skipped;
            let rest = &text[at..];
            let length = match self.closing_of(text, at) {
                Some("") => string_length(rest),
                Some(closing) if !last.iter().any(|it| it.0 == closing && it.1 <= Some(at + 1)) => {
                    let end = memmem::find(&rest[1..], closing.as_bytes());
                    end.map_or(rest.len(), |end| 1 + end + closing.len())
                }
                _ => 0,
            };
            fill(
                &mut code[at..at + length],
                if b"\"'`".contains(&rest[0]) { STRING } else { b' ' },
            );
            at += length.max(1);
        }
        code
    }

    /// What closes the comment or the string that opens at `at`. It is empty for a string of one line.
    fn closing_of(self, text: &[u8], at: usize) -> Option<&'static str> {
        let (before, rest) = (text.get(at.wrapping_sub(1)).copied().unwrap_or(b'\n'), &text[at..]);
        match rest {
            [b'"' | b'\'' | b'`', ..] if self.file_type.is_prose() => return None,
            // An apostrophe may also be part of a word, or of a lifetime.
            [b'\'', ..] if is_name_byte(before) || b"&<".contains(&before) => return None,
            [b'"', b'"', b'"', ..] => return Some("\"\"\""),
            [b'"' | b'\'' | b'`', ..] => return Some(""),
            _ => {}
        }
        let opening = self.naming.comments.split(' ').find(|it| rest.starts_with(it.as_bytes()))?;
        let next = rest.get(opening.len()).copied().unwrap_or(b'\n');
        let stands_apart = next.is_ascii_whitespace() || opening.as_bytes().last() == Some(&next);
        match opening {
            "<!--" => Some("-->"),
            _ if !before.is_ascii_whitespace() || !stands_apart && opening != "//" => None,
            "/*" => Some("*/"),
            _ => Some("\n"),
        }
    }

    /// What `text` declares, but for the variables of its functions. Each has the lines indented under it.
    pub fn declared(self, text: &str) -> Vec<Definition> {
        let text = text.trim_start_matches('\u{feff}').trim_start_matches("<?php ");
        // The declarations that have not ended, and an import that has not, by their indentation.
        let (mut found, mut open, mut import) = (Vec::<Definition>::new(), Vec::new(), None);
        for (number, line) in (1..).zip(text.lines()).filter(|_| !self.file_type.is_prose()) {
            let code = line.trim_ascii_start();
            let indent = line.len() - code.len();
            let code = code[..code.floor_char_boundary(MAX_LINE_BYTES)].trim_ascii_end();
            if is_aside(code.as_bytes()) || import.is_some_and(|outer| indent > outer) {
                continue;
            }
            let is_closing =
                code.starts_with(['{', '}', ')', ']']) || matches!(code, "end" | "where");
            open.retain(|&(outer, _): &(usize, usize)| outer < indent + usize::from(is_closing));
            open.iter().for_each(|&(_, at)| found[at].lines.last = number);
            let is_in_function = open.iter().any(|&(_, at)| found[at].kind == Kind::Function);
            import = Some(indent).filter(|_| !is_in_function && self.naming.opens_import(code));
            if import.is_none()
                && open.len() < MAX_NESTING
                && let Some((name, kind)) =
                    self.declared_by(&line[..indent + code.len()], is_in_function)
            {
                let parent = open.last().map(|&(_, at)| at);
                open.push((indent, found.len()));
                found.push(Definition { parent, ..Definition::on_line(name, kind, number) });
            }
        }
        found
    }

    fn declared_by(self, line: &str, is_in_function: bool) -> Option<(&str, Kind)> {
        let defined = match self.file_type {
            // A call with a block looks like a signature, so inside a function it takes a keyword.
            FileType::Code(_) if is_in_function => defined_by(line.as_bytes(), Style::Keywords),
            FileType::Code(style) => defined_by(line.as_bytes(), style),
            _ => None,
        };
        let name = match &defined {
            Some(defined) => defined.name.clone(),
            None if is_in_function => return None,
            None => self.name_in(line.as_bytes())?,
        };
        let after = line.get(name.end..)?.trim_start();
        let kind = match defined {
            Some(defined) if defined.has_members => Kind::Type,
            Some(_) if !after.starts_with(['=', ':']) => Kind::Function,
            Some(_) if is_in_function => return None,
            Some(_) if after.contains('(') => Kind::Function,
            None if after.starts_with('(') && after.ends_with([';', ',']) => Kind::Prototype,
            None if after.starts_with('(') && !self.has_grammar => Kind::Function,
            None if line.starts_with([' ', '\t']) => Kind::Field,
            _ => Kind::Value,
        };
        let signs = if self.file_type.is_code() { self.naming.name_signs } else { b"-" };
        let is_in_name = |byte: &u8| is_name_byte(*byte) || signs.contains(byte);
        let start = name.start - line.bytes().take(name.start).rev().take_while(is_in_name).count();
        let length = line.bytes().skip(start).take_while(is_in_name).count();
        Some((line.get(start..name.end.max(start + length))?, kind))
    }

    /// The name in `Type name;`, `name: Type`, `"name": 1`, `name = 1`, `Type name(…)` and their kin.
    fn name_in(self, line: &[u8]) -> Option<Range<usize>> {
        let (mut words, mut at, mut angles) = (Vec::<Range<usize>>::new(), 0, 0);
        while let Some(&byte) = line.get(at) {
            let length = line[at..].iter().take_while(|&&byte| is_name_byte(byte)).count();
            match (byte, line.get(at + 1)) {
                _ if length > 0 && angles == 0 => words.push(at..at + length),
                (b'<', Some(b'-')) => break,
                (b'<', _) => angles += 1,
                _ if angles > 0 => angles -= i32::from(byte == b'>'),
                (b':', Some(b':')) | (b'[', Some(b']')) | (b'(', Some(b'*')) => at += 1,
                (b':', Some(&next)) if is_name_byte(next) && line[..at].ends_with(b" ") => {}
                _ if b"=:;,()[{".contains(&byte) && !words.is_empty() => break,
                _ => {}
            }
            at += length.max(1);
        }
        let word = |range: &Range<usize>| str::from_utf8(&line[range.clone()]).unwrap_or_default();
        let (end, is_code) = (line.get(at).copied(), self.file_type.is_code());
        let is_first =
            self.syntax.has_type_after_name || is_code && !self.has_grammar && end == Some(b'=');
        let mut named = words.iter().filter(|range| !is_among(word(range), DECLARING));
        let name = if is_first { named.next()? } else { named.next_back()? };
        // With a grammar, `name(…)` alone is a call, unless it has a body or is an enum's case.
        let is_alone = words.len() == 1 && !is_first && self.has_grammar && !line.ends_with(b"{");
        let is_declared = match end {
            _ if is_code && is_among(word(&words[0]), STATEMENTS) => false,
            _ if line[..name.start].ends_with(b".") => end == Some(b'='),
            _ if line[..name.start].ends_with(b"::") => matches!(end, Some(b'=' | b'(')),
            Some(b'(') => !is_alone || line[name.start].is_ascii_uppercase(),
            _ => end.is_some() || self.has_grammar,
        };
        (is_declared && !line[name.start].is_ascii_digit()).then(|| name.clone())
    }

    /// Where `line` has a name that is no definition: a quoted key or column, as in `"LIMIT": 1` and
    /// `t.integer "karma"`, or in code with no grammar the first word of an item, as in a table of SQL.
    pub fn key_on(self, line: &str) -> Option<Range<usize>> {
        if self.file_type.is_code() && !self.has_grammar {
            let start = line.len() - line.trim_start().len();
            let name = words(line).next().filter(|it| line[start..].starts_with(it))?;
            let is_item = rarity(name) > 0 || line.trim_end().ends_with(',');
            return is_item.then_some(start..start + name.len());
        }
        let (before, rest) = line.split_once(['"', '\''])?;
        let (name, start) = (rest.split_once(['"', '\''])?.0, before.len() + 1);
        let is_key = !self.file_type.is_prose() && !before.contains(['=', ':', '<']);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
        (is_key && is_name).then_some(start..start + name.len())
    }

    /// The variable that a line of a function's code declares, with a type or a keyword.
    pub fn variable(self, line: &[u8]) -> Option<Range<usize>> {
        let name = self.name_in(&line[..line.len().min(MAX_LINE_BYTES)])?;
        let (before, after) = (line[..name.start].trim_ascii(), line[name.end..].trim_ascii());
        let is_type = is_name_byte(*before.first()?)
            && before.iter().all(|&byte| is_name_byte(byte) || b" \t*".contains(&byte));
        (is_type && b"=;[:,".contains(after.first()?)).then_some(name)
    }
}

/// The words that SQL in `text` says are the names of columns.
pub fn columns_in(text: &str) -> impl Iterator<Item = &str> {
    let pairs = words(text).zip(words(text).skip(1));
    pairs.filter(|(before, _)| before.eq_ignore_ascii_case("column")).map(|(_, name)| name)
}

/// Whether a line is blank, a comment, an attribute or a directive, which says nothing of nesting.
fn is_aside(code: &[u8]) -> bool {
    match code {
        [b'#', rest @ ..] => !rest.starts_with(b"define"),
        [b'@', ..] => !code.ends_with(b";"),
        [] | [b'/', b'/' | b'*', ..] | [b'*'] | [b'*', b' ' | b'/', ..] | [b'-', b'-', ..] => true,
        _ => false,
    }
}

/// Writes over all but the line ends.
pub fn fill(code: &mut [u8], filler: u8) {
    for byte in code.iter_mut().filter(|byte| **byte != b'\n') {
        *byte = filler;
    }
}

/// How a byte of code changes the depth of brackets.
pub fn nesting(byte: u8) -> i32 {
    i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte))
}
