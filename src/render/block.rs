//! A block is one source as it stands on stdout, frame included, with its measures.

use std::borrow::Cow;

use crate::base::size::Unit;
use crate::cli::settings::Settings;
use crate::model::outcome::Remark;
use crate::model::warning::Caution;
use crate::text::tokens::Estimator;

#[derive(Debug, Default)]
pub struct Block {
    pub text: String,
    pub chars: u64,
    pub tokens: u64,
    /// A data URL, which rides after the text and costs no budget.
    pub image: Option<String>,
    pub remarks: Vec<Remark>,
    pub cautions: Vec<Caution>,
}

impl Block {
    pub fn is_cut(&self) -> bool {
        self.remarks.iter().any(|remark| remark.reason().is_some())
    }
}

/// Makes blocks. It measures text only in its final form, so the figures are those of stdout.
#[derive(Clone, Copy)]
pub struct Meter {
    estimator: Estimator,
    pub unit: Unit,
    escapes_at: bool,
}

impl Meter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            estimator: settings.estimator,
            unit: settings.budget.unit,
            escapes_at: settings.escapes_at,
        }
    }

    pub fn block(self, text: String) -> Block {
        let text = self.escaped(text.into()).into_owned();
        let (chars, tokens) = (text.chars().count() as u64, self.estimator.estimate(&text));
        Block { text, chars, tokens, ..Block::default() }
    }

    /// What `block` takes of the budget.
    pub fn size(self, block: &Block) -> u64 {
        match self.unit {
            Unit::Chars => block.chars,
            Unit::Tokens => block.tokens,
            Unit::Bytes => block.text.len() as u64,
        }
    }

    /// `text` with `--escape-at` applied, if it is on.
    pub fn escaped(self, text: Cow<'_, str>) -> Cow<'_, str> {
        if !self.escapes_at {
            return text;
        }
        with_backslashes(text, "@", |before, _| !before.ends_with('\\'))
    }
}

/// Puts a backslash before each line that starts with `opening` and that `is_frame` takes for
/// part of a frame. A lone CR counts as a line end, since some readers take it for one.
pub fn defused<'a>(text: Cow<'a, str>, opening: &str, is_frame: fn(&str) -> bool) -> Cow<'a, str> {
    with_backslashes(text, opening, |before, rest| {
        (before.is_empty() || before.ends_with(['\n', '\r'])) && is_frame(rest)
    })
}

/// Puts a backslash before each `needle` that `needs_one`, given the text before and after it.
fn with_backslashes<'a>(
    text: Cow<'a, str>,
    needle: &str,
    needs_one: impl Fn(&str, &str) -> bool,
) -> Cow<'a, str> {
    let (mut escaped, mut copied) = (String::new(), 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), needle) {
        if needs_one(&text[..at], &text[at + needle.len()..]) {
            escaped.push_str(&text[copied..at]);
            escaped.push('\\');
            copied = at;
        }
    }
    if escaped.is_empty() { text } else { (escaped + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_at_signs_twice_changes_nothing() {
        let meter = Meter { estimator: Estimator::Simple, unit: Unit::Chars, escapes_at: true };
        let once = meter.escaped(r"@a \@b c@@".into());
        assert_eq!(once, r"\@a \@b c\@\@");
        assert_eq!(meter.escaped(once.clone()), once);
    }

    #[test]
    fn only_line_starts_are_defused() {
        let text = defused("<a <a\n<b\r<a".into(), "<", |rest| rest.starts_with('a'));
        assert_eq!(text, "\\<a <a\n<b\r\\<a");
    }
}
