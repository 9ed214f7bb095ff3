//! Whether a value that stands where a credential would is one. Variables, placeholders, numbers,
//! versions, sentences and short plain words stand there too, and the model needs to see them.

use super::names::Role;
use crate::base::words::is_among;

const MIN_PASSWORD_BYTES: usize = 6;
const MAX_PLAIN_WORD_BYTES: usize = 12;
/// From this length on, a mix of letters and digits is no word with a number in it.
const MIN_GENERATED_BYTES: usize = 16;

/// What opens and closes a substitution in a shell or a template language.
const SUBSTITUTIONS: [(&str, char); 7] =
    [("${", '}'), ("$(", ')'), ("{{", '}'), ("#{", '}'), ("%{", '}'), ("%(", ')'), ("<%", '>')];
const BRACKETS: [(&str, &str); 11] = [
    ("^", "$"),
    ("<", ">"),
    ("[", "]"),
    ("{", "}"),
    ("(", ")"),
    ("%", "%"),
    ("$", "$"),
    ("@", "@"),
    ("__", "__"),
    ("ENC[", "]"),
    ("ENC(", ")"),
];
/// What starts the address of a secret in a store, or of a package that is named like a secret.
const SCHEMES: [&str; 11] = [
    "arn:",
    "catalog:",
    "classpath:",
    "env:",
    "file:",
    "github:",
    "link:",
    "npm:",
    "vault:",
    "workspace:",
    "{cipher}",
];
const PLACEHOLDER_WORDS: [&str; 13] = [
    "change",
    "changeme",
    "dummy",
    "example",
    "fake",
    "here",
    "insert",
    "placeholder",
    "redacted",
    "replace",
    "sample",
    "todo",
    "your",
];
/// What code and configuration languages put before the name of a variable.
const NAMESPACES: [&str; 10] = [
    "env.",
    "env/",
    "import.meta.env.",
    "local.",
    "os.environ",
    "process.env.",
    "secrets.",
    "self.",
    "this.",
    "var.",
];
/// A form's field is checked by a list of these, as in `required|min:8`.
const VALIDATIONS: [&str; 7] =
    ["confirmed", "max", "min", "nullable", "required", "sometimes", "string"];
const FILE_ENDINGS: [&str; 8] = [".js", ".json", ".key", ".pem", ".ts", ".txt", ".yaml", ".yml"];

/// A text that has one of these words speaks of a password, and is none.
const RULE_WORDS: &str =
    "characters chars digits least letters max maximum min minimum must should";

pub fn is_credential(value: &str, role: Role) -> bool {
    if is_prose(value) || is_no_literal(value) {
        return false;
    }
    match role {
        Role::Password => true,
        Role::Token => !is_name(value),
        Role::Several => is_generated(value) || is_scrambled(value),
        Role::Hint => is_generated(value),
    }
}

/// The same for a `value` whose ends are marked, which may then be a password with spaces.
pub fn is_quoted_credential(value: &str, role: Role) -> bool {
    if !value.contains(' ') {
        return is_credential(value, role);
    }
    let is_telling = match role {
        Role::Password => value.contains(|c: char| c.is_ascii_digit()),
        Role::Token => value.split(' ').any(is_scrambled),
        Role::Several | Role::Hint => false,
    };
    is_telling && !is_sentence(value) && !is_no_literal(value)
}

/// Whether `value` is empty, or only marks where a value goes. Nothing else stays in a place that
/// holds only secrets.
pub fn stands_for_a_value(value: &str) -> bool {
    let is_bracketed = value.starts_with('<') && value.ends_with('>');
    !value.contains(char::is_alphanumeric)
        || is_bracketed
        || is_substitution(value)
        || value.strip_prefix('$').is_some_and(is_upper_case_name)
        || value.starts_with("ENC[")
}

fn is_no_literal(value: &str) -> bool {
    value.len() < MIN_PASSWORD_BYTES
        || is_number_or_version(value)
        || is_variable(value)
        || is_address(value)
        || is_placeholder(value)
        || is_validation(value)
}

/// Whether `value`, which has spaces and a digit, reads as a label or a message all the same:
/// `Use 8 or more`, `Enter your 2FA password`, `%1$s is wrong`.
fn is_sentence(value: &str) -> bool {
    const MIN_PLAIN_WORDS: usize = 3;
    let words =
        Vec::from_iter(value.split(' ').map(|word| word.trim_matches([',', '.', '(', ')'])));
    let is_plain = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase());
    let is_count =
        |word: &str| word.len() <= 5 && word.bytes().all(|b| b"0123456789-+".contains(&b));
    let counts_something = words.windows(2).any(|pair| !pair[0].is_empty() && is_count(pair[0]));
    let is_capitalised =
        value.starts_with(char::is_uppercase) && words[0].chars().all(char::is_alphabetic);
    let is_wordy = words.iter().filter(|word| is_plain(word)).count() >= MIN_PLAIN_WORDS;
    !value.is_ascii()
        || ["\\u", "{0}", "{1}", "%1", "%2", "</"].iter().any(|mark| value.contains(mark))
        || words.iter().any(|word| is_among(&word.to_ascii_lowercase(), RULE_WORDS))
        || (is_capitalised && (counts_something || is_wordy || value.ends_with(['.', '?', ':'])))
}

/// Whether `value` has a long stretch of letters and digits that no person would write.
pub fn is_generated(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/').any(|piece| {
        let is_mixed = piece.contains(|c: char| c.is_ascii_digit())
            && piece.contains(|c: char| c.is_ascii_alphabetic());
        let changes = piece.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1]));
        piece.len() >= MIN_GENERATED_BYTES && is_mixed && changes.count() * 3 >= piece.len()
    })
}

/// Whether `value` mixes digits and both cases of letters, and not as the words of a name do.
pub fn is_scrambled(value: &str) -> bool {
    let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    let changes = value.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1]));
    kinds.iter().all(|is_kind| value.as_bytes().iter().any(is_kind))
        && changes.count() * 5 >= value.len() * 2
        && !is_name(value)
}

fn class(byte: u8) -> (bool, bool) {
    (byte.is_ascii_uppercase(), byte.is_ascii_digit())
}

/// Whether `value` is a sentence or a plain word, such as the label of a password field.
fn is_prose(value: &str) -> bool {
    if value.contains(char::is_whitespace) {
        return true;
    }
    if !value.is_ascii() || value.contains("\\u") {
        return value.contains("\\u") || !value.contains(|c: char| c.is_ascii_digit());
    }
    let word = value.trim_end_matches([':', '.', '?', '!', '*', ',']).as_bytes();
    let is_short = word.len() <= MAX_PLAIN_WORD_BYTES;
    match word {
        [b'A'..=b'Z', rest @ ..] if rest.iter().all(|&b| b.is_ascii_lowercase() || b == b'_') => {
            true
        }
        _ if word.iter().all(u8::is_ascii_lowercase) => is_short,
        _ => is_short && word.iter().all(u8::is_ascii_uppercase),
    }
}

fn is_number_or_version(value: &str) -> bool {
    if let Some(hex) = value.strip_prefix("0x").or(value.strip_prefix('#')) {
        return hex.len() <= 8 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    }
    let bare = value.trim_start_matches(['^', '~', '<', '>', '=', 'v', '-', '+']);
    let unit = bare.trim_start_matches(|c: char| c.is_ascii_digit() || "._,:-".contains(c));
    let number = &bare[..bare.len() - unit.len()];
    let is_version = number.split('.').take(2).filter(|part| !part.is_empty()).count() == 2;
    let is_time = unit.starts_with('T') && unit.contains(':');
    ((is_version || is_time) && !number.is_empty() && !is_generated(unit))
        || (!number.is_empty() && ["", "s", "ms", "m", "h", "d"].contains(&unit))
}

fn is_variable(value: &str) -> bool {
    // `*name` is YAML's alias, and `@name` the reference of several frameworks.
    let after_sigil = value.strip_prefix(['$', '*', '@', '=']);
    is_substitution(value)
        || after_sigil.is_some_and(|name| is_name(name) || is_upper_case_name(name))
        || (value.contains('_') && is_upper_case_name(value))
        || NAMESPACES.iter().any(|space| value.starts_with(space))
        || is_qualified_name(value)
        || is_call(after_sigil.unwrap_or(value))
}

fn is_substitution(value: &str) -> bool {
    SUBSTITUTIONS.iter().any(|&(open, close)| {
        value.split_once(open).is_some_and(|(lead, rest)| lead.is_empty() || rest.contains(close))
    })
}

/// Whether `value` is like `config.db_password`, `auth/login` or `settings.API_TOKEN2`.
fn is_qualified_name(value: &str) -> bool {
    let Some((space, last)) = value.rsplit_once(['.', '/', ':']) else { return false };
    if last.contains('_') && is_upper_case_name(last) {
        return is_name(space);
    }
    !value.contains(|c: char| c.is_ascii_digit()) && is_name(value)
}

fn is_validation(value: &str) -> bool {
    let mut rules = value.split(['|', ',']).filter_map(|rule| rule.split([':', '=']).next());
    rules.any(|rule| VALIDATIONS.contains(&rule))
}

fn is_upper_case_name(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')) && !is_generated(name)
}

fn is_call(value: &str) -> bool {
    let Some((callee, _)) = value.split_once(['(', '[']) else { return false };
    value.ends_with([')', ']', '(', '[']) && is_name(callee)
}

fn is_address(value: &str) -> bool {
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start))
        || FILE_ENDINGS.iter().any(|ending| value.ends_with(ending))
        || value.contains("/secrets/")
        || value.get(1..3) == Some(":\\");
    value.contains("://")
        || value.ends_with(":latest")
        || SCHEMES.iter().any(|scheme| value.starts_with(scheme))
        || (is_path && !is_generated(value))
}

fn is_placeholder(value: &str) -> bool {
    let is_bracketed =
        BRACKETS.iter().any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    let lower = value.to_ascii_lowercase();
    let mut words = lower.split(|c: char| !c.is_ascii_alphanumeric());
    let tag = value.strip_prefix('<').and_then(|rest| rest.split_once('>'));
    is_bracketed
        || tag.is_some_and(|(name, _)| is_words(name))
        // GitHub's filler for the password where a token stands for the user.
        || value == "x-oauth-basic"
        || ["xxxxx", "***", "..."].iter().any(|mask| lower.contains(mask))
        || !value.contains(char::is_alphanumeric)
        || (is_name(value) && (lower.starts_with("your") || lower.starts_with("example")))
        || (!is_generated(value) && words.any(|word| PLACEHOLDER_WORDS.contains(&word)))
}

/// Whether `value` is made of words, as `next_token`, `StringLiteral` and `color.blue.500` are.
fn is_name(value: &str) -> bool {
    let mut pieces = value.split(['_', '-', '.', '/', ':', '[', ']']);
    pieces.all(|piece| {
        // `s3`, `k8s` and `v1` are words too.
        let is_small = piece.len() <= 3 && piece.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_number = piece.len() <= 4 && piece.bytes().all(|byte| byte.is_ascii_digit());
        is_small || is_number || is_words(piece)
    })
}

/// Whether `piece` is one word, or several in camel case.
fn is_words(piece: &str) -> bool {
    let capitals = piece.bytes().filter(u8::is_ascii_uppercase).count();
    if !piece.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        false
    } else if capitals == 0 || capitals == piece.len() {
        piece.len() < MIN_GENERATED_BYTES
    } else {
        capitals <= 2 || capitals * 4 <= piece.len()
    }
}
