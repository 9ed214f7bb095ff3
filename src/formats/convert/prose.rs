//! How the rows, list items and runs of a document are written: as a web page's are.

use super::writer::one_line;
use super::{Allowance, ConvertError};
use crate::formats::superscript::Script;

/// A row of a table on one line. `None` if all its cells are empty.
pub fn table_row(cells: &[String]) -> Option<String> {
    let cells: Vec<String> = cells.iter().map(|cell| one_line(cell).replace('|', "\\|")).collect();
    if cells.iter().all(String::is_empty) { None } else { Some(one_line(&cells.join(" | "))) }
}

/// The lines of a table, in which `None` is a cell that is merged with the one above. Its value
/// is repeated in each row that has other content, at the cost of `allowance`.
pub(super) fn table_lines(
    rows: Vec<Vec<Option<String>>>,
    allowance: &mut Allowance,
) -> Result<Vec<String>, ConvertError> {
    let (mut lines, mut above) = (Vec::new(), Vec::<String>::new());
    for row in rows {
        let has_content = row.iter().flatten().any(|text| !text.trim().is_empty());
        above.resize(row.len(), String::new());
        for (cell, value) in row.into_iter().zip(&mut above) {
            match cell {
                Some(text) => *value = text,
                None => allowance.spend(value.len() as u64)?,
            }
        }
        if has_content {
            lines.extend(table_row(&above));
        }
    }
    Ok(lines)
}

/// The line for a comment. `subject` is the cell or the words that it is about. It and `author`
/// may be empty.
pub fn comment(author: &str, subject: &str, text: &str) -> String {
    let mut line = String::from("[comment");
    for (preposition, words) in [(" by ", author.trim()), (" on ", subject)] {
        if !words.is_empty() {
            line.extend([preposition, words]);
        }
    }
    one_line(&format!("{line}: {}]", text.trim()))
}

/// A paragraph of a list, with its further lines under its first.
pub fn list_item(depth: usize, marker: &str, text: &str) -> String {
    let indent = "  ".repeat(depth);
    format!("{indent}{marker} {}", text.trim().replace('\n', &format!("\n{indent}  ")))
}

/// How a run of text is set, where that changes its meaning.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Effect {
    #[default]
    None,
    Struck,
    StruckRaised,
    Raised,
    Lowered,
}

impl Effect {
    /// From a run's `strike` and `vertAlign`, which Word and Excel spell alike.
    pub fn new(is_struck: Option<bool>, alignment: Option<&str>) -> Self {
        match (is_struck, alignment) {
            (Some(true), Some("superscript")) => Self::StruckRaised,
            (Some(true), _) => Self::Struck,
            (_, Some("superscript")) => Self::Raised,
            (_, Some("subscript")) => Self::Lowered,
            _ => Self::None,
        }
    }
}

/// The text of a paragraph. An editor splits runs anywhere, so an effect is marked once for all
/// the neighbours that share it.
#[derive(Default)]
pub struct Phrase(Vec<(Effect, String)>);

impl Phrase {
    pub fn push(&mut self, effect: Effect, text: &str) {
        match self.0.last_mut() {
            Some((last, run)) if *last == effect => run.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push((effect, text.into())),
        }
    }

    pub fn finish(self) -> String {
        let mut text = String::new();
        for (index, (effect, run)) in self.0.iter().enumerate() {
            let words = run.trim();
            let marked = match effect {
                _ if words.is_empty() => None,
                Effect::Struck => Some(format!("~~{words}~~")),
                Effect::StruckRaised => Some(format!("^~~{words}~~")),
                Effect::Raised | Effect::Lowered => {
                    let next = self.0.get(index + 1).filter(|_| run.ends_with(words));
                    marked_script(&Script {
                        is_raised: *effect == Effect::Raised,
                        before: &text,
                        text: words,
                        after: next.map_or("", |(_, next)| next),
                    })
                }
                Effect::None => None,
            };
            match marked {
                Some(marked) => text += &run.replacen(words, &marked, 1),
                None => text += run,
            }
        }
        text
    }
}

fn marked_script(script: &Script) -> Option<String> {
    let (mark, text) = (script.mark()?, script.text);
    Some(if script.needs_brackets() { format!("{mark}({text})") } else { format!("{mark}{text}") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_are_marked_as_in_a_page() {
        let mut phrase = Phrase::default();
        let effects = [Effect::None, Effect::Lowered, Effect::None, Effect::Raised];
        let runs = ["log", "2", "8 = 3", "n-1", ", H", "2", "O, 4", "th"];
        for (effect, run) in effects.into_iter().cycle().zip(runs) {
            phrase.push(effect, run);
        }
        assert_eq!(phrase.finish(), "log_(2)8 = 3^(n-1), H2O, 4th");
    }

    #[test]
    fn a_struck_power_stays_a_power() {
        let mut phrase = Phrase::default();
        phrase.push(Effect::new(Some(true), None), "10");
        phrase.push(Effect::new(Some(true), Some("superscript")), "3");
        assert_eq!(phrase.finish(), "~~10~~^~~3~~");
    }
}
