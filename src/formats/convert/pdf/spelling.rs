//! Undoes what typesetting does to words: ligatures, accents drawn by themselves, hyphens at the
//! ends of lines, rows of dots, and right-to-left scripts laid out from the left.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, decompose_compatible, is_combining_mark};

const SOFT_HYPHEN: char = '\u{AD}';
/// Japanese is justified by spreading its characters, up to about this many ems apart.
const MAX_SPREAD_EMS: f64 = 0.5;
/// A shorter row of spaced dots is an ellipsis, and no leader.
const MIN_LEADER_BYTES: usize = 12;

/// PDFDocEncoding from 0x80 to 0xA0. Its other letters are those of Latin-1.
const PDF_DOC_HIGH: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{FFFD}€";

/// Decodes a string that is text by itself, with no font (ISO 32000-1, §7.9.2.2).
pub fn text_string(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode(bytes).0.into_owned();
    }
    let high = |byte: u8| PDF_DOC_HIGH.chars().nth(byte.checked_sub(0x80)?.into());
    bytes.iter().map(|&byte| high(byte).unwrap_or(byte.into())).collect()
}

/// Adds the text of one glyph to a line that is still in the order of drawing.
pub fn push_glyph(line: &mut String, text: &str) {
    let start = line.len();
    for c in text.chars() {
        match c {
            _ if c.is_whitespace() || c.is_control() => {
                if !line.is_empty() && !line.ends_with(' ') {
                    line.push(' ');
                }
            }
            // Ligatures and shaped forms, and the radicals that fonts give for whole characters.
            '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' | '\u{2F00}'..='\u{2FD5}' => {
                line.extend(std::iter::once(c).nfkc());
            }
            _ => line.push(c),
        }
    }
    // The letters of one glyph are in reading order already, and the line is yet to be turned.
    if line[start..].starts_with(is_right_to_left) {
        let letters = line.split_off(start);
        line.extend(letters.chars().rev());
    }
}

/// Whether a gap of `ems` lies within text that is written without spaces.
pub fn needs_no_space(line: &str, next: &str, ems: f64) -> bool {
    ems < MAX_SPREAD_EMS && line.ends_with(is_unspaced) && next.starts_with(is_unspaced)
}

pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{FF00}'..='\u{FF9F}')
}

/// Makes one character of the line's last and of `next`, which is drawn over it, if they are a
/// letter and an accent.
pub fn combine_accent(line: &mut String, next: &str) -> bool {
    let (Some(last), Ok(next)) = (line.chars().next_back(), next.parse()) else { return false };
    let Some(accented) = accented(last, next).or_else(|| accented(next, last)) else {
        return false;
    };
    line.pop();
    line.push(accented);
    true
}

fn accented(letter: char, accent: char) -> Option<char> {
    let mut mark = accent;
    match accent {
        '`' => mark = '\u{300}',
        'ˆ' => mark = '\u{302}',
        'ˇ' => mark = '\u{30C}',
        // The others decompose into a space and their combining form.
        _ if !accent.is_alphabetic() => decompose_compatible(accent, |c| mark = c),
        _ => return None,
    }
    let letter = if letter == 'ı' { 'i' } else { letter };
    compose(letter, mark).filter(|_| is_combining_mark(mark))
}

/// The character at `code` in TeX's T1 encoding, which the fonts without names mostly have.
pub fn in_tex_font(code: u8) -> char {
    match code {
        0x10 => '“',
        0x11 => '”',
        0x15 => '–',
        0x16 => '—',
        0x1B => 'ﬀ',
        0x1C => 'ﬁ',
        0x1D => 'ﬂ',
        0x1E => 'ﬃ',
        0x1F => 'ﬄ',
        0xFF => 'ß',
        0x20..=0x7E | 0xC0..=0xFE => char::from(code),
        _ => char::REPLACEMENT_CHARACTER,
    }
}

pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}') && !c.is_numeric()
}

/// Turns a line from the order seen, left to right, into the order read.
pub fn in_reading_order(line: &str) -> String {
    let leftward = line.chars().filter(|&c| is_right_to_left(c)).count();
    if leftward == 0 {
        return line.into();
    }
    let mut chars: Vec<char> = line.chars().collect();
    let is_rightward = |c: char| c.is_alphanumeric() && !is_right_to_left(c);
    if 2 * leftward >= chars.iter().filter(|c| c.is_alphabetic()).count() {
        chars.reverse();
        reverse_runs(&mut chars, is_rightward, is_right_to_left);
    } else {
        reverse_runs(&mut chars, is_right_to_left, is_rightward);
    }
    chars.into_iter().collect()
}

/// Reverses each stretch that starts and ends with a character that `belongs`.
fn reverse_runs(chars: &mut [char], belongs: fn(char) -> bool, ends_run: fn(char) -> bool) {
    for stretch in chars.split_mut(|&c| ends_run(c)) {
        let first = stretch.iter().position(|&c| belongs(c));
        if let (Some(first), Some(last)) = (first, stretch.iter().rposition(|&c| belongs(c))) {
            stretch[first..=last].reverse();
        }
    }
}

/// In a table of contents or an index, the dots that lead to a page number are most of the tokens.
pub fn shorten_leader(line: &mut String) {
    let Some(end) = line.rfind(". . .").map(|start| start + ". . .".len()) else { return };
    let (title, number) = (line[..end].trim_end_matches(['.', ' ']), line[end..].trim_start());
    if end - title.len() >= MIN_LEADER_BYTES && !title.is_empty() && !number.is_empty() {
        *line = format!("{title} ... {number}");
    }
}

/// The words with a hyphen of their own, such as `well-known`, in lower case.
pub fn compounds<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let words = lines.filter(|line| line.contains('-')).flat_map(|line| line.split(' '));
    words.map(bare).filter(|word| word.contains('-')).map(str::to_lowercase).collect()
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphabetic())
}

/// If `text` ends in the first half of a word, moves the second half there from the start of
/// `next`. Gives what is left of `next`.
pub fn rejoin<'a>(text: &mut String, next: &'a str, compounds: &BTreeSet<String>) -> &'a str {
    let Some(before) = text.strip_suffix(['-', '‐', SOFT_HYPHEN]) else { return next };
    // A word is not this long, and lines of one syllable each must not take quadratic time.
    let word_length = before.chars().rev().take(64).take_while(|c| !c.is_whitespace());
    let head = &before[before.len() - word_length.map(char::len_utf8).sum::<usize>()..];
    let (tail, rest) = next.split_once(' ').unwrap_or((next, ""));
    let is_cased_alike = tail.starts_with(char::is_lowercase)
        || (head.ends_with(char::is_uppercase) && tail.chars().take(2).all(char::is_uppercase));
    if !head.ends_with(char::is_alphabetic) || !tail.starts_with(char::is_alphabetic) {
        return next;
    }
    let whole = format!("{}-{}", bare(head), bare(tail)).to_lowercase();
    let is_own_hyphen = !is_cased_alike || bare(head).contains('-') || compounds.contains(&whole);
    if !is_own_hyphen || text.ends_with(SOFT_HYPHEN) {
        text.pop();
    }
    text.push_str(tail);
    rest.trim_start()
}
