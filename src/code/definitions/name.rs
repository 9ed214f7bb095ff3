//! A name is what a reference calls a definition: `total`, `Cart.total` or `Cart::total`.

use std::fmt;

use crate::code::languages::text::is_word_char;

/// Longer names are neither asked for nor recorded.
pub(super) const MAX_NAME_BYTES: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Exact,
    Any,
}

impl Case {
    pub(super) fn equal(self, a: &str, b: &str) -> bool {
        a == b || (self == Self::Any && a.to_lowercase() == b.to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// Outermost first.
    scopes: Vec<String>,
    last: String,
}

impl Name {
    /// Reads words joined by `.`, `::`, `:`, `#` or `\`, and drops final `(labels:)` or pytest's `[case]`.
    /// Go's `(*Ring).Push` is `Ring.Push`.
    pub fn parse(spelling: &str) -> Option<Self> {
        match without_receiver_brackets(spelling) {
            Some(plain) => Self::parse_plain(&plain),
            None => Self::parse_plain(spelling),
        }
    }

    fn parse_plain(spelling: &str) -> Option<Self> {
        let path = match spelling.split_once('[') {
            Some((path, case)) if case.ends_with(']') => path,
            _ if spelling.ends_with(')') => spelling.rsplit_once('(')?.0,
            _ => spelling,
        };
        if path.len() > MAX_NAME_BYTES {
            return None;
        }
        // JavaScript's private `#name` goes by its bare word.
        let path = path.strip_prefix('#').unwrap_or(path).replace(".#", ".").replace("::", ".");
        let mut scopes: Vec<_> = path.split(['.', ':', '#', '\\']).map(str::to_owned).collect();
        let last = scopes.pop()?;
        // C++ has `~Type`, and Ruby has `ok?`, `save!` and `size=`.
        let bare = last.strip_prefix('~').or(last.strip_suffix(['?', '!', '='])).unwrap_or(&last);
        if !(is_word(bare) || is_operator(&last)) || !scopes.iter().all(|scope| is_word(scope)) {
            return None;
        }
        scopes.retain(|scope| scope != "prototype");
        Some(Self { scopes, last })
    }

    /// The name without what qualifies it.
    pub fn last(&self) -> &str {
        &self.last
    }

    pub(super) fn scope(&self) -> Option<&str> {
        self.scopes.last().map(String::as_str)
    }

    /// Whether this is the definition `name` within `scopes`, which run from the innermost
    /// outwards. Any of them may go unsaid.
    pub(super) fn matches<'a>(
        &self,
        name: &str,
        mut scopes: impl Iterator<Item = &'a str>,
        case: Case,
    ) -> bool {
        case.equal(&self.last, name)
            && self.scopes.iter().rev().all(|wanted| scopes.any(|scope| case.equal(wanted, scope)))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for scope in &self.scopes {
            write!(f, "{scope}.")?;
        }
        f.write_str(&self.last)
    }
}

/// Go's tools write a method as `(*Ring).Push` or `list.(*Ring[...]).Push`. The package is no scope
/// within a file.
fn without_receiver_brackets(spelling: &str) -> Option<String> {
    let (package, rest) = spelling.split_once('(')?;
    let (receiver, method) = rest.split_once(").")?;
    let receiver = receiver.trim_start_matches('*').split('[').next()?;
    (package.is_empty() || package.ends_with('.')).then(|| format!("{receiver}.{method}"))
}

fn is_operator(name: &str) -> bool {
    name.strip_prefix("operator")
        .is_some_and(|sign| sign.chars().all(|c| "+-*/%^&|~!=<>".contains(c)))
}

/// Shell functions may have hyphens in their names, and Kotlin's tests spaces.
fn is_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '$'))
        && !word.ends_with('-')
        && word.chars().all(|c| is_word_char(c) || matches!(c, '$' | '-' | ' '))
}
