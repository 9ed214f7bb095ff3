//! What a question cites is what it gives to the letter: paths and line numbers, as in a stack
//! trace, a diff or a link.

use std::collections::HashMap;

use crate::prompt::part::{Part, Span};
use crate::tool_output::places::{self, At, Mention, Place};

/// The last few segments of a path tell files apart. The rest is the asker's machine.
const MAX_SEGMENTS: usize = 4;
const MAX_LINES_OF_A_FILE: usize = 16;

#[derive(Debug, Default)]
pub struct Cited {
    /// The endings of each path, in lower case, with the lines that are cited in it.
    paths: HashMap<String, Vec<u64>>,
}

impl Cited {
    pub fn new(texts: &[&str]) -> Self {
        let mut cited = Self::default();
        for text in texts {
            cited.add_paths(&text.replace('\\', "/"));
            for mention in places::find(text).mentions {
                if let Mention::Place(Place { paths, at: At::Line(line), .. }) = mention
                    && let Some(path) = paths.last()
                {
                    cited.add(path, Some(line));
                }
            }
        }
        cited
    }

    /// Adds every word that may be a path, with the line of a link such as `app.ts#L12`.
    fn add_paths(&mut self, mut rest: &str) {
        while let Some(start) = rest.find(is_path_char) {
            let len = rest[start..].find(|c| !is_path_char(c));
            let (path, after) = rest[start..].split_at(len.unwrap_or(rest.len() - start));
            if path.trim_end_matches('.').contains(['.', '/']) {
                self.add(path.trim_end_matches('.'), linked_line(after));
            }
            rest = after;
        }
    }

    fn add(&mut self, path: &str, line: Option<u64>) {
        for ending in endings(&path.to_ascii_lowercase()) {
            let lines = self.paths.entry(ending.to_owned()).or_default();
            if let Some(line) = line {
                lines.insert(if places::is_innermost_last(path) { 0 } else { lines.len() }, line);
                lines.truncate(MAX_LINES_OF_A_FILE);
            }
        }
    }

    /// The longest ending of a lower-case path that is cited.
    pub fn path<'a>(&self, path: &'a str) -> Option<&'a str> {
        endings(path).take_while(|ending| self.paths.contains_key(*ending)).last()
    }

    /// The lines that are cited in a file, the innermost frame first.
    pub fn lines_in(&self, path: &str) -> &[u64] {
        let path = path.to_ascii_lowercase();
        self.path(&path).and_then(|ending| self.paths.get(ending)).map_or(&[], Vec::as_slice)
    }
}

fn is_path_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-./$".contains(c)
}

/// `c`, `b/c` and `a/b/c`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let starts = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
    starts.take(MAX_SEGMENTS).map(|start| &path[start..])
}

fn linked_line(after_path: &str) -> Option<u64> {
    let fragment =
        after_path.strip_prefix('#')?.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    match Part::of_fragment(fragment)? {
        Part::Lines(spans) if let [Span::Range { first, .. }] = spans[..] => Some(first),
        _ => None,
    }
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
            "Parse error in lib/cart.php on line 705",
        ];
        let cited = Cited::new(&lines);
        assert_eq!(cited.lines_in("src/shop/cart.py"), [41]);
        assert_eq!(cited.lines_in("src/io/pool.rs"), [7]);
        assert_eq!(cited.lines_in("lib/cart.php"), [705]);
        assert_eq!(cited.lines_in("web/app.ts"), [12]);
        assert_eq!(cited.path("lib/io/pool.rs"), Some("io/pool.rs"));
    }

    #[test]
    fn the_innermost_frame_comes_first() {
        let python = Cited::new(&["File \"a.py\", line 1", "File \"a.py\", line 2"]);
        assert_eq!(python.lines_in("a.py"), [2, 1]);
        let java = Cited::new(&["at A.f(A.java:1)", "at A.g(A.java:2)"]);
        assert_eq!(java.lines_in("src/A.java"), [1, 2]);
    }
}
