//! C and C++. Their grammars are given plain C, which is C without the macros that they cannot read.
//! Nothing is expanded: those are written over with spaces, so every line stays in its place.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::Node;

use super::definition::Kind::{Field, Function, Group, Prototype, Type, Value, Variant};
use super::naming::Naming;
use super::node;
use super::syntax::Condition::{HasBody, Says};
use super::syntax::{PLAIN, Rule, Style, Syntax};
use super::text::{arguments, is_macro, is_word_char, leading_word};
use crate::base::words::is_among;

pub(super) const CPP: Syntax = Syntax {
    name: "C++",
    extensions: "cc cpp cxx c++ hh hpp hxx h++ ipp inl tcc tpp cu cuh ino",
    style: Style::Signatures,
    naming: &NAMING,
    grammar: |_| tree_sitter_cpp::LANGUAGE.into(),
    prepare: |text| Some(Cow::Owned(plain_cpp(text))),
    rules: &[
        Rule::new(Function, "function_definition").found_by(declared),
        Rule::new(Type, "struct_specifier union_specifier").when(HasBody),
        Rule::new(Type, "class_specifier enum_specifier").when(HasBody),
        Rule::new(Type, "namespace_definition alias_declaration concept_definition"),
        Rule::new(Type, "type_definition").found_by(declared),
        Rule::new(Prototype, "declaration field_declaration").found_by(functions),
        Rule::new(Value, "declaration").found_by(variables),
        Rule::new(Value, "field_declaration").found_by(declared).when(Says("static")),
        Rule::new(Value, "preproc_def preproc_function_def").even_in_functions(),
        Rule::new(Variant, "enumerator"),
        Rule::new(Field, "field_declaration").found_by(declared),
        Rule::new(Group, "enum_specifier").named("enum").when(HasBody),
    ],
    attributes: "attribute_declaration",
    wrappers: "template_declaration",
    closures: "lambda_expression",
    blocks: "compound_statement",
    keywords: "define typedef namespace using concept",
    bodies: "field_initializer_list",
    is_defining_line: |line| function_macro(line).is_some(),
    generated_endings: ".pb.cc .pb.h",
    ..PLAIN
};

pub(super) const C: Syntax = Syntax {
    name: "C",
    extensions: "c",
    grammar: |_| tree_sitter_c::LANGUAGE.into(),
    prepare: |text| Some(Cow::Owned(plain_c(text))),
    has_entry_only_at_top: true,
    ..CPP
};

pub(super) const HEADER: Syntax = Syntax {
    name: "C or C++",
    extensions: "h",
    grammar: |text| (if is_cpp(text) { CPP.grammar } else { C.grammar })(text),
    prepare: |text| (if is_cpp(text) { CPP.prepare } else { C.prepare })(text),
    is_header: true,
    ..C
};

const NAMING: Naming = Naming {
    family: "C",
    comments: "// /*",
    has_properties: false,
    variables: "declaration parameter_declaration optional_parameter_declaration for_range_loop",
    imports: "preproc_include",
    import_words: "include",
    standard_library: "std",
    ..Naming::PLAIN
};

fn declared<'t>(declaration: Node<'t>, _: &str) -> Vec<Node<'t>> {
    declarators(declaration).map(|(name, _)| name).collect()
}

/// A pointer to a function is no function.
fn functions<'t>(declaration: Node<'t>, _: &str) -> Vec<Node<'t>> {
    declarators(declaration).filter(|&(_, is_function)| is_function).map(|(name, _)| name).collect()
}

fn variables<'t>(declaration: Node<'t>, text: &str) -> Vec<Node<'t>> {
    let mut names = declared(declaration, text);
    names.retain(|name| name.kind().ends_with("identifier"));
    names
}

fn declarators(declaration: Node) -> impl Iterator<Item = (Node, bool)> {
    node::follow(declaration, "declarator*").into_iter().map(innermost)
}

/// The name within a declarator, and whether parameters apply directly to it.
fn innermost(mut node: Node) -> (Node, bool) {
    let mut is_function = false;
    for _ in 0..node::MAX_DESCENT {
        let inner = match node.kind() {
            "parenthesized_declarator" | "reference_declarator" => {
                node.named_children(&mut node.walk()).last()
            }
            "attributed_declarator" => node.named_child(0),
            "operator_cast" => return (node, true),
            kind if kind.ends_with("_declarator") => node.child_by_field_name("declarator"),
            _ => None,
        };
        let Some(inner) = inner else { break };
        if !matches!(node.kind(), "parenthesized_declarator" | "attributed_declarator") {
            is_function = node.kind() == "function_declarator";
        }
        node = inner;
    }
    (node, is_function)
}

/// Attributes of Linux and the BSDs. A prefix would not do, since `__u32` is a type.
const ATTRIBUTES: &str = "__init __exit __initdata __initconst __exitdata __meminit __ref __weak \
    __sched __user __iomem __rcu __percpu __force __cold __pure __unused __used __maybe_unused \
    __always_unused __always_inline __must_check __read_mostly __ro_after_init __noreturn __packed \
    __visible __cacheline_aligned __cacheline_aligned_in_smp ____cacheline_aligned \
    ____cacheline_aligned_in_smp __printf __aligned __section __acquires __releases __must_hold \
    __randomize_layout __attribute_const__ __THROW __wur __nonnull";

/// Whether a header is C++.
fn is_cpp(text: &str) -> bool {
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

fn plain_cpp(text: &str) -> String {
    let mut plain = Plain { text, bytes: text.as_bytes().to_vec() };
    plain.hide_macros();
    plain.finish()
}

fn plain_c(text: &str) -> String {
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
            if is_among(word, ATTRIBUTES) {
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
        && !is_among(leading_word(code), "struct enum union")
}

/// If `code` starts with a macro that stands for a function's head: the function's name, and where
/// the macro's arguments end.
fn function_macro(code: &str) -> Option<(&str, usize)> {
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

/// A macro that has a line to itself, such as `__BEGIN_DECLS`. A return type can too.
fn is_marker(code: &str) -> bool {
    is_macro(code) && code.contains('_') && code.split('_').any(|it| is_among(it, "BEGIN END Q"))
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
