//! Marks are what an element's attributes say about it: that it is hidden, a link, a sidebar.

use std::ops::{BitOr, BitOrAssign};

use super::attributes::Attributes;
use super::names::of_names;
use super::tag::Tag;

/// Parts of the names of the CSS properties that go with an animation.
const MOTIONS: [&str; 7] =
    ["animation", "transition", "transform", "translate", "scale", "filter", "will-change"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks(u32);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const HIDDEN: Self = Self(1);
    /// An `a` with an `href`, or text inside one.
    pub const LINK: Self = Self(1 << 1);
    /// A link to a place within a page.
    pub const LOCAL_LINK: Self = Self(1 << 2);
    /// Text inside `code` or `pre`.
    pub const CODE: Self = Self(1 << 3);
    /// An element with an `id`.
    pub const ADDRESSABLE: Self = Self(1 << 4);
    pub const MAIN: Self = Self(1 << 5);
    /// An element whose role declares it to lie outside the content.
    pub const LANDMARK: Self = Self(1 << 6);
    /// The class or id says boilerplate, by a word that means little else.
    pub const BOILERPLATE: Self = Self(1 << 7);
    /// The class or id means boilerplate around an article, but may mean content in a manual.
    pub const SUSPECT: Self = Self(1 << 8);
    /// The class or id names readers' comments.
    pub const COMMENTS: Self = Self(1 << 9);
    /// The class or id names a footnote or an admonition.
    pub const NOTE: Self = Self(1 << 10);
    /// The class or id names a section of a document.
    pub const SECTION: Self = Self(1 << 11);
    /// The class or id names the body of an article.
    pub const BODY: Self = Self(1 << 12);
    /// The class or id names a table of contents.
    pub const CONTENTS: Self = Self(1 << 13);
    /// An element for the eye alone or for a screen reader alone, and so no part of the sentence.
    pub const DECORATION: Self = Self(1 << 14);
    /// The class or id names a picture, or the box around one.
    pub const PICTURE: Self = Self(1 << 15);
    /// The class or id names a pointer to another page.
    pub const TEASER: Self = Self(1 << 16);
    /// The class or id names a formula.
    pub const FORMULA: Self = Self(1 << 17);
    /// The class or id names a part of a set of tabs.
    pub const TAB: Self = Self(1 << 18);
    pub const STRUCK: Self = Self(1 << 19);
    /// An element whose font size is 0, though its children may set one of their own.
    pub const ZERO_FONT: Self = Self(1 << 20);
    /// An element that sets a font size, or has a class that may.
    pub const OWN_FONT: Self = Self(1 << 21);
    /// Text inside a table's cell.
    pub const IN_CELL: Self = Self(1 << 22);
    /// An element with opacity 0, and no sign of being about to fade in.
    pub const TRANSPARENT: Self = Self(1 << 23);

    /// All that roles and names say: the marks from `MAIN` to `TAB`.
    pub const PURPOSES: Self = Self((Self::TAB.0 << 1) - Self::MAIN.0);

    /// Whether any of `marks` is set.
    pub fn has(self, marks: Self) -> bool {
        self.0 & marks.0 != 0
    }

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub fn without(self, marks: Self) -> Self {
        Self(self.0 & !marks.0)
    }

    pub fn of(name: &str, tag: Tag, attributes: Attributes) -> Self {
        let href = attributes.get("href").filter(|_| tag == Tag::Anchor);
        // Content that is hidden "until-found" is only folded, as in a closed `details`.
        let is_hidden = attributes.get("hidden").is_some_and(|how| how != "until-found")
            || (name == "dialog" && !attributes.has("open"));
        let marks = Self::HIDDEN.when(is_hidden)
            | Self::LINK.when(href.is_some())
            | Self::LOCAL_LINK.when(href.is_some_and(|href| href.contains('#')))
            | Self::STRUCK.when(matches!(name, "del" | "s" | "strike"))
            | Self::PICTURE.when(name == "figure")
            | Self::OWN_FONT.when(attributes.has("class"))
            | Self::of_style(attributes.get("style").unwrap_or_default())
            | Self::of_purpose(tag, attributes);
        // A script or a style sheet needs a handle on what it fades in.
        let has_handle = attributes
            .names()
            .any(|name| matches!(name, "class" | "id") || name.starts_with("data-"));
        let marks = marks.without(Self::TRANSPARENT.when(has_handle));
        // The other tabs are a click away.
        let is_tab = marks.has(Self::TAB) && tag.is_block();
        marks.without((Self::HIDDEN | Self::DECORATION).when(is_tab))
    }

    /// The marks of a `style` attribute. Of two declarations of a property, the later one counts.
    fn of_style(style: &str) -> Self {
        let [mut display, mut visibility, mut font, mut decoration, mut opacity] = [Self::NONE; 5];
        let mut moves = false;
        for declaration in style.to_ascii_lowercase().split(';') {
            let mut parts = declaration.split([':', '!']).map(str::trim);
            let (Some(property), Some(value)) = (parts.next(), parts.next()) else { continue };
            match property {
                "display" => display = Self::HIDDEN.when(value == "none"),
                "visibility" => {
                    visibility = Self::HIDDEN.when(matches!(value, "hidden" | "collapse"));
                }
                "font-size" | "font" if is_zero(value) => font = Self::ZERO_FONT,
                "font-size" | "font" => font = Self::OWN_FONT,
                "text-decoration" | "text-decoration-line" => {
                    decoration = Self::STRUCK.when(value.contains("line-through"));
                }
                "opacity" => opacity = Self::TRANSPARENT.when(is_zero(value)),
                _ => moves |= MOTIONS.iter().any(|motion| property.contains(motion)),
            }
        }
        display | visibility | font | decoration | opacity.when(!moves)
    }

    /// What the element is for, going by its role and names.
    fn of_purpose(tag: Tag, attributes: Attributes) -> Self {
        let mut marks = attributes.get("class").map_or(Self::NONE, of_names)
            | attributes.get("role").map_or(Self::NONE, Self::of_role)
            | Self::BODY.when(attributes.get("itemprop") == Some("articleBody"))
            | Self::SUSPECT.when(matches!(attributes.get("itemprop"), Some("author" | "keywords")))
            | Self::DECORATION.when(attributes.get("aria-hidden") == Some("true"));
        // Elsewhere an id is made from a heading or a symbol, and so names a topic.
        let names_layout = matches!(tag, Tag::Div | Tag::List | Tag::Table | Tag::Cell)
            && !marks.has(Self::SECTION);
        if let Some(id) = attributes.get("id").filter(|id| names_layout && !id.contains('.')) {
            marks |= of_names(id);
        }
        marks
    }

    fn of_role(role: &str) -> Self {
        match role {
            "main" => Self::MAIN,
            "navigation" | "banner" | "contentinfo" | "complementary" | "search" | "dialog"
            | "alertdialog" | "menu" | "menubar" | "toolbar" => Self::LANDMARK,
            "note" | "doc-footnote" | "doc-endnotes" => Self::NOTE,
            "tabpanel" => Self::TAB,
            _ => Self::NONE,
        }
    }
}

/// Whether a CSS value starts with a length of nothing: `0`, `0.0px`, or the `0/0` of `font`.
fn is_zero(value: &str) -> bool {
    let unit = value.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(value.len());
    value[..unit].parse() == Ok(0.0)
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
