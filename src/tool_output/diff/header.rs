//! A header is the lines that open a file's section: a `diff` command, what git says of modes
//! and renames, and the `---` and `+++` lines. Each of the three may be missing.

use super::cursor::Cursor;
use super::{blob, hunk, names};

/// The lines of git's that name no path.
const REMARKS: [&str; 6] = [
    "mode ",
    "old mode ",
    "new mode ",
    "similarity index ",
    "dissimilarity index ",
    "Binary files ",
];

#[derive(Default)]
pub struct Header {
    is_from_git: bool,
    old: Side,
    new: Side,
    /// Paths that a later line of the header replaced.
    earlier_paths: Vec<String>,
    /// A header may be all there is, as for a rename or a change of mode.
    pub promises_content: bool,
    pub new_id: Option<String>,
}

/// What a header says of the file before the change, or after it.
#[derive(Default)]
struct Side {
    /// Perhaps with a prefix.
    name: String,
    /// From a rename or a copy, which is written without one.
    exact_name: Option<String>,
    is_absent: bool,
}

pub fn starts_at(mut cursor: Cursor<'_>) -> bool {
    Header::read(&mut cursor).is_some()
}

/// The old name and the new one, if `---`, `+++` and a hunk come next.
pub fn names_at(mut cursor: Cursor<'_>) -> Option<(String, String)> {
    if !cursor.may_start_with(b"-") {
        return None;
    }
    let names = (take(&mut cursor, "--- ")?, take(&mut cursor, "+++ ")?);
    if hunk::starts_at(cursor) { Some(names) } else { None }
}

/// Whether the changes at the cursor are in a form other than hunks: a binary patch, or `3,4c3`
/// as `diff` writes without `-u`. They are not read, but they show a file's content all the same.
fn is_other_format(cursor: Cursor<'_>) -> bool {
    let Some(line) = cursor.peek() else { return false };
    let line = line.content();
    let command = line.trim_matches(|c: char| c.is_ascii_digit() || c == ',');
    line == "GIT binary patch" || (matches!(command, "a" | "c" | "d") && line.len() >= 3)
}

impl Header {
    /// Reads the header at the cursor, if one starts there.
    pub fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        if !cursor.may_start_with(b"d-+*") {
            return None;
        }
        let mut ahead = *cursor;
        let mut header = Self::default();
        let command = take(&mut ahead, "diff ");
        if let Some(command) = &command {
            header.read_command(command);
        }
        if header.is_from_git {
            header.read_remarks(&mut ahead);
        }
        header.promises_content = header.read_names(&mut ahead)
            || header.read_context_names(&mut ahead)
            || (command.is_some() && is_other_format(ahead));
        if !header.is_from_git && !header.promises_content {
            return None;
        }
        *cursor = ahead;
        Some(header)
    }

    fn read_command(&mut self, command: &str) {
        let (option, rest) = command.split_once(' ').unwrap_or_default();
        self.is_from_git = matches!(option, "--git" | "--cc" | "--combined");
        (self.old.name, self.new.name) = match option {
            "--git" => names::of_git_command(rest),
            "--cc" | "--combined" => {
                self.old.exact_name = Some(names::unquoted(rest));
                self.new.exact_name = Some(names::unquoted(rest));
                return;
            }
            _ => names::last_two(command),
        };
    }

    fn read_remarks(&mut self, cursor: &mut Cursor<'_>) {
        while let Some(line) = cursor.peek() {
            let line = line.content();
            let moved = line.strip_prefix("rename ").or(line.strip_prefix("copy "));
            if let Some(("from", name)) = moved.and_then(|rest| rest.split_once(' ')) {
                self.old.set_exact_name(name);
            } else if let Some(("to", name)) = moved.and_then(|rest| rest.split_once(' ')) {
                self.new.set_exact_name(name);
            } else if let Some(index) = line.strip_prefix("index ") {
                self.new_id = blob::new_id(index);
            } else if line.starts_with("new file mode ") {
                self.old.is_absent = true;
            } else if line.starts_with("deleted file mode ") {
                self.new.is_absent = true;
            } else if !REMARKS.iter().any(|remark| line.starts_with(remark)) {
                break;
            }
            cursor.next_line();
        }
    }

    /// Reads the `---` and `+++` lines. A cut may have taken the first, and a merge may have
    /// several. Without git's command, it takes a hunk or a likely pair to tell them from prose.
    fn read_names(&mut self, cursor: &mut Cursor<'_>) -> bool {
        let mut ahead = *cursor;
        let mut olds = Vec::from_iter(take(&mut ahead, "--- "));
        while self.is_from_git
            && olds.len() < hunk::MAX_PARENTS
            && let Some(old) = take(&mut ahead, "--- ")
        {
            olds.push(old);
        }
        let Some(new) = take(&mut ahead, "+++ ") else { return false };
        let is_pair = olds.first().is_some_and(|old| names::are_a_pair(old, &new));
        if !self.is_from_git && !is_pair && !hunk::starts_at(ahead) {
            return false;
        }
        if self.is_from_git {
            self.earlier_paths = self.all_paths();
        }
        self.new.set_name(&new);
        for old in olds.iter().rev() {
            self.old.set_name(old);
            self.earlier_paths.extend(self.old.paths(&self.new, self.is_from_git));
        }
        *cursor = ahead;
        true
    }

    /// Reads the `***` and `---` lines of `diff -c`.
    fn read_context_names(&mut self, cursor: &mut Cursor<'_>) -> bool {
        let mut ahead = *cursor;
        if let Some(old) = take(&mut ahead, "*** ")
            && let Some(new) = take(&mut ahead, "--- ")
            && ahead.peek().is_some_and(|line| line.content().starts_with("********"))
        {
            self.old.set_name(&old);
            self.new.set_name(&new);
            *cursor = ahead;
            return true;
        }
        false
    }

    /// Each path once, the new ones first.
    pub fn all_paths(&self) -> Vec<String> {
        let (old, new) = self.paths();
        let mut all = Vec::new();
        for path in new.iter().chain(&old).chain(&self.earlier_paths) {
            if !all.contains(path) {
                all.push(path.clone());
            }
        }
        all
    }

    /// The old paths and the new ones.
    pub fn paths(&self) -> (Vec<String>, Vec<String>) {
        (self.old.paths(&self.new, self.is_from_git), self.new.paths(&self.old, self.is_from_git))
    }
}

impl Side {
    fn set_exact_name(&mut self, written: &str) {
        self.exact_name = Some(names::unquoted(written));
    }

    /// The line next to the hunks has the last word on whose they are.
    fn set_name(&mut self, written: &str) {
        let name = names::without_date(written);
        self.is_absent = name == names::NO_FILE;
        if !self.is_absent {
            self.exact_name.take_if(|exact| !name.ends_with(exact.as_str()));
            self.name = name;
        }
    }

    fn paths(&self, other: &Self, is_from_git: bool) -> Vec<String> {
        match &self.exact_name {
            _ if self.is_absent => Vec::new(),
            Some(exact) => vec![exact.clone()],
            None => names::paths(&self.name, &other.name, is_from_git),
        }
    }
}

/// Reads the next line if it starts with `start`, and returns the rest of it.
fn take(cursor: &mut Cursor<'_>, start: &str) -> Option<String> {
    let mut ahead = *cursor;
    let rest = ahead.next_line()?.content().strip_prefix(start)?.to_owned();
    *cursor = ahead;
    Some(rest)
}
