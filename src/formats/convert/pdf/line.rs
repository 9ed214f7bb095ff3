//! A line is the glyphs on one baseline, gathered into words that know their places.

use std::ops::Range;

use hayro_interpret::kurbo::{Point, Vec2};

use super::spelling;
use crate::formats::convert::prose::{Effect, Phrase};

// Distances in ems.
/// A baseline that moves further starts a new line. Scripts move less.
const NEW_LINE_SHIFT: f64 = 0.6;
/// A baseline further below the last starts a new block.
const BLOCK_SHIFT: f64 = 1.6;
/// A wider gap is a space. Kerning is narrower.
const SPACE_GAP: f64 = 0.13;
/// A wider gap may part the cells of a table, at its tightest.
pub const CELL_GAP: f64 = 0.8;
/// A wider gap is no space of running text, and is written as two spaces.
pub const COLUMN_GAP: f64 = 1.5;
/// How far above the baseline the middle of small letters is.
pub const MIDDLE: f64 = 0.3;
/// How far above the baseline a superscript stands at least, and how far below it a subscript.
const MIN_RISE: f64 = 0.2;
const MIN_DROP: f64 = 0.1;
/// A small glyph that reaches further back is part of a logo, like the A of LaTeX, or an index.
const MAX_SCRIPT_OVERLAP: f64 = 0.15;
/// The sizes of a script, in ems of its text. The text beside a drop cap is smaller still.
const SCRIPT_SIZES: Range<f64> = 0.45..0.9;

pub const SEPARATOR: &str = "  ";

/// Where a glyph stands on the page.
#[derive(Clone, Copy)]
pub struct Place {
    pub origin: Point,
    pub direction: Vec2,
    pub width: f64,
    pub em: f64,
    pub is_struck: bool,
}

impl Place {
    pub fn middle(self) -> Point {
        self.origin + self.direction * self.width / 2.0
            - self.direction.turn_90() * MIDDLE * self.em
    }

    /// The glyph's origin in the coordinates of a line that runs in `direction`.
    fn turned(self, direction: Vec2) -> Point {
        Point::new(direction.dot(self.origin.to_vec2()), direction.cross(self.origin.to_vec2()))
    }
}

/// A line's coordinates are turned with it: x runs along the line, y across and down.
pub struct TextLine {
    /// The words in the order of drawing.
    pub words: Vec<Word>,
    /// The words as they are written out, once the layout has joined them.
    pub text: String,
    /// The direction of writing, as a unit vector on the page.
    pub direction: Vec2,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub em: f64,
    /// The size and the baseline of the last text that was no script.
    body: Type,
    is_space_due: bool,
}

/// Glyphs with no space between them, and all set alike.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub follows_space: bool,
    pub effect: Effect,
    is_struck: bool,
}

#[derive(Clone, Copy)]
struct Type {
    em: f64,
    baseline: f64,
}

impl Type {
    /// Whether this type is a superscript or a subscript beside `body`.
    fn effect_beside(self, body: Self) -> Effect {
        match (body.baseline - self.baseline) / body.em {
            _ if !SCRIPT_SIZES.contains(&(self.em / body.em)) => Effect::None,
            rise if rise > MIN_RISE => Effect::Raised,
            rise if rise < -MIN_DROP => Effect::Lowered,
            _ => Effect::None,
        }
    }
}

impl TextLine {
    pub fn new(place: Place, text: &str) -> Self {
        let Place { direction, width, em, .. } = place;
        let Point { x: left, y: baseline } = place.turned(direction);
        let mut line = Self {
            words: Vec::new(),
            text: String::new(),
            direction,
            left,
            right: left + width,
            baseline,
            em,
            body: Type { em, baseline },
            is_space_due: false,
        };
        line.push(place, text);
        line
    }

    /// Adds a glyph that was drawn after `last`, unless it belongs to another line.
    pub fn continue_with(&mut self, last: Place, place: Place, text: &str) -> bool {
        let (from, to) = (last.turned(self.direction), place.turned(self.direction));
        let em = last.em.max(place.em);
        // From a raised glyph to a lowered one is further than from the line to either.
        let shift = (to.y - from.y).abs().min((to.y - self.baseline).abs());
        if place.direction.dot(last.direction) < 0.9 || shift > NEW_LINE_SHIFT * em {
            return false;
        }
        let gap = (to.x - from.x - last.width) / em;
        let gap_behind = (from.x - to.x - place.width) / em;
        let overlaps = gap.max(gap_behind) * em < -0.5 * last.width.min(place.width);
        if let Some(word) = self.words.last_mut().filter(|_| !self.is_space_due) {
            if overlaps && spelling::combine_accent(&mut word.text, text) {
                word.right = word.right.max(to.x + place.width);
                self.right = self.right.max(word.right);
                return true;
            }
            self.is_space_due =
                gap.max(gap_behind) > SPACE_GAP && !spelling::needs_no_space(&word.text, text, gap);
        }
        if gap_behind > COLUMN_GAP {
            return false;
        }
        self.push(place, text);
        (self.left, self.right) = (self.left.min(to.x), self.right.max(to.x + place.width));
        if place.em > self.em {
            (self.em, self.baseline) = (place.em, to.y);
        }
        true
    }

    fn push(&mut self, place: Place, text: &str) {
        let is_blank = |c: char| c.is_whitespace() || c.is_control();
        let (Point { x: left, y: baseline }, ink) =
            (place.turned(self.direction), text.trim_matches(is_blank));
        self.is_space_due |= text.starts_with(is_blank);
        if ink.is_empty() {
            // A glyph with no text at all is the rest of the one before.
            if let Some(word) = self.words.last_mut().filter(|_| !self.is_space_due) {
                word.right = word.right.max(left + place.width);
            }
            return;
        }
        let effect = self.effect_of(Type { em: place.em, baseline }, left);
        let follows_space = std::mem::replace(&mut self.is_space_due, text.ends_with(is_blank));
        let (text, is_struck) = (String::new(), place.is_struck);
        let is_alike = |word: &Word| word.effect == effect && word.is_struck == is_struck;
        if follows_space || !self.words.last().is_some_and(is_alike) {
            self.words.push(Word { text, left, right: left, follows_space, effect, is_struck });
        }
        if let Some(word) = self.words.last_mut() {
            spelling::push_glyph(&mut word.text, ink);
            (word.left, word.right) = (word.left.min(left), word.right.max(left + place.width));
        }
    }

    /// Whether the next glyph, in `next` type at `left`, is a script.
    fn effect_of(&mut self, next: Type, left: f64) -> Effect {
        let mut effect = Effect::None;
        if let Some(word) = self.words.last() {
            let gap = (left - word.right) / self.body.em.max(next.em);
            if gap < CELL_GAP && (gap > -MAX_SCRIPT_OVERLAP || word.effect != Effect::None) {
                effect = next.effect_beside(self.body);
            }
        }
        // A line may start with a script, such as a footnote's number, which shows only now.
        if let [first] = &mut self.words[..]
            && left - first.right < CELL_GAP * next.em
            && self.body.effect_beside(next) == Effect::Raised
        {
            first.effect = Effect::Raised;
        }
        if effect == Effect::None {
            self.body = next;
        }
        effect
    }

    /// The runs of words between the gaps that are wider than `ems`.
    pub fn split(&self, ems: f64) -> impl Iterator<Item = &[Word]> {
        let widest = ems * self.em;
        self.words
            .chunk_by(move |word, next| !next.follows_space || next.left - word.right <= widest)
    }

    pub fn joined(&self) -> String {
        Vec::from_iter(self.split(COLUMN_GAP).map(joined)).join(SEPARATOR)
    }

    /// A line of the words that start within `range`, if there are any.
    pub fn part(&self, range: Range<f64>) -> Option<Self> {
        let words =
            Vec::from_iter(self.words.iter().filter(|it| range.contains(&it.left)).cloned());
        let (left, right) = extent(&words);
        Some(Self { words, text: String::new(), left, right, ..*self }).filter(|_| left <= right)
    }

    /// Where the middle of one of its words is on the page.
    pub fn middle_of(&self, word: &Word) -> Point {
        let (along, down) = (word.left.midpoint(word.right), self.baseline - MIDDLE * self.em);
        (self.direction * along + self.direction.turn_90() * down).to_point()
    }

    /// Whether `next` follows this line as those of a paragraph do.
    pub fn is_followed_by(&self, next: &Self) -> bool {
        let shift = (next.baseline - self.baseline) / self.em.min(next.em);
        self.is_parallel(next) && (-0.5..BLOCK_SHIFT).contains(&shift)
    }

    pub fn is_parallel(&self, other: &Self) -> bool {
        self.direction.dot(other.direction) > 0.999
    }
}

/// The left and the right end of `words`.
pub fn extent(words: &[Word]) -> (f64, f64) {
    let none = (f64::INFINITY, f64::NEG_INFINITY);
    words.iter().fold(none, |(left, right), word| (left.min(word.left), right.max(word.right)))
}

/// The text of `words`, with those marked that are scripts or are struck.
pub fn joined(words: &[Word]) -> String {
    let mut phrase = Phrase::default();
    let mut last_effect = None;
    for word in words {
        // A lowered number may join another. Lowered letters read well enough unmarked.
        let is_number = || word.text.bytes().all(|byte| byte.is_ascii_digit());
        let effect = match word.effect {
            Effect::Raised if word.is_struck => Effect::StruckRaised,
            _ if word.is_struck => Effect::Struck,
            Effect::Lowered if !is_number() => Effect::None,
            effect => effect,
        };
        if let Some(last) = last_effect.replace(effect).filter(|_| word.follows_space) {
            phrase.push(if last == effect { effect } else { Effect::None }, " ");
        }
        phrase.push(effect, &word.text);
    }
    phrase.finish()
}
