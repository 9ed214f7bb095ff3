//! To withhold a file is to keep its text out where another text quotes it under its name. There
//! are two rules, and no list of tools:
//!
//! 1. Its hunks and a search's hits in it go, by their form.
//! 2. Its lines go from a text that names it, by comparison with the file.

use std::collections::HashSet;
use std::ops::Range;

use encoding_rs::Encoding;

use super::quote::{Quote, QuoteForm, Withholding};
use super::{Filter, RuleError, SkipReason};
use crate::access::jail::JailedPath;
use crate::code::file_type::FileType;
use crate::tool_output::diff::{self, Host};
use crate::tool_output::known_lines::KnownLines;
use crate::tool_output::log_prefix;
use crate::tool_output::paths::{self, PathWord};
use crate::tool_output::search_hits::{self, Likelihood};
use crate::tool_output::stripped::Stripped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Prompt,
    /// Piped material or a log.
    Output,
    /// Any other file that is not source code. Only a line that starts with a path is compared.
    Saved(Host),
}

impl TextKind {
    /// `None` for source code, where a diff or a hit is a test's data.
    pub fn of_file(path: &str) -> Option<Self> {
        match FileType::of(path) {
            FileType::Code(_) => None,
            FileType::Log => Some(Self::Output),
            FileType::Markdown => Some(Self::Saved(Host::Prose)),
            _ => Some(Self::Saved(Host::Output)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Withholder<'a> {
    pub filter: &'a Filter<'a>,
    /// Whether secret files are withheld, as excluded ones always are.
    pub withholds_secrets: bool,
    /// For files that have no byte-order mark.
    pub encoding: &'static Encoding,
}

/// The files that a text names, in order of first mention.
#[derive(Default)]
struct NamedFiles {
    withheld: Vec<(JailedPath, Withholding)>,
    allowed: Vec<JailedPath>,
}

impl Withholder<'_> {
    /// What `written` quotes of withheld files, in order and apart.
    pub fn quotes(self, written: &str, kind: TextKind) -> Result<Vec<Quote>, RuleError> {
        let plain = Stripped::uncoloured(written);
        let host = match kind {
            // Nobody types colour, and the changes of a word diff may have no other sign.
            TextKind::Prompt if plain.text.len() == written.len() => Host::Prose,
            TextKind::Saved(host) => host,
            TextKind::Prompt | TextKind::Output => Host::Output,
        };
        let (text, mut quotes) = (&*plain.text, Vec::new());
        let mut settled = self.add_hunks(text, host, &mut quotes)?;
        self.add_hits(text, kind, &mut settled, &mut quotes)?;
        // A stranger who saw which lines go could test guesses.
        if kind != TextKind::Prompt || !self.filter.is_untrusted() {
            self.add_lines(text, kind, &settled, &mut quotes)?;
        }
        let mut quotes = Quote::joined(quotes, text);
        for Quote { bytes, .. } in &mut quotes {
            *bytes = plain.after(bytes.start)..plain.after(bytes.end);
        }
        Ok(quotes)
    }

    /// The text of the allowed file that a diff calls `name`, to judge the diff's hunks by.
    pub fn allowed_text(self, name: &str) -> Option<String> {
        let jail = self.filter.jail;
        // Git's paths start from the root.
        let bases = jail.bases().iter().map(|base| base.path.as_path());
        let mut bases = [jail.root().path()].into_iter().chain(bases);
        let place = bases.find_map(|base| self.filter.file_at(base, name))?.place;
        let is_withheld = self.judge(name, Likelihood::Remote).ok()?.is_some();
        if is_withheld { None } else { self.filter.compared_text(&place, self.encoding) }
    }

    /// Adds the hunks of withheld files, and returns where those of any file are, in order. Every
    /// path that a header may mean counts, so a rename hides nothing.
    fn add_hunks(
        self,
        text: &str,
        host: Host,
        quotes: &mut Vec<Quote>,
    ) -> Result<Vec<Range<usize>>, RuleError> {
        let (bare, mut hunks) = (Stripped::new(text, diff::prefixes(text)), Vec::new());
        let whole_lines = |bytes: Range<usize>| bare.after(bytes.start)..bare.after(bytes.end);
        'sections: for section in diff::read(&bare.text) {
            for path in section.shown_paths() {
                if let Some(why) = self.judge(&path, Likelihood::Sure)? {
                    if let Some(bytes) = section.content(host).map(whole_lines) {
                        hunks.push(bytes.clone());
                        quotes.push(Quote { bytes, form: QuoteForm::Hunks, path, why });
                    }
                    continue 'sections;
                }
            }
            // Behind `fix.patch:10:`, hunks are also hits, and that file may be withheld.
            let prefix = section.header.map(|it| &text[..bare.restore(it.bytes).start]);
            if prefix.is_some_and(|it| it.chars().next_back().is_none_or(char::is_whitespace)) {
                hunks.extend(section.hunks.into_iter().map(|hunk| whole_lines(hunk.span.bytes)));
            }
        }
        Ok(hunks)
    }

    /// Adds the hits in withheld files that lie outside what is `settled`, and settles them.
    fn add_hits(
        self,
        text: &str,
        kind: TextKind,
        settled: &mut Vec<Range<usize>>,
        quotes: &mut Vec<Quote>,
    ) -> Result<(), RuleError> {
        let mut failure = None;
        let hits = search_hits::find(text, |written, likelihood| {
            let verdict = self.judge_hit(&search_hits::path_of(written), likelihood, kind);
            verdict.map_err(|error| failure = Some(error)).ok()?
        });
        let (first, mut has_note) = (quotes.len(), false);
        for hit in hits {
            let next = settled.partition_point(|hunk| hunk.end <= hit.text.start);
            let is_in_hunk = settled.get(next).is_some_and(|hunk| hunk.start <= hit.text.end);
            let continues = hit.continues && has_note;
            // A blank line earns no note of its own.
            has_note = !is_in_hunk && (continues || !hit.text.is_empty());
            let rest = &text[hit.text.end..];
            let end = hit.text.end + rest.find('\n').map_or(rest.len(), |newline| newline + 1);
            match quotes.last_mut() {
                _ if !has_note => {}
                Some(run) if continues => run.bytes.end = end,
                _ => {
                    let (bytes, path) =
                        (hit.text.start..end, search_hits::path_of(hit.path).into());
                    quotes.push(Quote { bytes, form: QuoteForm::Lines, path, why: hit.about });
                }
            }
        }
        // The path before a hit stays in view, since it names the file.
        settled.extend(quotes[first..].iter().map(|quote| quote.bytes.clone()));
        settled.sort_by_key(|bytes| bytes.start);
        failure.map_or(Ok(()), Err)
    }

    /// Adds the lines outside what is `settled` that hold a line of a withheld file which `text` names.
    fn add_lines(
        self,
        text: &str,
        kind: TextKind,
        settled: &[Range<usize>],
        quotes: &mut Vec<Quote>,
    ) -> Result<(), RuleError> {
        let is_saved = matches!(kind, TextKind::Saved(_));
        let lines = || {
            lines_outside(text, settled)
                .filter(|(_, line)| !is_saved || leading_path(line).is_some())
        };
        let named = if is_saved {
            // Many a document's line starts with a file's name. Only a hit is worth a walk.
            let paths = lines_outside(text, settled).filter_map(|(_, line)| leading_path(line));
            let paths =
                paths.filter(|&(path, is_hit)| is_hit || self.filter.may_start_in_a_base(path));
            self.named(paths.map(|(text, _)| PathWord { text, is_place: false }), false)?
        } else {
            let takes_all = self.filter.withholds_a_bare_name()?;
            let words = gaps(text, settled).flat_map(|gap| paths::words(&text[gap], takes_all));
            self.named(words, kind == TextKind::Output || text.trim_end().contains('\n'))?
        };
        if named.withheld.is_empty() {
            return Ok(());
        }
        let known = self.secret_lines(&named, KnownLines::new(lines().map(|it| it.1), text.len()));
        // The file and the end of the latest quote.
        let mut latest = None;
        for (start, line) in lines().take_while(|_| !known.is_empty()) {
            let Some(file) = known.find(line) else { continue };
            // In a prompt, the user's own words may stand on either side of a quote.
            let quoted = if kind == TextKind::Prompt { known.quoted_in(line) } else { None };
            for (within, file) in quoted.unwrap_or_else(|| vec![(0..line.len(), file)]) {
                let bytes = start + within.start..start + within.end;
                let continues = latest == Some((file, start)) && within.end == line.len();
                latest = Some((file, bytes.end));
                match quotes.last_mut() {
                    Some(run) if continues => run.bytes.end = bytes.end,
                    _ => {
                        let (place, why) = &named.withheld[file];
                        let path = self.filter.jail.way_to(place);
                        quotes.push(Quote { bytes, form: QuoteForm::Lines, path, why: *why });
                    }
                }
            }
        }
        Ok(())
    }

    fn named<'t>(
        self,
        words: impl Iterator<Item = PathWord<'t>>,
        is_from_tool: bool,
    ) -> Result<NamedFiles, RuleError> {
        let (mut named, mut seen_words, mut seen) =
            (NamedFiles::default(), HashSet::new(), HashSet::new());
        for word in words.filter(|&word| seen_words.insert(word)) {
            for (place, verdict) in self.filter.files_named(word, is_from_tool)? {
                match self.withholding(verdict) {
                    _ if !seen.insert(place.key()) => {}
                    Some(why) => named.withheld.push((place, why)),
                    None => named.allowed.push(place),
                }
            }
        }
        Ok(named)
    }

    /// Fills `known` with the lines that only withheld files have, each with its file's index.
    fn secret_lines(self, named: &NamedFiles, mut known: KnownLines) -> KnownLines {
        let read = |place| self.filter.compared_text(place, self.encoding).unwrap_or_default();
        for (file, (place, _)) in named.withheld.iter().enumerate() {
            known.add(&read(place), file);
        }
        for place in &named.allowed {
            match FileType::of(&place.slashed()) {
                _ if known.is_empty() => break,
                FileType::Code(_) => known.remove_held_by(&read(place)),
                // These may only be quoting the withheld file in their turn.
                FileType::Log | FileType::Diff => {}
                _ => known.remove_lines_of(&read(place)),
            }
        }
        known
    }

    fn judge_hit(
        self,
        path: &str,
        mut likelihood: Likelihood,
        kind: TextKind,
    ) -> Result<Option<Withholding>, RuleError> {
        // Most style sheets have a line like `a.b:hover`, which is no cause to walk the project.
        if likelihood == Likelihood::Plausible
            && kind != TextKind::Output
            && !self.filter.is_worth_a_walk(PathWord { text: path, is_place: false }, false)?
        {
            likelihood = Likelihood::Remote;
        }
        // `@config/secrets.yaml:database` is a reference to a part, unless a file has that `@`.
        if kind == TextKind::Prompt && path.starts_with('@') {
            likelihood = Likelihood::Remote;
        }
        self.judge(path, likelihood)
    }

    fn judge(self, path: &str, likelihood: Likelihood) -> Result<Option<Withholding>, RuleError> {
        Ok(self.withholding(self.filter.judge_quoted(path, likelihood)?))
    }

    fn withholding(self, verdict: Option<SkipReason>) -> Option<Withholding> {
        match verdict {
            Some(SkipReason::Excluded) => Some(Withholding::Excluded),
            Some(SkipReason::Secret) if self.withholds_secrets => Some(Withholding::Secret),
            _ => None,
        }
    }
}

/// The path that `line` may start with, if more follows it, and whether that is a colon.
fn leading_path(line: &str) -> Option<(&str, bool)> {
    let line = log_prefix::strip(line).trim_end();
    let word = paths::first_word(line);
    let has_colon = line[word.len()..].starts_with(':');
    let may_be_path = (1..=paths::MAX_PATH_BYTES).contains(&word.len()) && word.len() < line.len();
    (may_be_path && (has_colon || word.contains(['.', '/']))).then_some((word, has_colon))
}

/// The stretches of `text` between those that are `settled`.
fn gaps(text: &str, settled: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    let starts = [0].into_iter().chain(settled.iter().map(|bytes| bytes.end));
    starts
        .zip(settled.iter().map(|bytes| bytes.start).chain([text.len()]))
        .map(|(start, end)| start..end)
}

/// The whole lines in the [`gaps`], each with its offset and its line end.
fn lines_outside<'t>(
    text: &'t str,
    settled: &[Range<usize>],
) -> impl Iterator<Item = (usize, &'t str)> {
    gaps(text, settled).flat_map(move |gap| {
        let mut end = gap.start;
        text[gap].split_inclusive('\n').map(move |line| {
            end += line.len();
            (end - line.len(), line)
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::access::filter::FilterOptions;
    use crate::access::fixture::Fixture;

    const PIECES: &str = "\n|\r\n|\r|\\[I\\] |\\.env|\\.env:1:|\\.env\n|1-|--\n|é|\\\\|\x1b\\[m| |A=hidden\\.é|\\+|\
        (\\[I\\] |\\.env:2:)?(--- a|\\+\\+\\+ \\.env|\\+\\+\\+ a|@@ -1 \\+1 @@|-a|\\+b)\n";

    #[test]
    fn quotes_are_in_order_and_apart_in_any_text() {
        let fixture = Fixture::new(&[(".env", "A=hidden.é\n".as_bytes())]);
        let rules = FilterOptions { excludes: Vec::new(), obeys_git: false, is_untrusted: false };
        let filter = &Filter::new(&fixture.jail, &rules).unwrap();
        let withholder =
            Withholder { filter, withholds_secrets: true, encoding: encoding_rs::UTF_8 };
        proptest!(crate::seeded(1000), |(pieces in prop::collection::vec(PIECES, 0..24))| {
            let text = pieces.concat();
            for kind in [TextKind::Prompt, TextKind::Output, TextKind::Saved(Host::Prose)] {
                let quotes = withholder.quotes(&text, kind).unwrap();
                prop_assert!(quotes.iter().all(|quote| text.get(quote.bytes.clone()).is_some()));
                prop_assert!(quotes.is_sorted_by(|a, b| a.bytes.end <= b.bytes.start));
            }
        });
    }
}
