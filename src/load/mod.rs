//! Loading turns a candidate into a [`Document`], by one road: open, sniff, decode, take the
//! part, withhold, redact. The budget calls for it, so that a file which cannot go in is never
//! opened.

mod cells;
mod converted;
mod document;
mod file;
mod part;
mod saved_page;
mod text;
mod window;
mod withhold;

use encoding_rs::Encoding;

pub use converted::Conversions;
pub use document::{Body, Capped, Document};
pub use text::{LineEnds, Run, Text};
pub use withhold::Exclusions;

use self::text::{Credentials, RawText, Screening};
use crate::access::filter;
use crate::access::jail::{Jail, JailedPath};
use crate::access::web::Page;
use crate::base::lines::Runs;
use crate::base::size::FileCap;
use crate::formats::convert::Divisions;
use crate::model::advice::PartAdvice;
use crate::model::candidate::{Candidate, Origin, SourceInfo, Tier};
use crate::model::note::LedgerNote;
use crate::model::outcome::Shows;
use crate::model::problem::{Problem, TooLarge};
use crate::model::warning::WarningKind;
use crate::prompt::part::Context;
use crate::redact::Source;

/// What a budget policy needs of the disk.
pub trait Load: Sync {
    fn load(&self, candidate: &Candidate) -> Result<Document, Problem>;

    /// The same under another file cap.
    fn load_with_cap(&self, candidate: &Candidate, bytes: u64) -> Result<Document, Problem>;

    fn file_cap(&self) -> FileCap;

    /// The text as it is stored, which is cheaper than a document but has had nothing taken out.
    /// It may only decide which files are loaded. `None` if it is too large to rank.
    fn skim(&self, candidate: &Candidate) -> Result<Option<Vec<u8>>, Problem>;

    /// A floor on the bytes of a candidate's text, from its size and its start alone. Past
    /// `enough`, it may be less than what could be known.
    fn least_bytes(&self, candidate: &Candidate, enough: u64) -> Result<u64, Problem>;
}

#[derive(Clone, Copy, Debug)]
pub struct LoadOptions {
    /// For files that have no byte-order mark.
    pub encoding: &'static Encoding,
    pub file_cap: FileCap,
    pub oversize: Oversize,
    pub line_ends: LineEnds,
    pub redaction: Redaction,
    /// How a range is widened, which advice must allow for.
    pub context: Context,
}

/// What becomes of a source that is over the file cap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oversize {
    /// A log with its middle missing misleads more than no log.
    Refuse,
    /// As a relay does. Then only a file's start tells whether it is binary.
    KeepStart,
}

/// Whose credentials are redacted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redaction {
    Off,
    /// A named source is the user's own choice, and only earns a warning.
    UnlessNamed,
    All,
}

pub struct Loader<'a> {
    pub jail: &'a Jail,
    pub exclusions: &'a Exclusions<'a>,
    pub conversions: &'a Conversions,
    pub options: LoadOptions,
}

/// A source's text on its way to being redacted.
#[derive(Default)]
struct Read {
    raw: Vec<RawText>,
    /// Set only for a file on disk.
    path: Option<String>,
    shows: Shows,
    divisions: Option<Divisions>,
    lines: Runs,
    /// The source's lines that it was followed for.
    pointed: Runs,
    notes: Vec<LedgerNote>,
    /// Set only for a converted text, whose lines no reference can ask for.
    advice: PartAdvice,
    capped: Option<Capped>,
    /// Set if some bytes did not decode.
    loss: Option<WarningKind>,
    /// Set for piped text, which lost what it quotes of withheld files as it came in.
    is_piped: bool,
}

impl Load for Loader<'_> {
    fn load(&self, Candidate { info, origin }: &Candidate) -> Result<Document, Problem> {
        match origin.as_ref().map_err(Problem::clone)? {
            Origin::File(path) => self.load_file(info, path, |advice| self.read_file(path, advice)),
            Origin::Part(path, extents) => {
                self.load_file(info, path, |advice| self.read_part(path, extents, advice))
            }
            Origin::Outline(path) => {
                self.load_file(info, path, |advice| self.read_outline(path, advice))
            }
            Origin::Followed(path, spots) => self
                .load_file(info, path, |advice| self.read_followed(path, spots, advice))
                .map(|document| Document { note: spots.note(), ..document }),
            Origin::Convertible(path, fragment) => self.load_file(info, path, |advice| {
                self.read_converted(path, fragment.as_deref(), advice)
            }),
            Origin::SavedPage(path, fragment) => {
                self.load_file(info, path, |advice| self.read_saved_page(path, fragment, advice))
            }
            Origin::Converted(converted, fragment) => {
                Ok(self.document(info, self.take_linked(converted, fragment.as_deref())?))
            }
            Origin::Page(page) => self.load_page(info, page),
            // It was held to the file cap as it came in.
            Origin::Piped(piped) => {
                let raw = vec![RawText::whole(piped.text.clone(), 1)];
                let loss = piped.loss.map(WarningKind::Undecodable);
                Ok(self.document(info, Read { raw, loss, is_piped: true, ..Read::default() }))
            }
            Origin::Listing(_, listing) => Ok(Document::new(info, Body::Listing(listing.clone()))),
            Origin::Image(path, image_type) => {
                Ok(Document::new(info, Body::Image(self.data_url(path, *image_type)?)))
            }
        }
    }

    fn file_cap(&self) -> FileCap {
        self.options.file_cap
    }

    fn load_with_cap(&self, candidate: &Candidate, bytes: u64) -> Result<Document, Problem> {
        let file_cap = FileCap { bytes, ..self.options.file_cap };
        Loader { options: LoadOptions { file_cap, ..self.options }, ..*self }.load(candidate)
    }

    fn skim(&self, candidate: &Candidate) -> Result<Option<Vec<u8>>, Problem> {
        match &candidate.origin {
            Ok(Origin::File(path) | Origin::Outline(path)) => self.skim_file(path),
            _ => Ok(Some(self.load(candidate)?.text().into())),
        }
    }

    fn least_bytes(&self, candidate: &Candidate, enough: u64) -> Result<u64, Problem> {
        match &candidate.origin {
            Ok(Origin::File(path)) => self.least_file_bytes(path, None, enough),
            Ok(Origin::Part(path, extents)) => self.least_file_bytes(path, extents.first(), enough),
            _ => Ok(0),
        }
    }
}

impl Loader<'_> {
    fn load_file(
        &self,
        info: &SourceInfo,
        path: &JailedPath,
        read: impl FnOnce(&PartAdvice) -> Result<Read, Problem>,
    ) -> Result<Document, Problem> {
        let advice = PartAdvice::new(info, self.jail, path).under(self.options.context);
        let name = path.slashed().into_owned();
        let mut read = Read { path: Some(name), ..read(&advice)? };
        self.reach_headers(path, &mut read)?;
        let mut document = self.document(info, read);
        if !document.is_converted() {
            document.advice = advice;
        }
        let is_warned = document.warnings.iter().any(WarningKind::is_about_credentials);
        if info.tier() == Tier::Named
            && !is_warned
            && filter::is_secret_path(self.jail.root().path(), path.path())
        {
            document.warnings.push(WarningKind::SecretName);
        }
        Ok(document)
    }

    fn load_page(&self, info: &SourceInfo, page: &Page) -> Result<Document, Problem> {
        let raw = RawText::whole(page.text.text.clone(), page.lines.map_or(1, |lines| lines.first));
        let read = Read {
            shows: if page.lines.is_some() { Shows::Excerpts } else { Shows::Whole },
            lines: page.lines.into_iter().collect(),
            loss: page.text.loss.map(WarningKind::UndecodablePage),
            ..Read::default()
        };
        let mut read = self.within_cap(raw, read);
        if let Err(Problem::TooLarge(too_large)) = &mut read {
            too_large.missed_fragment = page.missed_fragment.clone();
        }
        let mut document = self.document(info, read?);
        document.title = page.title.clone();
        document.notes.extend(page.missed_fragment.clone().map(LedgerNote::NoSuchFragment));
        Ok(document)
    }

    /// Adds a text that is already in memory to `read`, under the file cap.
    fn within_cap(&self, mut raw: RawText, read: Read) -> Result<Read, Problem> {
        let (size, cap) = (raw.kept_bytes(), self.options.file_cap);
        if size > cap.bytes {
            if self.options.oversize == Oversize::Refuse {
                return Err(TooLarge::new(size, cap).into());
            }
            raw.truncate(cap.bytes);
        }
        Ok(Read { capped: Capped::of(raw.kept_bytes(), size), raw: vec![raw], ..read })
    }

    /// Whether the user named the source, whose credentials then go in as they are.
    fn is_own_choice(&self, info: &SourceInfo) -> bool {
        info.tier() == Tier::Named && !info.kind.is_tool_output() && !self.exclusions.is_untrusted()
    }

    /// Where every route ends.
    fn document(&self, info: &SourceInfo, read: Read) -> Document {
        let is_own_choice = self.is_own_choice(info);
        let quotes = self.quote_finder(info, &read);
        let Read { raw, path, shows, divisions, lines, pointed, capped, loss, advice, .. } = read;
        let credentials = match self.options.redaction {
            Redaction::Off => Credentials::Ignore,
            Redaction::UnlessNamed if is_own_choice => Credentials::Report,
            Redaction::UnlessNamed | Redaction::All => Credentials::Redact,
        };
        let source = match &path {
            Some(path) => Source::File(path),
            None if read.is_piped => Source::Piped,
            None => Source::Other,
        };
        let files = &|path: &str| self.withholder().allowed_text(path);
        let text = Text::new(
            raw,
            Screening { source, credentials, files, quotes },
            self.options.line_ends,
        );
        let mut warnings = Vec::from_iter(loss);
        warnings.extend(WarningKind::of_quotes(text.withheld()));
        if !text.as_str().contains('\n') && text.as_str().trim_end().contains('\r') {
            warnings.push(WarningKind::CarriageReturns);
        }
        match text.credential_kinds().to_vec() {
            kinds if kinds.is_empty() => {}
            kinds if credentials == Credentials::Redact => {
                warnings.push(WarningKind::Redacted(kinds))
            }
            kinds => warnings.push(WarningKind::Credentials(kinds)),
        }
        let mut notes = match shows {
            Shows::Outline => vec![LedgerNote::Outline],
            _ if lines.is_empty() => Vec::new(),
            _ => vec![LedgerNote::Lines(lines.clone())],
        };
        notes.extend(read.notes);
        let pointed = if pointed.is_empty() {
            pointed
        } else {
            Runs::from_iter(text.runs().into_iter().map(Run::lines)).positions_of(&pointed)
        };
        Document {
            pointed,
            shows,
            divisions,
            lines,
            capped,
            advice,
            notes,
            warnings,
            ..Document::new(info, Body::Text(text))
        }
    }
}

#[cfg(test)]
mod tests;
