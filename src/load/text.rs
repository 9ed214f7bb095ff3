//! A document's text. Its one constructor withholds files and looks for credentials, so no route
//! can forget to.

use std::ops::Range;
use std::sync::OnceLock;

use super::withhold::QuoteFinder;
use crate::access::filter::Quote;
use crate::base::decode;
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::redact::{self, Credential, Files, Source};

/// Text as it was read. It may be more than goes in: without the lines around a part, asking for
/// those after a private key's BEGIN marker would get them unredacted.
#[derive(Debug, Default)]
pub struct RawText {
    pub text: String,
    /// The number of the first line, and the bytes, of each run that goes in.
    pub kept: Vec<(u64, Range<usize>)>,
}

impl RawText {
    pub fn whole(text: String, first_line: u64) -> Self {
        Self { kept: vec![(first_line, 0..text.len())], text }
    }

    /// Adds a run that goes in.
    pub fn keep(&mut self, first_line: u64, run: &str) {
        self.kept.push((first_line, self.text.len()..self.text.len() + run.len()));
        self.text += run;
    }

    pub fn kept_bytes(&self) -> u64 {
        self.kept.iter().map(|(_, bytes)| bytes.len() as u64).sum()
    }

    /// Keeps no more than the first `most` bytes of what it keeps.
    pub fn truncate(&mut self, most: u64) {
        let mut left = most as usize;
        self.kept.retain_mut(|(_, bytes)| {
            let (had_room, end) = (left > 0, bytes.end.min(bytes.start + left));
            left = left.saturating_sub(bytes.len());
            bytes.end = decode::boundary(&self.text, (bytes.start..=end).rev());
            had_room
        });
    }
}

/// What to do about the credentials in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credentials {
    Ignore,
    Report,
    Redact,
}

/// What is taken out of a text on its way in.
#[derive(Clone, Copy)]
pub struct Screening<'a> {
    pub source: Source<'a>,
    pub credentials: Credentials,
    pub files: Files<'a>,
    /// `None` if what the text quotes of withheld files may stay.
    pub quotes: Option<QuoteFinder<'a>>,
}

#[cfg(test)]
impl Screening<'_> {
    pub const OFF: Self = Self {
        source: Source::Other,
        credentials: Credentials::Ignore,
        files: &|_| None,
        quotes: None,
    };
}

/// What screening found in one raw text.
struct Findings {
    quotes: Vec<Quote>,
    credentials: Vec<Credential>,
    redacts: bool,
    keeps_line_count: bool,
}

impl Findings {
    /// `None` if none of `text` may be used.
    fn of(
        text: &str,
        Screening { source, credentials, files, quotes }: Screening<'_>,
    ) -> Option<Self> {
        Some(Self {
            quotes: quotes.map_or(Some(Vec::new()), |finder| finder.find(text))?,
            credentials: match credentials {
                Credentials::Ignore => Vec::new(),
                Credentials::Report | Credentials::Redact => {
                    redact::find_beside(text, source, files)
                }
            },
            redacts: credentials == Credentials::Redact,
            keeps_line_count: quotes.is_some_and(|finder| finder.keeps_line_count),
        })
    }

    fn is_empty(&self) -> bool {
        self.quotes.is_empty() && self.credentials.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnds {
    Keep,
    /// CRLF becomes LF.
    Normalise,
}

/// One or more runs of a source's lines, one after the other.
#[derive(Debug, Default)]
pub struct Text {
    content: String,
    starts: Vec<RunStart>,
    credential_kinds: Vec<&'static str>,
    withheld: Vec<Quote>,
    index: OnceLock<LineIndex>,
}

#[derive(Debug)]
struct RunStart {
    offset: usize,
    /// How many lines of the content come before it.
    skipped: u64,
    /// Its first line's number in the source.
    number: u64,
}

/// Consecutive lines of a source.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    pub first: u64,
    pub text: &'a str,
}

impl Run<'_> {
    pub fn lines(self) -> Lines {
        let ends = decode::newlines(self.text.strip_suffix('\n').unwrap_or(self.text));
        Lines { first: self.first, last: self.first + ends }
    }
}

impl Text {
    pub fn new(raw: Vec<RawText>, screening: Screening<'_>, line_ends: LineEnds) -> Self {
        let mut made = Self::default();
        for RawText { mut text, kept } in raw {
            let Some(findings) = Findings::of(&text, screening) else { continue };
            for (number, bytes) in kept {
                if bytes.len() == text.len() && findings.is_empty() {
                    // Most texts go in whole and unchanged, and need no copy.
                    made.push(number, std::mem::take(&mut text), line_ends);
                } else {
                    made.push_screened(number, &text, bytes, &findings, line_ends);
                }
            }
        }
        made.credential_kinds.sort_unstable();
        made.credential_kinds.dedup();
        made
    }

    /// Adds the `bytes` of `text`, which start at line `number`. A note has the number of the first
    /// line that it stands for, and a new run starts after it, so that later numbers stay true.
    fn push_screened(
        &mut self,
        mut number: u64,
        text: &str,
        bytes: Range<usize>,
        findings: &Findings,
        line_ends: LineEnds,
    ) {
        let (mut run, mut at) = (String::new(), bytes.start);
        for quote in touching(&findings.quotes, &bytes) {
            let start = quote.bytes.start.max(at);
            self.append_redacted(&mut run, text, at..start, findings);
            run += &quote.note(text);
            self.withheld.push(quote.clone());
            at = quote.bytes.end.min(bytes.end);
            let skipped = decode::newlines(&text[start..at]).saturating_sub(1);
            if findings.keeps_line_count {
                run += &"\n".repeat(skipped as usize);
            } else if skipped > 0 && at < bytes.end {
                let next = number + decode::newlines(&run) + skipped;
                self.push(number, std::mem::take(&mut run), line_ends);
                number = next;
            }
        }
        self.append_redacted(&mut run, text, at..bytes.end, findings);
        self.push(number, run, line_ends);
    }

    /// Adds the `bytes` of `text` to `run`, and notes the kinds of credential among them.
    fn append_redacted(
        &mut self,
        run: &mut String,
        text: &str,
        bytes: Range<usize>,
        findings: &Findings,
    ) {
        let found = clipped(&findings.credentials, &bytes);
        self.credential_kinds.extend(found.iter().map(|credential| credential.kind));
        if findings.redacts && !found.is_empty() {
            *run += &redact::apply(&text[bytes], &found);
        } else {
            *run += &text[bytes];
        }
    }

    fn push(&mut self, number: u64, mut run: String, line_ends: LineEnds) {
        if line_ends == LineEnds::Normalise && memchr::memchr(b'\r', run.as_bytes()).is_some() {
            run = run.replace("\r\n", "\n");
        }
        let Some(last) = self.starts.last() else {
            self.starts.push(RunStart { offset: 0, skipped: 0, number });
            self.content = run;
            return;
        };
        let skipped = last.skipped + decode::newlines(&self.content[last.offset..]);
        self.starts.push(RunStart { offset: self.content.len(), skipped, number });
        self.content += &run;
    }

    /// Takes `content`, which is its own text with pieces cut out of some lines.
    pub fn clip_to(&mut self, content: String) {
        let index = LineIndex::new(&content);
        for start in &mut self.starts {
            start.offset = index.bytes(Lines::one(start.skipped + 1)).start;
        }
        (self.content, self.index) = (content, index.into());
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The kinds of credential that were found in it, in order.
    pub fn credential_kinds(&self) -> &[&'static str] {
        &self.credential_kinds
    }

    /// The quotes of withheld files that were taken out of it.
    pub fn withheld(&self) -> &[Quote] {
        &self.withheld
    }

    /// The source's number for the line that comes after `skipped` others here.
    pub fn line_number(&self, skipped: u64) -> u64 {
        match self.starts[..self.starts.partition_point(|start| start.skipped <= skipped)].last() {
            Some(start) => start.number + (skipped - start.skipped),
            None => 1,
        }
    }

    pub fn runs(&self) -> Vec<Run<'_>> {
        self.runs_in(0..self.content.len(), 0)
    }

    pub fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| LineIndex::new(&self.content))
    }

    /// The runs in `lines`, which count this text's own lines and not the source's.
    pub fn runs_of(&self, lines: &Runs) -> Vec<Run<'_>> {
        lines
            .iter()
            .flat_map(|lines| self.runs_in(self.index().bytes(lines), lines.first - 1))
            .collect()
    }

    /// The runs in `bytes`, which begin after `skipped` whole lines.
    pub fn runs_in(&self, bytes: Range<usize>, skipped: u64) -> Vec<Run<'_>> {
        let (mut runs, mut first, mut offset) =
            (Vec::new(), self.line_number(skipped), bytes.start);
        let later = &self.starts[self.starts.partition_point(|start| start.offset <= offset)..];
        for start in later.iter().take_while(|start| start.offset < bytes.end) {
            runs.push(Run { first, text: &self.content[offset..start.offset] });
            (first, offset) = (start.number, start.offset);
        }
        runs.push(Run { first, text: &self.content[offset..bytes.end] });
        runs
    }
}

/// Those of `quotes` that share a byte with `bytes`.
fn touching<'q>(quotes: &'q [Quote], bytes: &Range<usize>) -> &'q [Quote] {
    let later = &quotes[quotes.partition_point(|quote| quote.bytes.end <= bytes.start)..];
    &later[..later.partition_point(|quote| quote.bytes.start < bytes.end)]
}

/// What lies in `bytes` of each of `credentials`, counted from the start of `bytes`.
fn clipped(credentials: &[Credential], bytes: &Range<usize>) -> Vec<Credential> {
    let later = &credentials[credentials.partition_point(|found| found.range.end <= bytes.start)..];
    let mut clipped = Vec::new();
    if bytes.is_empty() {
        return clipped;
    }
    for Credential { range, kind } in later.iter().take_while(|found| found.range.start < bytes.end)
    {
        let range = range.start.saturating_sub(bytes.start)..range.end.min(bytes.end) - bytes.start;
        clipped.push(Credential { range, kind });
    }
    clipped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_that_a_part_splits_is_still_redacted() {
        let text = format!("a\r\nkey={}{}\n", "AKIA", "Q2".repeat(8));
        let raw = RawText { text, kept: vec![(1, 0..12)] };
        let screening = Screening { credentials: Credentials::Redact, ..Screening::OFF };
        let text = Text::new(vec![raw], screening, LineEnds::Normalise);
        assert_eq!(
            (text.as_str(), text.credential_kinds()),
            ("a\nkey=[REDACTED:aws]", &["aws"][..])
        );
    }

    #[test]
    fn runs_keep_their_numbers() {
        let raw = RawText { text: "a\nb\nc\nd\ne\n".into(), kept: vec![(1, 0..4), (4, 6..10)] };
        let text = Text::new(vec![raw], Screening::OFF, LineEnds::Keep);
        let runs = Vec::from_iter(text.runs_in(2..8, 1).iter().map(|run| (run.first, run.text)));
        assert_eq!((runs, text.line_number(3)), (vec![(2, "b\n"), (4, "d\ne\n")], 5));
    }
}
