//! The writer is the one way into a [`Converted`]. It cleans each line, keeps content from
//! passing for the lines that divide it, and notes where each part starts.

use super::converted::{Heading, Part};
use super::gaps::Gap;
use super::{ConvertError, Converted, Format, MAX_BYTES};
use crate::base::lines::Lines;

/// The mark for a picture that has no description. A document with nothing else has no text.
pub const PICTURE: &str = "[picture]";
pub const EMBEDDED_FILE: &str = "[an embedded file, not converted]";

/// The notes that we put among the content, each on a line of its own.
#[derive(Clone, Copy)]
pub enum Note {
    Output,
    Error,
    SpeakerNotes,
    Hidden,
    Scanned,
    Undecodable,
    Unreadable,
    DamagedFile,
}

impl Note {
    const ALL: [Self; 8] = [
        Self::Output,
        Self::Error,
        Self::SpeakerNotes,
        Self::Hidden,
        Self::Scanned,
        Self::Undecodable,
        Self::Unreadable,
        Self::DamagedFile,
    ];

    fn line(self) -> &'static str {
        match self {
            Self::Output => "[output]",
            Self::Error => "[error]",
            Self::SpeakerNotes => "[notes]",
            Self::Hidden => "[hidden by its author]",
            Self::Scanned => "[no text on this page, only a picture; it may be a scan]",
            Self::Undecodable => "[the fonts of this page do not say which letters they draw]",
            Self::Unreadable => "[damaged, and could not be read]",
            Self::DamagedFile => "[this file is damaged, so some of it may be missing or wrong]",
        }
    }
}

pub struct Writer {
    converted: Converted,
    line_count: u64,
    wants_blank_line: bool,
    has_content: bool,
}

impl Writer {
    pub fn new(format: Format) -> Self {
        let converted = Converted {
            format,
            text: String::new(),
            parts: Vec::new(),
            headings: Vec::new(),
            is_damaged: false,
        };
        Self { converted, line_count: 0, wants_blank_line: false, has_content: false }
    }

    /// Opens a part with a line such as `[page 3]`, or with a `kind`, `[cell 3: code]`.
    pub fn open_part(&mut self, name: impl ToString, kind: Option<&str>) {
        let (noun, name) = (self.converted.format.part_noun(), one_line(&name.to_string()));
        let line = match kind {
            Some(kind) => format!("[{noun} {name}: {kind}]"),
            None => format!("[{noun} {name}]"),
        };
        self.blank_line();
        let first = self.line_count + 1 + u64::from(self.wants_blank_line);
        self.converted.parts.push(Part { name, lines: Lines::one(first), gap: None });
        self.push(&line);
    }

    pub fn heading(&mut self, level: usize, number: &str, title: &str) {
        let (level, number, title) = (level.clamp(1, 6), one_line(number), one_line(title));
        self.blank_line();
        self.push(&one_line(&format!("{} {number} {title}", "#".repeat(level))));
        self.converted.headings.push(Heading { line: self.line_count, level, number, title });
        self.has_content = true;
        self.blank_line();
    }

    pub fn note(&mut self, note: Note) {
        self.push(note.line());
        match note {
            Note::Scanned => self.gap(Gap::Scanned),
            Note::Undecodable => self.gap(Gap::Undecodable),
            Note::Unreadable => self.gap(Gap::Unreadable),
            Note::DamagedFile => self.converted.is_damaged = true,
            Note::Output | Note::Error | Note::SpeakerNotes | Note::Hidden => {}
        }
    }

    /// Ends the text with a note of damage that cannot be traced to one part.
    pub fn damaged_file(&mut self) {
        self.blank_line();
        self.note(Note::DamagedFile);
    }

    /// Records that the open part lacks something.
    pub(super) fn gap(&mut self, gap: Gap) {
        if let Some(part) = self.converted.parts.last_mut() {
            part.gap = Some(gap);
        }
    }

    /// Writes whole lines of content. A last line needs no line end.
    pub fn lines(&mut self, content: &str) -> Result<(), ConvertError> {
        for line in content.lines().flat_map(|line| line.split('\r')) {
            let mut line = without_controls(line);
            if self.passes_for_ours(line.trim()) {
                line.insert(0, '\\');
            }
            self.has_content |= has_words(&line);
            self.push(&line);
        }
        self.check_size()
    }

    /// Writes a fenced block, within which nothing can be taken for a heading.
    pub fn code(&mut self, code: &str) -> Result<(), ConvertError> {
        let code: Vec<String> = code.lines().map(without_controls).collect();
        let backticks = code.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
        let fence = "`".repeat(backticks.unwrap_or(0).max(2) + 1);
        self.push(&fence);
        for line in &code {
            self.push(line);
        }
        self.push(&fence);
        self.has_content = true;
        self.check_size()
    }

    /// Sets the next line apart, if there is one before it and one comes.
    pub fn blank_line(&mut self) {
        self.wants_blank_line = self.line_count > 0;
    }

    /// Whether anything was written besides our own lines.
    pub fn has_content(&self) -> bool {
        self.has_content
    }

    pub fn finish(self) -> Converted {
        self.converted
    }

    fn check_size(&self) -> Result<(), ConvertError> {
        if self.converted.text.len() as u64 > MAX_BYTES {
            return Err(ConvertError::TooLarge);
        }
        Ok(())
    }

    fn push(&mut self, line: &str) {
        if std::mem::take(&mut self.wants_blank_line) {
            self.converted.text.push('\n');
            self.line_count += 1;
        }
        self.converted.text.extend([line, "\n"]);
        self.line_count += 1;
        if let Some(part) = self.converted.parts.last_mut() {
            part.lines.last = self.line_count;
        }
    }

    fn passes_for_ours(&self, line: &str) -> bool {
        let format = self.converted.format;
        if format == Format::Word {
            return line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        }
        let Some(inside) = line.strip_prefix('[') else { return false };
        match inside.strip_prefix(format.part_noun()).and_then(|rest| rest.strip_prefix(' ')) {
            Some(_) if format == Format::Sheets => true,
            // Not `[cell for cell in row]`, which is code.
            Some(name) => name.starts_with(|c: char| c.is_ascii_digit()),
            None => Note::ALL.iter().any(|note| note.line() == line),
        }
    }
}

/// Whether `text` has more than spaces and the marks of pictures.
pub fn has_words(text: &str) -> bool {
    text.split(PICTURE).any(|rest| !rest.trim().is_empty())
}

/// The words of `text`, with one space between them.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn without_controls(line: &str) -> String {
    line.replace(|c: char| c.is_control() && c != '\t', "")
}
