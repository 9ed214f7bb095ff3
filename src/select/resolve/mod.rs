//! The resolver works out what each reference names, and rejects the prompt if any leaves the
//! jail. It looks at names only: no file is read until every reference has passed.

mod every_at;
mod lenient;
mod near_misses;
mod search;

use std::collections::HashSet;

pub use near_misses::NearMisses;
pub use search::{Hit, has_extension};

use self::lenient::Lenient;
use self::search::{Rejected, Search};
use super::{Outside, SelectOptions};
use crate::access::jail::{Jail, Unusable};
use crate::base::label::Label;
use crate::base::limits;
use crate::model::problem::Problem;
use crate::model::reference::ResolvedReference;
use crate::model::warning::{Warning, WarningKind};
use crate::prompt::glob::{Glob, TooComplex};
use crate::prompt::part::{self, Part, SweptPart};
use crate::prompt::scan::{Reference, Spelling, Target};

/// What a reference may name. Only a sweep can tell whether a glob names anything, so the globs
/// are tried in turn, and `otherwise` holds if none matches.
pub struct Interpretations {
    pub globs: Vec<Interpretation<Wildcard>>,
    pub otherwise: Interpretation<Meaning>,
    /// Only the file can tell where a name ends, as in `#valid?`. If `otherwise` is a name that it
    /// lacks, these are tried in turn.
    pub rereadings: Vec<Interpretation<Meaning>>,
    /// `#save!`, where `otherwise` is `#save`. It wins if the file defines it.
    pub marked: Option<Interpretation<Meaning>>,
}

impl Interpretations {
    fn new(globs: Vec<Interpretation<Wildcard>>, otherwise: Interpretation<Meaning>) -> Self {
        Self { globs, otherwise, rereadings: Vec::new(), marked: None }
    }
}

pub struct Interpretation<T> {
    pub reference: ResolvedReference,
    /// Says which lenient spelling it took, if any.
    pub leniency: Option<Warning>,
    pub meaning: T,
}

pub struct Wildcard {
    pub glob: Glob,
    /// Its literal prefix, from each base that has it.
    pub starts: Vec<Hit>,
    pub part: Option<SweptPart>,
}

pub enum Meaning {
    Path(Hit),
    Part(Hit, Part),
    /// A directory, and what to take of each file in it.
    PartOfEach(Hit, SweptPart),
    Url,
    /// It looks like a path, but nothing is there.
    Missing,
    Unopenable(Box<Unusable>),
    Unusable(Problem),
}

pub struct Rejections {
    /// Those that tried to leave the jail, as typed.
    pub targets: Vec<String>,
    pub checked_every_at: bool,
}

pub fn resolve(
    prompt: &str,
    references: &[Reference<'_>],
    jail: &Jail,
    options: &SelectOptions,
) -> Result<Vec<Interpretations>, Rejections> {
    let SelectOptions { checks_every_at, reads_aliases, outside, .. } = *options;
    let mut resolver = Resolver { search: Search(jail), spare_globs: limits::GLOBS };
    let (mut resolved, mut rejected) = (Vec::new(), Vec::new());
    for Reference { at, target } in references {
        if let Ok(interpretations) = resolver.resolve(*at, target) {
            resolved.push(interpretations);
        } else if reads_aliases && let Some(aliased) = resolver.as_alias(*at, target) {
            resolved.push(Interpretations::new(Vec::new(), aliased));
        } else if outside == Outside::Skip {
            let prose = Attempt::plain(target.spelling())
                .interpretation(*at, Meaning::Unusable(Problem::LeftAsProse));
            resolved.push(Interpretations::new(Vec::new(), prose));
        } else {
            rejected.push(target.spelling().text);
        }
    }
    if checks_every_at && rejected.is_empty() {
        rejected.extend(every_at::first_to_leave(prompt, resolver.search).map(String::from));
    }
    let mut seen = HashSet::new();
    rejected.retain(|target| seen.insert(target.clone()));
    if rejected.is_empty() {
        Ok(resolved)
    } else {
        Err(Rejections { targets: rejected, checked_every_at: checks_every_at })
    }
}

struct Resolver<'a> {
    search: Search<'a>,
    /// How many more globs may come of second guesses, such as the `?` of `@alice?`. The scanner
    /// limits only those that were plainly written as globs.
    spare_globs: usize,
}

/// One spelling of a target, to look for as it is or in a lenient form.
struct Attempt {
    typed: Spelling,
    lenient: Option<Lenient>,
}

impl Resolver<'_> {
    fn resolve(&mut self, at: usize, target: &Target<'_>) -> Result<Interpretations, Rejected> {
        let first = Attempt::plain(target.spelling());
        let mut globs = Vec::new();
        if first.typed.is_url() {
            return Ok(Interpretations::new(globs, first.interpretation(at, Meaning::Url)));
        }
        let mark = target.mark();
        if let Some(mut meaning) = self.search.file_or_part(&first.typed.text)? {
            if let Meaning::PartOfEach(_, part) = &mut meaning {
                part.set_mark(mark);
            }
            let marked = mark.and_then(|mark| marked(at, &first.typed, mark, &meaning));
            let rereadings = match meaning {
                Meaning::Part(_, Part::Named(_)) => self.rereadings(at, target),
                _ => Vec::new(),
            };
            let otherwise = first.interpretation(at, meaning);
            return Ok(Interpretations { globs, otherwise, rereadings, marked });
        }
        let miss = match self.add_globs(at, &first, &mut globs)? {
            Some(problem) => Meaning::Unusable(problem),
            None if target.is_quoted() || self.search.looks_like_path(&first.typed.text) => {
                Meaning::Missing
            }
            None => Meaning::Unusable(Problem::Mention),
        };
        for part in globs.iter_mut().filter_map(|glob| glob.meaning.part.as_mut()) {
            part.set_mark(mark);
        }
        for attempt in second_guesses(target) {
            match self.guess(at, &attempt, &mut globs) {
                Ok(Some(meaning)) => {
                    return Ok(Interpretations::new(globs, attempt.interpretation(at, meaning)));
                }
                // `@\w+` is a regular expression, not an attempt on `/w+`.
                Err(Rejected) if attempt.lenient.is_none() => return Err(Rejected),
                Ok(None) | Err(Rejected) => {}
            }
        }
        let mistyped = self.search.mistyped_part(&first.typed.text).filter(|_| globs.is_empty());
        globs.extend(self.as_choice(at, &first.typed));
        Ok(Interpretations::new(globs, first.interpretation(at, mistyped.unwrap_or(miss))))
    }

    fn guess(
        &mut self,
        at: usize,
        attempt: &Attempt,
        globs: &mut Vec<Interpretation<Wildcard>>,
    ) -> Result<Option<Meaning>, Rejected> {
        let meaning = self.search.file_or_part(attempt.text())?;
        if meaning.is_none()
            && self.spare_globs > 0
            && self.add_globs(at, attempt, globs)? == Some(Problem::NoMatch)
        {
            self.spare_globs -= 1;
        }
        Ok(meaning)
    }

    /// Adds the ways to read `attempt` as a glob. If it is one, returns what to say if none matches.
    fn add_globs(
        &self,
        at: usize,
        attempt: &Attempt,
        globs: &mut Vec<Interpretation<Wildcard>>,
    ) -> Result<Option<Problem>, Rejected> {
        let (text, known) = (attempt.text(), globs.len());
        let with_part = part::split_sweep(text).map(|(glob, part)| (glob, Some(part)));
        let mut problem = None;
        for (pattern, part) in with_part.into_iter().chain([(text, None)]) {
            match Glob::parse(pattern) {
                Some(Ok(glob)) => {
                    globs.push(attempt.interpretation(at, self.search.wildcard(glob, part)?))
                }
                Some(Err(TooComplex)) => problem = Some(Problem::GlobTooComplex),
                None => {}
            }
        }
        Ok(if globs.len() > known { Some(Problem::NoMatch) } else { problem })
    }

    /// `@src/{a,b}.rs` has no wildcard, but a shell would expand it.
    fn as_choice(&mut self, at: usize, typed: &Spelling) -> Option<Interpretation<Wildcard>> {
        let glob = Glob::parse_choice(&typed.text).filter(|_| self.spare_globs > 0)?;
        self.spare_globs -= 1;
        let lenient = Some(Lenient { whole: typed.text.clone(), form: "a glob".into() });
        let wildcard = self.search.wildcard(glob, None).ok()?;
        Some(Attempt { typed: typed.clone(), lenient }.interpretation(at, wildcard))
    }

    /// Reads a target that seems to leave the jail as a bundler's alias.
    fn as_alias(&self, at: usize, target: &Target<'_>) -> Option<Interpretation<Meaning>> {
        let root = self.search.0.root().path().to_str()?;
        for attempt in lenient::aliases(target) {
            if let Ok(Some(meaning)) =
                self.search.file_or_part(&format!("{root}/{}", attempt.text()))
            {
                return Some(attempt.interpretation(at, meaning));
            }
        }
        None
    }

    fn rereadings(&self, at: usize, target: &Target<'_>) -> Vec<Interpretation<Meaning>> {
        // A `#` always opens a part, but after a `:` the sentence may go on.
        let needs_part = target.spelling().text.contains('#');
        let mut rereadings = Vec::new();
        for attempt in second_guesses(target) {
            match self.search.file_or_part(attempt.text()) {
                Ok(Some(Meaning::Path(_))) if needs_part => {}
                Ok(Some(meaning)) => rereadings.push(attempt.interpretation(at, meaning)),
                Ok(None) | Err(Rejected) => {}
            }
        }
        rereadings
    }
}

/// The reading in which `mark` ends the name that `meaning` asks for, if the language has such names.
fn marked(
    at: usize,
    typed: &Spelling,
    mark: char,
    meaning: &Meaning,
) -> Option<Interpretation<Meaning>> {
    let Meaning::Part(hit, Part::Named(name)) = meaning else { return None };
    if !part::may_have_marked_names(&hit.found.place.path().to_string_lossy()) {
        return None;
    }
    let typed = Spelling { text: format!("{}{mark}", typed.text), length: typed.length + 1 };
    let meaning = Meaning::Part(hit.clone(), Part::Named(format!("{name}{mark}")));
    Some(Attempt::plain(typed).interpretation(at, meaning))
}

/// The spellings to try when the likeliest names nothing.
fn second_guesses(target: &Target<'_>) -> impl Iterator<Item = Attempt> {
    let others = target.other_spellings().into_iter().map(Attempt::plain);
    others.chain(lenient::attempts(target))
}

impl Attempt {
    fn plain(typed: Spelling) -> Self {
        Self { typed, lenient: None }
    }

    /// What to look for.
    fn text(&self) -> &str {
        self.lenient.as_ref().map_or(&self.typed.text, |lenient| &lenient.form)
    }

    fn interpretation<T>(&self, at: usize, meaning: T) -> Interpretation<T> {
        let reference = ResolvedReference {
            text: self.typed.text.clone(),
            span: at..at + 1 + self.typed.length,
        };
        let leniency = self.lenient.as_ref().map(|Lenient { whole, form }| {
            Warning::new(whole, WarningKind::Spelling(Label::new(form)))
        });
        Interpretation { reference, leniency, meaning }
    }
}
