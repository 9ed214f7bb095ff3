//! The numbers of list items and headings are not in the text: Word counts them as it lays the
//! pages out. The text refers to them ("see 3.2"), so we count them too.

use std::collections::BTreeMap;

use crate::formats::convert::office::xml::Element;
use crate::formats::numerals::Numerals;

const LEVELS: usize = 9;
/// A marker is limited because it is repeated for every item.
const MAX_MARKER_BYTES: usize = 100;
pub const BULLET: &str = "-";

#[derive(Clone, Copy)]
struct Level<'a> {
    start: u32,
    numerals: Numerals,
    /// The marker's template, such as `%1.%2)`, where `%1` is the count of the first level.
    pattern: &'a str,
    /// Whether the marker writes every level in digits, as in "Section 1.01" under "Article I".
    is_legal: bool,
}

type Levels<'a> = [Level<'a>; LEVELS];

const BULLETED: Levels =
    [Level { start: 1, numerals: Numerals::Digits, pattern: BULLET, is_legal: false }; LEVELS];

struct List<'a> {
    /// Lists of one definition count on from each other.
    definition: &'a str,
    levels: Levels<'a>,
    /// The levels that start afresh at this list's first item on them.
    restarts: [bool; LEVELS],
}

pub struct Lists<'a> {
    by_id: BTreeMap<&'a str, List<'a>>,
    /// For each definition, the last number given at each level.
    counts: BTreeMap<&'a str, [Option<u32>; LEVELS]>,
}

impl<'a> Lists<'a> {
    pub fn new(root: Element<'a>) -> Self {
        let (mut definitions, mut by_style) = (BTreeMap::new(), BTreeMap::new());
        for definition in root.children_named("abstractNum") {
            let id = definition.attribute("abstractNumId").unwrap_or_default();
            let mut levels = BULLETED;
            for level in definition.children_named("lvl") {
                levels[depth_of(level)] = read_level(level);
            }
            definitions.insert(id, (levels, definition.value_of("numStyleLink")));
            by_style.extend(definition.value_of("styleLink").map(|style| (style, id)));
        }
        let mut by_id = BTreeMap::new();
        for list in root.children_named("num") {
            let own = list.value_of("abstractNumId").unwrap_or_default();
            let linked = definitions.get(own).and_then(|(_, style)| by_style.get((*style)?));
            let definition = linked.copied().unwrap_or(own);
            let levels = definitions.get(definition).map_or(BULLETED, |(levels, _)| *levels);
            let id = list.attribute("numId").unwrap_or_default();
            by_id.insert(id, read_list(list, definition, levels));
        }
        Self { by_id, counts: BTreeMap::new() }
    }

    /// Counts an item, and gives its depth and its marker, which may be empty.
    pub fn next_item(&mut self, id: &str, depth: u32) -> Option<(usize, String)> {
        let depth = (depth as usize).min(LEVELS - 1);
        let Some(list) = self.by_id.get_mut(id) else {
            // List 0 takes a paragraph out of its style's list.
            return if id == "0" { None } else { Some((depth, BULLET.into())) };
        };
        let counts = self.counts.entry(list.definition).or_default();
        let level = list.levels[depth];
        counts[depth] = Some(match counts[depth] {
            _ if std::mem::take(&mut list.restarts[depth]) => level.start,
            Some(count) => count.saturating_add(1),
            None => level.start,
        });
        counts[depth + 1..].fill(None);
        let mut marker = level.pattern.trim().to_owned();
        for (index, above) in list.levels.iter().enumerate().take(depth + 1) {
            let numerals = match above.numerals {
                Numerals::TwoDigits => Numerals::TwoDigits,
                _ if level.is_legal => Numerals::Digits,
                numerals => numerals,
            };
            let count = *counts[index].get_or_insert(above.start);
            marker = marker.replace(&format!("%{}", index + 1), &numerals.write(count));
        }
        Some((depth, if marker.len() > MAX_MARKER_BYTES { BULLET.into() } else { marker }))
    }
}

fn read_list<'a>(list: Element<'a>, definition: &'a str, mut levels: Levels<'a>) -> List<'a> {
    let mut restarts = [false; LEVELS];
    for change in list.children_named("lvlOverride") {
        let depth = depth_of(change);
        if let Some(level) = change.child("lvl") {
            levels[depth] = read_level(level);
        }
        if let Some(start) = change.number_of("startOverride") {
            (levels[depth].start, restarts[depth]) = (start, true);
        }
    }
    List { definition, levels, restarts }
}

fn read_level(level: Element<'_>) -> Level<'_> {
    let numerals = level.value_of("numFmt").unwrap_or_default();
    let pattern = level.value_of("lvlText").unwrap_or_default();
    // A blank bullet marks a further paragraph of the item before.
    let is_bullet = numerals == "bullet" && !pattern.trim().is_empty();
    Level {
        start: level.number_of("start").unwrap_or(1),
        numerals: Numerals::named(numerals),
        pattern: match numerals {
            _ if is_bullet || pattern.len() > MAX_MARKER_BYTES => BULLET,
            "none" if pattern.contains('%') => "",
            _ => pattern,
        },
        is_legal: level.child("isLgl").is_some(),
    }
}

fn depth_of(level: Element) -> usize {
    level.attribute("ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0).min(LEVELS - 1)
}
