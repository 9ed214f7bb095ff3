//! A log prefix is what a CI service or a container runtime writes before each line of a
//! program's output: a timestamp, and in `gh run view --log` a job and a step before that.

/// The names of a job and a step together.
const MAX_NAMES_BYTES: usize = 512;
/// GitHub starts each step's log with one.
const BYTE_ORDER_MARK: char = '\u{FEFF}';
/// GitHub marks so the lines that it has recognised as problems.
const SEVERITY_MARKS: [&str; 3] = ["##[error]", "##[warning]", "##[notice]"];

/// `line` as the program wrote it, indent included. The result is always an end of `line`, so
/// their lengths give the prefix's. Text after the first line end is neither read nor dropped.
pub fn strip(line: &str) -> &str {
    let Some(rest) = after_timestamp(line).or_else(|| after_timestamp(after_step(line)?)) else {
        return line;
    };
    let rest = after_gitlab_stream(rest).unwrap_or(rest);
    SEVERITY_MARKS.iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest)
}

/// What follows `job<TAB>step<TAB>`. Only GitHub's exact timestamp tells that from a table's row.
fn after_step(line: &str) -> Option<&str> {
    // A line of a diff may be a row with anything in it.
    if line.starts_with([' ', '+', '-', '>', '|']) {
        return None;
    }
    let start = &line.as_bytes()[..line.len().min(MAX_NAMES_BYTES)];
    let mut ends = memchr::memchr3_iter(b'\t', b'\n', b'\r', start);
    let mut next_tab = || ends.next().filter(|&at| start[at] == b'\t');
    let (_job_end, step_end) = (next_tab()?, next_tab()?);
    let rest = line[step_end + 1..].trim_start_matches(BYTE_ORDER_MARK);
    after_shape(rest, "0000-00-00T00:00:00.0000000Z").and(Some(rest))
}

/// What follows a time and one space. The time may have a date, a fraction, a zone and brackets.
fn after_timestamp(line: &str) -> Option<&str> {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    let rest = match line.strip_prefix('[') {
        Some(bracketed) => after_time(bracketed)?.strip_prefix(']')?,
        None => after_time(line)?,
    };
    // An editor strips the space from a line that is otherwise blank.
    let is_blank = rest.is_empty() || rest.starts_with(['\r', '\n']);
    if is_blank { Some(rest) } else { rest.strip_prefix(' ') }
}

fn after_time(text: &str) -> Option<&str> {
    let time = after_shape(text, "0000-00-00").and_then(|rest| rest.strip_prefix(['T', ' ']));
    let mut rest = after_shape(time.unwrap_or(text), "00:00:00")?;
    if let Some(fraction) = rest.strip_prefix(['.', ',']) {
        rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    let zones = ["Z", "+00:00", "-00:00", "+0000", "-0000"];
    Some(zones.iter().find_map(|zone| after_shape(rest, zone)).unwrap_or(rest))
}

/// GitLab's runner adds a stream's number, `O` or `E`, and `+` if the line continues the last.
fn after_gitlab_stream(text: &str) -> Option<&str> {
    after_shape(text, "00")?.strip_prefix(['O', 'E'])?.strip_prefix([' ', '+'])
}

/// What follows `shape`, in which `0` stands for any digit.
pub(super) fn after_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    let digits_as_zero = start.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    digits_as_zero.eq(shape.bytes()).then_some(rest)
}

/// A prefix of each kind, for the tests of whatever must see through them.
#[cfg(test)]
pub const SAMPLES: [&str; 8] = [
    "2026-05-01T10:00:00.1234567Z ",
    "lint (22.x)\tRun npm test\t2026-05-01T10:00:00.1234567Z ",
    "lint\tUNKNOWN STEP\t\u{FEFF}2026-05-01T10:00:00.1234567Z ",
    "2026-05-01T10:00:00.123456Z 01O ",
    "2026-05-01T12:00:00.123456789+02:00 ",
    "[2026-05-01T10:00:00.123Z] ",
    "2026-05-01 10:00:00,123 ",
    "[10:00:00] ",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_goes_and_the_indent_stays() {
        for prefix in SAMPLES {
            assert_eq!(strip(&format!("{prefix}  é\tb\n")), "  é\tb\n", "{prefix}");
            assert_eq!(strip(&format!("{prefix}##[error]  2:7")), "  2:7", "{prefix}");
        }
        assert_eq!(strip("2026-05-01T10:00:00.1234567Z\r\n"), "\r\n");
    }

    #[test]
    fn other_lines_are_left_alone() {
        for line in [
            "",
            "10:00:00:text",
            "2026-05-01-notes.txt:2:text",
            "[ERROR] 10:00:00 text",
            "id\tname\t2026-05-01T10:00:00Z text",
            "+id\tname\t2026-05-01T10:00:00.1234567Z text",
            "one\nlint\t2026-05-01T10:00:00.1234567Z text",
        ] {
            assert_eq!(strip(line), line);
        }
    }
}
