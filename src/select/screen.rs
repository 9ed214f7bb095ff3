//! A prompt may hold a tool's output among the user's own words. That output is withheld from and
//! redacted as piped material is, and the words around it never change.

use std::borrow::Cow;

use super::Gathered;
use crate::access::filter::{Quote, RuleError, TextKind, Withholder};
use crate::model::warning::{Warning, WarningKind};
use crate::redact::{self, Source};

/// `prompt` with a note for each quote of a withheld file. References are read from this text, so
/// that what was withheld leads nowhere.
pub fn without_quotes<'p>(
    prompt: &'p str,
    withholder: Withholder<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Cow<'p, str>, RuleError> {
    let quotes = withholder.quotes(prompt, TextKind::Prompt)?;
    warnings
        .extend(WarningKind::of_quotes(&quotes).into_iter().map(|it| Warning::new("prompt", it)));
    Ok(Quote::replace(prompt, &quotes, |quote| quote.note(prompt)))
}

/// `prompt` without the credentials in its hunks. This comes after gathering, which finds a hunk in
/// its file by its lines, so it moves the `gathered` references to their new places.
pub fn without_credentials(
    prompt: &str,
    withholder: Withholder<'_>,
    gathered: &mut Gathered,
) -> Option<String> {
    // `--no-redact` lifts both.
    if !withholder.withholds_secrets {
        return None;
    }
    let found = redact::find_beside(prompt, Source::Prompt, &|path| withholder.allowed_text(path));
    if found.is_empty() {
        return None;
    }
    let (mut earlier, mut removed, mut added) = (found.iter().peekable(), 0, 0);
    let mut last_end = 0;
    for span in gathered.references.iter_mut().map(|reference| &mut reference.span) {
        for offset in [&mut span.start, &mut span.end] {
            while let Some(credential) = earlier.next_if(|it| it.range.start < *offset) {
                (removed, added) =
                    (removed + credential.range.len(), added + credential.mark().len());
                last_end = credential.range.end;
            }
            *offset = last_end.max(*offset) + added - removed;
        }
    }
    let mut kinds = Vec::from_iter(found.iter().map(|credential| credential.kind));
    kinds.sort_unstable();
    kinds.dedup();
    gathered.warnings.push(Warning::new("prompt", WarningKind::Redacted(kinds)));
    Some(redact::apply(prompt, &found))
}
