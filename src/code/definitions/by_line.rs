//! Finds the line that opens a definition by its looks alone. That takes no grammar, works in most
//! languages and is some thirty times as fast as parsing, so it serves wherever many files are
//! read. A test holds it to what the grammars find.

use std::ops::Range;

use crate::base::words::is_name_byte;
pub use crate::code::languages::syntax::Style;

/// Only this much of a line is looked at.
const MAX_LINE_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defined {
    /// Where the name is in the line.
    pub name: Range<usize>,
    /// True for a type or a module, whose members are definitions in their own right.
    pub has_members: bool,
}

/// What a line of code defines.
pub fn defined_by(line: &[u8], style: Style) -> Option<Defined> {
    let line = line[..line.len().min(MAX_LINE_BYTES)].trim_ascii_end();
    let mut word = word_at(line, line.len() - line.trim_ascii_start().len());
    if line[word.start..].starts_with(b"#define") {
        return named(word_at(line, word.start + "#define".len()), false);
    }
    let mut is_exported = false;
    loop {
        let next = word_at(line, skip_brackets(line, word.end));
        match &line[word.clone()] {
            b"function" if !next.is_empty() => return named(last_member(line, next, b".:"), false),
            b"defmodule" | b"defprotocol" | b"defimpl" => {
                return named(last_member(line, next, b"."), true);
            }
            b"def" | b"fn" | b"func" | b"fun" | b"sub" | b"proc" | b"defp" | b"defmacro"
            | b"defmacrop" | b"defguard" | b"defguardp" | b"defdelegate" | b"factory"
            | b"macro_rules" | b"cdef" | b"cpdef" | b"subroutine"
                if !next.is_empty() =>
            {
                return named(last_member(line, next, b"."), false);
            }
            b"mixin" | b"base" | b"interface" | b"package"
                if matches!(&line[next.clone()], b"class" | b"mixin" | b"object") => {}
            b"class" | b"trait" | b"interface" | b"module" | b"namespace" | b"object"
            | b"record" | b"type" | b"protocol" | b"extension" | b"mixin" | b"message"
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
            | b"declare" | b"partial" | b"suspend" | b"case" | b"mutating" | b"implicit"
            | b"lazy" | b"opaque" => {}
            _ if style == Style::Keywords => return assigned_function(line, word),
            // A getter: `int get total`.
            [_, ..] if line[next.start..].starts_with(b"get ") => {
                return named(word_at(line, next.end), false);
            }
            _ => return signature(line),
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

/// Passes what may follow a keyword: `pub(crate)`, `private[shop]`, `impl<T>`, `func (s *Server)`, `function*`.
fn skip_brackets(line: &[u8], at: usize) -> usize {
    let (open, close) = match line[at..].trim_ascii_start().first() {
        Some(b'(') => (b'(', b')'),
        Some(b'<') => (b'<', b'>'),
        Some(b'[') => (b'[', b']'),
        _ => return at + usize::from(matches!(line.get(at), Some(b'!' | b'*' | b'?'))),
    };
    let mut depth = 0;
    for (offset, &byte) in line[at..].iter().enumerate() {
        depth += i32::from(byte == open) - i32::from(byte == close);
        if byte == close && depth == 0 {
            let end = at + offset + 1;
            return end + usize::from(line.get(end) == Some(&b'?'));
        }
    }
    at
}

/// The `name` of `self.name` or `a.b:name`, where any of `signs` joins the words.
fn last_member(line: &[u8], mut word: Range<usize>, signs: &[u8]) -> Range<usize> {
    while line.get(word.end).is_some_and(|sign| signs.contains(sign)) {
        word = word_at(line, word.end + 1);
    }
    word
}

/// `M.name = function(…)`.
fn assigned_function(line: &[u8], first: Range<usize>) -> Option<Defined> {
    let name = last_member(line, first, b".");
    let value = line[name.end..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let parameters = value.strip_prefix(b"function")?.trim_ascii_start();
    if parameters.starts_with(b"(") { named(name, false) } else { None }
}

fn implemented_type(line: &[u8], first: Range<usize>) -> Range<usize> {
    memchr::memmem::find(line, b" for ").map_or(first, |at| word_at(line, at + " for ".len()))
}

/// Whether `struct name` goes on as a C variable or function of that type.
fn declares_variable(line: &[u8], after_name: usize) -> bool {
    let next = &line[word_at(line, after_name)];
    let is_clause = matches!(
        next,
        b"" | b"implements" | b"where" | b"final" | b"extends" | b"derives" | b"with"
    );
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
    let is_opened = !is_alone || first.start == 0 || matches!(line.last(), Some(b'{' | b'}'));
    let has_arrow = || line[skip_brackets(line, name.end)..].trim_ascii_start().starts_with(b"=>");
    if is_statement || !is_type || !is_opened || (line.ends_with(b";") && !has_arrow()) {
        return None;
    }
    let is_test_suite = is_alone && &line[first] == b"describe";
    named(name, is_test_suite)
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
            "  total(): number { return 1 }",
            "struct total {",
            "#define total(x) (x)",
            "  def self.total",
            "function shop.Cart:total(a)",
            "defmodule Shop.total do",
            "  private[shop] implicit def total:Int = 1",
            "package object total {",
            "base mixin class total {",
            "  List<int>? get total => [1];",
            "  int total(int a) => f(a);",
            "  factory Cart.total() {",
        ] {
            assert_eq!(name(line), Some("total"), "{line}");
        }
    }

    #[test]
    fn the_grammars_find_the_same_functions_and_types() {
        for (path, text) in [
            ("a.py", "class A(B):\n    async def f(self):\n        return g(1)\n"),
            ("a.rs", "pub struct A;\nimpl B for A {\n    pub fn f() {\n        g(1);\n    }\n}\n"),
            ("a.go", "package a\ntype A struct {\n}\nfunc (a *A) f() {\n\tg(1)\n}\n"),
            ("a.ts", "export class A {\n  f(x: number) {\n    g(1);\n  }\n}\n"),
            ("A.java", "class A {\n  static int f(int x) {\n    return g(1);\n  }\n}\n"),
            ("a.c", "struct A {\n\tint x;\n};\nstatic int f(void)\n{\n\tg(1);\n}\n"),
            ("a.cs", "class A {\n  public void f(int x) {\n    g(1);\n  }\n}\n"),
            ("a.rb", "class A\n  def f(x)\n    g(1)\n  end\nend\n"),
            ("a.php", "<?php\nclass A {\n  public function f() {\n    g(1);\n  }\n}\n"),
            ("a.kt", "class A {\n  fun f() {\n    g(1)\n  }\n}\n"),
            ("a.swift", "struct A {\n  func f() {\n    g(1)\n  }\n}\n"),
            ("a.scala", "case class A(a: Int) {\n  def f(): Int = {\n    g(1)\n  }\n}\n"),
            ("a.dart", "mixin A {\n  int get a => 1;\n  void f() async {\n    g(1);\n  }\n}\n"),
            ("a.lua", "function M:f()\n  g(1)\nend\nM.h = function()\nend\n"),
            ("a.ex", "defmodule A.B do\n  defp f(a) do\n    g(1)\n  end\nend\n"),
            ("a.sh", "f() {\n  g 1\n}\n"),
        ] {
            let language = crate::code::definitions::Language::of(path, text).unwrap();
            let parsed = crate::code::definitions::Definitions::parse(language, text).unwrap();
            let by_line = text.lines().filter_map(|line| {
                Some(&line[defined_by(line.as_bytes(), language.style())?.name])
            });
            let parsed = parsed.iter().map(|definition| definition.name.as_str());
            assert_eq!(Vec::from_iter(by_line), Vec::from_iter(parsed), "{path}");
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
            "total(() => 1);",
            "package total;",
            "",
        ] {
            assert_eq!(name(line), None, "{line}");
        }
    }
}
