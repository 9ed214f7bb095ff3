//! A log prefix is what a CI service or a container runtime writes before each line of a
//! program's output: a timestamp, and in `gh run view --log` a job and a step before that, or the
//! step of `docker build`, or the container of `docker compose`. Those are known on any
//! line. Any other is known only by comparing two lines.

/// The names of a job and a step together are shorter.
pub const MAX_PREFIX_BYTES: usize = 512;
/// GitHub starts each step's log with one.
const BYTE_ORDER_MARK: char = '\u{FEFF}';
/// GitHub marks so the lines that it has recognised as problems.
const SEVERITY_MARKS: [&str; 3] = ["##[error]", "##[warning]", "##[notice]"];

/// `line` as the program wrote it, indent included. The result is always an end of `line`, so
/// their lengths give the prefix's. Text after the first line end is neither read nor dropped.
pub fn strip(line: &str) -> &str {
    let from_docker = after_docker(line);
    let stamped = after_timestamp(from_docker.unwrap_or(line));
    let Some(rest) = stamped.or(from_docker).or_else(|| after_timestamp(after_step(line)?)) else {
        return line;
    };
    let rest = after_gitlab_stream(rest).unwrap_or(rest);
    let rest = after_docker(rest).unwrap_or(rest);
    SEVERITY_MARKS.iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest)
}

/// What follows a prefix of the same form as `sample`: its marks, with any word for each of its
/// words, and any padding between them.
pub fn after_like<'a>(mut line: &'a str, sample: &str) -> Option<&'a str> {
    let mut wanted = sample.trim_end_matches([' ', '\t']);
    let gap = &sample[wanted.len()..];
    while let Some(next) = wanted.trim_start().chars().next() {
        (line, wanted) = (line.trim_start_matches([' ', '\t']), wanted.trim_start());
        if next.is_alphanumeric() && line.starts_with(char::is_alphanumeric) {
            line = line.trim_start_matches(char::is_alphanumeric);
            wanted = wanted.trim_start_matches(char::is_alphanumeric);
        } else {
            (line, wanted) = (line.strip_prefix(next)?, &wanted[next.len_utf8()..]);
        }
    }
    // An editor strips the gap from a line that is otherwise blank.
    Some(&line[line.bytes().zip(gap.bytes()).take_while(|(a, b)| a == b).count()..])
}

/// Where the program's own text may start in `line`: at each word of what the line shares with one
/// of its `neighbours`, numbers aside, or after a first `] ` or `| `.
pub fn possible_ends<'a>(
    line: &'a str,
    neighbours: [&str; 2],
) -> impl Iterator<Item = usize> + use<'a> {
    let start = &line.as_bytes()[..line.len().min(MAX_PREFIX_BYTES)];
    let shared = neighbours.map(|other| shared_length(start, other.as_bytes()));
    let closing = memchr::memchr2(b']', b'|', start).filter(|_| !line.starts_with([' ', '\t']));
    let closing = closing.map(|at| at + 2).filter(|&end| start.get(end - 1) == Some(&b' '));
    // An indent or a list's dash is no prefix.
    let first_word = start.iter().position(u8::is_ascii_alphanumeric).unwrap_or(start.len());
    let gaps = memchr::memchr2_iter(b' ', b'\t', &start[..shared[0].max(shared[1])]);
    gaps.map(|gap| gap + 1).chain(closing).filter(move |&end| end > first_word)
}

fn shared_length(line: &[u8], other: &[u8]) -> usize {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (mut here, mut there) = (0, 0);
    loop {
        match (line.get(here), other.get(there)) {
            (Some(b'0'..=b'9'), Some(b'0'..=b'9')) => {
                (here, there) = (here + digits(&line[here..]), there + digits(&other[there..]));
            }
            (Some(a), Some(b)) if a == b => (here, there) = (here + 1, there + 1),
            _ => return here,
        }
    }
}

fn after_docker(line: &str) -> Option<&str> {
    match line.as_bytes().first()? {
        b'#' => after_build_step(line),
        // The name of a service is nearly always in lower case.
        b'a'..=b'z' => after_container(line),
        _ => None,
    }
}

/// What follows `#12 0.345 `.
fn after_build_step(line: &str) -> Option<&str> {
    let seconds = after_digits(line.strip_prefix('#')?)?.strip_prefix(' ')?;
    after_digits(after_digits(seconds)?.strip_prefix('.')?)?.strip_prefix(' ')
}

/// What follows `web-1  | `.
fn after_container(line: &str) -> Option<&str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let (name, rest) = line.split_at(line.bytes().take_while(is_in_name).count());
    let rest = rest.strip_prefix(' ')?.trim_start_matches(' ').strip_prefix("| ")?;
    after_digits(name.rsplit_once(['-', '_'])?.1)?.is_empty().then_some(rest)
}

fn after_digits(text: &str) -> Option<&str> {
    Some(text.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|rest| rest.len() < text.len())
}

/// What follows `job<TAB>step<TAB>`. Only GitHub's exact timestamp tells that from a table's row.
fn after_step(line: &str) -> Option<&str> {
    // A line of a diff may be a row with anything in it.
    if line.starts_with([' ', '+', '-', '>', '|']) {
        return None;
    }
    let start = &line.as_bytes()[..line.len().min(MAX_PREFIX_BYTES)];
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
    // Each form has a digit or a colon here. Trying them all took an eighth of a sweep of documents.
    if !matches!(text.as_bytes().get(5), Some(b'0'..=b'9' | b':')) {
        return None;
    }
    let dates = ["0000-00-00T", "0000-00-00 ", "Aaa, 00 Aaa 0000 ", "Aaa 00 ", "Aaa  0 "];
    let time = dates.iter().find_map(|date| after_shape(text, date));
    let mut rest = after_shape(time.unwrap_or(text), "00:00:00")?;
    if let Some(fraction) = rest.strip_prefix(['.', ',']) {
        rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    let zones = ["Z", " GMT", "+00:00", "-00:00", "+0000", "-0000"];
    Some(zones.iter().find_map(|zone| after_shape(rest, zone)).unwrap_or(rest))
}

/// GitLab's runner adds a stream's number, `O` or `E`, and `+` if the line continues the last.
fn after_gitlab_stream(text: &str) -> Option<&str> {
    after_shape(text, "00")?.strip_prefix(['O', 'E'])?.strip_prefix([' ', '+'])
}

/// What follows `shape`, in which `0` stands for any digit, `A` for any capital and `a` for any
/// small letter.
pub(super) fn after_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    for (at, wanted) in shape.bytes().enumerate() {
        let byte = start.as_bytes()[at];
        let fits = match wanted {
            b'0' => byte.is_ascii_digit(),
            b'A' => byte.is_ascii_uppercase(),
            b'a' => byte.is_ascii_lowercase(),
            _ => byte == wanted,
        };
        if !fits {
            return None;
        }
    }
    Some(rest)
}

/// A prefix of each kind, for the tests of whatever must see through them.
#[cfg(test)]
pub const SAMPLES: [&str; 13] = [
    "2026-05-01T10:00:00Z #12 0.345 ",
    "Fri, 01 May 2026 10:00:00 GMT ",
    "May  1 10:00:00 ",
    "#12 0.345 ",
    "web-1  | ",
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
    fn a_prefix_is_like_another_whatever_its_words() {
        for (line, sample, rest) in [
            ("[ERROR]  a", "[INFO ] ", Some(" a")),
            ("May  9 ci[12]: +a", "Jun 10 ci[1]: ", Some("+a")),
            ("    10\t a", "     9\t", Some(" a")),
            ("web |\n", "web | ", Some("\n")),
            ("Done.", "[INFO] ", None),
        ] {
            assert_eq!(after_like(line, sample), rest, "{line}");
        }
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
