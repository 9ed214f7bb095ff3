//! A Jupyter notebook is JSON: a list of cells, each with its source and what running it gave.
//! Formats 3 and 4 differ mostly in names, so one set of types reads both.

use std::fmt;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::error::Category;

use super::gaps::Gap;
use super::writer::{Note, PICTURE, Writer};
use super::{ConvertError, Converted, Format, check_size, lenient_json};
use crate::formats::html;

/// The most that one output takes, with the line that marks its cut.
pub const MAX_OUTPUT_CHARS: usize = 4000;
/// The room that is kept for the line that marks a cut.
const CUT_LINE_CHARS: usize = 50;
/// A data URI with less base64 than this costs little, and may be what a cell is about.
const LONG_BASE64: usize = 200;

#[derive(Deserialize)]
struct Notebook {
    #[serde(rename = "nbformat")]
    _version: u32,
    cells: Option<Vec<Cell>>,
    worksheets: Option<Vec<Worksheet>>,
}

#[derive(Deserialize)]
struct Worksheet {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: CellType,
    #[serde(alias = "input")]
    source: Option<Text>,
    /// The level of a heading cell, which only format 3 has.
    level: Option<usize>,
    outputs: Option<Vec<Output>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum CellType {
    Code,
    Markdown,
    Heading,
    #[serde(other)]
    Raw,
}

#[derive(Deserialize)]
struct Output {
    output_type: String,
    /// The name of a stream: `stdout` or `stderr`.
    #[serde(alias = "stream")]
    name: Option<String>,
    ename: Option<String>,
    evalue: Option<String>,
    traceback: Option<Vec<String>>,
    data: Option<Forms>,
    /// A stream's text, and all of a result in format 3.
    #[serde(flatten)]
    own: Forms,
}

/// The forms in which one result is offered.
#[derive(Deserialize)]
struct Forms {
    #[serde(alias = "text/plain")]
    text: Option<Text>,
    #[serde(alias = "text/markdown")]
    markdown: Option<Text>,
    #[serde(alias = "text/latex")]
    latex: Option<Text>,
    #[serde(alias = "text/html")]
    html: Option<Text>,
    #[serde(rename = "application/json")]
    json: Option<serde_json::Value>,
    #[serde(flatten)]
    others: std::collections::BTreeMap<String, IgnoredAny>,
}

/// A string, which may be saved as a list of its lines.
#[derive(Deserialize)]
#[serde(untagged)]
enum Pieces {
    One(String),
    Many(Vec<String>),
}

#[derive(Deserialize)]
#[serde(from = "Pieces")]
struct Text(Vec<String>);

impl From<Pieces> for Text {
    fn from(pieces: Pieces) -> Self {
        match pieces {
            Pieces::One(text) => Self(vec![text]),
            Pieces::Many(lines) => Self(lines),
        }
    }
}

impl Text {
    fn joined(self) -> String {
        self.0.concat()
    }
}

impl Cell {
    /// Early writers of format 3 saved lines without their ends. Like nbformat, we tell by the
    /// first line.
    fn with_line_ends(mut self) -> Self {
        let outputs = self.outputs.iter_mut().flatten().map(|output| &mut output.own);
        let forms = outputs.flat_map(|own| [&mut own.text, &mut own.latex, &mut own.html]);
        for Text(lines) in forms.chain([&mut self.source]).flatten() {
            if lines.first().is_some_and(|first| !first.ends_with(['\n', '\r'])) {
                *lines = vec![lines.join("\n")];
            }
        }
        self
    }
}

/// Why a file that is named as a notebook cannot be read as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotebookFault {
    CutShort,
    NotJson { line: usize },
    OtherJson,
    NotUtf8,
}

impl NotebookFault {
    /// `text` is what a file that did not convert has decoded to.
    pub fn of(text: &str) -> Self {
        cells(text.as_bytes()).err().unwrap_or(Self::NotUtf8)
    }
}

impl fmt::Display for NotebookFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort => f.write_str("its JSON ends too soon"),
            Self::NotJson { line } => write!(f, "line {line} is not valid JSON"),
            Self::OtherJson => f.write_str("its JSON is not that of a notebook"),
            Self::NotUtf8 => f.write_str("it is not in UTF-8"),
        }
    }
}

fn cells(json: &[u8]) -> Result<Vec<Cell>, NotebookFault> {
    match lenient_json::parse(json) {
        Ok(Notebook { cells: Some(cells), .. }) => Ok(cells),
        Ok(Notebook { worksheets: Some(sheets), .. }) => {
            Ok(sheets.into_iter().flat_map(|sheet| sheet.cells).map(Cell::with_line_ends).collect())
        }
        Ok(_) => Err(NotebookFault::OtherJson),
        Err(error) => Err(match error.classify() {
            Category::Eof => NotebookFault::CutShort,
            Category::Data => NotebookFault::OtherJson,
            Category::Syntax | Category::Io => NotebookFault::NotJson { line: error.line() },
        }),
    }
}

pub fn convert(bytes: &[u8]) -> Result<Option<Converted>, ConvertError> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    if !json.starts_with(b"{") || memchr::memmem::rfind(json, b"\"nbformat\"").is_none() {
        return Ok(None);
    }
    check_size(bytes)?;
    let Ok(cells) = cells(json) else { return Ok(None) };
    let mut writer = Writer::new(Format::Notebook);
    for (index, cell) in cells.into_iter().enumerate() {
        write_cell(&mut writer, index + 1, cell)?;
    }
    Ok(Some(writer.finish()))
}

fn write_cell(writer: &mut Writer, number: usize, cell: Cell) -> Result<(), ConvertError> {
    let source = cell.source.map(Text::joined).unwrap_or_default();
    let (kind, source) = match cell.cell_type {
        CellType::Code => ("code", source),
        CellType::Raw => ("raw", source),
        CellType::Markdown => ("markdown", without_data_uris(&source)),
        CellType::Heading => {
            ("markdown", format!("{} {source}", "#".repeat(cell.level.unwrap_or(1).clamp(1, 6))))
        }
    };
    writer.open_part(number, Some(kind));
    writer.lines(source.trim_end())?;
    for output in with_streams_joined(cell.outputs.unwrap_or_default()) {
        let (note, text) = match output.output_type.as_str() {
            "error" | "pyerr" => (Note::Error, error_text(output)),
            _ => (Note::Output, best_form(output.data.unwrap_or(output.own))),
        };
        let text = without_data_uris(&as_a_terminal_shows(&text));
        if !text.trim().is_empty() {
            writer.note(note);
            let text = text.trim_end().trim_start_matches('\n');
            let shortened = shortened(text);
            if shortened.is_some() {
                writer.gap(Gap::CutOutput);
            }
            writer.lines(shortened.as_deref().unwrap_or(text))?;
        }
    }
    Ok(())
}

/// An error's traceback and message. Some kernels leave the message out of the traceback, and some
/// give no traceback.
fn error_text(error: Output) -> String {
    let mut lines = error.traceback.unwrap_or_default();
    let message = error.evalue.unwrap_or_default();
    let shown = as_a_terminal_shows(&lines.join("\n"));
    if lines.is_empty() || !shown.contains(message.lines().next().unwrap_or_default()) {
        lines.push(format!("{}: {message}", error.ename.unwrap_or_default()));
    }
    lines.join("\n")
}

/// Joins the pieces of each stream. One is saved for each flush, and a progress bar spans them.
fn with_streams_joined(mut outputs: Vec<Output>) -> Vec<Output> {
    outputs.dedup_by(|next, kept| {
        let is_same = next.output_type == "stream" && kept.output_type == "stream";
        match (&mut kept.own.text, &next.own.text) {
            (Some(Text(text)), Some(Text(more))) if is_same && next.name == kept.name => {
                text.extend_from_slice(more);
                true
            }
            _ => false,
        }
    });
    outputs
}

fn best_form(forms: Forms) -> String {
    let plain = forms.text.map(Text::joined);
    // Such as `<Figure size 640x480>`: it stands in for a richer form.
    let is_stand_in = plain.as_ref().is_none_or(|plain| {
        plain.starts_with('<') && plain.trim_end().ends_with('>') && plain.lines().count() == 1
    });
    let is_picture = forms
        .others
        .keys()
        .any(|form| form.starts_with("image/") || matches!(form.as_str(), "png" | "jpeg" | "svg"));
    match plain {
        Some(plain) if !is_stand_in && is_picture => format!("{}\n{PICTURE}", plain.trim_end()),
        Some(plain) if !is_stand_in => plain,
        _ if is_picture => PICTURE.into(),
        _ => {
            let written = forms.markdown.or(forms.latex).map(Text::joined);
            written
                .or_else(|| forms.json.map(|json| json.to_string()))
                .or_else(|| Some(html::reduce(&forms.html?.joined(), None)?.text))
                .or(plain)
                .unwrap_or_else(|| "[not text]".into())
        }
    }
}

/// Drops colour codes, and what a carriage return or a backspace lets later text overwrite.
fn as_a_terminal_shows(text: &str) -> String {
    let (mut shown, mut line_start, mut has_returned) = (String::new(), 0, false);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' => skip_escape(&mut chars),
            '\r' => has_returned = true,
            '\x08' if shown.len() > line_start => drop(shown.pop()),
            '\x08' => {}
            '\n' => {
                shown.push(c);
                (line_start, has_returned) = (shown.len(), false);
            }
            _ => {
                if std::mem::take(&mut has_returned) {
                    shown.truncate(line_start);
                }
                shown.push(c);
            }
        }
    }
    shown
}

/// Moves past the rest of an escape sequence, but never past the end of its line.
fn skip_escape(chars: &mut std::str::Chars) {
    let rest = chars.as_str();
    let end = match rest.bytes().next() {
        Some(b'[') => rest.bytes().skip(1).position(|byte| !matches!(byte, b' '..=b'?')),
        // A link or a title, which ends in a bell or in another sequence.
        Some(b']') => rest.bytes().skip(1).position(|byte| byte < b' '),
        Some(b'(') => Some(0),
        Some(b'\\') => {
            chars.next();
            return;
        }
        _ => None,
    };
    if let Some(after) = end.and_then(|end| rest.get(end + 1..)) {
        *chars = after.strip_prefix(|c| matches!(c, '@'..='~' | '\x07')).unwrap_or(after).chars();
    }
}

/// Cuts long base64 short, since a pasted picture is thousands of tokens that say nothing.
fn without_data_uris(text: &str) -> String {
    let mut pieces = text.split(";base64,");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest =
            piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
        kept += ";base64,";
        if piece.len() - rest.len() < LONG_BASE64 {
            kept += piece;
        } else {
            kept.extend(["...", rest]);
        }
    }
    kept
}

/// Cuts a long output in the middle: at line ends, else at spaces, so that a credential is either
/// whole, and can be redacted, or gone.
fn shortened(text: &str) -> Option<String> {
    let total = text.chars().count();
    if total <= MAX_OUTPUT_CHARS {
        return None;
    }
    let half = (MAX_OUTPUT_CHARS - CUT_LINE_CHARS) / 2;
    let head: String = text.chars().take(half).collect();
    let tail: String = text.chars().skip(total - half).collect();
    let head = ['\n', ' ']
        .into_iter()
        .filter_map(|end| Some(head.rsplit_once(end)?.0))
        .find(|kept| kept.len() > head.len() / 2)
        .unwrap_or(&head);
    let tail = ['\n', ' ']
        .into_iter()
        .filter_map(|end| Some(tail.split_once(end)?.1))
        .find(|kept| kept.len() > tail.len() / 2)
        .unwrap_or(&tail);
    let removed = total - head.chars().count() - tail.chars().count();
    Some(format!("{head}\n[... {removed} characters removed ...]\n{tail}"))
}
