//! A glob as a prompt means it, translated for globset.
//!
//! The two differ: here brackets are literal, `**` crosses segments wherever it stands, and `?`
//! is a character rather than a byte.

mod sieve;

use std::borrow::Cow;
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};

pub use self::sieve::Pairs;
use self::sieve::Sieve;
use crate::base::limits;

/// Any text, slashes included. globset's own `**` means that only as a whole segment.
const ANYTHING: &str = "{*,*/**/*}";
/// The longest character in UTF-8.
const WIDTH: usize = 4;

#[derive(Debug)]
pub struct Glob {
    prefix: String,
    sieve: Sieve,
    /// What a file's path below the prefix must match.
    whole: Pattern,
    /// A directory that can hold a match matches one of these.
    gates: Vec<Pattern>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct TooComplex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Symbol {
    Literal(char),
    One,
    Star,
    Stars,
    Open,
    Comma,
    Close,
}

const SLASH: Symbol = Symbol::Literal('/');

impl Glob {
    /// `None` if `text` holds no wildcard.
    pub fn parse(text: &str) -> Option<Result<Self, TooComplex>> {
        if text.contains(['*', '?']) { Some(Self::new(text)) } else { None }
    }

    /// `None` unless `text` holds a choice in braces, and no wildcard.
    pub fn parse_choice(text: &str) -> Option<Self> {
        let may_be = text.contains('{') && !text.contains(['*', '?']);
        if may_be && symbols_of(text).contains(&Symbol::Open) { Self::new(text).ok() } else { None }
    }

    fn new(text: &str) -> Result<Self, TooComplex> {
        let stars = text.matches('*').count();
        if text.chars().count() > limits::GLOB_CHARS || stars > limits::GLOB_STARS {
            return Err(TooComplex);
        }
        let symbols = symbols_of(text);
        let segments = segments(&symbols);
        let directories = &segments[..segments.len() - 1];
        let literals: Vec<String> = directories.iter().map_while(|s| literal(s)).collect();
        let rest = segments[literals.len()..].join(&SLASH);
        Ok(Self {
            prefix: literals.iter().map(|name| format!("{name}/")).collect(),
            sieve: Sieve::new(&rest),
            gates: gates(&rest),
            whole: Pattern::new(rest),
        })
    }

    /// The literal directories before the first wildcard, where the sweep starts.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// Whether a file can match, given the pairs of its directory's path and of its name.
    pub fn may_match(&self, directory: Pairs, name: Pairs) -> bool {
        self.sieve.passes(directory, name)
    }

    /// Whether the file at `path`, relative to the prefix, matches.
    pub fn matches(&self, path: &str) -> bool {
        self.whole.matches(path)
    }

    /// Whether [`Self::may_enter`] holds for every directory.
    pub fn enters_all(&self) -> bool {
        self.whole.symbols.first() == Some(&Symbol::Stars)
    }

    /// Whether the directory at `path`, relative to the prefix, can hold a match.
    pub fn may_enter(&self, path: &str) -> bool {
        self.gates.iter().any(|gate| gate.matches(path))
    }
}

/// Each start of `symbols` that ends before a slash, or with a `**`.
fn gates(symbols: &[Symbol]) -> Vec<Pattern> {
    let gate = |(at, symbol): (usize, &Symbol)| match *symbol {
        SLASH => Some(&symbols[..at]),
        Symbol::Stars => Some(&symbols[..=at]),
        _ => None,
    };
    symbols.iter().enumerate().filter_map(gate).map(|start| Pattern::new(chosen(start))).collect()
}

/// `start`, with each choice that is still open narrowed to the alternative that it ends in.
fn chosen(start: &[Symbol]) -> Vec<Symbol> {
    let (mut kept, mut depth, mut is_rival) = (Vec::new(), 0, false);
    for &symbol in start.iter().rev() {
        depth += i32::from(symbol == Symbol::Close);
        match symbol {
            Symbol::Comma if depth == 0 => is_rival = true,
            Symbol::Open if depth == 0 => is_rival = false,
            _ => {
                depth -= i32::from(symbol == Symbol::Open);
                kept.extend((!is_rival).then_some(symbol));
            }
        }
    }
    kept.reverse();
    kept
}

/// Braces are a choice only if they pair up around a comma, as in a shell: `{{name}}` is a name.
fn symbols_of(text: &str) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    let mut open_braces: Vec<(usize, Vec<usize>)> = Vec::new();
    for c in text.chars() {
        let mut symbol = Symbol::Literal(c);
        match c {
            '?' => symbol = Symbol::One,
            '*' => {
                let second = symbols.pop_if(|last| matches!(last, Symbol::Star | Symbol::Stars));
                symbol = if second.is_some() { Symbol::Stars } else { Symbol::Star };
            }
            '{' => open_braces.push((symbols.len(), Vec::new())),
            ',' => {
                open_braces.iter_mut().last().map_or((), |(_, commas)| commas.push(symbols.len()))
            }
            '}' => {
                if let Some((open, commas)) = open_braces.pop().filter(|(_, c)| !c.is_empty()) {
                    symbols[open] = Symbol::Open;
                    commas.into_iter().for_each(|comma| symbols[comma] = Symbol::Comma);
                    symbol = Symbol::Close;
                }
            }
            _ => {}
        }
        symbols.push(symbol);
    }
    symbols
}

/// Splits at the slashes outside braces; never empty. A `..` cancels the wildcard before it, so
/// that any which are left reach the prefix, where the jail judges them.
fn segments(symbols: &[Symbol]) -> Vec<&[Symbol]> {
    let mut depth = 0;
    let mut split = symbols.split(|&symbol| {
        depth += i32::from(symbol == Symbol::Open) - i32::from(symbol == Symbol::Close);
        symbol == SLASH && depth == 0
    });
    let mut kept: Vec<&[Symbol]> = split.next().into_iter().collect();
    let mut split = split.peekable();
    while let Some(segment) = split.next() {
        match literal(segment).as_deref() {
            Some("" | ".") if split.peek().is_some() => {}
            Some("..") => {
                // `**` may match no directory at all, which is the furthest out it can lead.
                while kept.pop_if(|last| *last == [Symbol::Stars]).is_some() {}
                if kept.iter().any(|earlier| literal(earlier).is_none()) {
                    kept.pop();
                } else {
                    kept.push(segment);
                }
                kept.extend(split.peek().is_none().then_some(&[][..]));
            }
            _ => kept.push(segment),
        }
    }
    kept
}

fn literal(symbols: &[Symbol]) -> Option<String> {
    symbols
        .iter()
        .map(|symbol| if let Symbol::Literal(c) = symbol { Some(c) } else { None })
        .collect()
}

/// The stretches of literal text outside choices. None has a slash, which `**/` may leave out.
fn literals(symbols: &[Symbol]) -> Vec<String> {
    let mut depth = 0;
    let stretches = symbols.split(|&symbol| {
        depth += i32::from(symbol == Symbol::Open) - i32::from(symbol == Symbol::Close);
        depth > 0 || symbol == SLASH || !matches!(symbol, Symbol::Literal(_))
    });
    stretches.filter_map(literal).filter(|stretch| !stretch.is_empty()).collect()
}

/// Compiles on first need, which for `**`, and for a path that lacks a literal, is never.
#[derive(Debug)]
struct Pattern {
    symbols: Vec<Symbol>,
    start: String,
    /// What every match holds.
    literals: Vec<String>,
    /// globset's `?` takes one byte. Padding every character to [`WIDTH`] bytes, in the pattern
    /// and the path alike, lets that many of them take one character.
    is_padded: bool,
    matcher: OnceLock<Option<GlobMatcher>>,
}

impl Pattern {
    fn new(symbols: Vec<Symbol>) -> Self {
        let start = symbols.chunks(1).map_while(literal).collect();
        let is_padded = symbols.contains(&Symbol::One);
        Self { literals: literals(&symbols), symbols, start, is_padded, matcher: OnceLock::new() }
    }

    fn matches(&self, path: &str) -> bool {
        match self.symbols[..] {
            [Symbol::Stars] | [Symbol::Stars, SLASH, Symbol::Star] => true,
            [Symbol::Star] => !path.contains('/'),
            _ if !path.starts_with(&self.start) => false,
            _ if !self.literals.iter().all(|literal| path.contains(literal)) => false,
            _ => self.matcher().is_some_and(|matcher| matcher.is_match(&*self.padded(path))),
        }
    }

    fn padded<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.is_padded {
            return Cow::Borrowed(text);
        }
        let padding = |c: char| if c == '/' { 0 } else { WIDTH - c.len_utf8() };
        text.chars().flat_map(|c| [c, '\0', '\0', '\0'].into_iter().take(1 + padding(c))).collect()
    }

    fn matcher(&self) -> Option<&GlobMatcher> {
        let compile = || {
            let glob = GlobBuilder::new(&self.translated())
                .literal_separator(true)
                .backslash_escape(true)
                .empty_alternates(true)
                .build();
            glob.ok().map(|glob| glob.compile_matcher())
        };
        self.matcher.get_or_init(compile).as_ref()
    }

    fn translated(&self) -> String {
        let mut glob = String::new();
        let mut before = SLASH;
        let mut symbols = self.symbols.iter().copied().peekable();
        while let Some(mut symbol) = symbols.next() {
            let starts_segment = matches!(before, SLASH | Symbol::Open | Symbol::Comma);
            match symbol {
                Symbol::Stars if starts_segment && symbols.next_if_eq(&SLASH).is_some() => {
                    glob += &format!("{{,{ANYTHING}/}}");
                    symbol = SLASH;
                }
                Symbol::Stars => glob += ANYTHING,
                Symbol::Star => glob.push('*'),
                Symbol::One => glob += &"?".repeat(WIDTH),
                Symbol::Open => glob.push('{'),
                Symbol::Comma => glob.push(','),
                Symbol::Close => glob.push('}'),
                Symbol::Literal(c) => {
                    glob.extend("*?[]{},\\".contains(c).then_some('\\'));
                    glob += &self.padded(c.encode_utf8(&mut [0; WIDTH]));
                }
            }
            before = symbol;
        }
        glob
    }
}

#[cfg(test)]
mod tests;
