//! A written path is a path among other words. Its end is known from the suffix after it, and
//! its start is a matter of judgement.

use percent_encoding::percent_decode_str;

use super::{At, MAX_PATH_BYTES, Place};
use crate::base::cjk;
use crate::code::file_type::FileType;

/// The words that tools and people put right before a path.
const LEADS: [&str; 7] = ["at", "from", "in", "see", "ERROR", "FAILED", "PASSED"];
const MAX_SPACES: usize = 6;
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub struct Written<'a> {
    /// As far back as it is certainly part of the path.
    pub word: &'a str,
    /// A longer reading, back to a root, a quote or the start of the line.
    pub with_spaces: Option<&'a str>,
    /// What precedes `word`.
    lead: &'a str,
}

impl<'a> Written<'a> {
    /// A path whose two ends are known.
    pub fn exact(word: &'a str) -> Self {
        Self { word, with_spaces: None, lead: "" }
    }

    /// The quoted path that ends `text`. Inside JSON, its quotes have backslashes.
    pub fn quoted(text: &'a str) -> Option<Self> {
        let quote = text.chars().next_back().filter(|last| QUOTES.contains(last))?;
        let (lead, word) = text.strip_suffix(quote)?.trim_end_matches('\\').rsplit_once(quote)?;
        // Python's `<string>` and `<frozen runpy>`.
        if word.starts_with('<') { None } else { Some(Self { word, with_spaces: None, lead }) }
    }

    /// The path that ends `text`. If `may_be_all`, the whole of `text` is a fair reading.
    pub fn ending(text: &'a str, may_be_all: bool) -> Option<Self> {
        let (lead, word) = text.split_at(word_start(text));
        // With an `@`, it is a reference, which brings its own lines.
        if word.is_empty() || word.starts_with('@') {
            return None;
        }
        let start = if is_rooted(word) { None } else { start_before_spaces(lead, may_be_all) };
        Some(Self { word, with_spaces: start.map(|start| &text[start..]), lead })
    }

    pub fn has_extension(&self) -> bool {
        extension(self.word).is_some()
    }

    /// Whether it could hardly be anything but a file.
    pub fn is_plain(&self) -> bool {
        extension(self.word)
            .is_some_and(|extension| self.word.contains(['/', '\\']) || marks_a_file(extension))
    }

    pub fn into_place(self, at: At) -> Option<Place> {
        let longest = self.with_spaces.unwrap_or(self.word);
        if longest.len() > MAX_PATH_BYTES || !file_name(self.word).contains(char::is_alphabetic) {
            return None;
        }
        let mut paths = Vec::from_iter(self.with_spaces.map(normalised));
        paths.extend(self.in_package());
        paths.push(normalised(self.word));
        // Chinese and Japanese put no space before a path.
        let unspaced = self.word.trim_start_matches(cjk::is_cjk);
        if unspaced != self.word && unspaced.starts_with(|c: char| c.is_ascii_alphabetic()) {
            paths.push(normalised(unspaced));
        }
        Some(Place { paths, nearby: Vec::new(), at, is_guess: !self.is_plain() })
    }

    /// `shop/Till.java`, for the frame `at shop.Till.open(Till.java:7)`.
    fn in_package(&self) -> Option<String> {
        // A module or a class loader comes before a slash.
        let method = self.lead.strip_suffix('(')?.rsplit([' ', '\t', '/']).next()?;
        let package = method.rsplitn(3, '.').nth(2)?;
        if file_name(self.word) != self.word || package.len() > MAX_PATH_BYTES {
            return None;
        }
        Some(format!("{}/{}", package.replace('.', "/"), self.word))
    }
}

/// The place of a line that is only a path.
pub fn alone(line: &str) -> Option<Place> {
    let word = line.trim();
    let rest = &word[root_length(word)..];
    // Punctuation is a name's only beside an extension or a directory; otherwise it is prose.
    let is_pathlike = rest.contains(['/', '\\']) || extension(rest).is_some();
    let fits = rest.chars().all(|c| is_in_path(c) || (is_pathlike && " ()[]{},&'#=".contains(c)));
    if !fits || word.starts_with(['@', '#']) || word.ends_with('.') || word.contains(" @") {
        return None;
    }
    let spaces = word.matches(' ').count();
    let is_indented = line.starts_with(char::is_whitespace);
    if spaces > MAX_SPACES || (spaces > 0 && is_indented) {
        return None;
    }
    let mut place = Written::exact(word).into_place(At::Whole)?;
    // It may as well be a sentence that ends in a path, or a line of code.
    place.is_guess |= spaces > 0 || is_indented;
    Some(place)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn extension(path: &str) -> Option<&str> {
    let (_, extension) = file_name(path).rsplit_once('.')?;
    let is_one = extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_one { Some(extension) } else { None }
}

/// Whether this extension marks a bare name as a file's, where `self.total` and `console.log` are not.
pub fn marks_a_file(extension: &str) -> bool {
    use FileType::{Code, Markdown, Prose, Settings, Structured};
    // One letter is more often a field, as in `point.y`, and `org` and `ru` end host names.
    let is_doubtful = extension.len() == 1 && !matches!(extension, "c" | "h")
        || matches!(extension, "org" | "ru");
    let file_type = FileType::of_extension(extension);
    !is_doubtful && matches!(file_type, Code(_) | Markdown | Prose | Settings | Structured)
}

fn is_in_path(c: char) -> bool {
    // macOS writes accents and voicing marks as characters of their own.
    let is_mark = matches!(c, '\u{300}'..='\u{36F}' | '\u{3099}' | '\u{309A}');
    c.is_alphanumeric()
        || is_mark
        || matches!(c, '/' | '\\' | '.' | '_' | '-' | '+' | '~' | '@' | '$' | '%')
}

/// Where the last run of a path's characters starts. Brackets count in pairs, as in
/// `app/(shop)/[id].tsx`, but not those of `[ERROR]a.rs`.
fn word_start(text: &str) -> usize {
    let (mut start, mut depth, mut next) = (text.len(), 0_usize, ' ');
    for (at, c) in text.char_indices().rev() {
        match c {
            ')' | ']' if matches!(next, '/' | '\\' | '.' | ']') => depth += 1,
            '(' | '[' if depth > 0 => depth -= 1,
            _ if is_in_path(c) => {}
            _ => break,
        }
        if depth == 0 {
            start = at;
        }
        next = c;
    }
    if let [.., before, letter, b':'] | [before @ letter, b':'] = text.as_bytes()[..start]
        && letter.is_ascii_alphabetic()
        && (start == 2 || !before.is_ascii_alphanumeric())
        && text[start..].starts_with(['/', '\\'])
    {
        start -= "C:".len();
    }
    let lead = &text[..start];
    lead.strip_suffix("file:").or(lead.strip_suffix("file:///")).map_or(start, str::len)
}

/// The length of a leading `file://` and drive, the only parts of a path that hold a colon.
fn root_length(path: &str) -> usize {
    let rest = path.strip_prefix("file:///").or(path.strip_prefix("file:")).unwrap_or(path);
    let drive = match rest.as_bytes() {
        [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => "C:".len(),
        _ => 0,
    };
    path.len() - rest.len() + drive
}

pub fn is_rooted(path: &str) -> bool {
    root_length(path) > 0 || ["/", "./", "../", ".\\"].iter().any(|root| path.starts_with(root))
}

/// Where a path starts if the words at the end of `lead` are part of it.
fn start_before_spaces(lead: &str, may_be_all: bool) -> Option<usize> {
    let mut rest = lead;
    for _ in 0..MAX_SPACES {
        let words = rest.strip_suffix(' ')?;
        let start = word_start(words);
        let (before, word) = words.split_at(start);
        if word.is_empty() || LEADS.contains(&word) {
            return None;
        }
        let is_delimited = before.ends_with("--> ") || before.ends_with(QUOTES)
            // A log's level, as in `[error] src/my cart.js`.
            || (before.ends_with("] ") && word.contains('/'));
        if is_rooted(word) || is_delimited || (may_be_all && before.is_empty()) {
            return Some(start);
        }
        rest = before;
    }
    None
}

pub fn normalised(written: &str) -> String {
    let path = match written.strip_prefix("file:") {
        Some(url) => percent_decode_str(without_host(url)).decode_utf8_lossy().replace('\\', "/"),
        // JSON and Python's `repr` double each backslash.
        None => written.replace(r"\\", "/").replace('\\', "/"),
    };
    // A URL has a slash before the drive.
    let from_drive = path.strip_prefix('/').filter(|rest| root_length(rest) > 0);
    from_drive.unwrap_or(&path).trim_start_matches("./").to_owned()
}

fn without_host(url: &str) -> &str {
    url.strip_prefix("//").map_or(url, |rest| &rest[rest.find('/').unwrap_or(0)..])
}
