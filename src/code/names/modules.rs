//! Which of a project's files an import means. The manifests say so where they can. Otherwise a module
//! is the file or folder with which its path shares the longest ending, and among equals the nearest.

use std::collections::{BTreeSet, HashMap};

use super::Texts;
use super::imports::{Import, Start};
use super::source::Source;
use crate::base::file_name::{file_name, folder, shared_folders, split_extension};
use crate::base::parallel;
use crate::base::words::is_among;
use crate::code::definitions::{Definitions, Language};
use crate::code::file_type::FileType;
use crate::code::languages::naming::{Manifest, Naming};
use crate::code::role::{File, Role};

/// Where only the imports of a text are wanted, they are looked for in this much of it.
const MAX_HEAD_BYTES: usize = 8 << 10;
/// A path of words may run this far past its module, as in `use module::Type::Variant`.
const MAX_MEMBERS: usize = 2;
const MAX_MANIFESTS: usize = 1000;
/// Folders that hold a package's source, and mostly have no place in its imports.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];

/// By the family of languages.
pub struct Modules(HashMap<&'static str, Family>);

#[derive(Default)]
struct Family {
    /// The files that each path stands for.
    by_path: HashMap<String, Vec<usize>>,
    /// Those paths, by the [`key`] of their last segment.
    by_name: HashMap<String, Vec<String>>,
    /// Each with its folder, the deepest first.
    manifests: Vec<(String, Manifest)>,
}

/// What an import leads to. With no files, and no library, nothing is known of it.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub files: Vec<usize>,
    /// Whether it takes something from those files, rather than the module itself.
    pub takes_member: bool,
    /// Whether only the last segment of its path speaks for those files.
    pub is_doubtful: bool,
    /// Whether it is the standard library's or a declared dependency's.
    pub is_library: bool,
}

impl Modules {
    /// The modules that the files at `indices` are.
    pub fn new(files: &[File], indices: &[usize]) -> Self {
        let mut families = HashMap::<_, Family>::new();
        for &file in indices {
            let path = files[file].path;
            let Some(language) = Language::of(path, "") else { continue };
            let (naming, name) = (language.syntax().naming, file_name(path));
            // `cart.ios.ts` is both `cart.ios` and `cart`.
            let stems = [split_extension(name).0, name.split('.').next().unwrap_or(name)];
            let mut paths =
                Vec::from(stems.map(|stem| &path[..path.len() - name.len() + stem.len()]));
            if naming.index_files.is_empty() || is_among(stems[1], naming.index_files) {
                paths.push(folder(path));
            }
            paths.dedup();
            let family = families.entry(naming.family).or_default();
            for path in paths {
                let known = family.by_path.entry(path.to_owned()).or_default();
                if known.is_empty() {
                    let last = segments(path).next().unwrap_or_default();
                    family.by_name.entry(key(last)).or_default().push(path.to_owned());
                }
                known.push(file);
            }
        }
        Self(families)
    }

    pub(super) fn read_manifests(&mut self, files: &[File], texts: &dyn Texts) {
        let mut kinds = HashMap::new();
        for naming in Language::all().map(|it| it.syntax().naming) {
            kinds.extend(naming.manifests.iter().map(|it| (it.0, (naming.family, it.1))));
        }
        let kind = |file: usize| Some((file, kinds.get(file_name(files[file].path))?));
        let mut found = Vec::from_iter((0..files.len()).filter_map(kind));
        found.retain(|it| Role::of_path(&files[it.0]) != Role::Vendored);
        found.sort_by_key(|&(file, _)| files[file].path.matches('/').count());
        found.truncate(MAX_MANIFESTS);
        let read = parallel::map(&found, |&(file, &(family, read))| {
            Some((family, folder(files[file].path), read(&texts.read(file)?)?))
        });
        for (family, folder, manifest) in read.into_iter().flatten().rev() {
            self.0.entry(family).or_default().manifests.push((folder.to_owned(), manifest));
        }
    }

    /// For each import at the top of `text`, the files that it may mean.
    pub fn imported_by(&self, path: &str, text: &str) -> Vec<Vec<usize>> {
        let head = text[..text.floor_char_boundary(MAX_HEAD_BYTES)].to_owned();
        let unwanted = Some(Definitions::new(Vec::new()));
        let source = Source::new(0, &File { path, marked: None }, head, unwanted);
        let targets = source.names.imports.iter().map(|it| self.resolve(path, &source, it));
        let sure = targets.filter(|it| !it.is_doubtful && !it.files.is_empty());
        BTreeSet::from_iter(sure.map(|it| it.files)).into_iter().collect()
    }

    pub(super) fn resolve(&self, importer: &str, source: &Source, import: &Import) -> Target {
        let naming = source.reader.naming;
        self.0.get(naming.family).map(|it| it.resolve(importer, naming, import)).unwrap_or_default()
    }
}

impl Family {
    fn resolve(&self, importer: &str, naming: &Naming, import: &Import) -> Target {
        let exactly = |path: String| {
            cuts(&path, import).find_map(|(module, takes_member)| {
                let at = |path| self.by_path.get(path).cloned();
                let files = at(module).or_else(|| at(without_extension(module)))?;
                Some(Target { files, takes_member, ..Target::default() })
            })
        };
        let (stem, own_folder) = (split_extension(importer).0, folder(importer));
        let base = match import.start {
            Start::Module if !is_among(file_name(stem), naming.index_files) => stem,
            Start::Folder | Start::Module => own_folder,
            Start::Root => {
                let mut above = std::iter::successors(Some(own_folder), |it| Some(folder(it)));
                above.find(|it| it.is_empty() || file_name(it) == "src").unwrap_or_default()
            }
            Start::Package => {
                let mut paths = self.paths_by_manifests(importer, &import.path).into_iter();
                let is_library = || self.is_library(importer, naming, &import.path);
                let by_ending = || self.by_ending(importer, import, is_library());
                return paths.find_map(exactly).unwrap_or_else(by_ending);
            }
        };
        match exactly(joined(base, &import.path)) {
            None if import.start == Start::Root => self.by_ending(importer, import, false),
            found => found.unwrap_or_default(),
        }
    }

    /// The paths that the manifests may mean by `module`, the likeliest first.
    fn paths_by_manifests(&self, importer: &str, module: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for (folder, manifest) in &self.manifests {
            let is_above = below(importer, folder).is_some();
            let aliases = manifest.aliases.iter().filter(|_| is_above);
            for (start, path) in aliases.chain(&manifest.packages) {
                if let Some(rest) = below(module, start) {
                    paths.push((start.len(), is_above, joined(&joined(folder, path), rest)));
                }
            }
        }
        paths.sort_by_key(|&(length, is_above, _)| std::cmp::Reverse((length, is_above)));
        paths.into_iter().map(|(.., path)| path).collect()
    }

    fn is_library(&self, importer: &str, naming: &Naming, module: &str) -> bool {
        let is_in = |package: &String| below(module, package).is_some();
        let mut above = self.manifests.iter().filter(|it| below(importer, &it.0).is_some());
        let mut own = self.manifests.iter().flat_map(|it| &it.1.packages);
        is_among(module.split(['/', ':']).next().unwrap_or(module), naming.standard_library)
            || above.any(|it| it.1.dependencies.iter().any(is_in)) && !own.any(|it| is_in(&it.0))
    }

    /// Only a module at the top of the project comes before a library's of the same name.
    fn by_ending(&self, importer: &str, import: &Import, is_library: bool) -> Target {
        let (mut best, mut target) = (None, Target { is_library, ..Target::default() });
        let is_file_name = without_extension(&import.path) != import.path;
        for (written, takes_member) in cuts(&import.path, import) {
            let written = Vec::from_iter(segments(without_extension(written)).map(key));
            let Some(last) = written.first() else { continue };
            for path in self.by_name.get(last).into_iter().flatten() {
                let pairs = segments(path).zip(&written);
                let shared = pairs.take_while(|(a, b)| key(a) == **b).count();
                let (is_whole, is_at_top) =
                    (shared == written.len(), shared == segments(path).count());
                let fit = Some((shared, is_whole, shared_folders(folder(path), importer)));
                if is_library && !(is_whole && is_at_top) {
                    continue;
                } else if fit > best {
                    let is_near = is_at_top || below(importer, folder(path)).is_some();
                    let is_doubtful = shared == 1 && !(is_whole && (is_near || is_file_name));
                    best = fit;
                    target = Target { takes_member, is_doubtful, ..Target::default() };
                }
                if fit == best && target.takes_member == takes_member {
                    target.files.extend(&self.by_path[path]);
                }
            }
        }
        target
    }
}

/// The starts of `path` that may be its module, the longest first, and whether a member is taken of each.
fn cuts<'p>(path: &'p str, import: &Import) -> impl Iterator<Item = (&'p str, bool)> {
    let written = import.path.split('/').filter(|it| !matches!(*it, "" | "..")).count();
    let most = if import.may_run_on { MAX_MEMBERS.min(written) } else { 0 };
    let cuts = std::iter::successors(Some(path), |path| Some(folder(path))).take(most + 1);
    cuts.enumerate().map(|(cut, module)| (module, cut > 0 || import.member.is_some()))
}

/// The segments of a path that an import would spell, the last first.
fn segments(path: &str) -> impl Iterator<Item = &str> {
    let all = path.rsplit(['/', '.', ':']).filter(|it| !it.is_empty());
    let has_no_other = all.clone().all(|it| SOURCE_FOLDERS.contains(&it));
    all.filter(move |it| has_no_other || !SOURCE_FOLDERS.contains(it))
}

/// The same for `ShopMoney`, `shop_money` and `shop-money`.
fn key(segment: &str) -> String {
    segment.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn without_extension(path: &str) -> &str {
    if FileType::of(path).is_code() { split_extension(path).0 } else { path }
}

/// What follows `start` in `path`, if `path` starts with those whole segments.
fn below<'p>(path: &'p str, start: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(start)?;
    if start.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

fn joined(folder: &str, path: &str) -> String {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(path.split('/')) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
