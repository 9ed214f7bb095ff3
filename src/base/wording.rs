//! Small pieces of sentences.

use std::fmt;

/// A number and its noun, in the plural unless it is one.
pub struct Count(pub u64, pub &'static str);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}

/// A size in bytes, rounded to KB once it reaches one.
pub struct Kilobytes(pub u64);

impl fmt::Display for Kilobytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            bytes @ ..1024 => Count(bytes, "byte").fmt(f),
            bytes => write!(f, "{} KB", bytes.saturating_add(512) / 1024),
        }
    }
}

/// `a, b, and 3 more`, for the first `names` of `total`.
pub fn name_list(names: impl Iterator<Item = impl fmt::Display>, total: usize) -> String {
    let mut names: Vec<String> = names.map(|name| name.to_string()).collect();
    if (1..total).contains(&names.len()) {
        names.push(format!("and {} more", total - names.len()));
    }
    names.join(", ")
}
