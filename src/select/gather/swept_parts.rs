//! A sweep that takes a part of each file: a definition wherever it is, or every outline.

use std::fs::File;

use super::Gatherer;
use super::candidate_set::Identity;
use crate::access::jail::{EntryKind, Jail, Opened};
use crate::access::sweep::Entry;
use crate::base::label::Label;
use crate::base::{limits, parallel, progress};
use crate::code::definitions::{Case, Definitions, Language, Match, Name, ParseError};
use crate::formats::sections::Markup;
use crate::model::advice::PartAdvice;
use crate::model::candidate::{Candidate, Origin, SourceInfo};
use crate::model::problem::{NoSuchPart, Problem};
use crate::prompt::part::{self, Extent, MissingPart, PartError, PartIndex, PartSource, SweptPart};
use crate::prompt::scan;
use crate::select::resolve::Hit;

/// How much source is parsed only to name the nearest definitions after a miss.
const SUGGESTION_BYTES: usize = 1 << 20;
const SUGGESTION_FILES: usize = 2000;

/// What a search found in one file: the part, nothing, or a reason why it could not look.
type Finding = Result<Option<(Vec<Extent>, Match)>, Problem>;

impl Gatherer<'_> {
    pub(super) fn add_part_of_each(
        &mut self,
        info: SourceInfo,
        start: &Hit,
        entries: Vec<Entry>,
        part: &SweptPart,
    ) {
        let (files, others): (Vec<_>, _) =
            entries.into_iter().partition(|entry| entry.is_open(EntryKind::File));
        let missing = match part {
            SweptPart::Definition { name, mark } => {
                let marked = mark.and_then(|mark| self.take_mark(&files, name, mark));
                self.add_definitions(start, files, marked.as_ref().unwrap_or(name)).err()
            }
            SweptPart::Outline => self.add_outlines(start, &files).err(),
        };
        if let Some(missing) = missing {
            let written = info.label.as_str().rsplit_once('#').map_or("", |(sweep, _)| sweep);
            let example = match &missing {
                MissingPart::DefinitionInSweep { nearest, .. } if !nearest.is_empty() => {
                    scan::pasteable(written, &missing.example())
                }
                _ => None,
            };
            self.refuse(info, Problem::NoSuchPart(NoSuchPart { missing, example }.into()));
        }
        self.add_derived(start, others);
    }

    /// `name` with `mark` at its end, if one of `files` defines that. The reference then takes the
    /// mark from the sentence.
    fn take_mark(&mut self, files: &[Entry], name: &Name, mark: char) -> Option<Name> {
        let marked = Name::parse(&format!("{name}{mark}"))?;
        let search = Search { jail: self.jail, encoding: self.options.encoding, name: &marked };
        let mut likely = files.iter().filter(|it| part::may_have_marked_names(it.label.as_str()));
        likely.find(|file| is_hit(&search.in_code(file, Case::Exact)))?;
        let reference = self.references.last_mut()?;
        reference.text.push(mark);
        reference.span.end += mark.len_utf8();
        Some(marked)
    }

    fn add_outlines(&mut self, start: &Hit, files: &[Entry]) -> Result<(), MissingPart> {
        for file in files {
            self.add_outline(start, file);
        }
        if files.iter().any(may_have_parts) { Ok(()) } else { Err(MissingPart::EmptyOutline) }
    }

    /// The file is parsed only if the budget reaches it.
    pub(super) fn add_outline(&mut self, start: &Hit, file: &Entry) {
        let info = self.part_of(start, file, &SweptPart::Outline);
        let origin = if may_have_parts(file) {
            Ok(Origin::Outline(file.place.clone()))
        } else {
            Err(Problem::no_such_part(MissingPart::UnknownLanguage, &PartAdvice::default()))
        };
        self.candidates.add(Identity::Outline(file.place.key()), Candidate { info, origin });
    }

    fn add_definitions(
        &mut self,
        start: &Hit,
        mut files: Vec<Entry>,
        name: &Name,
    ) -> Result<(), MissingPart> {
        files.retain(may_have_parts);
        let search = Search { jail: self.jail, encoding: self.options.encoding, name };
        let findings = search.in_all(&files);
        let best = findings.iter().flatten().flatten().map(|(_, found_as)| *found_as).min();
        let mut unparsed = Vec::new();
        for (file, finding) in files.iter().zip(findings) {
            if let Err(Problem::NoSuchPart(part)) = &finding
                && let MissingPart::Unparsed(error) = part.missing
            {
                unparsed.push((file.label.clone(), error));
            }
            let Some(found) = finding.transpose() else { continue };
            let found = match found {
                Ok((_, found_as)) if Some(found_as) != best => continue,
                found => found.map(|(extents, _)| extents),
            };
            let part = SweptPart::Definition { name: name.clone(), mark: None };
            let info = self.part_of(start, file, &part);
            let identity = Identity::of_extents(&file.place, found.as_deref().unwrap_or_default());
            let origin = found.map(|extents| Origin::Part(file.place.clone(), extents.into()));
            self.candidates.add(identity, Candidate { info, origin });
        }
        if best.is_some() {
            Ok(())
        } else {
            Err(MissingPart::in_sweep(name, &search.alike(&files), unparsed))
        }
    }

    fn part_of(&self, start: &Hit, file: &Entry, part: &SweptPart) -> SourceInfo {
        let written = if self.options.labels_parts { part.written() } else { String::new() };
        self.derived_file(start, Label::new(&format!("{}{written}", file.label)))
    }
}

pub fn may_have_parts(entry: &Entry) -> bool {
    entry.is_open(EntryKind::File) && part::has_named_parts(entry.label.as_str())
}

fn is_hit(finding: &Finding) -> bool {
    matches!(finding, Ok(Some(_)))
}

#[derive(Clone, Copy)]
struct Search<'a> {
    jail: &'a Jail,
    encoding: &'static encoding_rs::Encoding,
    name: &'a Name,
}

impl Search<'_> {
    /// Code in the exact case comes first, then code in any, and then headings.
    fn in_all(self, files: &[Entry]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for case in [Case::Exact, Case::Any] {
            findings = parallel::map(files, |file| self.in_code(file, case));
            if findings.iter().any(is_hit) {
                return findings;
            }
        }
        for (file, finding) in files.iter().zip(&mut findings) {
            if Markup::of(file.label.as_str()).is_some() {
                let mut source = self.open(file).ok();
                let section = source
                    .as_mut()
                    .map(|it| PartIndex::default().named(&self.name.to_string(), it));
                *finding = Ok(section.and_then(Result::ok).map(|it| (it, Match::Definition)));
            }
        }
        findings
    }

    fn in_code(self, file: &Entry, case: Case) -> Finding {
        if !Language::is_possible(file.label.as_str()) {
            return Ok(None);
        }
        let mut source = self.open(file)?;
        match self.definitions_in(&mut source, case) {
            Err(PartError::Binary(_)) => Ok(None),
            found => {
                found.map_err(|error| Problem::of_part(error, source.size, &PartAdvice::default()))
            }
        }
    }

    fn definitions_in(
        self,
        source: &mut PartSource<'_, File>,
        case: Case,
    ) -> Result<Option<(Vec<Extent>, Match)>, PartError> {
        if source.size > limits::PARSED_BYTES {
            // Without an extension, a file this large is a program or data.
            let is_code = Language::of(source.path, "").is_some();
            return if is_code {
                Err(MissingPart::Unparsed(ParseError::TooLarge).into())
            } else {
                Ok(None)
            };
        }
        let text = source.text()?;
        let Some(language) = Language::of(source.path, &text) else { return Ok(None) };
        if !self.name.may_be_defined_in(language, &text, case) {
            return Ok(None);
        }
        let definitions = Definitions::parse(language, &text).map_err(MissingPart::Unparsed)?;
        let Some((runs, found_as)) = definitions.find_or_field(self.name, case) else {
            return Ok(None);
        };
        Ok(Some((PartIndex::default().extents(&runs, source)?, found_as)))
    }

    /// The definitions of the files that hold either half of the name, as a typo would leave.
    fn alike(self, files: &[Entry]) -> Vec<Definitions> {
        let letters = Vec::from_iter(self.name.last().chars());
        let (head, tail) = letters.split_at(letters.len() / 2);
        let halves = [String::from_iter(head), String::from_iter(tail)];
        let mut likely = Vec::new();
        for file in files.iter().take(SUGGESTION_FILES) {
            if let Some(mut source) =
                self.open(file).ok().filter(|it| it.size <= SUGGESTION_BYTES as u64)
                && let Ok(text) = source.text()
                && let Some(language) = Language::of(source.path, &text)
                && let count @ 1.. = halves.iter().map(|half| text.matches(half).count()).sum()
            {
                likely.push((text.len() / count, language, text));
            }
        }
        likely.sort_by_key(|(sparseness, ..)| *sparseness);
        let (mut parsed, mut bytes) = (Vec::new(), 0);
        for (_, language, text) in likely {
            bytes += text.len();
            if bytes > SUGGESTION_BYTES {
                break;
            }
            parsed.extend(Definitions::parse(language, &text));
        }
        parsed
    }

    fn open<'f>(self, file: &'f Entry) -> Result<PartSource<'f, File>, Problem> {
        progress::FILES.add(1);
        let Opened { file: reader, size } = self.jail.open(&file.place)?;
        Ok(PartSource { reader, size, path: file.label.as_str(), fallback: self.encoding })
    }
}
