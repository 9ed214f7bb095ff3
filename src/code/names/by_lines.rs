//! Reads what a syntax tree would tell from the looks of lines and their indentation: for text with no
//! grammar, for what a grammar is not shown, and for files that are too many to parse.

use std::ops::Range;

use memchr::memmem;

use super::source::STRING;
use crate::base::lines::Lines;
use crate::base::words::{is_among, is_name_byte};
use crate::code::definitions::by_line::defined_by;
use crate::code::definitions::{Definition, Definitions, Kind, Language, Variable};
use crate::code::file_type::FileType;
use crate::code::languages::naming::Naming;
use crate::code::languages::syntax::Style;
use crate::code::languages::text::string_length;

/// Only this much of a line may declare a name, and only lines that are nested less deeply.
const MAX_LINE_BYTES: usize = 300;
const MAX_NESTING: usize = 32;
const MAX_IMPORT_LINES: usize = 200;
/// Words that open a line which declares nothing.
const STATEMENTS: &str = "return if else elif elsif for while do end case switch try except finally \
    break continue goto throw raise yield await assert delete package pass default in not";
const DECLARING: &str = "let var val const local export type";

/// How the lines of one file are read.
#[derive(Clone, Copy)]
pub struct Reader {
    pub language: Option<Language>,
    pub naming: &'static Naming,
    pub file_type: FileType,
}

/// A name that some line seems to declare.
pub struct Declared {
    pub name: Range<usize>,
    pub kind: Kind,
    /// From that line to the last that is indented under it.
    pub lines: Lines,
    pub indent: usize,
    pub parent: Option<usize>,
}

impl Reader {
    pub fn of(path: &str, text: &str) -> Self {
        const PROSE: Naming = Naming { comments: "<!--", import_words: "", ..Naming::PLAIN };
        const SETTINGS: Naming = Naming { comments: "// /* # <!--", ..PROSE };
        let (language, file_type) = (Language::of(path, text), FileType::of(path));
        let naming = match language {
            Some(language) => language.syntax().naming,
            None if file_type.is_code() => &Naming::PLAIN,
            None if file_type.is_prose() => &PROSE,
            None => &SETTINGS,
        };
        Self { language, naming, file_type }
    }

    pub fn is_code(self) -> bool {
        self.language.is_some() || self.file_type.is_code()
    }

    /// `text` with spaces for its comments and [`STRING`] for its strings.
    pub fn code(self, text: &str) -> Vec<u8> {
        let (text, mut code, mut at) = (text.as_bytes(), text.as_bytes().to_vec(), 0);
        // Once an opening has no closing, no later one has, and searching again would be quadratic.
        let mut unclosed = Vec::new();
        while let Some(skipped) = text[at..].iter().position(|byte| b"\"'`/#-<".contains(byte)) {
            at += skipped;
            let Some((opening, closing, filler)) = self.opening_at(text, at) else {
                at += 1;
                continue;
            };
            let rest = &text[at + opening..];
            let length = match closing {
                "" => string_length(&text[at..]),
                "\n" => opening + memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                _ if unclosed.contains(&closing) => opening,
                _ => match memmem::find(rest, closing.as_bytes()) {
                    Some(end) => opening + end + closing.len(),
                    None => {
                        unclosed.push(closing);
                        opening
                    }
                },
            };
            fill(&mut code[at..at + length], filler);
            at += length;
        }
        code
    }

    /// The length of what opens a comment or a string at `at`, what closes it, and what stands for it.
    /// In doubt it is code, which rules no word out.
    fn opening_at(self, text: &[u8], at: usize) -> Option<(usize, &'static str, u8)> {
        let (before, rest) = (text.get(at.wrapping_sub(1)).copied().unwrap_or(b'\n'), &text[at..]);
        if matches!(rest[0], b'"' | b'\'' | b'`') {
            // An apostrophe may also be part of a word, or of a lifetime.
            let is_apostrophe =
                rest[0] == b'\'' && (is_name_byte(before) || b"&<".contains(&before));
            return match () {
                _ if self.file_type.is_prose() || is_apostrophe => None,
                _ if rest.starts_with(b"\"\"\"") => Some((3, "\"\"\"", STRING)),
                _ => Some((1, "", STRING)),
            };
        }
        let mut openings = self.naming.comments.split(' ');
        let opening = openings.find(|opening| rest.starts_with(opening.as_bytes()))?;
        let next = rest.get(opening.len()).copied().unwrap_or(b'\n');
        let stands_apart = next.is_ascii_whitespace() || opening.as_bytes().last() == Some(&next);
        let closing = match opening {
            "<!--" => return Some((opening.len(), "-->", b' ')),
            _ if !before.is_ascii_whitespace() || !stands_apart && opening != "//" => return None,
            "/*" => "*/",
            _ => "\n",
        };
        Some((opening.len(), closing, b' '))
    }

    /// The statements of `code` that import. `text` is the same before it was blanked.
    pub fn imports(self, text: &str, code: &[u8]) -> Vec<Range<usize>> {
        let (mut statements, mut lines) = (Vec::new(), lines_of(code));
        while let Some(mut line) = lines.next() {
            let start = line.end - code[line.clone()].trim_ascii_start().len();
            let is_code = code.get(start).is_some_and(|&byte| byte != STRING);
            if !is_code || !self.naming.opens_import(text.get(start..line.end).unwrap_or_default())
            {
                continue;
            }
            let mut depth = 0;
            for _ in 0..MAX_IMPORT_LINES {
                depth += code[line.clone()].iter().map(|&byte| nesting(byte)).sum::<i32>();
                let goes_on = depth > 0 || code[line.clone()].trim_ascii_end().ends_with(b"\\");
                let Some(next) = (if goes_on { lines.next() } else { None }) else { break };
                line = next;
            }
            statements.push(start..line.end);
        }
        statements
    }

    /// What `text` declares, but for the variables of its functions.
    pub fn declared(self, text: &[u8]) -> Vec<Declared> {
        let mut found: Vec<Declared> = Vec::new();
        // The declarations that have not ended, and the indentation of an import that has not.
        let (mut open, mut import) = (Vec::<usize>::new(), None);
        for (number, line) in (1..).zip(lines_of(text)).filter(|_| !self.file_type.is_prose()) {
            let whole = text[line.clone()].trim_ascii_end();
            let code = whole.trim_ascii_start();
            let indent = whole.len() - code.len();
            if is_aside(code) || import.is_some_and(|outer| indent > outer) {
                continue;
            }
            let is_closing = b"{})]".contains(&code[0]) || code == b"end" || code == b"where";
            while open
                .pop_if(|&mut at| found[at].indent >= indent + usize::from(is_closing))
                .is_some()
            {}
            for &at in &open {
                found[at].lines.last = number;
            }
            let parent = open.last().copied();
            let is_in_function = open.iter().any(|&at| found[at].kind == Kind::Function);
            let code = &code[..code.len().min(MAX_LINE_BYTES)];
            let is_import = !is_in_function && self.naming.opens_import(as_text(code));
            import = Some(indent).filter(|_| is_import);
            if !is_import
                && open.len() < MAX_NESTING
                && let Some((name, kind)) = self.declared_by(whole, indent, is_in_function)
            {
                let name = line.start + name.start..line.start + name.end;
                open.push(found.len());
                found.push(Declared { name, kind, lines: Lines::one(number), indent, parent });
            }
        }
        found
    }

    fn declared_by(
        self,
        line: &[u8],
        indent: usize,
        is_in_function: bool,
    ) -> Option<(Range<usize>, Kind)> {
        let style = match self.file_type {
            FileType::Code(style) => Some(style),
            _ => self.language.map(Language::style),
        };
        let code = &line[indent..line.len().min(indent + MAX_LINE_BYTES)];
        // A call with a block looks like a signature, so inside a function it takes a keyword.
        let style = style.map(|style| if is_in_function { Style::Keywords } else { style });
        let (name, kind) = match style.and_then(|style| defined_by(line, style)) {
            Some(defined) if defined.has_members => (defined.name, Kind::Type),
            Some(defined) => {
                let after = line[defined.name.end..].trim_ascii_start();
                let is_value = after.starts_with(b"=") || after.starts_with(b":");
                match is_value && !after.contains(&b'(') {
                    _ if is_value && is_in_function => return None,
                    true => (defined.name, Kind::Value),
                    false => (defined.name, Kind::Function),
                }
            }
            None if is_in_function => return None,
            None => {
                let (name, is_function) = self.name_in(code)?;
                let kind = match (is_function, indent) {
                    (true, _)
                        if !code.ends_with(b"{")
                            && !code.ends_with(b":")
                            && self.language.is_some() =>
                    {
                        Kind::Prototype
                    }
                    (true, _) => Kind::Function,
                    (false, 0) => Kind::Value,
                    (false, _) => Kind::Field,
                };
                (indent + name.start..indent + name.end, kind)
            }
        };
        let signs = if self.is_code() { self.naming.name_signs } else { b"-" };
        let is_in_name = |byte: &&u8| is_name_byte(**byte) || signs.contains(byte);
        let before = line[..name.start].iter().rev().take_while(is_in_name).count();
        let after = line[name.end..].iter().take_while(is_in_name).count();
        Some((name.start - before..name.end + after, kind))
    }

    /// The name in `Type name;`, `name: Type`, `"name": 1`, `name = 1`, `Type name(…)` and their kin,
    /// and whether parameters follow it.
    fn name_in(self, code: &[u8]) -> Option<(Range<usize>, bool)> {
        let (mut words, mut at, mut angles) = (Vec::<Range<usize>>::new(), 0, 0);
        while let Some(&byte) = code.get(at) {
            let length = code[at..].iter().take_while(|&&byte| is_name_byte(byte)).count();
            match (byte, code.get(at + 1)) {
                _ if length > 0 && angles == 0 => words.push(at..at + length),
                (b'<', Some(b'-')) => break,
                (b'<', _) => angles += 1,
                (b'>', _) if angles > 0 => angles -= 1,
                _ if angles > 0 => {}
                (b':', Some(b':')) | (b'[', Some(b']')) | (b'(', Some(b'*')) => at += 1,
                (b':', Some(&next)) if is_name_byte(next) && code[..at].ends_with(b" ") => {}
                (b'=' | b':' | b';' | b',' | b'(' | b')' | b'[' | b'{', _) if at > 0 => break,
                _ => {}
            }
            at += length.max(1);
        }
        let (end, word) =
            (code.get(at).copied(), |range: &Range<usize>| as_text(&code[range.clone()]));
        if self.is_code() && is_among(word(words.first()?), STATEMENTS) {
            return None;
        }
        let is_first = match self.language {
            Some(language) => language.syntax().has_type_after_name,
            None => end == Some(b'=') && self.is_code(),
        };
        let mut named = words.iter().filter(|range| !is_among(word(range), DECLARING));
        let name = if is_first { named.next()? } else { named.next_back()? };
        let is_member = code[..name.start].ends_with(b".") || code[..name.start].ends_with(b"->");
        let is_function = end == Some(b'(');
        // With a grammar, `name(…)` alone is a call, unless it has a body or is an enum's case.
        let is_call = is_function
            && words.len() == 1
            && !is_first
            && self.language.is_some()
            && !code.ends_with(b"{")
            && !code[name.start].is_ascii_uppercase();
        let is_sentence = end.is_none() && self.language.is_none();
        let is_name = !code[name.start].is_ascii_digit() && !is_call && !is_sentence;
        (is_name && (!is_member || end == Some(b'='))).then(|| (name.clone(), is_function))
    }

    pub fn definitions(self, text: &str) -> Definitions {
        let definitions = self.declared(text.as_bytes()).into_iter().map(|it| {
            let name = text.get(it.name).unwrap_or_default();
            Definition::by_line(name, it.kind, it.lines, it.lines.first, it.parent)
        });
        Definitions::new(definitions.collect())
    }

    /// The variable that the statement at `line` of a function's `code` declares with a type or a keyword.
    pub fn variable(
        self,
        code: &[u8],
        line: Range<usize>,
        scope_end: usize,
    ) -> Option<Variable<usize>> {
        let start = line.end - code[line.clone()].trim_ascii_start().len();
        let statement = &code[start..line.end.min(start + MAX_LINE_BYTES)];
        let (name, is_function) = self.name_in(statement)?;
        let (before, after) = (&statement[..name.start], statement[name.end..].trim_ascii_start());
        let is_type = before.first().is_some_and(|&byte| is_name_byte(byte))
            && before.iter().all(|&byte| is_name_byte(byte) || b" \t*<>,:".contains(&byte));
        let is_declared = is_type && after.first().is_some_and(|byte| b"=;[:".contains(byte));
        let name = start + name.start..start + name.end;
        (is_declared && !is_function).then_some(Variable {
            name,
            declaration: start..line.end,
            scope_end,
        })
    }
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

fn lines_of(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut preambles =
        ["\u{feff}", "<?php "].into_iter().filter(|it| text.starts_with(it.as_bytes()));
    let mut start = preambles.next().map_or(0, str::len);
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

/// As much of `bytes` as is UTF-8.
fn as_text(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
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
