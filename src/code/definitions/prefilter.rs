//! A hint says from the bare text whether it may define a name, so that a search of many files
//! parses few. Each mention counts as a definition unless its line shows it to be a use.

use memchr::memmem;

use super::{Case, Language, Name};
use crate::base::words::is_among;
use crate::code::languages::syntax::Syntax;
use crate::code::languages::text::{arguments, is_macro, is_word_char, leading_word, words};

/// A mention further than this into its line is left to the parser.
const MAX_LINE_BYTES: usize = 512;
/// Words that an expression follows.
const BEFORE_USE: &str = "return new await throw yield raise if while in not and or sizeof goto \
    extends implements";
/// Words that may follow the name of a definition that has no keyword.
const AFTER_NAME: &str = "final asm";

impl Name {
    /// False if parsing `text` would not find this name.
    pub fn may_be_defined_in(&self, language: Language, text: &str, case: Case) -> bool {
        let syntax = language.syntax();
        match case {
            Case::Exact => has_definition(syntax, text, text, self.last()),
            Case::Any if self.last().is_ascii() => {
                let name = self.last().to_ascii_lowercase();
                has_definition(syntax, text, &text.to_ascii_lowercase(), &name)
            }
            Case::Any => text.to_lowercase().contains(&self.last().to_lowercase()),
        }
    }
}

/// `searched` is `text`, perhaps in lower case.
fn has_definition(syntax: &Syntax, text: &str, searched: &str, name: &str) -> bool {
    memmem::find_iter(searched.as_bytes(), name).any(|start| {
        let end = start + name.len();
        let is_inside_word = text[..start].ends_with(is_word_char)
            || (name.ends_with(is_word_char) && text[end..].starts_with(is_word_char));
        !is_inside_word && !is_use(syntax, text, start, end)
    })
}

fn is_use(syntax: &Syntax, text: &str, start: usize, end: usize) -> bool {
    let window = start.saturating_sub(MAX_LINE_BYTES);
    let line_start = match memchr::memrchr(b'\n', &text.as_bytes()[window..start]) {
        Some(newline) => window + newline + 1,
        None if window == 0 => 0,
        None => return false,
    };
    let mention = Mention {
        before: text[line_start..start].trim(),
        name: &text[start..end],
        after: text[end..].trim_start_matches([' ', '\t']),
        is_indented: text[line_start..].starts_with([' ', '\t']),
    };
    if mention.is_in_comment() {
        return true;
    }
    let has_keyword = words(mention.before).any(|word| is_among(word, syntax.keywords));
    if has_keyword || (syntax.is_defining_line)(&text[line_start..]) {
        return false;
    }
    mention.is_operand()
        || mention.is_argument()
        || mention.is_call()
        || (mention.is_type() && !syntax.has_type_after_name)
}

struct Mention<'a> {
    /// Its line up to the name, trimmed.
    before: &'a str,
    name: &'a str,
    /// The rest of the text.
    after: &'a str,
    is_indented: bool,
}

impl Mention<'_> {
    fn is_in_comment(&self) -> bool {
        let before = self.before;
        // A lone star is also how a generator method starts.
        let is_generator = before == "*" && !self.after.starts_with("() -") && self.has_body();
        let in_block = (before.starts_with("/*") || before.starts_with("* ") || before == "*")
            && !before.contains("*/");
        before.starts_with("//") || (in_block && !is_generator)
    }

    fn has_body(&self) -> bool {
        let Some(arguments) = arguments(self.after) else { return false };
        self.after[arguments.len()..].trim_start().starts_with(['{', ':'])
    }

    fn is_assigned(&self) -> bool {
        let has_type = self.after.starts_with(": ");
        has_type || (self.after.starts_with('=') && !self.after.starts_with("=="))
    }

    fn is_operand(&self) -> bool {
        let before = self.before;
        let last_word = before.rsplit(|c| !is_word_char(c)).next().unwrap_or_default();
        let is_member = before.ends_with("->") || (before.ends_with('.') && !self.has_body());
        let follows_operator = before.ends_with(['=', '!', '+', '|', '/', '%']);
        let has_member = self.after.starts_with('.') || self.after.starts_with("->");
        has_member
            || (!self.is_assigned() && (is_member || follows_operator))
            || (is_among(last_word, BEFORE_USE) && !self.has_body())
    }

    /// Brackets also hold the name in `(*name)(int)`, `static MUTEX(name)` and `f({ name() {} })`.
    fn is_argument(&self) -> bool {
        let before = self.before;
        let is_bracketed = before.matches('(').count() > before.matches(')').count();
        let is_declarator = before.contains("(*")
            || (before.starts_with("static ")
                && self.after.starts_with(')')
                && before.ends_with('('))
            || (self.after.starts_with(')') && self.after[1..].trim_start().starts_with('('));
        is_bracketed && !is_declarator && !before.contains('{') && !self.is_assigned()
    }

    /// With a capital it could be a case of an enum, or a constructor.
    fn is_call(&self) -> bool {
        let starts_statement = is_among(self.before, "else (void)") || self.before.is_empty();
        if !self.is_indented || !starts_statement || self.name.starts_with(char::is_uppercase) {
            return false;
        }
        let Some(arguments) = arguments(self.after) else { return false };
        self.after[arguments.len()..].starts_with([';', ',', ')', '.'])
            && !has_parameters(arguments)
    }

    /// Whether it is the type in `name *pointer` or `name variable`.
    fn is_type(&self) -> bool {
        let next = leading_word(self.after);
        let is_attribute = next.starts_with("__") || is_macro(next) || is_among(next, AFTER_NAME);
        self.after.starts_with('*') || (!next.is_empty() && !is_attribute)
    }
}

/// Whether brackets hold `type name`, `type *name` or `name: type`, as those of a prototype do when
/// its return type is on the line above.
fn has_parameters(brackets: &str) -> bool {
    let inside = brackets[1..].trim_start();
    let first = leading_word(inside);
    let rest = inside[first.len()..].trim_start();
    first == "void"
        || (!first.is_empty() && rest.starts_with(|c| is_word_char(c) || "*&:".contains(c)))
}
