//! A page is an HTML document reduced to its title and the text that a reader came for.
//!
//! ```text
//! html ─tokens, parse→ tree ─view→ what is visible ─content or fragment→ a range ─render→ text
//! ```
//!
//! Every stage is pure, takes linear time on any input, and does not recurse.

mod charset;
mod content;
mod fragment;
mod marks;
mod parse;
mod render;
mod shell;
mod tag;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod view;
mod writer;

pub use charset::declared_charset;

use tree::Tree;
use view::View;

/// In characters. A title goes in a page's opening tag, which no budget can cut.
const LONGEST_TITLE: usize = 300;

#[derive(Debug, PartialEq, Eq)]
pub struct Page {
    /// On one line.
    pub title: Option<String>,
    /// Has no line end after its last line.
    pub text: String,
    pub scope: Scope,
}

/// How much of the page the text covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Whole,
    Fragment,
    /// The fragment names nothing that has text, so the text is the whole page.
    FragmentNotFound,
}

/// Reduces `html` to text, or to `None` if it has next to none, as when scripts render it.
///
/// `fragment` is percent-decoded and has no `#`.
pub fn reduce(html: &str, fragment: Option<&str>) -> Option<Page> {
    let fragment = fragment.filter(|fragment| !fragment.is_empty());
    let tree = parse::parse(html, fragment);
    let (text, scope) = match (fragment, fragment_text(&tree)) {
        (None, _) => (whole_text(&tree)?, Scope::Whole),
        (Some(_), None) => (whole_text(&tree)?, Scope::FragmentNotFound),
        (Some(_), Some(text)) => (text, Scope::Fragment),
    };
    let title = title(&tree);
    Some(Page { title, text, scope })
}

fn title(tree: &Tree) -> Option<String> {
    let words = tree.title.split_whitespace();
    let spaced = words.flat_map(|word| [' '].into_iter().chain(word.chars()));
    let title: String = spaced.skip(1).take(LONGEST_TITLE).collect();
    (!title.is_empty()).then_some(title)
}

fn whole_text(tree: &Tree) -> Option<String> {
    let mut view = View::visible(tree);
    let content = content::of_page(&mut view);
    let text = render::render(&view, content);
    (!shell::is_shell(&text, tree.has_script)).then_some(text)
}

fn fragment_text(tree: &Tree) -> Option<String> {
    let target = tree.target?;
    let mut view = View::visible(tree);
    let part = fragment::part(&view, target)?;
    content::of_part(&mut view, part.start);
    let text = render::render(&view, part);
    (!shell::is_shell(&text, false)).then_some(text)
}
