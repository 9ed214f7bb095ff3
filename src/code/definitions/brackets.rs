//! A stray bracket is one that has no partner, as in code that is halfway through an edit.
//!
//! The counts say that there is one. Indentation says which it is.

use tree_sitter::Tree;

const OPENERS: [&str; 3] = ["(", "[", "{"];
const CLOSERS: [&str; 3] = [")", "]", "}"];

#[derive(Clone, Copy)]
struct Bracket {
    offset: usize,
    /// Its place in `OPENERS` or `CLOSERS`.
    shape: usize,
    opens: bool,
    /// The indentation of its line.
    indent: usize,
    starts_line: bool,
}

/// The text with spaces for its stray brackets, if it has any.
pub(super) fn balance(tree: &Tree, text: &str) -> Option<String> {
    let strays = strays(&brackets(tree, text));
    if strays.is_empty() {
        return None;
    }
    let mut bytes = text.as_bytes().to_vec();
    for offset in strays {
        *bytes.get_mut(offset)? = b' ';
    }
    String::from_utf8(bytes).ok()
}

/// The tree has already told code from strings and comments.
fn brackets(tree: &Tree, text: &str) -> Vec<Bracket> {
    let mut found = Vec::new();
    let (mut row, mut indent) = (None, 0);
    let mut cursor = tree.walk();
    loop {
        if cursor.goto_first_child() {
            continue;
        }
        let token = cursor.node();
        let start = token.start_position();
        if !token.byte_range().is_empty() && row != Some(start.row) {
            (row, indent) = (Some(start.row), start.column);
        }
        // An opener may be the end of a longer token, such as `${` or `#[`.
        let spelling = text.get(token.byte_range()).filter(|_| !token.is_named()).unwrap_or("");
        for (at, symbol) in spelling.match_indices(['(', '[', '{', ')', ']', '}']) {
            let shape = OPENERS.iter().chain(&CLOSERS).take_while(|&&it| it != symbol).count();
            found.push(Bracket {
                offset: token.start_byte() + at,
                shape: shape % OPENERS.len(),
                opens: shape < OPENERS.len(),
                indent,
                starts_line: start.column == indent,
            });
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}

fn strays(brackets: &[Bracket]) -> Vec<usize> {
    // How many more of each shape open than close.
    let mut surplus = [0_isize; 3];
    for bracket in brackets {
        surplus[bracket.shape] += if bracket.opens { 1 } else { -1 };
    }
    let mut strays = Vec::new();
    let mut open: Vec<Bracket> = Vec::new();
    for &bracket in brackets {
        if bracket.opens {
            open.push(bracket);
            continue;
        }
        while let Some(unclosed) = open.pop_if(|last| {
            let is_deeper = bracket.starts_line && last.indent > bracket.indent;
            surplus[last.shape] > 0 && (last.shape != bracket.shape || is_deeper)
        }) {
            surplus[unclosed.shape] -= 1;
            strays.push(unclosed.offset);
        }
        let is_unopened = open.last().is_none_or(|last| {
            last.shape != bracket.shape || (bracket.starts_line && last.indent < bracket.indent)
        });
        if is_unopened && surplus[bracket.shape] < 0 {
            surplus[bracket.shape] += 1;
            strays.push(bracket.offset);
        } else {
            open.pop();
        }
    }
    strays.extend(open.iter().filter(|it| surplus[it.shape] > 0).map(|it| it.offset));
    strays
}
