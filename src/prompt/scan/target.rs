//! A target is the text after a reference's `@`. Where it ends is partly a guess, since the
//! sentence's punctuation follows it, so a target has several spellings to try in turn.

use crate::base::label::is_unprintable;
use crate::base::limits;

const TERMINATORS: [char; 9] = ['。', '，', '、', '；', '：', '！', '？', '）', '」'];
const PUNCTUATION: [char; 11] = ['.', ',', ';', ':', '!', '?', ')', ']', '}', '"', '\''];
const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];
/// macOS puts this space in the names of screenshots.
pub const NARROW_SPACE: char = '\u{202F}';
/// Peeled characters go back one at a time up to this many, and then all at once.
const PUT_BACK: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target<'a> {
    /// As typed, with its trailing punctuation and the backslash of each `\ `.
    Bare(&'a str),
    /// What stands between the quotes, and any `:10-20` or `#heading` after them.
    /// `after` is the punctuation that was peeled off that part.
    Quoted { name: &'a str, part: &'a str, after: &'a str },
}

/// One way to read a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    pub text: String,
    /// How many bytes after the `@` it takes up in the prompt.
    pub length: usize,
}

impl<'a> Target<'a> {
    /// Reads the target at the start of `rest`. `None` is a quote that is never closed.
    pub(super) fn read(rest: &'a str) -> Option<Self> {
        let Some(quote) = rest.bytes().next().filter(|first| b"\"'".contains(first)) else {
            return Some(Self::Bare(bare_word(rest)));
        };
        let rest = &rest[1..];
        let end = memchr::memchr3(quote, b'\n', b'\r', rest.as_bytes())?;
        let after = rest[end..].strip_prefix(char::from(quote))?;
        let word = if after.starts_with([':', '#']) { bare_word(after) } else { "" };
        let (part, after) = word.split_at(peel(word).len());
        Some(Self::Quoted { name: &rest[..end], part, after })
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Bare(word) => word.len(),
            Self::Quoted { name, part, .. } => name.len() + 2 + part.len(),
        }
    }

    pub fn is_prose(&self) -> bool {
        match *self {
            Self::Bare(word) if word.len() > limits::TARGET_BYTES => true,
            Self::Bare(word) => {
                let word = peel(word);
                !ends_in_dots(word) && word.chars().all(|c| c == '@' || PUNCTUATION.contains(&c))
            }
            Self::Quoted { name, part, .. } => {
                name.is_empty() || name.len() + part.len() > limits::TARGET_BYTES
            }
        }
    }

    pub(super) fn is_glob(&self) -> bool {
        let spelling = self.spelling();
        // `#*` asks for an outline.
        spelling.text.trim_end_matches("#*").contains(['*', '?']) && !spelling.is_url()
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self, Self::Quoted { .. })
    }

    /// The likeliest spelling, with all trailing punctuation left to the sentence.
    pub fn spelling(&self) -> Spelling {
        match *self {
            Self::Bare(word) => Spelling::of_bare(peel(word)),
            Self::Quoted { name, part, .. } => {
                Spelling { text: format!("{name}{part}"), length: self.len() }
            }
        }
    }

    /// The `!` or `?` right after [`Self::spelling`], which may end a Ruby name instead of a sentence.
    pub fn mark(&self) -> Option<char> {
        let after = match *self {
            Self::Bare(word) => &word[peel(word).len()..],
            Self::Quoted { after, .. } => after,
        };
        after.chars().next().filter(|mark| matches!(mark, '!' | '?'))
    }

    /// The spellings to try when [`Self::spelling`] names nothing.
    pub fn other_spellings(&self) -> Vec<Spelling> {
        match *self {
            Self::Bare(word) => {
                let peeled = peel(word).len();
                (peeled + 1..=word.len())
                    .filter(|&end| end - peeled <= PUT_BACK || end == word.len())
                    .filter(|&end| !ends_in_dots(&word[..end]))
                    .map(|end| Spelling::of_bare(&word[..end]))
                    .collect()
            }
            Self::Quoted { part: "", .. } => Vec::new(),
            // A `#` always opens a part, but after a `:` the sentence may go on.
            Self::Quoted { name, .. } => {
                vec![Spelling { text: name.into(), length: name.len() + 2 }]
            }
        }
    }
}

impl Spelling {
    fn of_bare(word: &str) -> Self {
        Self { text: word.replace("\\ ", " "), length: word.len() }
    }

    pub fn is_url(&self) -> bool {
        is_url(&self.text)
    }
}

fn is_url(text: &str) -> bool {
    ["http://", "https://"].iter().any(|scheme| {
        text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    })
}

pub(super) fn bare_word(text: &str) -> &str {
    let mut after_backslash = false;
    let end = text.find(|c: char| {
        let is_escaped = std::mem::replace(&mut after_backslash, c == '\\') && c == ' ';
        (c.is_whitespace() && c != NARROW_SPACE && !is_escaped) || TERMINATORS.contains(&c)
    });
    &text[..end.unwrap_or(text.len())]
}

/// Whether the last segment is exactly `.` or `..`.
fn ends_in_dots(word: &str) -> bool {
    matches!(word.rsplit('/').next(), Some("." | ".."))
}

/// Takes off the trailing punctuation that belongs to the sentence.
fn peel(word: &str) -> &str {
    let stem = word.trim_end_matches(PUNCTUATION);
    let trailer = &word[stem.len()..];
    let dots = trailer.bytes().take_while(|&byte| byte == b'.').count();
    if ends_in_dots(&word[..stem.len() + dots]) {
        return &word[..stem.len() + dots];
    }
    let kept = BRACKETS.iter().filter_map(|&(open, close)| {
        let unclosed = stem.matches(open).count().saturating_sub(stem.matches(close).count());
        trailer.match_indices(close).take(unclosed).last().map(|(at, _)| at + 1)
    });
    &word[..stem.len() + kept.max().unwrap_or(0)]
}

/// `target` as a reference without quotes, or `None` if it cannot be written so.
pub fn bare_reference(target: &str) -> Option<String> {
    let escaped = target.replace(' ', "\\ ");
    let is_misread = target.starts_with(['~', '"', '\'']) || target.contains("\\ ");
    let is_whole = bare_word(&escaped) == escaped && !target.chars().any(is_unprintable);
    Some(format!("@{escaped}")).filter(|_| is_whole && !is_misread)
}

/// A reference to `path` and `part` that works when pasted into a sentence, or `None` for a
/// name that cannot be typed.
pub fn pasteable(path: &str, part: &str) -> Option<String> {
    if path.chars().any(|c| is_unprintable(c) || c == '\u{FFFD}') {
        return None;
    }
    let here = if path.starts_with(['~', '"', '\'']) { "./" } else { "" };
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+=@*".contains(c);
    let escaped = path.replace(' ', "\\ ");
    if path.chars().all(is_plain) && peel(path) == path {
        Some(format!("@{path}{part}"))
    } else if let Some(quote) = ['"', '\''].into_iter().find(|&quote| !path.contains(quote)) {
        Some(format!("@{quote}{here}{path}{quote}{part}"))
    } else {
        let is_whole = bare_word(&escaped) == escaped && !path.contains(['(', '[', '{']);
        is_whole.then(|| format!("@{here}{escaped}{part}"))
    }
}
