//! A listing is the names under a directory as an indented tree, which folds to fit.

use std::borrow::Cow;
use std::fmt::Write;

use crate::base::label::Label;

const MAX_LINES: usize = 500;

#[derive(Debug)]
pub struct Listing {
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    depth: usize,
    name: Label,
    /// For a directory, the number of files anywhere below it.
    files: Option<usize>,
}

/// How much of a listing shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    None,
    /// This many levels, with the directories of the last one folded.
    Levels(usize),
    /// This many entries of the top level.
    Entries(usize),
}

impl Listing {
    /// From paths relative to the listed directory, each marked `true` if it is a directory.
    pub fn new(mut paths: Vec<(Cow<'_, [u8]>, bool)>) -> Self {
        // In a sweep's order already, unless links were followed, so this is one pass.
        paths.sort_by(|(a, _), (b, _)| {
            let shared = a.iter().zip(b.iter()).take_while(|(a, b)| a == b).count();
            let rank = |path: &[u8]| path.get(shared).map(|&byte| (byte != b'/', byte));
            rank(a).cmp(&rank(b))
        });
        let mut rows: Vec<Row> = Vec::new();
        // The name and the row of each segment of the previous path.
        let mut open: Vec<(&[u8], usize)> = Vec::new();
        for (path, is_directory) in &paths {
            let names = path.split(|&byte| byte == b'/').filter(|name| !name.is_empty());
            open.truncate(
                names.clone().zip(&open).take_while(|(name, (open, _))| name == open).count(),
            );
            let mut names = names.skip(open.len()).peekable();
            while let Some(name) = names.next() {
                let files = (*is_directory || names.peek().is_some()).then_some(0);
                rows.push(Row { depth: open.len(), name: Label::of_bytes(name), files });
                open.push((name, rows.len() - 1));
            }
            for &(_, row) in &open {
                rows[row].files = rows[row].files.map(|files| files + usize::from(!is_directory));
            }
        }
        Self { rows }
    }

    /// The ways to show it within the line limit, from the shortest to the fullest.
    pub fn folds(&self) -> Vec<Fold> {
        let mut lines_at_depth: Vec<usize> = Vec::new();
        for row in &self.rows {
            lines_at_depth.resize(lines_at_depth.len().max(row.depth + 1), 0);
            lines_at_depth[row.depth] += 1;
        }
        let top = lines_at_depth.first().copied().unwrap_or(0);
        let mut folds: Vec<Fold> = (0..top.min(MAX_LINES)).map(Fold::Entries).collect();
        let mut lines = 0;
        for (levels, more) in (1..lines_at_depth.len()).zip(lines_at_depth) {
            lines += more;
            folds.extend((lines <= MAX_LINES).then_some(Fold::Levels(levels)));
        }
        folds.extend((self.rows.len() <= MAX_LINES).then_some(Fold::None));
        folds
    }

    /// Whether the file at `path` has a line of its own under `fold`.
    pub fn names(&self, fold: Fold, path: &str) -> bool {
        let depth = path.matches('/').count();
        match fold {
            Fold::None => true,
            Fold::Levels(levels) => depth < levels,
            Fold::Entries(entries) => {
                let mut listed = self.rows.iter().filter(|row| row.depth == 0).take(entries);
                depth == 0 && listed.any(|row| row.name.as_str() == path)
            }
        }
    }

    pub fn text(&self, fold: Fold) -> String {
        let (levels, entries) = match fold {
            Fold::None => (usize::MAX, usize::MAX),
            Fold::Levels(levels) => (levels, usize::MAX),
            Fold::Entries(entries) => (1, entries),
        };
        let mut text = String::new();
        let mut rows = self.rows.iter().filter(|row| row.depth < levels);
        for Row { depth, name, files } in rows.by_ref().take(entries) {
            let _ = write!(text, "{:indent$}{name}", "", indent = 2 * depth);
            let _ = match files {
                Some(1) if depth + 1 == levels => writeln!(text, "/ (1 file)"),
                Some(files @ 2..) if depth + 1 == levels => writeln!(text, "/ ({files} files)"),
                Some(_) => writeln!(text, "/"),
                None => writeln!(text),
            };
        }
        match rows.count() {
            0 => text,
            more => format!("{text}... and {more} more\n"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing<S: AsRef<str>>(paths: &[S]) -> Listing {
        Listing::new(
            paths
                .iter()
                .map(|p| {
                    (p.as_ref().trim_end_matches('/').as_bytes().into(), p.as_ref().ends_with('/'))
                })
                .collect(),
        )
    }

    #[test]
    fn folds_from_the_deepest_level_up() {
        let listing = listing(&["z", "a/b/c", "a/b/d", "a/e", "a/", "a.rs", "empty/"]);
        let texts: Vec<_> =
            listing.folds().into_iter().rev().map(|fold| listing.text(fold)).collect();
        assert_eq!(texts[0], "a/\n  b/\n    c\n    d\n  e\na.rs\nempty/\nz\n");
        assert_eq!(texts[1], "a/\n  b/ (2 files)\n  e\na.rs\nempty/\nz\n");
        assert_eq!(texts[2], "a/ (3 files)\na.rs\nempty/\nz\n");
        assert_eq!(texts[3], "a/ (3 files)\na.rs\nempty/\n... and 1 more\n");
        assert_eq!(texts[6..], ["... and 4 more\n"]);
    }

    #[test]
    fn never_passes_the_line_limit() {
        for (files, last_line) in [(500, "f499"), (501, "... and 2 more")] {
            let listing = listing(&(0..files).map(|n| format!("f{n:03}")).collect::<Vec<_>>());
            let text = listing.text(*listing.folds().last().unwrap());
            assert_eq!((text.lines().count(), text.lines().last()), (500, Some(last_line)));
        }
    }

    #[test]
    fn an_empty_directory_is_an_empty_listing() {
        assert_eq!(listing::<&str>(&[]).folds(), [Fold::None]);
    }
}
