//! Plain C is C without the macros that a grammar cannot read. Nothing is expanded: they are
//! written over with spaces, so every line stays in its place.

use std::ops::Range;

use super::language::has;
use super::name::{is_word_char, leading_word};

/// Attributes of Linux and the BSDs. A prefix would not do, since `__u32` is a type.
const ATTRIBUTES: &str = "__init __exit __initdata __initconst __exitdata __meminit __ref __weak \
    __sched __user __iomem __rcu __percpu __force __cold __pure __unused __used __maybe_unused \
    __always_unused __always_inline __must_check __read_mostly __ro_after_init __noreturn __packed \
    __visible __cacheline_aligned __cacheline_aligned_in_smp ____cacheline_aligned \
    ____cacheline_aligned_in_smp __printf __aligned __section __acquires __releases __must_hold \
    __randomize_layout __attribute_const__ __THROW __wur __nonnull";

/// How far the arguments of a macro are followed.
const MAX_ARGUMENT_BYTES: usize = 1024;

/// Whether a header is C++.
pub(super) fn is_cpp(text: &str) -> bool {
    text.lines().map(str::trim_start).any(|line| {
        let word = leading_word(line);
        let rest = &line[word.len()..];
        match word {
            "class" | "namespace" | "using" | "virtual" => {
                rest.starts_with(' ')
                    && rest.trim_start().starts_with(|c| is_word_char(c) || c == '{')
            }
            "template" => rest.trim_start().starts_with('<'),
            "public" | "private" | "protected" => rest.starts_with(':'),
            "constexpr" | "explicit" => true,
            "" => false,
            _ => line.split("::").skip(1).any(|after| after.starts_with(is_word_char)),
        }
    })
}

pub(super) fn plain_cpp(text: &str) -> String {
    let mut plain = Plain { text, bytes: text.as_bytes().to_vec() };
    plain.hide_macros();
    plain.finish()
}

pub(super) fn plain_c(text: &str) -> String {
    let mut plain = Plain { text, bytes: text.as_bytes().to_vec() };
    plain.hide_macros();
    plain.hide_bodies();
    plain.finish()
}

struct Plain<'a> {
    text: &'a str,
    bytes: Vec<u8>,
}

impl Plain<'_> {
    fn finish(self) -> String {
        // Only whole characters are written over.
        String::from_utf8(self.bytes).unwrap_or_else(|_| self.text.to_owned())
    }

    fn blank(&mut self, range: Range<usize>) {
        for byte in self.bytes[range].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b' ';
        }
    }

    fn hide_macros(&mut self) {
        for line in lines(self.text).filter(|line| !line.is_directive) {
            let code = line.text.trim();
            if is_marker(code) {
                self.blank(line.range());
                continue;
            }
            self.unwrap_function(line.start);
            self.hide_export(&line);
            self.hide_attributes(&line);
        }
    }

    fn hide_attributes(&mut self, line: &CLine) {
        for (at, _) in line.text.match_indices("__") {
            if line.text[..at].ends_with(is_word_char) {
                continue;
            }
            let word = leading_word(&line.text[at..]);
            if has(ATTRIBUTES, word) {
                let end = at + word.len();
                let end = end + arguments(&line.text[end..]).map_or(0, str::len);
                self.blank(line.start + at..line.start + end);
            }
        }
    }

    /// `class API Type {` would pass for a function.
    fn hide_export(&mut self, line: &CLine) {
        let code = line.text.trim_start();
        let Some(rest) = code.strip_prefix("class ").or(code.strip_prefix("struct ")) else {
            return;
        };
        let word = leading_word(rest);
        let length = word.len() + arguments(&rest[word.len()..]).map_or(0, str::len);
        let named = rest[length..].trim_start();
        let name = leading_word(named);
        let after = named[name.len()..].trim_start();
        let opens =
            after.is_empty() || after.starts_with(['{', ':', '<']) || after.starts_with("final");
        if is_macro(word) && !name.is_empty() && name != "final" && opens {
            let start = line.range().end - rest.len();
            self.blank(start..start + length);
        }
    }

    /// Turns `SYSCALL_DEFINE1(name, …) {` and `TEST(Suite, name) {` into `T name() {`.
    fn unwrap_function(&mut self, start: usize) {
        let Some((name, end)) = function_macro(&self.text[start..]) else { return };
        let head = format!("T {name}(");
        let first_line = self.text[start..start + end].lines().next().unwrap_or_default();
        if head.len() <= first_line.len().min(end - 1) {
            self.blank(start..start + end - 1);
            self.bytes[start..start + head.len()].copy_from_slice(head.as_bytes());
        }
    }

    /// Empties each function whose braces stand at the margin, but for its `#define` lines.
    ///
    /// Bodies hold most of the macros that derail the parser, and most of its work.
    fn hide_bodies(&mut self) {
        let mut body: Option<Vec<Range<usize>>> = None;
        let mut follows_parameters = false;
        let mut in_define = false;
        for line in lines(self.text) {
            let code = line.text.trim_end();
            let is_at_margin = !code.starts_with([' ', '\t']) && !line.is_directive;
            in_define = line.is_directive && (in_define || code.contains("define "));
            if is_at_margin && code.starts_with('}') {
                for range in body.take().unwrap_or_default() {
                    self.blank(range);
                }
            } else if is_at_margin && ((code == "{" && follows_parameters) || opens_function(code))
            {
                body = Some(Vec::new());
            } else if is_at_margin && code.contains(['{', ';', '(']) {
                body = None;
            } else if let Some(body) = body.as_mut().filter(|_| !in_define) {
                body.push(line.range());
            }
            in_define &= code.ends_with('\\');
            follows_parameters = code.ends_with(')');
        }
    }
}

fn opens_function(code: &str) -> bool {
    code.starts_with(is_word_char)
        && code.ends_with(") {")
        && !has("struct enum union", leading_word(code))
}

/// If `code` starts with a macro that stands for a function's head: the function's name, and where
/// the macro's arguments end.
pub(super) fn function_macro(code: &str) -> Option<(&str, usize)> {
    let word = leading_word(code);
    if !is_macro(word) {
        return None;
    }
    let arguments = arguments(&code[word.len()..])?;
    let end = word.len() + arguments.len();
    if !code[end..].trim_start().starts_with('{') {
        return None;
    }
    let suite = arguments.find(',').filter(|_| word.contains("TEST"));
    let rest = arguments[suite.unwrap_or(0) + 1..].trim_start();
    let name = leading_word(rest);
    let after = &rest[name.len()..];
    if name.is_empty() || name == "void" || !after.starts_with([',', ')']) {
        return None;
    }
    Some((name, end))
}

/// The brackets that `code` starts with, and what is between them.
pub(super) fn arguments(code: &str) -> Option<&str> {
    let mut depth = 0_usize;
    for (at, byte) in code.bytes().enumerate().take(MAX_ARGUMENT_BYTES) {
        match byte {
            b'(' => depth += 1,
            _ if depth == 0 => return None,
            b')' if depth == 1 => return Some(&code[..=at]),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

pub(super) fn is_macro(word: &str) -> bool {
    word.len() >= 3 && word.bytes().all(|it| matches!(it, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

/// A macro that has a line to itself, such as `__BEGIN_DECLS`. A return type can too.
fn is_marker(code: &str) -> bool {
    is_macro(code) && code.contains('_') && code.split('_').any(|it| has("BEGIN END Q", it))
}

struct CLine<'a> {
    start: usize,
    text: &'a str,
    /// Whether it is for the preprocessor, or continues a line that is.
    is_directive: bool,
}

impl CLine<'_> {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

fn lines(text: &str) -> impl Iterator<Item = CLine<'_>> {
    let (mut start, mut continues) = (0, false);
    text.split_inclusive('\n').map(move |text| {
        let is_directive = continues || text.trim_start().starts_with('#');
        let line = CLine { start, text, is_directive };
        start += text.len();
        continues = is_directive && text.trim_end().ends_with('\\');
        line
    })
}
