//! The resolver works out what each reference names, and rejects the prompt if any leaves the
//! jail. It looks at names only: no file is read until every reference has passed.

mod lenient;
mod search;

use std::collections::HashSet;

pub use search::Hit;

use self::lenient::Lenient;
use self::search::{Rejected, Search};
use crate::access::jail::Jail;
use crate::base::label::Label;
use crate::base::limits;
use crate::model::problem::Problem;
use crate::model::reference::ResolvedReference;
use crate::model::warning::{Warning, WarningKind};
use crate::text::glob::{Glob, TooComplex};
use crate::text::part::Part;
use crate::text::scan::{self, Reference, Scan, Spelling, Target};

/// What a reference may name. Only a sweep can tell whether a glob names anything, so the globs
/// are tried in turn, and `otherwise` holds if none matches.
pub struct Interpretations {
    pub globs: Vec<Interpretation<Wildcard>>,
    pub otherwise: Interpretation<Meaning>,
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
}

pub enum Meaning {
    Path(Hit),
    Part(Hit, Part),
    Url,
    /// It looks like a path, but nothing is there.
    Missing,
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
    checks_every_at: bool,
) -> Result<Vec<Interpretations>, Rejections> {
    let mut resolver = Resolver { search: Search(jail), spare_globs: limits::GLOBS };
    let (mut resolved, mut rejected) = (Vec::new(), Vec::new());
    for Reference { at, target } in references {
        match resolver.resolve(*at, target) {
            Ok(interpretation) => resolved.push(interpretation),
            Err(Rejected) => rejected.push(target.spelling().text),
        }
    }
    if checks_every_at && rejected.is_empty() {
        rejected.extend(first_to_leave(prompt, resolver.search).map(String::from));
    }
    let mut seen = HashSet::new();
    rejected.retain(|target| seen.insert(target.clone()));
    if rejected.is_empty() {
        Ok(resolved)
    } else {
        Err(Rejections { targets: rejected, checked_every_at: checks_every_at })
    }
}

fn first_to_leave<'p>(prompt: &'p str, search: Search<'_>) -> Option<&'p str> {
    let mut passed = HashSet::new();
    scan::every_target(prompt).find(|&target| {
        // A pasted log may hold millions of addresses, so this is only a cache.
        if passed.len() == limits::REFERENCES {
            passed.clear();
        }
        passed.insert(target) && search.leaves(target)
    })
}

/// Warnings for what was probably meant as a reference, but is none.
pub fn near_misses(scan: &Scan<'_>, jail: &Jail) -> Vec<Warning> {
    let mut resolver = Resolver { search: Search(jail), spare_globs: 0 };
    let (mut warnings, mut seen) = (Vec::new(), HashSet::new());
    for target in &scan.unspaced {
        let Ok(Interpretations { otherwise, .. }) = resolver.resolve(0, target) else { continue };
        let text = otherwise.reference.text;
        if matches!(otherwise.meaning, Meaning::Path(_) | Meaning::Part(..))
            && seen.insert(text.clone())
        {
            warnings.push(Warning::new(&text, WarningKind::MissingSpace));
        }
    }
    warnings
        .extend(scan.unclosed.iter().map(|word| Warning::new(word, WarningKind::UnclosedQuote)));
    for reference in &scan.references {
        // Editors that curl quotes turn `@"a b"` into a bare target that ends at the space.
        if let Target::Bare(word) = reference.target
            && word.starts_with(['“', '‘'])
        {
            warnings.push(Warning::new(word, WarningKind::CurlyQuote));
        }
    }
    warnings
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
        let first = Attempt { typed: target.spelling(), lenient: None };
        let mut globs = Vec::new();
        if first.typed.is_url() {
            return Ok(Interpretations {
                globs,
                otherwise: first.interpretation(at, Meaning::Url),
            });
        }
        if let Some(meaning) = self.search.file_or_part(&first.typed.text)? {
            return Ok(Interpretations { globs, otherwise: first.interpretation(at, meaning) });
        }
        let miss = match Glob::parse(&first.typed.text) {
            Some(Ok(glob)) => {
                globs.push(first.interpretation(at, self.search.wildcard(glob)?));
                Meaning::Unusable(Problem::NoMatch)
            }
            Some(Err(TooComplex)) => Meaning::Unusable(Problem::GlobTooComplex),
            None if target.is_quoted() || self.search.looks_like_path(&first.typed.text) => {
                Meaning::Missing
            }
            None => Meaning::Unusable(Problem::Mention),
        };
        let others =
            target.other_spellings().into_iter().map(|typed| Attempt { typed, lenient: None });
        for attempt in others.chain(lenient::attempts(target)) {
            match self.guess(at, &attempt, &mut globs) {
                Ok(Some(meaning)) => {
                    return Ok(Interpretations {
                        globs,
                        otherwise: attempt.interpretation(at, meaning),
                    });
                }
                // `@\w+` is a regular expression, not an attempt on `/w+`.
                Err(Rejected) if attempt.lenient.is_none() => return Err(Rejected),
                Ok(None) | Err(Rejected) => {}
            }
        }
        let mistyped = self.search.mistyped_part(&first.typed.text).filter(|_| globs.is_empty());
        Ok(Interpretations { globs, otherwise: first.interpretation(at, mistyped.unwrap_or(miss)) })
    }

    fn guess(
        &mut self,
        at: usize,
        attempt: &Attempt,
        globs: &mut Vec<Interpretation<Wildcard>>,
    ) -> Result<Option<Meaning>, Rejected> {
        let text = attempt.lenient.as_ref().map_or(&attempt.typed.text, |lenient| &lenient.form);
        let meaning = self.search.file_or_part(text)?;
        if meaning.is_none()
            && self.spare_globs > 0
            && let Some(Ok(glob)) = Glob::parse(text)
        {
            self.spare_globs -= 1;
            globs.push(attempt.interpretation(at, self.search.wildcard(glob)?));
        }
        Ok(meaning)
    }
}

impl Attempt {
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
