//! A heading is the line that opens a definition or a section. It is told by its looks alone,
//! which takes no grammar and works in most languages.

use std::ops::Range;

use crate::base::file_name::{file_name, split_extension};
use crate::base::words::{is_among, is_name_byte};

/// Only this much of a line is looked at.
const LONGEST_HEADING: usize = 300;

/// How a text marks its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A keyword opens every definition.
    Keywords,
    /// A function may also be only `type name(…)`, as in C.
    Signatures,
    Prose,
    Plain,
}

impl Style {
    pub fn of(path: &str) -> Self {
        let extension = split_extension(file_name(path)).1.to_ascii_lowercase();
        let signatures = "c h cc cpp cxx hpp hh hxx cu m mm java cs js jsx mjs cjs ts tsx mts cts \
            vue svelte dart groovy d sh bash zsh glsl hlsl";
        let keywords = "py pyi pyx rs go rb php kt kts swift scala ex exs lua pl pm jl zig nim vim \
            proto sol cr gd fish ps1 tcl wgsl graphql f90";
        if path.contains("://") {
            Self::Prose
        } else if is_among(&extension, signatures) {
            Self::Signatures
        } else if is_among(&extension, keywords) {
            Self::Keywords
        } else if is_among(&extension, "md mdx markdown rst txt adoc pdf docx odt pptx xlsx epub") {
            Self::Prose
        } else {
            Self::Plain
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defined {
    /// Where its name is in the line.
    pub name: Range<usize>,
    /// It is a type or a module, whose members are definitions in their own right.
    pub has_members: bool,
}

/// What a line of code defines.
pub fn defined_by(line: &[u8], style: Style) -> Option<Defined> {
    let line = line[..line.len().min(LONGEST_HEADING)].trim_ascii_end();
    let mut word = word_at(line, line.len() - line.trim_ascii_start().len());
    if line[word.start..].starts_with(b"#define") {
        return named(word_at(line, word.start + "#define".len()), false);
    }
    let mut is_exported = false;
    loop {
        let next = word_at(line, skip_brackets(line, word.end));
        match &line[word.clone()] {
            b"def" | b"fn" | b"func" | b"function" | b"fun" | b"sub" | b"proc" | b"defp"
            | b"defmacro" | b"macro_rules" | b"cdef" | b"cpdef" | b"subroutine"
                if !next.is_empty() =>
            {
                return named(last_member(line, next), false);
            }
            b"class" | b"trait" | b"interface" | b"module" | b"namespace" | b"object"
            | b"record" | b"type" | b"protocol" | b"extension" | b"defmodule" | b"message"
            | b"service" | b"mod" | b"contract"
                if !next.is_empty() =>
            {
                return named(next, true);
            }
            b"impl" => return named(implemented_type(line, next), true),
            b"struct" | b"enum" | b"union" if !declares_variable(line, next.end) => {
                return named(next, true);
            }
            b"const" | b"let" | b"var" | b"val" | b"static" if is_assigned(line, next.end) => {
                let is_one_line = line.ends_with(b";") && !is_exported;
                return if is_one_line { None } else { named(next, false) };
            }
            b"pub" | b"export" => is_exported = true,
            b"default" | b"async" | b"static" | b"public" | b"private" | b"protected"
            | b"final" | b"abstract" | b"const" | b"unsafe" | b"extern" | b"open" | b"internal"
            | b"override" | b"sealed" | b"data" | b"inline" | b"local" | b"typedef"
            | b"declare" | b"partial" | b"suspend" | b"case" | b"mutating" => {}
            _ if style == Style::Signatures => return signature(line),
            _ => return None,
        }
        word = next;
    }
}

fn named(name: Range<usize>, has_members: bool) -> Option<Defined> {
    if name.is_empty() { None } else { Some(Defined { name, has_members }) }
}

/// The name that stands at `at` after any spaces. It is empty if something else does.
fn word_at(line: &[u8], at: usize) -> Range<usize> {
    let start = line.len() - line[at..].trim_ascii_start().len();
    let len = line[start..].iter().take_while(|&&byte| is_name_byte(byte) || byte == b'$').count();
    start..start + len
}

/// Passes what may follow a keyword: `pub(crate)`, `impl<T>`, `func (s *Server)`, `function*`.
fn skip_brackets(line: &[u8], at: usize) -> usize {
    let (open, close) = match line[at..].trim_ascii_start().first() {
        Some(b'(') => (b'(', b')'),
        Some(b'<') => (b'<', b'>'),
        _ => return at + usize::from(matches!(line.get(at), Some(b'!' | b'*'))),
    };
    let mut depth = 0;
    for (offset, &byte) in line[at..].iter().enumerate() {
        depth += i32::from(byte == open) - i32::from(byte == close);
        if byte == close && depth == 0 {
            return at + offset + 1;
        }
    }
    at
}

/// The `name` of `self.name` or `M.name`.
fn last_member(line: &[u8], word: Range<usize>) -> Range<usize> {
    match line.get(word.end) {
        Some(b'.') => word_at(line, word.end + 1),
        _ => word,
    }
}

fn implemented_type(line: &[u8], first: Range<usize>) -> Range<usize> {
    memchr::memmem::find(line, b" for ").map_or(first, |at| word_at(line, at + " for ".len()))
}

/// Whether `struct name` goes on as a C variable or function of that type.
fn declares_variable(line: &[u8], after_name: usize) -> bool {
    let next = &line[word_at(line, after_name)];
    let is_clause = matches!(next, b"" | b"implements" | b"where" | b"final");
    !is_clause || line[after_name..].trim_ascii_start().starts_with(b"*")
}

fn is_assigned(line: &[u8], after_name: usize) -> bool {
    matches!(line[after_name..].trim_ascii_start(), [b'=', ..] | [b':', b' ', ..])
}

/// `static int name(…)`, `name(…) {` or `Type::name(…)`, but no call and no declaration.
fn signature(line: &[u8]) -> Option<Defined> {
    let before = line[..memchr::memchr(b'(', line)?].trim_ascii_end();
    let len = before.iter().rev().take_while(|&&byte| is_name_byte(byte)).count();
    let name = before.len() - len..before.len();
    let first = word_at(line, 0);
    let is_statement = matches!(
        &line[first.clone()],
        b"" | b"if"
            | b"else"
            | b"for"
            | b"while"
            | b"do"
            | b"switch"
            | b"case"
            | b"catch"
            | b"try"
            | b"return"
            | b"throw"
            | b"new"
            | b"await"
            | b"yield"
            | b"using"
            | b"import"
    );
    let is_type = before.iter().all(|&byte| is_name_byte(byte) || b" \t*&<>,:[]~?".contains(&byte));
    let is_alone = first == name;
    let is_opened = !is_alone || first.start == 0 || line.ends_with(b"{");
    if is_statement || !is_type || !is_opened || line.ends_with(b";") {
        return None;
    }
    let is_test_suite = is_alone && &line[first] == b"describe";
    named(name, is_test_suite)
}

/// The depth of the section that a line of prose opens. `next` may underline it.
pub fn section_depth(line: &str, next: &str) -> Option<usize> {
    let marks = line.bytes().take_while(|byte| b"#=".contains(byte)).count();
    if (1..=6).contains(&marks) && line[marks..].starts_with(' ') {
        return Some(marks);
    }
    if ["[page ", "[slide ", "[sheet "].iter().any(|mark| line.starts_with(mark)) {
        return Some(7);
    }
    let rule = next.trim_end().as_bytes();
    let depth = b"*=-~^".iter().position(|mark| rule.first() == Some(mark))?;
    let is_rule = rule.len() >= 3 && rule.iter().all(|&mark| mark == rule[0]);
    let is_title = line.contains(char::is_alphanumeric) && line.chars().count() <= rule.len() + 8;
    if is_rule && is_title { Some(depth) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(line: &str) -> Option<&str> {
        defined_by(line.as_bytes(), Style::Signatures).map(|defined| &line[defined.name])
    }

    #[test]
    fn definitions_are_told_by_their_looks() {
        for line in [
            "    async def total(self):",
            "pub(crate) const fn total<T>(items: &[T]) -> u32 {",
            "impl<T: Into<u8>> Display for total<T> {",
            "func (c *Cart) total() int {",
            "export const total = (items) => {",
            "  public static <T> List<T> total(T item) {",
            "static struct page *total(struct inode *inode,",
            "int Cart::total() const",
            "  total(items) {",
            "struct total {",
            "#define total(x) (x)",
            "  def self.total",
        ] {
            assert_eq!(name(line), Some("total"), "{line}");
        }
    }

    #[test]
    fn statements_define_nothing() {
        for line in [
            "  if (total(a)) {",
            "  return total(a,",
            "  int n = total(a,",
            "int total(void);",
            "  struct cart *total;",
            " * the total (of all)",
            "  type = 3",
            "",
        ] {
            assert_eq!(name(line), None, "{line}");
        }
    }
}
