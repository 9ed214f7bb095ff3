//! Marks are what an element's attributes say about it: that it is hidden, a link, a sidebar.

use std::ops::{BitOr, BitOrAssign};

use super::tag::Tag;
use super::tokens::{Attribute, StartTag};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks(u16);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const HIDDEN: Self = Self(1);
    /// An `a` with an `href`, or text inside one.
    pub const LINK: Self = Self(1 << 1);
    /// A link to a place within a page.
    pub const LOCAL_LINK: Self = Self(1 << 2);
    /// Text inside `code` or `pre`.
    pub const CODE: Self = Self(1 << 3);
    /// Has an `id`.
    pub const ADDRESSABLE: Self = Self(1 << 4);
    pub const MAIN: Self = Self(1 << 5);
    /// Declared by its role to lie outside the content.
    pub const LANDMARK: Self = Self(1 << 6);
    /// Named as site furniture, by a word that means little else.
    pub const FURNITURE: Self = Self(1 << 7);
    /// Named by a word that means furniture around an article, but may mean content in a manual.
    pub const SUSPECT: Self = Self(1 << 8);
    /// Named as readers' comments.
    pub const COMMENTS: Self = Self(1 << 9);
    /// Named as a footnote or an admonition.
    pub const NOTE: Self = Self(1 << 10);
    /// Named as a section of a document.
    pub const SECTION: Self = Self(1 << 11);
    /// Named as the body of an article.
    pub const BODY: Self = Self(1 << 12);

    /// Named as a table of contents.
    pub const CONTENTS: Self = Self(1 << 13);
    /// Meant for the eye alone or for a screen reader alone, and so no part of the sentence.
    pub const DECORATION: Self = Self(1 << 14);

    /// Whether any of `marks` is set.
    pub fn has(self, marks: Self) -> bool {
        self.0 & marks.0 != 0
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// Whether the element is shown, and whether as a link.
    pub fn of_visibility(start: &StartTag, tag: Tag) -> Self {
        // Content that is hidden "until-found" is only folded, as in a closed `details`.
        let hidden = start.get(Attribute::Hidden).is_some_and(|how| how != b"until-found")
            || start.get(Attribute::Style).is_some_and(style_hides)
            || (start.name == b"dialog" && start.get(Attribute::Open).is_none());
        let href = start.get(Attribute::Href).filter(|_| tag == Tag::Anchor);
        Self::HIDDEN.when(hidden)
            | Self::LINK.when(href.is_some())
            | Self::LOCAL_LINK.when(href.is_some_and(|href| href.contains(&b'#')))
    }

    /// What the element is for, going by its role and names.
    pub fn of_purpose(start: &StartTag, tag: Tag) -> Self {
        let read =
            |attribute, read: fn(&[u8]) -> Self| start.get(attribute).map_or(Self::NONE, read);
        let mut marks =
            read(Attribute::Class, Self::of_names) | read(Attribute::Role, Self::of_role);
        marks |= Self::BODY.when(start.get(Attribute::Itemprop) == Some(b"articleBody"));
        marks |= Self::DECORATION.when(start.get(Attribute::AriaHidden) == Some(b"true"));
        if let Some(id) = start.get(Attribute::Id) {
            marks |= Self::ADDRESSABLE;
            // Elsewhere an id is made from a heading or a symbol, and so names a topic.
            let names_layout = matches!(tag, Tag::Div | Tag::List | Tag::Table | Tag::Cell)
                && !marks.has(Self::SECTION)
                && !id.contains(&b'.');
            if names_layout {
                marks |= Self::of_names(id);
            }
        }
        marks
    }

    fn of_role(role: &[u8]) -> Self {
        match role {
            b"main" => Self::MAIN,
            b"navigation" | b"banner" | b"contentinfo" | b"complementary" | b"search"
            | b"dialog" | b"alertdialog" | b"menu" | b"menubar" | b"toolbar" => Self::LANDMARK,
            b"note" | b"doc-footnote" | b"doc-endnotes" => Self::NOTE,
            _ => Self::NONE,
        }
    }

    /// Reads a `class` or an `id`.
    fn of_names(names: &[u8]) -> Self {
        names
            .split(u8::is_ascii_whitespace)
            .fold(Self::NONE, |marks, name| marks | Self::of_name(name))
    }

    fn of_name(name: &[u8]) -> Self {
        match name {
            b"sr-only"
            | b"visually-hidden"
            | b"screen-reader-text"
            | b"headerlink"
            | b"copybutton" => return Self::DECORATION,
            b"entry-content" | b"post-content" | b"post-body" | b"article-body"
            | b"article-content" | b"articleBody" => return Self::BODY,
            // A utility class such as `lg:pl-sidebar` sets a style, and names nothing.
            _ if name.contains(&b':') || name.contains(&b'[') => return Self::NONE,
            _ => {}
        }
        let mut marks = Self::NONE;
        let mut buffer = [0; LONGEST_WORD];
        let mut rest = name;
        while let Some(word) = next_word(&mut rest, &mut buffer) {
            // What follows describes the element and does not name it: `has-sidebar`, `tag-social`.
            if matches!(word, b"has" | b"no" | b"with" | b"tag" | b"category") {
                break;
            }
            marks |= Self::of_word(word);
        }
        marks
    }

    fn of_word(word: &[u8]) -> Self {
        match word {
            b"nav" | b"navbar" | b"navi" | b"navigation" | b"navheader" | b"menu" | b"pager"
            | b"pagination" | b"skip" | b"share" | b"sharing" | b"sharedaddy" | b"social"
            | b"ad" | b"ads" | b"consent" | b"gdpr" | b"subscribe" | b"masthead" | b"noprint"
            | b"crumbs" | b"crumb" => Self::FURNITURE,
            b"editsection" => Self::DECORATION,
            b"toc" => Self::CONTENTS,
            b"comment" | b"widget" | b"widgets" | b"meta" | b"metadata" | b"byline" | b"author"
            | b"bio" | b"tags" | b"categories" | b"promo" | b"banner" | b"modal" | b"popup"
            | b"overlay" | b"login" | b"signup" | b"search" | b"cta" | b"caption" | b"credit"
            | b"credits" | b"copyright" | b"print" | b"rating" | b"button" | b"btn" | b"aside"
            | b"popular" | b"trending" | b"recommended" | b"more" | b"prev" | b"previous"
            | b"next" | b"contact" | b"disclaimer" | b"paywall" | b"toolbar" | b"feedback"
            | b"cookie" | b"cookies" | b"related" | b"dropdown" | b"subscription"
            | b"recommendations" | b"sponsor" | b"sponsored" | b"donate" | b"follow"
            | b"postmetadata" | b"tagcloud" | b"reply" => Self::SUSPECT,
            b"comments" | b"commentlist" | b"respond" | b"disqus" => Self::COMMENTS,
            b"note" | b"footnote" | b"footnotes" | b"admonition" | b"callout" | b"warning"
            | b"tip" | b"caution" | b"danger" | b"important" | b"sidebarblock" => Self::NOTE,
            b"section" | b"sect" | b"refsect" | b"chapter" => Self::SECTION,
            _ if word.len() > 5 && FURNITURE_STEMS.iter().any(|stem| holds(word, stem)) => {
                Self::FURNITURE
            }
            _ => Self::NONE,
        }
    }
}

/// Words that keep their meaning in a compound such as `sitefooter`.
const FURNITURE_STEMS: [&[u8]; 6] =
    [b"footer", b"sidebar", b"breadcrumb", b"newsletter", b"advert", b"relatedpost"];

const LONGEST_WORD: usize = 24;

fn style_hides(style: &[u8]) -> bool {
    style.split(|&byte| byte == b';').any(|declaration| {
        let mut parts = declaration.split(|&byte| byte == b':' || byte == b'!');
        let mut next = || parts.next().unwrap_or_default().trim_ascii();
        let (property, value) = (next(), next());
        let is = |name: &[u8], setting: &[u8]| {
            property.eq_ignore_ascii_case(name) && value.eq_ignore_ascii_case(setting)
        };
        is(b"display", b"none") || is(b"visibility", b"hidden")
    })
}

fn holds(word: &[u8], stem: &[u8]) -> bool {
    word.starts_with(stem) || word.ends_with(stem)
}

/// Takes the first word off `kebab-case`, `snake_case` or `camelCase`, and gives it in lower case.
fn next_word<'a>(rest: &mut &[u8], buffer: &'a mut [u8; LONGEST_WORD]) -> Option<&'a [u8]> {
    let letters = &rest[rest.iter().position(u8::is_ascii_alphabetic)?..];
    let mut length = 0;
    let mut after_lower = false;
    for (&byte, slot) in letters.iter().zip(buffer.iter_mut()) {
        if !byte.is_ascii_lowercase() && (after_lower || !byte.is_ascii_uppercase()) {
            break;
        }
        after_lower = byte.is_ascii_lowercase();
        *slot = byte.to_ascii_lowercase();
        length += 1;
    }
    *rest = &letters[length..];
    Some(&buffer[..length])
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
