//! A style is a named set of properties, which may build on another. Its id is in the author's
//! language (`berschrift1`), while the name of a built-in one is in English (`heading 1`).

use std::collections::BTreeMap;

use crate::formats::convert::office::xml::Element;
use crate::formats::convert::symbol_font::Typeface;

/// This limit ends a chain of styles that comes back to itself.
const MAX_INHERITANCE_DEPTH: usize = 16;
/// The outline level of body text.
const BODY_LEVEL: u32 = 9;
const CODE_STYLES: [&str; 6] =
    ["source code", "html preformatted", "preformatted text", "code", "code block", "macro"];

/// What we need of the properties of a paragraph or a run. `None` is left to what lies beneath.
#[derive(Clone, Copy, Default)]
pub struct Properties<'a> {
    outline_level: Option<u32>,
    pub list: Option<&'a str>,
    pub list_level: Option<u32>,
    pub is_hidden: Option<bool>,
    pub is_struck: Option<bool>,
    /// Whether the text is on, above or below the line, as `vertAlign` says it.
    pub alignment: Option<&'a str>,
    pub is_code: Option<bool>,
    pub typeface: Option<Typeface>,
}

impl<'a> Properties<'a> {
    /// The properties that a `pPr` and an `rPr` element state.
    fn given(paragraph: Option<Element<'a>>, run: Option<Element<'a>>) -> Self {
        let list = paragraph.and_then(|paragraph| paragraph.child("numPr"));
        let switch = |name| run?.switch(name);
        let font = |kind| run?.child("rFonts")?.attribute(kind);
        Self {
            outline_level: paragraph.and_then(|paragraph| paragraph.number_of("outlineLvl")),
            list: list.and_then(|list| list.value_of("numId")),
            list_level: list.and_then(|list| list.number_of("ilvl")),
            is_hidden: switch("vanish"),
            is_struck: switch("strike").max(switch("dstrike")),
            alignment: run.and_then(|run| run.value_of("vertAlign")),
            is_code: None,
            typeface: font("asciiTheme").or(font("ascii")).or(font("hAnsi")).map(Typeface::named),
        }
    }

    /// What a style's name alone says.
    fn implied(name: &str) -> Self {
        let name = name.to_lowercase();
        let heading = name.strip_prefix("heading").and_then(|level| level.trim().parse().ok());
        let level = if name == "title" { Some(1_u32) } else { heading };
        Self {
            outline_level: level.map(|level| level.saturating_sub(1)),
            is_code: Some(true).filter(|_| CODE_STYLES.contains(&name.as_str())),
            ..Self::default()
        }
    }

    pub fn over(self, beneath: Self) -> Self {
        Self {
            outline_level: self.outline_level.or(beneath.outline_level),
            list: self.list.or(beneath.list),
            list_level: self.list_level.or(beneath.list_level),
            is_hidden: self.is_hidden.or(beneath.is_hidden),
            is_struck: self.is_struck.or(beneath.is_struck),
            alignment: self.alignment.or(beneath.alignment),
            is_code: self.is_code.or(beneath.is_code),
            typeface: self.typeface.or(beneath.typeface),
        }
    }

    /// The level of a heading, from 1, or `None` for body text.
    pub fn heading_level(self) -> Option<usize> {
        self.outline_level.filter(|&level| level < BODY_LEVEL).map(|level| level as usize + 1)
    }
}

/// The properties of each style, with those that it inherits, by its id.
pub struct Styles<'a>(BTreeMap<&'a str, Properties<'a>>);

impl<'a> Styles<'a> {
    pub fn new(root: Element<'a>) -> Self {
        let mut own = BTreeMap::new();
        for style in root.children_named("style") {
            let id = style.attribute("styleId").unwrap_or_default();
            let given = Properties::given(style.child("pPr"), style.child("rPr"));
            let implied = Properties::implied(style.value_of("name").unwrap_or(id));
            own.insert(id, (implied.over(given), style.value_of("basedOn")));
        }
        let mut styles = BTreeMap::new();
        for (&id, style) in &own {
            let chain = std::iter::successors(Some(style), |(_, base)| own.get((*base)?));
            let chain = chain.take(MAX_INHERITANCE_DEPTH).map(|(properties, _)| *properties);
            styles.insert(id, chain.fold(Properties::default(), Properties::over));
        }
        Self(styles)
    }

    pub fn of_paragraph(&self, paragraph: Element<'a>) -> Properties<'a> {
        let given = paragraph.child("pPr");
        Properties::given(given, None).over(self.named(given, "pStyle"))
    }

    pub fn of_run(&self, run: Element<'a>) -> Properties<'a> {
        let given = run.child("rPr");
        Properties::given(None, given).over(self.named(given, "rStyle"))
    }

    fn named(&self, given: Option<Element>, property: &str) -> Properties<'a> {
        match given.and_then(|given| given.value_of(property)) {
            Some(id) => self.0.get(id).copied().unwrap_or_else(|| Properties::implied(id)),
            None => Properties::default(),
        }
    }
}
