//! A token is a word, a string or a sign of code. Comments make none, so a word in a comment or in a
//! string is no use of a name. This takes no grammar: C's bodies are hidden from its parser, and most
//! files are wanted only for their imports.

use memchr::memmem;

use crate::code::dialect::{Dialect, Quote};

/// `'\u{10FFFF}'`
const MAX_CHARACTER_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A string's text without its quotes, or a number.
    Literal,
    Sign(u8),
}

/// Offsets are narrow because every word of a file has a token, and a parsed file is small.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    start: u32,
    end: u32,
    line: u32,
    pub kind: TokenKind,
}

impl Token {
    pub fn text(self, code: &str) -> &str {
        code.get(self.start as usize..self.end as usize).unwrap_or_default()
    }

    pub fn line(self) -> u64 {
        self.line.into()
    }

    pub fn is_word(self) -> bool {
        self.kind == TokenKind::Word
    }

    /// Whether it is one of these signs.
    pub fn is(self, signs: &[u8]) -> bool {
        matches!(self.kind, TokenKind::Sign(sign) if signs.contains(&sign))
    }

    /// Whether `next` follows it with no space between, as the second sign of `::` does.
    pub fn touches(self, next: Self) -> bool {
        self.end == next.start
    }

    /// How it changes the depth of brackets.
    pub fn nesting(self) -> i32 {
        i32::from(self.is(b"([{")) - i32::from(self.is(b")]}"))
    }
}

pub fn tokens(code: &str, dialect: &'static Dialect) -> Vec<Token> {
    let mut may_open = [false; 256];
    let openings =
        dialect.quotes.iter().map(|quote| quote.open).chain(dialect.line_comments.iter().copied());
    for first in openings.chain(["/*", "'"]).filter_map(|opening| opening.bytes().next()) {
        may_open[usize::from(first)] = true;
    }
    let code = code.as_bytes();
    let mut lexer =
        Lexer { code, dialect, at: 0, line: 1, tokens: Vec::new(), interpolations: Vec::new() };
    while let Some(&byte) = code.get(lexer.at) {
        if byte.is_ascii_whitespace() {
            lexer.line += u32::from(byte == b'\n');
            lexer.at += 1;
        } else if !(may_open[usize::from(byte)] && lexer.comment_or_string()) {
            lexer.word_or_sign(byte);
        }
    }
    lexer.tokens
}

struct Lexer<'a> {
    code: &'a [u8],
    dialect: &'static Dialect,
    at: usize,
    line: u32,
    tokens: Vec<Token>,
    /// The strings whose interpolations are open, each with the depth of brackets inside it.
    interpolations: Vec<(&'static Quote, i32)>,
}

impl Lexer<'_> {
    fn comment_or_string(&mut self) -> bool {
        let rest = &self.code[self.at..];
        let starts = |opening: &str| rest.starts_with(opening.as_bytes());
        if self.dialect.line_comments.iter().any(|opening| starts(opening)) {
            self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        } else if self.dialect.has_block_comments && starts("/*") {
            self.skip(memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4));
        } else if let Some(quote) = self.dialect.quotes.iter().find(|quote| starts(quote.open)) {
            self.at += quote.open.len();
            self.string(quote);
        } else if let Some(length) = character_length(rest) {
            self.push(TokenKind::Literal, length);
        } else {
            return false;
        }
        true
    }

    /// Reads up to the closing quote, or up to an interpolation.
    fn string(&mut self, quote: &'static Quote) {
        let (rest, mut length) = (&self.code[self.at..], 0);
        let mut closing = 0;
        while let Some(&byte) = rest.get(length) {
            let starts = |text: &str| {
                text.as_bytes().first() == Some(&byte)
                    && rest[length..].starts_with(text.as_bytes())
            };
            if let Some(opening) = quote.interpolation.filter(|opening| starts(opening)) {
                if !starts("{{") {
                    self.interpolations.push((quote, 0));
                    closing = opening.len();
                    break;
                }
                length += 1;
            } else if starts(quote.close) {
                closing = quote.close.len();
                break;
            } else if byte == b'\n' && !quote.spans_lines {
                break;
            }
            length += 1 + usize::from(byte == b'\\' && quote.has_escapes);
        }
        self.push(TokenKind::Literal, length.min(rest.len()));
        self.at += closing;
    }

    fn word_or_sign(&mut self, byte: u8) {
        let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let signs = self.dialect.name_signs;
        if is_letter(byte) || byte == b'$' && signs.contains(&byte) {
            let rest = self.code[self.at..].iter();
            let length = rest.take_while(|&&byte| is_letter(byte) || signs.contains(&byte)).count();
            return self.push(
                if byte.is_ascii_digit() { TokenKind::Literal } else { TokenKind::Word },
                length,
            );
        }
        if let Some((quote, depth)) = self.interpolations.last_mut() {
            *depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            if *depth < 0 {
                let quote = *quote;
                self.interpolations.pop();
                self.at += 1;
                return self.string(quote);
            }
        }
        self.push(TokenKind::Sign(byte), 1);
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let (start, end) = (self.at as u32, (self.at + length) as u32);
        self.tokens.push(Token { start, end, line: self.line, kind });
        if kind == TokenKind::Literal { self.skip(length) } else { self.at += length }
    }

    fn skip(&mut self, length: usize) {
        self.line +=
            memchr::memchr_iter(b'\n', &self.code[self.at..self.at + length]).count() as u32;
        self.at += length;
    }
}

/// The length of a literal such as `'"'` or `'\n'`. A Rust lifetime has no closing quote.
fn character_length(code: &[u8]) -> Option<usize> {
    match code {
        [b'\'', b'\\', _, rest @ ..] => {
            Some(4 + rest.iter().take(MAX_CHARACTER_BYTES).position(|&byte| byte == b'\'')?)
        }
        [b'\'', _, b'\'', ..] => Some(3),
        _ => None,
    }
}
