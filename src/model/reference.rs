//! A reference, once it is known where in the prompt it ends.

use std::num::NonZeroU32;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct ResolvedReference {
    /// Its target, without quotes or peeled punctuation.
    pub text: String,
    /// Where it stands in the prompt, with its `@`.
    pub span: Range<usize>,
}

/// Which of the prompt's references. It is narrow because every file of a large tree holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReferenceId(NonZeroU32);

impl ReferenceId {
    pub fn of_last(references: &[ResolvedReference]) -> Option<Self> {
        NonZeroU32::new(references.len().try_into().ok()?).map(Self)
    }

    pub fn get(self, references: &[ResolvedReference]) -> &ResolvedReference {
        &references[self.0.get() as usize - 1]
    }
}

/// `prompt` with each of `references`, which are in order, replaced by what `stand_in` gives.
pub fn replaced<'r>(
    prompt: &str,
    references: impl Iterator<Item = &'r ResolvedReference>,
    stand_in: fn(&str) -> &str,
) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for ResolvedReference { text: target, span } in references {
        text.extend([prompt.get(copied..span.start).unwrap_or_default(), stand_in(target)]);
        copied = span.end;
    }
    text + &prompt[copied..]
}
