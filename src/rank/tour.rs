//! A tour is what to show when the question points nowhere: the README, what is written of the architecture, the manifests, the entry
//! points, and then outlines of the source that the rest leans on most.

use crate::base::file_name::{file_name, folder, split_extension, stem};
use crate::base::parallel;
use crate::base::words::{is_among, split};
use crate::code::file_type::FileType;
use crate::code::languages::Language;
use crate::code::names::Modules;
use crate::code::role::File;
use crate::code::role::{Role, is_translated};
use crate::rank::passages::excerpt::{ExcerptList, Purpose, Reason, longest_passage};
use crate::rank::passages::outline::Outliner;
use crate::rank::passages::segmentation::Segmentation;
use crate::rank::passages::segmentation::Structure;
use crate::rank::weights;

/// Of a larger project, the imports of an even sample of this many files are read.
const MAX_FILES_READ: usize = 3000;
const MAX_NAME_BYTES: usize = 32;
const MAX_ARCHITECTURES: usize = 3;
const MAX_MANIFESTS: usize = 3;
const MAX_ENTRIES: usize = 4;

/// The parts of a tour, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Readme,
    /// A document about the architecture or the layout.
    Architecture,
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
            Role::Document if is_about_architecture(path) => Self::Architecture,
            Role::Manifest => Self::Manifest,
            Role::Source if is_entry(path, &stem) => Self::Entry,
            Role::Source => Self::Source,
            _ if role.is_bulk() || role == Role::Data => Self::Bulk,
            _ => Self::Other,
        }
    }
}

fn is_about_architecture(path: &str) -> bool {
    let mut words = split(stem(path)).into_iter().map(str::to_ascii_lowercase);
    let topics = "architecture design internals layout structure hacking";
    FileType::of(path).is_prose()
        && !is_translated(path)
        && words.any(|word| is_among(&word, topics))
}

fn is_entry(path: &str, stem: &str) -> bool {
    if Language::of(path, "").is_some_and(|it| it.syntax().has_entry_only_at_top) {
        return stem == "main" && matches!(folder(path), "" | "src");
    }
    is_among(stem, "main __main__ lib index app cli program __init__")
}

/// Lower for the README or the manifest that says most about the whole project.
fn precedence(path: &str) -> (usize, bool) {
    let name = file_name(path).to_ascii_lowercase();
    let is_chore = is_among(&name, "dockerfile makefile gemfile requirements.txt setup.cfg");
    (depth(path), is_chore || path.starts_with('.'))
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// The title of the README at the top, if it is short enough to be the project's name. A question
/// about nothing else, such as `what is flask?`, asks for the tour.
pub fn project_name<T: AsRef<str>>(
    files: &[File],
    read: &impl Fn(usize) -> Option<T>,
) -> Option<String> {
    let is_readme = |file: &File| split_extension(file.path).0.eq_ignore_ascii_case("readme");
    let text = read(files.iter().position(is_readme)?)?;
    let title = Segmentation::new(Structure::Markup("README.md"), text.as_ref(), usize::MAX)
        .parts
        .into_iter()
        .next()?;
    let title = &text.as_ref()[title.name];
    let words = title.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    if words.count() <= 2 && title.len() <= MAX_NAME_BYTES { Some(title.to_owned()) } else { None }
}

/// Every file's index, in the order of the tour.
pub fn order<T: AsRef<str>>(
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
    for (stop, most, mut deepest, otherwise) in [
        (Stop::Readme, 1, top, Stop::Other),
        (Stop::Architecture, MAX_ARCHITECTURES, top + 2, Stop::Other),
        (Stop::Manifest, MAX_MANIFESTS, top + 2, Stop::Other),
        (Stop::Entry, MAX_ENTRIES, top + 2, Stop::Source),
    ] {
        let mut own = Vec::from_iter(order.iter().copied().filter(|&file| stops[file] == stop));
        if stop != Stop::Entry {
            own.sort_by_key(|&file| precedence(files[file].path));
        }
        if matches!(stop, Stop::Readme | Stop::Manifest) {
            let shallowest = own.first().map_or(0, |&file| depth(files[file].path));
            deepest = deepest.min(shallowest);
        }
        let mut kept = 0;
        for file in own {
            let path = files[file].path;
            let is_in_place =
                depth(path) <= top + 1 || path.contains("src/") || path.contains("/main.");
            if kept < most && depth(path) <= deepest && (stop != Stop::Entry || is_in_place) {
                kept += 1;
            } else {
                stops[file] = otherwise;
            }
        }
    }
    let key = |file: usize| match stops[file] {
        Stop::Manifest | Stop::Entry => (stops[file], precedence(files[file].path)),
        stop => (stop, (0, false)),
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
    let step = sources.len().div_ceil(MAX_FILES_READ).max(1);
    let sample = Vec::from_iter(sources.iter().copied().step_by(step));
    let looks = parallel::map(&sample, |&file| {
        let text = read(file)?;
        let role = Role::Source.given_text(files[file].path, text.as_ref().as_bytes());
        Some((role, text.as_ref().len(), modules.imported_by(files[file].path, text.as_ref())))
    });

    let mut sizes = vec![weights::USUAL_SIZE; files.len()];
    let mut importers = vec![0.0; files.len()];
    for (file, look) in sample.into_iter().zip(looks) {
        let Some((role, size, imported)) = look else { continue };
        roles[file] = role;
        if step == 1 {
            sizes[file] = size;
        }
        for sharing in imported {
            for &file in &sharing {
                importers[file] += step as f32 / sharing.len() as f32;
            }
        }
    }
    let score = |file: usize| {
        weights::prior(roles[file])
            + weights::centrality(importers[file], sizes[file], depth(files[file].path))
    };
    (0..files.len()).map(score).collect()
}

/// A file of the tour that has been read.
struct Visit {
    file: usize,
    segments: Segmentation,
}

/// Adds the tour of the files in `order` to what `list` holds, until it is full.
pub fn add_excerpts<T: AsRef<str>>(
    list: &mut ExcerptList,
    order: &[usize],
    files: &[File],
    read: &impl Fn(usize) -> Option<T>,
) {
    list.reason = Reason::Tour;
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
        let segments =
            Segmentation::new(Structure::of(path), text, longest_passage(room).min(1600));
        let (for_text, for_outline) = match latest {
            Stop::Readme => (room / 6, room / 40),
            Stop::Architecture => (room / 8, room / 40),
            Stop::Manifest => (room / 30, 0),
            Stop::Entry => (room / 20, room / 30),
            Stop::Source => (0, room / 40),
            Stop::Other | Stop::Bulk => (0, room / 50),
        };
        let least = if latest == Stop::Source { (room / 12).clamp(300, 1500) } else { 300 };
        let outline = outliner.top(path, text, &segments, for_outline.max(least));
        let for_text = if outline.is_none() { for_text.max(room / 100) } else { for_text };
        if for_text > 0 {
            add_top(list, file, &segments, for_text);
        }
        if let Some(outline) = outline {
            list.add(file, &segments, outline, Purpose::Outline);
        }
        if stop != Stop::Bulk || has_only_bulk {
            visits.push(Visit { file, segments });
        }
    }
    add_rest(list, &visits);
}

/// Adds passages from the top, until they have cost `share`.
fn add_top(list: &mut ExcerptList, file: usize, segments: &Segmentation, share: u64) {
    let limit = list.spent.saturating_add(share);
    for passage in 0..segments.passages.len() {
        if list.spent >= limit || list.is_full() {
            break;
        }
        list.add_excerpt(file, segments, &(passage..passage + 1));
    }
}

fn add_rest(list: &mut ExcerptList, visits: &[Visit]) {
    for visit in visits {
        add_top(list, visit.file, &visit.segments, u64::MAX);
    }
}
