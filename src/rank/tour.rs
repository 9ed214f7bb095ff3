//! A tour is what to show when the prompt points nowhere: the README, what is written of the
//! architecture, the manifests, the entry points, and then outlines of the source that the rest leans
//! on most.

use crate::base::file_name::{file_name, folder, split_extension, stem};
use crate::base::parallel;
use crate::base::words::{is_among, split};
use crate::code::file_type::FileType;
use crate::code::languages::Language;
use crate::code::names::{Modules, Texts};
use crate::code::role::{File, Role, is_translated};
use crate::rank::offer::{Offer, Purpose, Reason};
use crate::rank::passages::outline::Outliner;
use crate::rank::passages::segmentation::{Segmentation, Structure, longest_passage};

/// The size, in bytes, that is assumed of a file that has not been read.
const USUAL_SIZE: usize = 8000;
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

    /// What a file gets of the room, for its first lines and for its outline.
    fn shares(self, room: u64) -> (u64, u64) {
        let (for_text, for_outline) = match self {
            Self::Readme => (room / 6, room / 40),
            Self::Architecture => (room / 8, room / 40),
            Self::Manifest => (room / 30, 0),
            Self::Entry => (room / 20, room / 30),
            Self::Source => (0, (room / 40).max((room / 12).min(1500))),
            Self::Other | Self::Bulk => (0, room / 50),
        };
        (for_text, for_outline.max(300))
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
pub fn project_name(files: &[File], texts: &dyn Texts) -> Option<String> {
    let is_readme = |file: &File| split_extension(file.path).0.eq_ignore_ascii_case("readme");
    let text = texts.read(files.iter().position(is_readme)?)?;
    let title = Segmentation::new(Structure::Markup("README.md"), &text, usize::MAX)
        .parts
        .into_iter()
        .next()?;
    let title = &text[title.name];
    let words = title.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    if words.count() <= 2 && title.len() <= MAX_NAME_BYTES { Some(title.to_owned()) } else { None }
}

/// Every file's index, in the order of the tour.
pub fn order(files: &[File], texts: &dyn Texts) -> Vec<usize> {
    let mut roles = parallel::map(files, Role::of_path);
    let scores = centralities(files, &mut roles, texts);
    let mut stops =
        Vec::from_iter(files.iter().zip(&roles).map(|(file, &role)| Stop::of(file.path, role)));
    let mut order = Vec::from_iter(0..files.len());
    order.sort_by(|&a, &b| {
        (roles[a] as u8).cmp(&(roles[b] as u8)).then(scores[b].total_cmp(&scores[a]))
    });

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

/// How central each file is: much imported, substantial, and near the top. Corrects the roles of
/// those that it reads.
fn centralities(files: &[File], roles: &mut [Role], texts: &dyn Texts) -> Vec<f32> {
    let sources = Vec::from_iter((0..files.len()).filter(|&file| roles[file] == Role::Source));
    let modules = Modules::new(files, &sources);
    let step = sources.len().div_ceil(MAX_FILES_READ).max(1);
    let sample = Vec::from_iter(sources.iter().copied().step_by(step));
    let looks = parallel::map(&sample, |&file| {
        let text = texts.read(file)?;
        let role = Role::Source.given_text(files[file].path, text.as_bytes());
        Some((role, text.len(), modules.imported_by(files[file].path, &text)))
    });

    let mut sizes = vec![USUAL_SIZE; files.len()];
    let mut importers = vec![0.0_f32; files.len()];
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
        let size = sizes[file].clamp(100, 50_000) as f32;
        importers[file].ln_1p() + 0.4 * size.ln() - 0.3 * depth(files[file].path) as f32
    };
    (0..files.len()).map(score).collect()
}

/// The offers of a tour, and about what they add up to.
struct Tour {
    offers: Vec<Offer>,
    spent: u64,
    /// There are more offers than room, so that small ones can fill what large ones leave.
    limit: u64,
    /// The offers of the files so far that have not been made, in order.
    rest: Vec<Offer>,
}

/// The tour of the files in `order`, for about `room` characters.
pub fn offers(order: &[usize], files: &[File], texts: &dyn Texts, room: u64) -> Vec<Offer> {
    let limit = room.saturating_add(room / 2);
    let mut tour = Tour { offers: Vec::new(), spent: 0, limit, rest: Vec::new() };
    let has_only_bulk = files.iter().all(|file| Role::of_path(file).is_bulk());
    let (mut outliner, mut latest) = (Outliner::new(), Stop::Readme);
    for &file in order {
        let (path, role) = (files[file].path, Role::of_path(&files[file]));
        if tour.spent >= limit || role.is_bulk() && !has_only_bulk {
            continue;
        }
        let Some(text) = texts.read(file) else { continue };
        let stop = Stop::of(path, role.given_text(path, text.as_bytes()));
        if stop == Stop::Bulk && !has_only_bulk && role != Role::Data {
            continue;
        }
        if stop > Stop::Source && latest <= Stop::Source {
            // All the source is outlined. Its text is worth more than tests and settings.
            tour.add_rest();
        }
        // An index or a README that comes late is an ordinary file.
        latest = latest.max(stop);
        let segments =
            Segmentation::new(Structure::of(path), &text, longest_passage(room).min(1600));
        let (for_text, for_outline) = latest.shares(room);
        let outline = outliner.top(path, &text, &segments, for_outline);
        let until =
            tour.spent + if outline.is_none() { for_text.max(room / 100) } else { for_text };
        let offer = |lines| Offer::new(file, &segments.index, lines, Reason::Tour);
        for passage in (0..segments.passages.len()).map(|at| offer(segments.excerpt(&(at..at + 1))))
        {
            if tour.spent < until {
                tour.add(passage);
            } else if stop != Stop::Bulk || has_only_bulk {
                tour.rest.push(passage);
            }
        }
        if let Some(outline) = outline {
            tour.add(Offer { purpose: Purpose::Outline, ..offer(outline) });
        }
    }
    tour.add_rest();
    tour.offers
}

impl Tour {
    fn add(&mut self, offer: Offer) {
        if self.spent < self.limit {
            self.spent += offer.cost;
            self.offers.push(offer);
        }
    }

    fn add_rest(&mut self) {
        std::mem::take(&mut self.rest).into_iter().for_each(|offer| self.add(offer));
    }
}
