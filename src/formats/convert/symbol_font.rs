//! A symbol font draws other characters than its text has: an `m` in Symbol is a `μ`. Office
//! stores either the plain code, or the code plus 0xF000, in the range for private use.

use std::borrow::Cow;

/// Adobe's Symbol encoding from 0x20 to 0x7E, and from 0xA0 to 0xFE.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_\
                          ‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓\
                           ◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\u{FFFD}⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Typeface {
    #[default]
    Ordinary,
    Symbol,
    Wingdings,
    /// A font of pictures for which we have no table.
    OtherDingbats,
}

impl Typeface {
    pub fn named(name: &str) -> Self {
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        if is("Symbol") || is("SymbolMT") {
            Self::Symbol
        } else if is("Wingdings") || is("Wingdings-Regular") {
            Self::Wingdings
        } else if is("Wingdings 2") || is("Wingdings 3") || is("Webdings") {
            Self::OtherDingbats
        } else {
            Self::Ordinary
        }
    }

    /// The characters that a reader sees of `text`, with U+FFFD for any that are not known.
    pub fn shown(self, text: &str) -> Cow<'_, str> {
        if self == Self::Ordinary {
            return text.into();
        }
        text.chars().map(|c| self.shown_char(c).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }

    fn shown_char(self, c: char) -> Option<char> {
        let code = match c {
            _ if c.is_whitespace() => return Some(c),
            '\0'..='\u{FF}' | '\u{F000}'..='\u{F0FF}' => c as u8,
            _ => return Some(c),
        };
        match (self, code) {
            (_, b' ') => Some(' '),
            (Self::Symbol, 0x21..=0x7E) => SYMBOL_LOW.chars().nth(usize::from(code - 0x20)),
            (Self::Symbol, 0xA0..) => SYMBOL_HIGH.chars().nth(usize::from(code - 0xA0)),
            (Self::Wingdings, _) => wingding(code),
            _ => None,
        }
    }
}

/// Whether `c` is a code that means nothing without its symbol font.
pub fn is_private_use(c: char) -> bool {
    ('\u{F000}'..='\u{F0FF}').contains(&c)
}

/// The pictures of Wingdings that are in common use.
fn wingding(code: u8) -> Option<char> {
    Some(match code {
        0x28 => '☎',
        0x2A => '✉',
        0x4A => '☺',
        0x4C => '☹',
        0x6C | 0x9F => '●',
        0x6E | 0xA7 => '■',
        0x6F | 0x71 | 0x72 | 0xA8 => '☐',
        0x78 | 0xFD => '☒',
        0xA1 => '○',
        0xAB => '★',
        0xD8 => '➢',
        0xDF | 0xE7 => '←',
        0xE0 | 0xE8 => '→',
        0xE1 | 0xE9 => '↑',
        0xE2 | 0xEA => '↓',
        0xFB => '✗',
        0xFC => '✓',
        0xFE => '☑',
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_become_what_the_font_draws() {
        assert_eq!([SYMBOL_LOW, SYMBOL_HIGH].map(|table| table.chars().count()), [95; 2]);
        assert_eq!(Typeface::named("symbol").shown("5 mW \u{F0A3}\u{F0F2}³ μ"), "5 μΩ ≤∫≥ μ");
        assert_eq!(Typeface::named("Wingdings").shown("üJ!"), "✓☺\u{FFFD}");
        assert_eq!(Typeface::named("Segoe UI Symbol").shown("m"), "m");
    }
}
