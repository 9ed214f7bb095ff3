//! A search gathers scored passages and links, and lists those that are worth their characters.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::asked::{self, Asked};
use super::{Request, Selection};
use crate::code::definitions::Kind;
use crate::code::names::{Project, Reach};
use crate::code::role::Role;
use crate::rank::chances;
use crate::rank::files::{Match, Ranking};
use crate::rank::links::failure::{self, Failure};
use crate::rank::links::walk::{Start, Walk};
use crate::rank::links::{self, Link};
use crate::rank::passages::Pool;
use crate::rank::passages::excerpt::{ExcerptList, Reason};
use crate::rank::passages::scored::{ScoredFile, score_files, shortlist};
use crate::rank::query::weighted::WeightedQuery;
use crate::rank::query::{intent, trouble};

/// Passages are sized and scored for at most this much room, so that a larger budget adds nothing.
const MAX_ROOM: u64 = 200_000;
/// How many calls deep a failure at run time is followed.
const FAILURE_HOPS: usize = 5;
/// The factors on the chances of faults: for a failure at run time, and for a compiler's error or a
/// search's hit, whose own lines are most of what is needed.
const FOR_RUN_TIME: f32 = 1.4;
const FOR_STATIC: f32 = 0.1;
/// The callers of this many of the functions that match a question are looked for.
const MAX_STARTS_WITH_CALLERS: usize = 6;
/// The factor on matches of words when the prompt is only about the definitions that it names.
const FOR_WORDS_BESIDE_NAMES: f32 = 0.01;
/// The least factor on them when a value is named like the question, and when a function or a type
/// is. A value is mostly the answer, while `get_limit` need not be where a limit is checked.
const FOR_WORDS_BESIDE_VALUE: f32 = 0.003;
const FOR_WORDS_BESIDE_ALIKE: f32 = 0.1;
/// What a link counts for in its file's rank, beside a passage of the same chance.
const LINK_IN_RANK: f32 = 0.3;

pub struct Search<'a> {
    pub request: &'a Request<'a>,
    pub project: &'a Project<'a>,
    pub weighted: WeightedQuery<'a>,
    pub scored: Vec<ScoredFile<String>>,
    pub links: Vec<Link>,
}

impl Search<'_> {
    /// Scores the passages that match the words or may hold a fault, scales their chances by `share`,
    /// and follows names from them and from those that the prompt asks about.
    pub fn follow_words(&mut self, ranking: &Ranking, share: f32, frames: &[Start]) {
        let (query, project) = (self.weighted.query, self.project);
        if frames.is_empty() {
            self.score(&shortlist(ranking, self.room()));
        } else {
            self.follow_failure(ranking, frames);
        }
        let written = asked::written_as_code(project, &query.code_names);
        let mut for_words = if query.is_question { self.follow_alike(ranking, share) } else { 1.0 };
        let names = query.code_names.iter().map(|it| it.name.as_str()).chain([intent::TASK_WORDS]);
        if written.first().is_some_and(Asked::is_sure) && query.is_only_about(names) {
            for_words = for_words.min(FOR_WORDS_BESIDE_NAMES);
        }
        self.scale(share * for_words);
        let starts = self.follow_written(&written);
        if self.request.piped.is_empty() {
            self.follow_neighbours(starts);
        }
    }

    fn room(&self) -> u64 {
        if self.request.fills { self.request.room } else { self.request.room.min(MAX_ROOM) }
    }

    fn score(&mut self, matches: &[Match]) {
        let Request { files, texts, .. } = self.request;
        self.scored =
            score_files(self.weighted, matches, files, &|file| texts.read(file), self.room());
    }

    fn scale(&mut self, factor: f32) {
        for chance in self.scored.iter_mut().flat_map(|file| &mut file.chances) {
            *chance *= factor;
        }
    }

    /// Links the definitions whose names are like the question. The more of the question the best
    /// name has, the less else is needed, above all to say where something is: this returns the
    /// factor on everything else, from 1 down.
    fn follow_alike(&mut self, ranking: &Ranking, share: f32) -> f32 {
        let mut alike = asked::by_words(self.project, self.weighted, ranking);
        let Some(&best) = alike.first() else { return 1.0 };
        let is_lookup = intent::is_lookup(self.request.prompt);
        let steepness = if is_lookup { 16.0 } else { 0.5 };
        let is_value = self.project.definition(best.id).is_some_and(|it| it.1.kind == Kind::Value);
        let least = if is_value { FOR_WORDS_BESIDE_VALUE } else { FOR_WORDS_BESIDE_ALIKE };
        let for_words = (-steepness * best.certainty.powi(2)).exp().max(least);
        for it in &mut alike {
            let is_rival = it.certainty > 0.9 * best.certainty;
            it.certainty = it.certainty.powi(3) * if is_rival { 1.0 } else { for_words };
        }
        let chance = share * chances::NAMED_LIKE_QUESTION;
        self.links.extend(asked::links(self.project, self.weighted, &alike, chance).0);
        if is_lookup {
            let chance = chances::CALLER_OF_LOOKED_UP;
            self.links.extend(asked::users(self.project, &alike[..1], chance, Reach::Near));
        }
        for_words
    }

    /// Links the definitions that the prompt writes as code, and returns where to go on from.
    fn follow_written(&mut self, written: &[Asked]) -> Vec<Start> {
        let is_short = self.weighted.query.is_short;
        let chance = if is_short { chances::WRITTEN_AS_CODE } else { chances::WRITTEN_IN_REPORT };
        let (links, starts) = asked::links(self.project, self.weighted, written, chance);
        self.links.extend(links);
        if is_short {
            let chance = chances::CALLER_OF_WRITTEN;
            self.links.extend(asked::users(self.project, written, chance, self.request.reach()));
            let names = &self.weighted.query.code_names;
            self.links.extend(asked::users_of_undefined(self.project, names, written, chance));
        }
        starts
    }

    fn follow_neighbours(&mut self, mut starts: Vec<Start>) {
        let is_question = self.weighted.query.is_question;
        let factor = if is_question { 1.0 } else { chances::FOR_NEIGHBOURS_IN_CHANGE };
        starts.extend(links::likeliest_definitions(&self.scored));
        for start in &mut starts {
            start.mass *= factor;
        }
        starts.sort_by(|a, b| b.mass.total_cmp(&a.mass));
        starts.truncate(2 * links::MAX_STARTS);
        let with_callers = if is_question { MAX_STARTS_WITH_CALLERS } else { 0 };
        self.links.extend(links::neighbours(self.project, self.weighted, &starts, with_callers));
    }

    fn follow_failure(&mut self, ranking: &Ranking, frames: &[Start]) {
        let Request { prompt, piped, files, .. } = self.request;
        let (project, weighted) = (self.project, self.weighted);
        let has_run = frames.iter().any(|frame| frame.is_in_test(project))
            || trouble::is_at_run_time(piped)
            || trouble::is_at_run_time(prompt);
        let hops = if has_run { FAILURE_HOPS } else { 1 };
        let damping = chances::DAMPING;
        let reached =
            Walk { project, weighted, hops, damping, is_speculative: has_run }.from(frames);
        let tested = failure::tested_files(files, frames);
        let failure = Failure { project, frames, reached: &reached, tested };
        let mut matches = shortlist(ranking, self.room());
        for file in failure.suspects() {
            if matches.iter().all(|it| it.file != file) {
                let matched = ranking.matches.iter().copied().find(|it| it.file == file);
                let role = Role::of_path(&files[file]);
                matches.push(matched.unwrap_or(Match { file, role, size: 0, chance: 0.0 }));
            }
        }
        self.score(&matches);
        if piped.is_empty() && !weighted.query.is_short {
            failure.reweigh(weighted, &mut self.scored, chances::FOR_TRACE_IN_REPORT);
        } else {
            failure.reweigh(weighted, &mut self.scored, 1.0);
            self.scale(if has_run { FOR_RUN_TIME } else { FOR_STATIC });
        }
    }

    pub fn finish(mut self) -> Selection {
        let Request { files, texts, fills, .. } = self.request;
        let mut by_file = HashMap::<usize, f32>::new();
        for link in &self.links {
            *by_file.entry(link.file).or_default() += link.chance * LINK_IN_RANK;
        }
        for file in &self.scored {
            *by_file.entry(file.found.file).or_default() += file.chances.iter().sum::<f32>();
            for link in self.links.iter_mut().filter(|link| link.file == file.found.file) {
                link.add_chance(file.chance_within(&link.lines));
            }
        }
        self.links.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let mut list = ExcerptList::new(files, self.room());
        let (query, scored, links) = (self.weighted.query, &self.scored, &self.links);
        let pool = Pool { query, files, scored, links, project: Some(self.project) };
        pool.add_worthy(&mut list, chances::MIN_WORTH);
        let wanted = list.count();
        if *fills {
            pool.fill(&mut list, &|file| texts.read(file));
        }
        let (excerpts, name_with_more_callers) = (list.finish(), self.name_with_more_callers());
        Selection {
            excerpts,
            wanted,
            chances: by_file,
            name_with_more_callers,
            ..Selection::default()
        }
    }

    /// The first name with so many callers listed that the list looks complete, though some are missing.
    fn name_with_more_callers(&self) -> Option<String> {
        let mut counts = BTreeMap::<&str, (f32, bool)>::new();
        // Several kinds of evidence may link one line, and the most valuable link comes first.
        let mut seen = HashSet::new();
        for link in &self.links {
            if let Reason::Caller(name) = &link.reason
                && seen.insert((link.file, link.lines.iter().last().map(|run| run.last)))
            {
                let (listed, has_more) = counts.entry(name).or_default();
                if link.worth >= chances::MIN_WORTH {
                    *listed += 1.0;
                } else {
                    *has_more = true;
                }
            }
        }
        counts.retain(|name, &mut (listed, has_more)| {
            listed > 2.0 * chances::FEW_CALLERS
                && (has_more || self.project.has_unopened_users(name))
        });
        counts.into_keys().next().map(str::to_owned)
    }
}
