//! The callers of a function say when it runs and what becomes of its result. That is often half of
//! an answer, in code that has few of the question's words.

use memchr::memmem;

use crate::rank::passages::segmentation::Segmentation;
use crate::rank::query::search::is_whole_name;

/// A shorter name is too likely to be another function's as well.
const SHORTEST_NAME: usize = 4;

/// The name of the function that this passage opens.
pub fn function_of<'a>(text: &'a str, segments: &Segmentation, passage: usize) -> Option<&'a str> {
    let passage = &segments.passages[passage];
    let part = &segments.parts[passage.part?];
    let is_opened = !part.has_members && passage.lines.contains(part.line);
    Some(&text[part.name.clone()]).filter(|name| is_opened && name.len() >= SHORTEST_NAME)
}

/// The passages that call `name`, other than those of a function of that name.
pub fn calling(name: &str, text: &str, segments: &Segmentation) -> Vec<usize> {
    let mut callers = Vec::new();
    for at in memmem::find_iter(text.as_bytes(), &format!("{name}(")) {
        let passage = segments.passages.partition_point(|passage| passage.bytes.end <= at);
        let mut around = segments.around(segments.passages[passage].part);
        if is_whole_name(text.as_bytes(), at, at + name.len())
            && around.all(|part| ![name, "tests"].contains(&&text[part.name.clone()]))
        {
            callers.push(passage);
        }
    }
    callers.dedup();
    callers
}
