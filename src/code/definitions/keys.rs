//! A key is a name in a JSON, YAML or TOML file. It is found by its path, the names that lead to it
//! with dots between them, or by any run of names that ends that path. Lists add nothing to a path.

use std::collections::{BTreeSet, HashMap};
use std::iter;

use super::{Case, Definition, Definitions, Language, ParseError};
use crate::base::lines::{Lines, Runs};
use crate::base::nearest::{Fragment, nearest_fragments};
use crate::code::languages::text::is_only_tags;

/// How many names deep an outline goes.
const OUTLINE_DEPTH: usize = 2;
/// How far past its value a key looks for comments of its own.
const MAX_ASIDE_LINES: usize = 200;

/// JSON, YAML or TOML. It is no [`Language`], since its keys are not for sweeps or ranks.
#[derive(Clone, Copy, Debug)]
pub struct DataFormat(Language);

impl DataFormat {
    pub fn of(path: &str) -> Option<Self> {
        Language::of_data(path).map(Self)
    }
}

/// One name of a path. TOML's `[a.b]` has two, which share their entry.
struct Key {
    name: String,
    parent: Option<usize>,
    /// From 1.
    depth: usize,
    /// The place of its pair or table among the entries.
    entry: usize,
}

/// A key that an outline shows.
pub struct OutlineKey<'a> {
    pub name: &'a str,
    pub line: u64,
    /// 1 at the top of the file, and 2 under another key's line.
    pub level: usize,
}

/// The keys of one text.
pub struct Keys {
    entries: Definitions,
    /// The lines of each entry, without the comments after it that are about the next one.
    extents: Vec<Lines>,
    /// In the order of the text.
    keys: Vec<Key>,
    /// The places in `keys`, by what follows the last dot of a name, in lower case.
    by_ending: HashMap<String, Vec<usize>>,
}

impl Keys {
    pub fn parse(format: DataFormat, text: &str) -> Result<Self, ParseError> {
        let entries = Definitions::parse(format.0, text)?;
        let margins = Vec::from_iter(text.lines().map(Margin::of));
        let (mut keys, mut last_keys) = (Vec::<Key>::new(), Vec::new());
        let mut by_ending: HashMap<_, Vec<_>> = HashMap::new();
        for (entry, definition) in entries.all.iter().enumerate() {
            let mut parent = definition.parent.map(|parent| last_keys[parent]);
            for name in definition.owners.iter().chain([&definition.name]) {
                by_ending.entry(ending(name)).or_default().push(keys.len());
                let depth = parent.map_or(1, |parent: usize| keys[parent].depth + 1);
                keys.push(Key { name: name.clone(), parent, depth, entry });
                parent = Some(keys.len() - 1);
            }
            last_keys.push(keys.len() - 1);
        }
        let extents = entries.all.iter().map(|entry| extent(entry, &margins)).collect();
        Ok(Self { entries, extents, keys, by_ending })
    }

    /// The shallowest keys that `written` names, with their values, under the lines of the keys
    /// around them. `written` may also have TOML's quotes, or be a JSON pointer, as in a `$ref`.
    pub fn find(&self, written: &str) -> Runs {
        let spellings = [written.to_owned(), written.replace(['"', '\''], ""), as_pointer(written)];
        let mut lines = Vec::new();
        for case in [Case::Exact, Case::Any] {
            let mut found = spellings.iter().map(|path| self.shallowest(path, case));
            for at in found.find(|found| !found.is_empty()).unwrap_or_default() {
                let entry = self.keys[at].entry;
                lines.push(self.extents[entry]);
                lines.extend(self.entries.openings(&self.entries.all[entry]));
            }
            if !lines.is_empty() {
                break;
            }
        }
        lines.into_iter().collect()
    }

    /// The keys two deep, one for each line that has any.
    pub fn outline(&self) -> Vec<OutlineKey<'_>> {
        let mut outline = Vec::new();
        for key in self.keys.iter().filter(|key| key.depth <= OUTLINE_DEPTH) {
            let entry = &self.entries.all[key.entry];
            let level = if entry.parent.is_some() { 2 } else { 1 };
            outline.push(OutlineKey { name: &key.name, line: entry.name_line, level });
        }
        outline.dedup_by_key(|key| key.line);
        outline
    }

    /// The paths that `start` begins, up to the end of their next name. If there are none, the
    /// names that it begins, at any depth.
    pub fn completions(&self, start: &str) -> Vec<String> {
        // What is left of `start` after each key's path and a dot, if it begins so.
        let mut rests: Vec<Option<&str>> = Vec::new();
        let mut paths = BTreeSet::new();
        for key in &self.keys {
            let rest = key.parent.map_or(Some(start), |parent| rests[parent]);
            if let Some(end) = rest.and_then(|rest| key.name.strip_prefix(rest)) {
                paths.insert(format!("{start}{end}"));
            }
            rests.push(rest.and_then(|rest| rest.strip_prefix(&key.name)?.strip_prefix('.')));
        }
        if paths.is_empty() {
            let names = self.keys.iter().map(|key| &key.name);
            paths.extend(names.filter(|name| name.starts_with(start)).cloned());
        }
        paths.into_iter().filter(|path| !path.is_empty()).collect()
    }

    /// The paths that are most like one that was not found, best first.
    pub fn nearest(&self, written: &str) -> Vec<String> {
        let (outer, wanted) = written.rsplit_once('.').unwrap_or(("", written));
        let parents = self.shallowest(outer, Case::Any);
        let is_child = |key: &Key| key.parent.is_some_and(|it| parents.binary_search(&it).is_ok());
        let has_children = self.keys.iter().any(is_child);
        // Each name is compared once, and stands for the shallowest key that has it.
        let mut places: HashMap<&str, usize> = HashMap::new();
        let mut names = Vec::new();
        for (at, key) in self.keys.iter().enumerate() {
            if has_children && !is_child(key) {
                continue;
            }
            let place = places.entry(&key.name).or_insert_with(|| {
                names.push(key.name.as_str());
                at
            });
            if key.depth < self.keys[*place].depth {
                *place = at;
            }
        }
        if let Some(&elsewhere) = places.get(wanted) {
            return vec![self.path(elsewhere)];
        }
        let fragments = names.iter().map(|&name| Fragment {
            name,
            is_section: has_children || self.keys[places[name]].depth == 1,
        });
        let nearest = nearest_fragments(wanted, fragments);
        nearest.iter().map(|name| self.path(places[name.as_str()])).collect()
    }

    /// The places of the shallowest keys whose paths end in `path`, in order.
    fn shallowest(&self, path: &str, case: Case) -> Vec<usize> {
        let mut found = self.by_ending.get(&ending(path)).cloned().unwrap_or_default();
        found.retain(|&at| self.ends_in(at, path, case));
        let least = found.iter().map(|&at| self.keys[at].depth).min();
        found.retain(|&at| Some(self.keys[at].depth) == least);
        found
    }

    /// A name may hold dots, so the key's own names say where `path` divides.
    fn ends_in(&self, at: usize, mut path: &str, case: Case) -> bool {
        for key in self.outwards(at) {
            let split = path.len().checked_sub(key.name.len());
            let Some((before, name)) = split.and_then(|split| path.split_at_checked(split)) else {
                return false;
            };
            match before.strip_suffix('.') {
                _ if !case.equal(name, &key.name) => return false,
                Some(outer) => path = outer,
                None => return before.is_empty(),
            }
        }
        false
    }

    fn outwards(&self, at: usize) -> impl Iterator<Item = &Key> {
        iter::successors(Some(&self.keys[at]), |key| Some(&self.keys[key.parent?]))
    }

    fn path(&self, at: usize) -> String {
        let mut names = Vec::from_iter(self.outwards(at).map(|key| key.name.as_str()));
        names.reverse();
        names.join(".")
    }
}

fn ending(path: &str) -> String {
    path.rsplit('.').next().unwrap_or(path).to_lowercase()
}

/// `/paths/~1users` as `paths./users`.
fn as_pointer(written: &str) -> String {
    match written.strip_prefix('/') {
        Some(pointer) => pointer.replace('/', ".").replace("~1", "/").replace("~0", "~"),
        None => written.to_owned(),
    }
}

/// What decides whether a line belongs to the key above it.
struct Margin {
    /// `None` for a blank line.
    indent: Option<usize>,
    /// Whether the line is a comment or a template's tag.
    is_aside: bool,
    is_tag: bool,
    /// Whether the line ends before its key's value, which a tag at any indent may then write.
    awaits_value: bool,
}

impl Margin {
    fn of(line: &str) -> Self {
        let code = line.trim_start();
        let is_tag = is_only_tags(code);
        Self {
            indent: Some(line.len() - code.len()).filter(|_| !code.is_empty()),
            is_aside: code.starts_with('#') || is_tag,
            is_tag,
            awaits_value: code.trim_end().ends_with(':'),
        }
    }
}

/// The grammars end an entry before the comments that follow it, or after all of them. Those that
/// are further in than its key are its own, and may even be lines of a block of text.
fn extent(entry: &Definition, margins: &[Margin]) -> Lines {
    let margin = |line: u64| margins.get(line as usize - 1);
    let own = margin(entry.name_line).and_then(|margin| margin.indent);
    let mut lines = entry.lines;
    while lines.last > entry.name_line
        && margin(lines.last)
            .is_some_and(|it| it.indent.is_none() || (it.is_aside && it.indent <= own))
    {
        lines.last -= 1;
    }
    let awaits_value = margin(lines.last).is_some_and(|it| it.awaits_value);
    for line in (lines.last + 1..).take(MAX_ASIDE_LINES) {
        match margin(line) {
            Some(next) if next.is_aside && next.indent > own => lines.last = line,
            Some(next) if next.is_tag && awaits_value => lines.last = line,
            _ => break,
        }
    }
    lines
}
