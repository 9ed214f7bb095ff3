//! A tour is what to show when the question points nowhere: the README, the manifests, the entry
//! points, and then outlines of the source that the rest leans on most.

use std::collections::HashMap;

use super::File;
use super::heading::Style;
use super::layout::Layout;
use super::outline::Outliner;
use super::role::{Role, file_name, module_path, split_extension};
use super::weights;
use super::wish::{Kind, WishList, longest_passage};
use super::words::is_among;
use crate::base::parallel;

/// Of a larger project, the imports of an even sample of this many files are read.
const MOST_READ: usize = 3000;
/// Imports are looked for in this many lines from the top.
const IMPORT_LINES: usize = 150;
const MOST_MANIFESTS: usize = 3;
const MOST_ENTRIES: usize = 4;

/// The parts of a tour, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Readme,
    Manifest,
    Entry,
    Source,
    Other,
    Bulk,
}

impl Stop {
    fn of(path: &str, role: Role) -> Self {
        let stem = split_extension(file_name(path)).0.to_ascii_lowercase();
        match role {
            Role::Document if stem == "readme" => Self::Readme,
            Role::Manifest => Self::Manifest,
            Role::Source if is_among(&stem, "main __main__ lib index app cli program __init__") => {
                Self::Entry
            }
            Role::Source => Self::Source,
            _ if role.is_bulk() || role == Role::Data => Self::Bulk,
            _ => Self::Other,
        }
    }
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// Every file's index, in the order of the tour.
pub(super) fn order<T: AsRef<str>>(
    files: &[File],
    read: &(impl Fn(usize) -> Option<T> + Sync),
) -> Vec<usize> {
    let mut roles = parallel::map(files, Role::of_path);
    let scores = scores(files, &mut roles, read);
    let mut stops =
        Vec::from_iter(files.iter().zip(&roles).map(|(file, &role)| Stop::of(file.path, role)));
    let mut order = Vec::from_iter(0..files.len());
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));

    // Every folder may have a README, a manifest and an index. Those of the project are at the top.
    let top = files.iter().map(|file| depth(file.path)).min().unwrap_or(0);
    for (stop, most, deepest, otherwise) in [
        (Stop::Readme, 1, top + 1, Stop::Other),
        (Stop::Manifest, MOST_MANIFESTS, top + 2, Stop::Other),
        (Stop::Entry, MOST_ENTRIES, top + 2, Stop::Source),
    ] {
        let mut own = Vec::from_iter(order.iter().copied().filter(|&file| stops[file] == stop));
        if stop != Stop::Entry {
            own.sort_by_key(|&file| (depth(files[file].path), files[file].path.starts_with('.')));
        }
        let mut kept = 0;
        for file in own {
            if kept < most && depth(files[file].path) <= deepest {
                kept += 1;
            } else {
                stops[file] = otherwise;
            }
        }
    }
    let key = |file: usize| match stops[file] {
        Stop::Manifest | Stop::Entry => (stops[file], depth(files[file].path)),
        stop => (stop, 0),
    };
    order.sort_by_key(|&file| key(file));
    order
}

/// How central each file is. Corrects the roles of those that it reads.
fn scores<T: AsRef<str>>(
    files: &[File],
    roles: &mut [Role],
    read: &(impl Fn(usize) -> Option<T> + Sync),
) -> Vec<f32> {
    let sources = Vec::from_iter((0..files.len()).filter(|&file| roles[file] == Role::Source));
    let modules = Modules::new(files, &sources);
    let step = sources.len().div_ceil(MOST_READ).max(1);
    let sample = Vec::from_iter(sources.iter().copied().step_by(step));
    let looks = parallel::map(&sample, |&file| {
        let text = read(file)?;
        let role = Role::Source.given_text(files[file].path, text.as_ref().as_bytes());
        Some((role, text.as_ref().len(), modules.imported_by(text.as_ref())))
    });

    let mut sizes = vec![weights::USUAL_SIZE; files.len()];
    let mut imports = vec![0; modules.files.len()];
    for (file, look) in sample.into_iter().zip(looks) {
        let Some((role, size, imported)) = look else { continue };
        roles[file] = role;
        if step == 1 {
            sizes[file] = size;
        }
        for module in imported {
            imports[module] += step;
        }
    }
    let mut importers = vec![0.0; files.len()];
    for (sharing, count) in modules.files.iter().zip(imports) {
        for &file in sharing {
            importers[file] += count as f32 / sharing.len() as f32;
        }
    }
    let score = |file: usize| {
        weights::prior(roles[file])
            + weights::centrality(importers[file], sizes[file], depth(files[file].path))
    };
    (0..files.len()).map(score).collect()
}

/// The names by which source files can be imported: the last segment of a module's path, and the
/// last two.
struct Modules<'a> {
    places: HashMap<(&'a str, &'a str), usize>,
    /// The files that have each name.
    files: Vec<Vec<usize>>,
}

impl<'a> Modules<'a> {
    fn new(files: &[File<'a>], sources: &[usize]) -> Self {
        let mut modules = Self { places: HashMap::new(), files: Vec::new() };
        for &file in sources {
            let path = files[file].path;
            // Go imports folders, and C imports only headers.
            let module = match path.rsplit_once('/') {
                Some((folder, name)) if name.ends_with(".go") => folder,
                _ if path.ends_with(".c") => continue,
                _ => module_path(path),
            };
            let mut segments = module.rsplit('/');
            let name = segments.next().unwrap_or_default();
            for folder in segments.next().into_iter().chain([""]) {
                let place = *modules.places.entry((folder, name)).or_insert(modules.files.len());
                if place == modules.files.len() {
                    modules.files.push(Vec::new());
                }
                modules.files[place].push(file);
            }
        }
        modules
    }

    fn imported_by(&self, text: &str) -> Vec<usize> {
        let mut imported = Vec::new();
        for line in text.lines().take(IMPORT_LINES).map(str::trim).filter(|line| is_import(line)) {
            let mut before = "";
            let names = line.split(|c: char| !c.is_alphanumeric() && !"_-$".contains(c));
            for name in names.filter(|name| !name.is_empty()).skip(1) {
                imported.extend(self.places.get(&(before, name)).or(self.places.get(&("", name))));
                before = name;
            }
        }
        imported.sort_unstable();
        imported.dedup();
        imported
    }
}

fn is_import(line: &str) -> bool {
    let openings =
        ["import ", "from ", "use ", "pub use ", "using ", "#include", "} from ", "require"];
    let is_go_package = line.starts_with('"') && line.ends_with('"') && line.contains('/');
    is_go_package
        || line.contains("require(")
        || openings.iter().any(|start| line.starts_with(start))
}

/// A file of the tour that has been read.
struct Visit {
    file: usize,
    layout: Layout,
}

/// Adds the tour of the files in `order` to what `list` holds, until it is full.
pub(super) fn add_wishes<T: AsRef<str>>(
    list: &mut WishList,
    order: &[usize],
    files: &[File],
    read: &impl Fn(usize) -> Option<T>,
) {
    let room = list.room.saturating_sub(list.spent);
    let has_only_bulk = files.iter().all(|file| Role::of_path(file).is_bulk());
    let mut outliner = Outliner::new();
    let mut visits = Vec::new();
    let mut latest = Stop::Readme;
    for &file in order {
        let path = files[file].path;
        let role = Role::of_path(&files[file]);
        if list.is_full() || role.is_bulk() && !has_only_bulk {
            continue;
        }
        let Some(text) = read(file) else { continue };
        let text = text.as_ref();
        let stop = Stop::of(path, role.given_text(path, text.as_bytes()));
        if stop == Stop::Bulk && !has_only_bulk && role != Role::Data {
            continue;
        }
        if stop > Stop::Source && latest <= Stop::Source {
            // All the source is outlined. Its text is worth more than tests and settings.
            add_rest(list, &visits);
        }
        // An index or a README that comes late is an ordinary file.
        latest = latest.max(stop);
        let layout = Layout::new(Style::of(path), text, longest_passage(room).min(1600));
        let (for_text, for_outline) = match latest {
            Stop::Readme => (room / 6, room / 40),
            Stop::Manifest => (room / 30, 0),
            Stop::Entry => (room / 20, room / 30),
            Stop::Source => (0, room / 25),
            Stop::Other | Stop::Bulk => (0, room / 50),
        };
        let slices = outliner.slices(path, text, &layout, for_outline.max(300));
        let for_text = if slices.is_empty() { for_text.max(room / 100) } else { for_text };
        if for_text > 0 {
            add_top(list, file, &layout, for_text);
        }
        if let Some(slice) = slices.into_iter().next() {
            list.add(file, &layout, slice, Kind::Outline);
        }
        if stop != Stop::Bulk || has_only_bulk {
            visits.push(Visit { file, layout });
        }
    }
    add_rest(list, &visits);
}

/// Adds passages from the top, until they have cost `share`.
fn add_top(list: &mut WishList, file: usize, layout: &Layout, share: u64) {
    let limit = list.spent.saturating_add(share);
    for passage in 0..layout.passages.len() {
        if list.spent >= limit || list.is_full() {
            break;
        }
        list.add_excerpt(file, layout, passage);
    }
}

fn add_rest(list: &mut WishList, visits: &[Visit]) {
    for visit in visits {
        add_top(list, visit.file, &visit.layout, u64::MAX);
    }
}
