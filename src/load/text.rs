//! A document's text. Its one constructor looks for credentials, so no route can forget to.

use std::ops::Range;
use std::sync::OnceLock;

use crate::base::decode;
use crate::base::lines::{LineIndex, Lines, Runs};
use crate::redact::{self, Credential};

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
    /// `path` is that of the file, if the text is a file's.
    pub fn new(
        raw: Vec<RawText>,
        path: Option<&str>,
        credentials: Credentials,
        line_ends: LineEnds,
    ) -> Self {
        let mut made = Self::default();
        for RawText { mut text, kept } in raw {
            let found = match credentials {
                Credentials::Ignore => Vec::new(),
                Credentials::Report | Credentials::Redact => redact::find(&text, path),
            };
            for (number, bytes) in kept {
                let found = clipped(&found, &bytes);
                made.credential_kinds.extend(found.iter().map(|credential| credential.kind));
                let run = if credentials == Credentials::Redact && !found.is_empty() {
                    redact::apply(&text[bytes], &found)
                } else if bytes.len() == text.len() {
                    std::mem::take(&mut text)
                } else {
                    text[bytes].to_owned()
                };
                made.push(number, run, line_ends);
            }
        }
        made.credential_kinds.sort_unstable();
        made.credential_kinds.dedup();
        made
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

/// What lies in `bytes` of each of `credentials`, counted from the start of `bytes`.
fn clipped(credentials: &[Credential], bytes: &Range<usize>) -> Vec<Credential> {
    let later = &credentials[credentials.partition_point(|found| found.range.end <= bytes.start)..];
    let mut clipped = Vec::new();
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
        let text = Text::new(vec![raw], None, Credentials::Redact, LineEnds::Normalise);
        assert_eq!(
            (text.as_str(), text.credential_kinds()),
            ("a\nkey=[REDACTED:aws]", &["aws"][..])
        );
    }

    #[test]
    fn runs_keep_their_numbers() {
        let raw = RawText { text: "a\nb\nc\nd\ne\n".into(), kept: vec![(1, 0..4), (4, 6..10)] };
        let text = Text::new(vec![raw], None, Credentials::Ignore, LineEnds::Keep);
        let runs = Vec::from_iter(text.runs_in(2..8, 1).iter().map(|run| (run.first, run.text)));
        assert_eq!((runs, text.line_number(3)), (vec![(2, "b\n"), (4, "d\ne\n")], 5));
    }
}
