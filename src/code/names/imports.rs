//! An import is a statement by which a file names a module, or something in one. All languages write
//! it in one of two ways: with a path in quotes, or with a path of words.

use std::ops::Range;

use super::source::Source;
use crate::base::file_name::file_name;
use crate::base::words::{is_among, is_name_byte};
use crate::code::definitions::line_reader::STRING;

const MAX_PATH_BYTES: usize = 300;
/// Words that may stand among the names, and name nothing.
const MODIFIERS: &str = "typeof const let var local from await";

/// One name that a statement brings in, or all those of a module.
#[derive(Clone, Debug, Default)]
pub struct Import {
    pub start: Start,
    /// With slashes, and `..` for each step up.
    pub path: String,
    /// Whether the path is of words, and so may run on past its module to something in it.
    pub may_run_on: bool,
    /// What is taken from the module, if the statement sets that apart from the path.
    pub member: Option<String>,
    /// What the importing file calls it.
    pub local: String,
    pub is_wildcard: bool,
    pub statement: Range<usize>,
}

/// Where the path of an import starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// At the top of some package, which may be a library.
    #[default]
    Package,
    /// In the folder of the importing file.
    Folder,
    /// In the importing module, as with `self` and `super`.
    Module,
    /// At the top of the importing file's own package, as with `crate`.
    Root,
}

/// What one `statement` of `source` imports.
pub fn read(source: &Source, statement: Range<usize>) -> Vec<Import> {
    let (mut tokens, mut at) = (Vec::new(), statement.start);
    let is_word = |byte: u8| is_name_byte(byte) || byte == b'$' || !byte.is_ascii();
    let is_alike = |a: &u8, b: &u8| is_word(*a) && is_word(*b) || *a == STRING && *b == STRING;
    for run in source.code[statement.clone()].chunk_by(is_alike) {
        let spelling = source.text.get(at..at + run.len()).unwrap_or_default();
        at += run.len();
        match run[0] {
            STRING => tokens.push(Token::Quoted(spelling.trim_matches(['"', '\'', '`', '<', '>']))),
            byte if is_word(byte) => tokens.push(Token::Word(spelling)),
            b' ' | b'\t' | b'\r' => {}
            byte => tokens.push(Token::Sign(byte)),
        }
    }
    let text = source.text.get(statement.clone()).unwrap_or_default();
    let keywords = source.reader.naming.import_words;
    // In `require("path").make(name)`, the name is used and not imported.
    let end = text.find(").").or(text.find(")(")).map_or(statement.end, |at| statement.start + at);
    let base = Import { statement: statement.start..end, ..Import::default() };
    let quoted = |tokens: &[Token]| read_quoted(tokens, &base, keywords);
    if let [Token::Word(_), Token::Sign(b'('), Token::Sign(b'\n'), list @ ..] = &tokens[..] {
        list.split(|token| *token == Token::Sign(b'\n')).filter_map(quoted).flatten().collect()
    } else if let Some((_, path)) = text.split_once("include <") {
        quoted(&[Token::Quoted(path.split('>').next().unwrap_or(path))]).unwrap_or_default()
    } else {
        quoted(&tokens).unwrap_or_else(|| read_words(&tokens, base.clone(), keywords))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Sign(u8),
}

/// `import a, { b as c } from "path"`, `const { b: c } = require("path")` or `#include "path"`.
fn read_quoted(tokens: &[Token], base: &Import, keywords: &str) -> Option<Vec<Import>> {
    let (at, path) = tokens.iter().enumerate().find_map(|(at, token)| match token {
        Token::Quoted(path) => Some((at, &path[..path.floor_char_boundary(MAX_PATH_BYTES)])),
        _ => None,
    })?;
    let is_relative = path.starts_with('.') || tokens[0] == Token::Word("require_relative");
    let start = if is_relative { Start::Folder } else { Start::Package };
    let module = Import { start, path: path.to_owned(), ..base.clone() };
    let names = match tokens[at + 1..] {
        [Token::Word("as"), _, ..] => &tokens[at + 2..at + 3],
        _ => &tokens[..at],
    };
    let (mut found, mut is_in_braces, mut is_alias) = (Vec::<Import>::new(), false, false);
    for &token in names {
        match token {
            Token::Sign(sign @ (b'{' | b'}')) => is_in_braces = sign == b'{',
            Token::Word("as") | Token::Sign(b':') => is_alias = is_in_braces,
            Token::Word("type") | Token::Sign(_) | Token::Quoted(_) => {}
            Token::Word(word)
                if !is_in_braces && (is_among(word, MODIFIERS) || is_among(word, keywords)) => {}
            Token::Word(word) => {
                let aliased = if std::mem::take(&mut is_alias) { found.pop() } else { None };
                let member = aliased.map_or(is_in_braces.then(|| word.to_owned()), |it| it.member);
                found.push(Import { member, local: word.to_owned(), ..module.clone() });
            }
        }
    }
    // A package goes by the end of its path, less a version such as `/v2`.
    let is_version = |it: &&str| it.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    let local = path.rsplit('/').find(|it| !is_version(it)).unwrap_or_default().to_owned();
    Some(if found.is_empty() { vec![Import { local, is_wildcard: true, ..module }] } else { found })
}

/// `use a::{b, c::d as e}`, `from .a import (b, c)`, `import a.b.*` or `using E = A.B`.
fn read_words(tokens: &[Token], base: Import, keywords: &str) -> Vec<Import> {
    // A list of exports with no path names the file's own definitions.
    let opens =
        |it: &Token| matches!(*it, Token::Word(it) if it != "export" && is_among(it, keywords));
    let Some(keyword) = tokens.iter().position(opens) else { return Vec::new() };
    let mut current =
        Import { is_wildcard: tokens[keyword] == Token::Word("using"), may_run_on: true, ..base };
    // The path that each open bracket, or a `from`, puts before the names in it.
    let mut prefixes = vec![current.clone()];
    let (mut found, mut is_alias, mut has_name) = (Vec::new(), false, false);
    for &token in tokens[keyword + 1..].iter().chain(&[Token::Sign(b',')]) {
        match token {
            Token::Word("as") | Token::Sign(b'>') => is_alias = true,
            Token::Word(word) if std::mem::take(&mut is_alias) => current.local = word.to_owned(),
            Token::Word("import") | Token::Sign(b'{') => {
                prefixes.push(current.clone());
                has_name = false;
            }
            Token::Word("static" | "function" | "const" | "type")
                if !has_name && prefixes.len() == 1 => {}
            Token::Word("_") | Token::Sign(b'*') => (current.is_wildcard, has_name) = (true, true),
            Token::Word(word) => {
                current.push(word);
                has_name = true;
            }
            Token::Sign(b'.') if !has_name && prefixes.len() == 1 => {
                current.path += if current.start == Start::Folder { "../" } else { "" };
                current.start = Start::Folder;
            }
            Token::Sign(b'=') if prefixes.len() == 1 => {
                (current.local, current.is_wildcard) = (std::mem::take(&mut current.path), false);
            }
            Token::Sign(sign @ (b',' | b'}')) => {
                if current.local.is_empty() && !current.is_wildcard {
                    current.local = file_name(&current.path).to_owned();
                }
                found.extend(Some(current).filter(|_| std::mem::take(&mut has_name)));
                if sign == b'}' && prefixes.len() > 1 {
                    prefixes.pop();
                }
                current = prefixes.last().cloned().unwrap_or_default();
            }
            _ => {}
        }
    }
    found
}

impl Import {
    /// Adds a word to the path.
    pub fn push(&mut self, word: &str) {
        match word {
            _ if self.path.len() + word.len() > MAX_PATH_BYTES => {}
            "crate" => self.start = Start::Root,
            "self" if !self.path.is_empty() => {}
            "self" => self.start = Start::Module,
            "super" => (self.start, self.path) = (Start::Module, format!("../{}", self.path)),
            _ if self.path.is_empty() || self.path.ends_with('/') => self.path += word,
            _ => self.path.extend(["/", word]),
        }
    }

    /// The name that the imported thing has where it is defined, as far as the statement tells.
    pub fn name(&self) -> &str {
        match &self.member {
            Some(member) => member,
            None if self.may_run_on => file_name(&self.path),
            None => &self.local,
        }
    }
}
