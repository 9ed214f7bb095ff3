//! Ruby.

use std::borrow::Cow;

use super::definition::Kind::{Field, Function, Group, Type, Value};
use super::naming::Naming;
use super::syntax::Condition::{NamedBy, Says};
use super::syntax::{PLAIN, Rule, Syntax};
use super::text::leading_word;

pub(super) const RUBY: Syntax = Syntax {
    name: "Ruby",
    extensions: "rb rake gemspec ru",
    interpreters: "ruby jruby",
    naming: &NAMING,
    grammar: |_| tree_sitter_ruby::LANGUAGE.into(),
    prepare: refuse_heavy_heredocs,
    rules: &[
        Rule::new(Function, "method singleton_method alias"),
        Rule::new(Type, "class module"),
        Rule::new(Value, "assignment").named("left").when(NamedBy("constant")),
        Rule::new(Value, "call")
            .named("arguments/simple_symbol*")
            .when(Says("attr_reader attr_writer attr_accessor define_method")),
        Rule::new(Group, "singleton_class").named("value"),
        Rule::new(Field, "assignment")
            .named("left")
            .when(NamedBy("instance_variable"))
            .even_in_functions(),
    ],
    keywords: "def class module alias attr_reader attr_writer attr_accessor define_method",
    has_marked_names: true,
    bodies: "end",
    test_endings: "_spec",
    ..PLAIN
};

const NAMING: Naming = Naming {
    family: "Ruby",
    comments: "#",
    name_signs: b"?!",
    variables: "method_parameters block_parameters lambda_parameters optional_parameter \
        keyword_parameter assignment",
    imports: "call",
    import_words: "require require_relative",
    ..Naming::PLAIN
};

/// Each open heredoc takes four bytes and its word, whose length has to fit in one byte.
const MAX_HEREDOC_BYTES: usize = 255;
/// Each string that is open around an interpolation takes five bytes.
const MAX_INTERPOLATIONS: usize = 100;

/// The scanner saves its state in 1,024 bytes, and aborts the process by miscounting at that limit.
/// No real code comes near it.
fn refuse_heavy_heredocs(text: &str) -> Option<Cow<'_, str>> {
    // Only a heredoc can tip the state over its limit.
    if !text.contains("<<") {
        return Some(Cow::Borrowed(text));
    }
    if has_heavy_heredocs(text) || has_deep_interpolation(text) {
        return None;
    }
    Some(Cow::Borrowed(text))
}

/// Counts whatever looks like a heredoc as open, until a line holds just its word.
fn has_heavy_heredocs(text: &str) -> bool {
    let mut open: Vec<&str> = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if let Some(closed) = open.iter().position(|&word| word == line.trim()) {
            open.remove(closed);
        }
        for (at, _) in line.match_indices('<') {
            let Some(word) = heredoc_word(&text[offset + at..]) else { continue };
            // One that is mentioned in a comment never closes. Only its length matters.
            if word.len() < MAX_HEREDOC_BYTES && is_plain_comment(line) {
                continue;
            }
            open.push(word);
            if open.iter().map(|word| word.len() + 4).sum::<usize>() > MAX_HEREDOC_BYTES {
                return true;
            }
        }
        offset += line.len();
    }
    false
}

fn is_plain_comment(line: &str) -> bool {
    line.len() < MAX_HEREDOC_BYTES && line.trim_start().starts_with("# ") && !line.contains("#{")
}

fn heredoc_word(code: &str) -> Option<&str> {
    let rest = code.strip_prefix("<<")?;
    let rest = rest.strip_prefix(['-', '~']).unwrap_or(rest);
    let word = match rest.chars().next()? {
        quote @ ('\'' | '"' | '`') => rest[1..].split(quote).next()?,
        _ => leading_word(rest),
    };
    // In `"<<"` the quote ends a string, and what follows it is no word.
    let ends_string = word.starts_with([',', ')', ']', ' ', '\r', '\n']) && word.len() < 200;
    Some(word).filter(|word| !word.is_empty() && !ends_string)
}

fn has_deep_interpolation(text: &str) -> bool {
    let mut depth = 0_usize;
    for pair in text.as_bytes().windows(2) {
        match pair {
            b"#{" => depth += 1,
            [_, b'}'] => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_INTERPOLATIONS {
            return true;
        }
    }
    false
}
