//! What a question cites is what it gives to the letter: paths and line numbers, as in a stack
//! trace, a diff or a link.

use std::collections::HashMap;

/// The last few segments of a path tell files apart. The rest is the asker's machine.
const MOST_SEGMENTS: usize = 4;
const MOST_LINES_OF_A_FILE: usize = 16;

#[derive(Debug, Default)]
pub struct Cited {
    /// The endings of each path, in lower case, with the lines that are cited in it.
    paths: HashMap<String, Vec<u64>>,
}

impl Cited {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut cited = Self::default();
        for line in lines {
            let line = line.to_ascii_lowercase().replace('\\', "/");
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
            // Python prints the innermost frame last, and other languages first.
            let place = if path.ends_with(".py") { 0 } else { lines.len() };
            if let Some(line) = line {
                lines.insert(place, line);
                lines.truncate(MOST_LINES_OF_A_FILE);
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
    fn the_innermost_frame_comes_first() {
        let python = Cited::new(["File \"a.py\", line 1", "File \"a.py\", line 2"].into_iter());
        assert_eq!(python.lines_in("a.py"), [2, 1]);
        let java = Cited::new(["at A.f(A.java:1)", "at A.g(A.java:2)"].into_iter());
        assert_eq!(java.lines_in("src/A.java"), [1, 2]);
    }
}
