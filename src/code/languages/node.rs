//! What any node of a syntax tree can be asked, whatever its grammar.

use tree_sitter::Node;

use super::text::leading_word;
use crate::base::lines::Lines;
use crate::base::words::is_among;

/// How many nodes deep a name is looked for.
pub const MAX_DESCENT: usize = 32;

pub fn lines(node: Node) -> Lines {
    let (start, end) = (node.start_position(), node.end_position());
    let takes_newline = end.column == 0 && end.row > start.row;
    Lines { first: start.row as u64 + 1, last: end.row as u64 + u64::from(!takes_newline) }
}

pub fn spelling<'a>(node: Node, text: &'a str) -> &'a str {
    text.get(node.start_byte()..node.end_byte().min(text.len())).unwrap_or_default()
}

/// The nodes at the end of a path that leads down from `node`, with `/` between its steps. A step is
/// a field or, failing that, a kind of child. It takes the first that fits, or all of them if it ends
/// in `*`. The empty path leads to the node itself.
pub fn follow<'t>(node: Node<'t>, path: &str) -> Vec<Node<'t>> {
    let mut reached = vec![node];
    let mut cursor = node.walk();
    for step in path.split_terminator('/') {
        let (step, most) = step.strip_suffix('*').map_or((step, 1), |step| (step, usize::MAX));
        for from in std::mem::take(&mut reached) {
            let before = reached.len();
            let in_field = from.children_by_field_name(step, &mut cursor);
            reached.extend(in_field.filter(|child| child.kind() != ",").take(most));
            if reached.len() == before {
                reached
                    .extend(from.children(&mut cursor).filter(|it| it.kind() == step).take(most));
            }
        }
    }
    reached
}

/// Whether the node at the end of `path` is one of the words of `list`.
pub fn spells(node: Node, path: &str, list: &str, text: &str) -> bool {
    follow(node, path).pop().is_some_and(|end| is_among(spelling(end, text), list))
}

/// The first line of a comment that has words in it. Tags such as `<summary>` are not words.
pub fn summary(comment: Node, text: &str) -> Option<u64> {
    let at = spelling(comment, text).lines().position(|line| {
        let line =
            line.trim_start_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '<' | '@'));
        let is_tag =
            line.starts_with('@') && !is_among(leading_word(&line[1..]), "brief deprecated");
        let mut outside_tags =
            line.split('<').map(|part| part.split_once('>').map_or(part, |it| it.1));
        !is_tag && outside_tags.any(|part| part.contains(char::is_alphabetic))
    })?;
    Some(lines(comment).first + at as u64)
}
