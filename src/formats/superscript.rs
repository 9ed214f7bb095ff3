//! A script is a superscript or a subscript. It is written as in TeX, unless it reads well with no
//! mark: 2<sup>32</sup> must not read as 232, nor log<sub>2</sub>8 as log28.

/// Endings that are raised by custom, as in 4th.
const ORDINALS: [&str; 8] = ["st", "nd", "rd", "th", "er", "re", "ère", "ème"];

/// How much of a script is looked at, so that nested ones take linear time.
const MAX_CHARS: usize = 80;

pub struct Script<'a> {
    pub is_raised: bool,
    /// The text that it touches on each side.
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
}

impl Script<'_> {
    /// What to write before it.
    pub fn mark(&self) -> Option<&'static str> {
        if self.text.starts_with(['[', '®', '™', '©', '*', '†', '‡', '°']) {
            return None;
        }
        if self.is_raised {
            let follows_digit = self.before.ends_with(|last: char| last.is_ascii_digit());
            return Some("^").filter(|_| !(follows_digit && ORDINALS.contains(&self.text)));
        }
        // With nothing to hang from, lowered text is only small print.
        let hangs = self.before.ends_with(|last: char| !last.is_whitespace());
        Some("_").filter(|_| hangs && !self.counts_atoms())
    }

    /// Without them 2<sup>n+1</sup> would read as one more than a power.
    pub fn needs_brackets(&self) -> bool {
        let mut after_first = self.text.chars().skip(1).take(MAX_CHARS);
        let is_compound = after_first.any(|c| matches!(c, '+' | '-' | '−' | '/' | '*' | '×'));
        (is_compound && !self.text.starts_with('(')) || self.runs_on()
    }

    /// Whether a digit follows its last digit, or a letter its last letter.
    fn runs_on(&self) -> bool {
        let edge = self.text.chars().next_back().zip(self.after.chars().next());
        edge.is_some_and(|(last, next)| {
            (last.is_ascii_digit() && next.is_ascii_digit())
                || (last.is_ascii_alphabetic() && next.is_ascii_alphabetic())
        })
    }

    /// Whether it is a number after what may be an element's symbol, as in H2O and Na2CO3.
    fn counts_atoms(&self) -> bool {
        let follows_symbol = matches!(
            self.before.as_bytes(),
            [.., b'A'..=b'Z'] | [.., b'A'..=b'Z', b'a'..=b'z' | b')']
        );
        let is_number = self.text.chars().take(MAX_CHARS).all(|c| c.is_ascii_digit());
        follows_symbol && is_number && !self.runs_on()
    }
}
