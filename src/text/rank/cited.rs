//! What a question cites is what it gives to the letter: paths, modules, line numbers and lines of
//! code, as in a stack trace, a diff or a link.

use std::collections::{HashMap, HashSet};

use super::role::module_path;

/// A shorter line, such as `return None`, could be from anywhere.
const SHORTEST_QUOTE: usize = 16;
/// The last few segments of a path tell files apart. The rest is the asker's machine.
const MOST_SEGMENTS: usize = 4;
const MOST_LINES_OF_A_FILE: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Cited {
    /// The endings of each path, in lower case, with the lines that are cited in it.
    paths: HashMap<String, Vec<u64>>,
    /// Every two or three neighbours in `a.b.c`, `a::b::c` or `a/b/c`, joined by slashes.
    modules: HashSet<String>,
    quotes: HashSet<String>,
}

impl Cited {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut cited = Self::default();
        for line in lines {
            // Diffs and debuggers put marks and numbers before the code.
            let code =
                line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t+->|".contains(c));
            if code.trim_end().len() >= SHORTEST_QUOTE {
                cited.quotes.insert(code.trim_end().to_owned());
            }
            let line = line.to_ascii_lowercase().replace("::", ".").replace('\\', "/");
            let mut rest = line.as_str();
            while let Some(start) = rest.find(is_path_char) {
                let len = rest[start..].find(|c| !is_path_char(c));
                let (path, after) = rest[start..].split_at(len.unwrap_or(rest.len() - start));
                cited.add_path(path.trim_end_matches('.'), line_number(after));
                rest = after;
            }
        }
        cited
    }

    fn add_path(&mut self, path: &str, line: Option<u64>) {
        if !path.contains(['.', '/']) {
            return;
        }
        for ending in endings(path) {
            let lines = self.paths.entry(ending.to_owned()).or_default();
            if lines.len() < MOST_LINES_OF_A_FILE {
                lines.extend(line);
            }
        }
        let segments = Vec::from_iter(path.split(['.', '/']));
        for neighbours in segments.windows(2).chain(segments.windows(3)) {
            self.modules.insert(neighbours.join("/"));
        }
    }

    /// The longest ending of a lower-case path that is cited.
    pub fn path<'a>(&self, path: &'a str) -> Option<&'a str> {
        endings(path).take_while(|ending| self.paths.contains_key(*ending)).last()
    }

    /// The longest ending of a lower-case path that is cited as a module.
    pub fn module<'a>(&self, path: &'a str) -> Option<&'a str> {
        endings(module_path(path)).filter(|ending| self.modules.contains(*ending)).last()
    }

    pub fn lines_in(&self, path: &str) -> &[u64] {
        let path = path.to_ascii_lowercase();
        self.path(&path).and_then(|ending| self.paths.get(ending)).map_or(&[], Vec::as_slice)
    }

    pub fn has_quotes(&self) -> bool {
        !self.quotes.is_empty()
    }

    pub fn quotes(&self, line: &str) -> bool {
        line.len() >= SHORTEST_QUOTE && self.quotes.contains(line.trim_ascii())
    }
}

fn is_path_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-./$".contains(c)
}

/// `c`, `b/c` and `a/b/c`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let starts = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
    starts.take(MOST_SEGMENTS).map(|start| &path[start..])
}

/// The number in what follows a path: `:12`, `#l12`, `(12,3)` or `", line 12`.
fn line_number(after: &str) -> Option<u64> {
    let marks = [":", "#l", "(", "\", line ", ", line ", " line "];
    let number = marks.iter().find_map(|mark| after.strip_prefix(mark))?;
    number.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn traces_and_links_cite_lines() {
        let lines = [
            r#"  File "C:\env\shop\Cart.py", line 41, in total"#,
            "thread 'main' panicked at src/io/pool.rs:7:9:",
            "see https://example.com/blob/main/web/app.ts#L12.",
        ];
        let cited = Cited::new(lines.into_iter());
        assert_eq!(cited.lines_in("src/shop/cart.py"), [41]);
        assert_eq!(cited.lines_in("src/io/pool.rs"), [7]);
        assert_eq!(cited.lines_in("web/app.ts"), [12]);
        assert_eq!(cited.path("lib/io/pool.rs"), Some("io/pool.rs"));
    }

    #[test]
    fn modules_are_cited_in_any_notation() {
        let cited = Cited::new(["shop.cart.total() calls net::pool::get"].into_iter());
        assert_eq!(cited.module("src/shop/cart/__init__.py"), Some("shop/cart"));
        assert_eq!(cited.module("src/net/pool.rs"), Some("net/pool"));
        assert_eq!(cited.module("src/db/pool.rs"), None);
    }
}
