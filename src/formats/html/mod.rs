//! A page is an HTML document reduced to its title and the text that a reader came for.
//!
//! ```text
//! html ─parse→ tree ─view→ what is visible ─content or fragment→ a range ─render→ text
//! ```
//!
//! Every stage is pure, takes linear time on any input, and does not recurse.

mod attributes;
mod charset;
mod content;
mod fragment;
mod marks;
mod names;
mod parse;
mod render;
mod script_only_page;
mod stand_ins;
mod tag;
#[cfg(test)]
mod tests;
mod tree;
mod view;

use crate::base::nearest::nearest_fragments;
pub use charset::declared_charset;

use tree::Tree;
use view::View;

/// A title is limited because it goes in a page's opening tag, which no budget can cut.
const MAX_TITLE_CHARS: usize = 300;

#[derive(Debug, PartialEq, Eq)]
pub struct Page {
    /// The page's `<title>`, on one line.
    pub title: Option<String>,
    /// The main text, with no line end after its last line.
    pub text: String,
    pub scope: Scope,
}

/// How much of the page the text covers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Whole,
    Fragment,
    /// The fragment names nothing that has text, so the text is the whole page.
    FragmentNotFound {
        nearest: Vec<String>,
    },
}

/// Reduces `html` to text, or to `None` if it has next to none, as when scripts render it.
///
/// `fragment` is percent-decoded and has no `#`.
pub fn reduce(html: &str, fragment: Option<&str>) -> Option<Page> {
    let fragment = fragment.filter(|fragment| !fragment.is_empty());
    let tree = parse::parse(html);
    let (text, scope) = match fragment {
        None => (whole_text(View::visible(&tree))?, Scope::Whole),
        Some(fragment) => match fragment_text(&tree, fragment) {
            Some(text) => (text, Scope::Fragment),
            None => {
                let view = View::visible(&tree);
                let nearest = nearest_fragments(fragment, fragment::all(&view));
                (whole_text(view)?, Scope::FragmentNotFound { nearest })
            }
        },
    };
    let title = title(&tree);
    Some(Page { title, text, scope })
}

/// The fragments that a link into `html` may have.
pub fn fragments(html: &str) -> Vec<String> {
    let tree = parse::parse(html);
    fragment::all(&View::visible(&tree)).map(|fragment| fragment.name.to_owned()).collect()
}

fn title(tree: &Tree) -> Option<String> {
    let words = tree.title.as_ref()?.split_whitespace();
    let spaced = words.flat_map(|word| [' '].into_iter().chain(word.chars()));
    let title: String = spaced.skip(1).take(MAX_TITLE_CHARS).collect();
    (!title.is_empty()).then_some(title)
}

fn whole_text(mut view: View) -> Option<String> {
    let content = content::of_page(&mut view);
    let text = render::render(&view, content);
    (!script_only_page::is_script_only(&text, view.tree.has_script)).then_some(text)
}

fn fragment_text(tree: &Tree, fragment: &str) -> Option<String> {
    let target = fragment::target(tree, fragment)?;
    let mut view = View::visible(tree);
    let part = fragment::part(&view, target)?;
    content::of_part(&mut view, part.start);
    let text = render::render(&view, part);
    (!script_only_page::is_script_only(&text, false)).then_some(text)
}
