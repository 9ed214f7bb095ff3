//! Where a subject is used. One pass finds the files that hold its name as a whole word. The nearest are
//! parsed, and if every use is wanted the rest are read by lines.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aho_corasick::AhoCorasick;

use super::Project;
use super::origin::module_name;
use super::subjects::{Subject, SubjectKind};
use super::users::Search;
use crate::base::file_name::shared_folders;
use crate::base::parallel;
use crate::base::words::{self, is_name_byte, rarity};
use crate::code::file_type::FileType;
use crate::code::role::Role;

/// How many files of source, and of tests, are parsed for one name, and for all names together.
const MAX_PARSED_FILES: [usize; 2] = [24, 8];
const MAX_PARSED_IN_ALL: usize = 160;
/// How many more an exhaustive search reads by lines, for all names together.
const MAX_FILES_BY_LINES: usize = 10_000;
/// About how many mentions of all names are weighed. The rest go by their rarity.
const MAX_WEIGHED: usize = 20_000;
/// A name that nothing defines is rare if no more files hold it, by the rarity of its spelling.
const MAX_FILES_OF_RARE: [usize; 3] = [8, 8, 24];

/// Which files are searched for uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that are indexed: the code in the languages at hand, unless the project is very large.
    Near,
    /// Every text file is searched, and the nearest few that hold the name are opened.
    Everywhere,
    /// Every text file that holds the name is opened, and its imports count as uses too.
    Exhaustive,
}

#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub file: usize,
    pub line: u64,
    /// The probability that the name on this line means the subject. It is under [`super::FLOOR`] only
    /// if the name is shown to mean something else.
    pub probability: f32,
}

/// The index of a subject, and a word that may stand for it.
type Spelling = (usize, String);

impl Project<'_> {
    /// For each subject, the lines that hold its name or an alias of it, the nearest files first.
    pub fn callers(&self, subjects: &[Subject], reach: Reach) -> Vec<Vec<Caller>> {
        let mut spellings = BTreeSet::new();
        for (at, Subject { name, file, index, kind, .. }) in subjects.iter().enumerate() {
            spellings.insert((at, name.clone()));
            // A partial of Rails or Sass is named without its underscore.
            let partial = name.strip_prefix('_').filter(|_| *kind == SubjectKind::File);
            spellings.extend(partial.map(|name| (at, name.to_owned())));
            if let Some(source) = index
                .and_then(|_| self.source(*file))
                .filter(|it| it.default_export() == Some(name))
            {
                // Its importers may call it anything but do name its file, and `TagChip` is also `<tag-chip>`.
                spellings.insert((at, module_name(self.path(*file)).to_owned()));
                let tag = || (at, words::split(name).join("-").to_lowercase());
                spellings.extend(source.reader.syntax.is_component.then(tag));
            }
        }
        let mut callers = vec![Vec::new(); subjects.len()];
        let aliases = self.search(subjects, &spellings, reach, &mut callers);
        self.search(subjects, &(&aliases - &spellings), Reach::Near, &mut callers);
        for callers in &mut callers {
            let mut seen = BTreeSet::new();
            callers.retain(|it| seen.insert((it.file, it.line)));
        }
        callers
    }

    /// Whether a search of all files for the callers of `name` left some that hold it unopened.
    pub fn has_unopened_users(&self, name: &str) -> bool {
        self.with_unopened_users.lock().is_ok_and(|names| names.contains(name))
    }

    /// Adds the lines that hold `spellings` to `callers`, and returns the aliases that imports give.
    fn search(
        &self,
        subjects: &[Subject],
        spellings: &BTreeSet<Spelling>,
        reach: Reach,
        callers: &mut [Vec<Caller>],
    ) -> BTreeSet<Spelling> {
        let words = spellings.iter().flat_map(|(at, word)| [word.as_str(), &subjects[*at].home]);
        let holders = self.holders(words.filter(|word| !word.is_empty()).collect(), reach);
        let sharing = subjects.iter().filter(|it| it.kind != SubjectKind::Rare).count();
        // Each file to open, and whether it is parsed.
        let (mut work, mut opened) = (Vec::new(), BTreeMap::<usize, bool>::new());
        for (at, word) in spellings {
            let (subject, is_rare) = (&subjects[*at], subjects[*at].kind == SubjectKind::Rare);
            let mut left =
                MAX_PARSED_FILES.map(|it| it.min(MAX_PARSED_IN_ALL.div_ceil(sharing.max(1))));
            for file in self.likeliest_first(subject, word, &holders) {
                let is_test = Role::of_path(&self.files[file]) == Role::Test;
                let is_near = left[usize::from(is_test)] > 0;
                left[usize::from(is_test)] -= usize::from(is_near && file != subject.file);
                let has_room = reach == Reach::Exhaustive && opened.len() < MAX_FILES_BY_LINES;
                if is_near || is_rare || has_room {
                    *opened.entry(file).or_default() |= is_near && !is_rare;
                    work.push((*at, word, file));
                } else if let Ok(mut names) = self.with_unopened_users.lock() {
                    names.extend((!is_test && reach != Reach::Near).then(|| subject.name.clone()));
                }
            }
        }
        // All are opened before any is searched, so that no race decides which are parsed.
        parallel::map_each(&Vec::from_iter(opened), |&(file, is_parsed)| {
            self.open(file, is_parsed).is_some()
        });
        let weighed = MAX_WEIGHED.div_ceil(work.len().max(1));
        let found = parallel::map_each(&work, |&(at, word, file)| {
            let (subject, source) = (&subjects[at], self.source(file)?);
            let search = Search { project: self, subject, source, word, reach };
            Some((at, search.callers(weighed), search.aliases()))
        });
        let mut aliases = BTreeSet::new();
        for (at, lines, names) in found.into_iter().flatten() {
            callers[at].extend(lines);
            aliases.extend(names.into_iter().map(|name| (at, name)));
        }
        aliases
    }

    /// The files that hold `word`: the subject's own, then code, and first what names its type or module.
    fn likeliest_first(
        &self,
        subject: &Subject,
        word: &str,
        holders: &HashMap<&str, Vec<usize>>,
    ) -> Vec<usize> {
        let [files, homes] =
            [word, &subject.home].map(|it| holders.get(it).map_or(&[][..], Vec::as_slice));
        let is_too_common =
            subject.kind == SubjectKind::Rare && files.len() > MAX_FILES_OF_RARE[rarity(word)];
        let mut files = if is_too_common { Vec::new() } else { files.to_vec() };
        files.sort_by_cached_key(|&file| {
            let (path, knows_home) = (self.path(file), homes.binary_search(&file).is_ok());
            let shared = shared_folders(self.path(subject.file), path);
            (file != subject.file, !FileType::of(path).is_code(), !knows_home, usize::MAX - shared)
        });
        files
    }

    /// The files that hold each of `words`, in order, but for those that a tool or a vendor wrote.
    fn holders<'w>(&self, words: BTreeSet<&'w str>, reach: Reach) -> HashMap<&'w str, Vec<usize>> {
        let (words, mut holders) = (Vec::from_iter(words), HashMap::<_, Vec<_>>::new());
        let Some(finder) = AhoCorasick::new(&words).ok().filter(|_| !words.is_empty()) else {
            return holders;
        };
        let mut files = match reach {
            Reach::Near => self.scope[..self.index().file_count].to_vec(),
            _ => Vec::from_iter(0..self.files.len()),
        };
        files.sort_unstable();
        let found = parallel::map(&files, |&file| {
            let role = Role::of_path(&self.files[file]);
            let is_text = FileType::of(self.path(file)) != FileType::Document;
            let is_searched = is_text && (role == Role::Translation || !role.is_bulk());
            let text = if is_searched { self.texts.skim(file) } else { None }.unwrap_or_default();
            let is_in_name = |at: usize| text.get(at).is_some_and(|&byte| is_name_byte(byte));
            let hits = finder.find_overlapping_iter(&text);
            let whole = hits
                .filter(|hit| !is_in_name(hit.start().wrapping_sub(1)) && !is_in_name(hit.end()));
            BTreeSet::from_iter(whole.map(|hit| hit.pattern().as_usize()))
        });
        for (file, held) in files.into_iter().zip(found) {
            held.into_iter().for_each(|word| holders.entry(words[word]).or_default().push(file));
        }
        holders
    }
}
