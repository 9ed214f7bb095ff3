//! Which texts are configuration, and of which kind: a file by its name, and piped text by its
//! lines. A setting's value is redacted only there, since in code it is an expression.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::settings::is_in_name;
use crate::base::words::is_among;
use crate::code::file_type::FileType;
use crate::tool_output::log_prefix;

const LITERAL_EXTENSIONS: &str = "cnf credentials env envrc flaskenv gitconfig ini json json5 jsonc \
    npmrc pypirc tfstate toml yaml yml";
const SPACED_EXTENSIONS: &str = "cfg conf properties";
const TERRAFORM_EXTENSIONS: &str = "hcl tf tfvars";
const XML_EXTENSIONS: &str = "config csproj cscfg fsproj plist props pubxml targets vbproj xml";
/// A copy or a template of a file has one of these after its own extension.
const COPY_EXTENSIONS: &str = "backup bak dist erb example j2 local old orig sample template";
const DOCKERFILE_NAMES: &str = "containerfile dockerfile";

/// How much of the start of piped text tells what it is.
const MAX_SAMPLE_BYTES: usize = 32 << 10;
/// Configuration may have one line that is no setting for this many that are: a tool's warning, or
/// a value that goes on.
const MIN_SETTINGS_PER_OTHER_LINE: usize = 4;
/// One line that starts with one of these words makes a text code, unless it is an environment.
const KEYWORDS: &str = "#define #include async class const def defmodule elif enum fn for from \
    func function if impl import interface let local namespace package print private pub \
    public require return struct use using val var while with";
/// The first tag of a page or of a component, which is code.
const PAGE_OPENINGS: [&str; 7] =
    ["<!doctype html", "<html", "<?php", "<script", "<template", "<div", "<%"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// A value without quotes is text.
    Literal,
    /// As `Literal`, and a space is enough between a name and its value.
    Spaced,
    /// A value without quotes is an expression.
    Terraform,
    /// Several settings may share a line, and `ENV` takes a name and a value with no `=`.
    Dockerfile,
    Xml,
}

impl Syntax {
    /// The syntax of the file at `path`, if it is a configuration file.
    pub fn of_path(path: &str) -> Option<Self> {
        let name = path.rsplit(['/', '\\']).next()?.trim_end_matches('~').to_ascii_lowercase();
        let extension = name.rsplit('.').find(|piece| !is_among(piece, COPY_EXTENSIONS))?;
        // `config` alone is git's or ssh's.
        let is_xml = is_among(extension, XML_EXTENSIONS) && name.contains('.');
        if is_among(extension, TERRAFORM_EXTENSIONS) {
            Some(Self::Terraform)
        } else if is_among(extension, SPACED_EXTENSIONS) {
            Some(Self::Spaced)
        } else if is_among(extension, LITERAL_EXTENSIONS) || name.starts_with(".env.") {
            Some(Self::Literal)
        } else if is_xml {
            Some(Self::Xml)
        } else if is_dockerfile(&name) {
            Some(Self::Dockerfile)
        } else {
            None
        }
    }

    /// The syntax of a `text` that has no name, if it is configuration or a dump of an environment.
    pub fn of_text(text: &str) -> Option<Self> {
        let sample =
            text[..text.floor_char_boundary(MAX_SAMPLE_BYTES)].trim_start_matches('\u{feff}');
        // `$ env` is the command, in a copy of a terminal.
        let lines = sample.lines().map(log_prefix::strip).filter(|line| !line.starts_with("$ "));
        let lines = lines.filter(|line| !line.trim().is_empty());
        let first = lines.clone().map(str::trim).find(|line| !is_comment(line))?;
        if sample.starts_with("#!") {
            None
        } else if first.starts_with('<') {
            let tag = first.to_ascii_lowercase();
            Some(Self::Xml).filter(|_| !PAGE_OPENINGS.iter().any(|page| tag.starts_with(page)))
        } else if ["FROM ", "ARG ", "ENV "].iter().any(|word| first.starts_with(word)) {
            Some(Self::Dockerfile)
        } else if without_line_number(first) != first {
            of_lines(lines.map(without_line_number))
        } else {
            of_lines(lines)
        }
    }
}

/// Whether `text` may hold the name of a configuration file. Most logs do not, and need not be
/// split into lines to look for hits in one.
pub fn may_be_named_in(text: &str) -> bool {
    static SEARCHER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let lists = [LITERAL_EXTENSIONS, SPACED_EXTENSIONS, TERRAFORM_EXTENSIONS, XML_EXTENSIONS];
        let endings = lists.iter().flat_map(|list| list.split(' ')).map(|it| format!(".{it}"));
        let signs = endings.chain(["ockerfile".into(), "ontainerfile".into()]);
        AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(signs).ok()
    });
    SEARCHER.as_ref().is_some_and(|searcher| searcher.find(text).is_some())
}

/// `Dockerfile`, `Dockerfile.prod` and `api.Dockerfile`, but not `dockerfile.go`.
fn is_dockerfile(name: &str) -> bool {
    name.split(['.', '-', '_']).any(|piece| is_among(piece, DOCKERFILE_NAMES))
        && !FileType::of(name).is_code()
        && !FileType::of(name).is_prose()
}

fn of_lines<'t>(lines: impl Iterator<Item = &'t str>) -> Option<Syntax> {
    let mut lines = lines.peekable();
    let may_be_environment = lines.peek().is_some_and(|first| is_variable(first));
    let (mut settings, mut others, mut syntax) = (0, 0, Syntax::Literal);
    let (mut variables, mut has_code) = (0, false);
    // The indents of the key whose block of text is open, and of the one whose value may be folded.
    let (mut block, mut folded, mut is_in_string) = (None, None, false);
    for line in lines {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        let is_below = |key: Option<usize>| key.is_some_and(|key_indent| indent > key_indent);
        // A block, or a string of TOML's, may hold anything.
        if is_in_string || is_below(block) {
            is_in_string &= !content.contains("\"\"\"");
            continue;
        }
        let kind = LineKind::of(content);
        has_code |= kind == LineKind::Code && !is_below(folded);
        if has_code && !may_be_environment {
            return None;
        }
        variables += usize::from(is_variable(line));
        match kind {
            LineKind::Code | LineKind::Other => others += 1,
            LineKind::Setting => settings += 1,
            LineKind::TerraformBlock => syntax = Syntax::Terraform,
            LineKind::Neutral => {}
        }
        block = opens_a_block(content).then_some(indent);
        is_in_string = kind == LineKind::Setting && content.matches("\"\"\"").count() == 1;
        if !is_below(folded) {
            let has_value = kind == LineKind::Setting || content.starts_with("- ");
            folded = Some(indent).filter(|_| has_value && !content.ends_with([':', '{', '[', '(']));
        }
    }
    let settings = if has_code { variables } else { settings };
    Some(syntax).filter(|_| settings > 0 && settings >= others * MIN_SETTINGS_PER_OTHER_LINE)
}

/// `NAME=value`, as `env` writes it.
fn is_variable(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
    rest.len() < line.len() && rest.starts_with('=')
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineKind {
    Setting,
    /// `resource "aws_db_instance" "shop" {`.
    TerraformBlock,
    /// A comment, a bracket, a section's heading or an item of a list.
    Neutral,
    Code,
    Other,
}

impl LineKind {
    /// `line` is trimmed.
    fn of(line: &str) -> Self {
        let (word, after_word) = line.split_once(' ').unwrap_or((line, ""));
        let exported = after_word.split(' ').next().filter(|_| word == "export");
        if is_among(word, KEYWORDS) && !after_word.trim_start().starts_with(['=', ':'])
            || exported.is_some_and(|it| it == "default" || is_among(it, KEYWORDS))
            || word == "module.exports"
        {
            return Self::Code;
        }
        if is_comment(line) {
            return Self::Neutral;
        }
        let item = line.trim_start_matches(['-', '{', '[', ' ']);
        let setting = item.strip_prefix("export ").or(item.strip_prefix("declare -x "));
        if let Some(value) = value_of(setting.unwrap_or(item)) {
            // JSON would quote the name, and YAML would have no comma. A string is a literal in any case.
            let is_field =
                word.ends_with(':') && !line.contains(['"', '\'']) && value.ends_with(',');
            return if is_field || is_statement(value) { Self::Other } else { Self::Setting };
        }
        if line.ends_with("\" {") && after_word.starts_with('"') && word.bytes().all(is_in_name) {
            Self::TerraformBlock
        } else if line.starts_with(['-', '"', '\'', '{', '}', '[', ']'])
            || line.trim_end_matches([',', '{', ' ']).bytes().all(is_in_name)
        {
            Self::Neutral
        } else {
            Self::Other
        }
    }
}

/// What follows the name and the `:` or `=` that `line` starts with.
fn value_of(line: &str) -> Option<&str> {
    if let Some(quoted) = line.strip_prefix('"') {
        let (inner, rest) = quoted.split_once('"')?;
        return match rest.trim_start().strip_prefix([':', '=']) {
            None if is_variable(inner) => Some(inner.split_once('=')?.1),
            value => Some(value?.trim_start()),
        };
    }
    let length = line.bytes().take_while(|&byte| is_in_name(byte) || byte == b'/').count();
    let (name, rest) = (&line[..length], line[length..].trim_start());
    // A search's hit starts with a number or a path.
    if name.bytes().all(|byte| byte.is_ascii_digit())
        || (name.contains('/') && FileType::of(name).is_code())
    {
        return None;
    }
    let Some(value) = rest.strip_prefix(':') else {
        return Some(rest.strip_prefix('=')?.trim_start());
    };
    let is_spaced = value.is_empty() || value.starts_with([' ', '\t']);
    // YAML needs quotes around a value like that of `error: unexpected token: x`.
    let bare = value.split(['"', '\'', '{', '[', '#']).next().unwrap_or(value);
    let is_message = bare.contains(": ") || bare.contains(" = ");
    Some(value.trim_start()).filter(|_| is_spaced && !is_message)
}

/// Whether `value` ends a statement or starts a call.
fn is_statement(value: &str) -> bool {
    let callee = value.bytes().take_while(|&byte| is_in_name(byte)).count();
    value.ends_with(';') || (callee > 0 && value[callee..].starts_with('('))
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', ';']) || line.starts_with("//")
}

/// Whether `line` ends in YAML's `|` or `>`.
fn opens_a_block(line: &str) -> bool {
    let line = line.trim_end_matches(['-', '+']);
    line.ends_with(" |") || line.ends_with(" >")
}

/// A search of one file, such as `grep -n`, writes no path before the number.
fn without_line_number(line: &str) -> &str {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix([':', '-']).filter(|_| rest.len() < line.len()).unwrap_or(line)
}
