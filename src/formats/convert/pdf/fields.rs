//! The fields of an interactive form (ISO 32000-1, §12.7). They are drawn after all of the page,
//! if at all, so each answer is moved into the line of its label.

use std::collections::BTreeMap;

use hayro_interpret::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro_interpret::kurbo::{Point, Rect, Vec2};

use super::line::{Place, TextLine};
use super::spelling;

/// This limit ends a chain of parents that comes back to itself.
const MAX_FIELD_DEPTH: usize = 16;
// The flags of a field.
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const COMB: u32 = 1 << 24;
/// The size of type that an answer is taken to have, in points.
const ANSWER_EM: f64 = 10.0;

/// The widget of a field: the box on a page that shows its value.
pub struct Widget<'a> {
    /// The widget and then its ancestors, from which it inherits.
    chain: Vec<Dict<'a>>,
    kind: Name<'a>,
    flags: u32,
}

impl<'a> Widget<'a> {
    /// `None` for another kind of annotation, and for a push button, which holds no answer.
    pub fn new(annotation: &Dict<'a>) -> Option<Self> {
        let chain = std::iter::successors(Some(annotation.clone()), |field| field.get("Parent"));
        let chain = Vec::from_iter(chain.take(MAX_FIELD_DEPTH));
        let kind = chain.iter().find_map(|field| field.get::<Name>("FT"))?;
        let flags = chain.iter().find_map(|field| field.get("Ff")).unwrap_or(0);
        Some(Self { chain, kind, flags }).filter(|_| flags & PUSH_BUTTON == 0)
    }

    /// The size of the dictionaries that were read, which many widgets may share.
    pub fn stored_bytes(&self) -> usize {
        self.chain.iter().map(|field| field.data().len()).sum()
    }

    pub fn is_tick(&self) -> bool {
        self.kind.as_str() == "Btn"
    }

    /// Whether a stored appearance says more than the value, as when it adds a currency. That of a
    /// tick is a dingbat, that of a list has all its options, and that of a comb is spaced out.
    pub fn is_best_as_drawn(&self) -> bool {
        matches!(self.kind.as_str(), "Tx" | "Sig") && self.flags & COMB == 0
    }

    pub fn value(&self) -> String {
        let value = self.chain.iter().find_map(|field| field.get::<Object>("V"));
        if self.is_tick() {
            let state = self.chain[0].get::<Name>("AS").or(value.and_then(Object::into_name));
            let is_on = state.is_some_and(|state| !matches!(state.as_str(), "Off" | ""));
            return if is_on { "[x]" } else { "[ ]" }.into();
        }
        let values = match value {
            _ if self.flags & PASSWORD != 0 => Vec::new(),
            Some(Object::Array(many)) => many.iter::<object::String>().collect(),
            Some(Object::String(one)) => vec![one],
            _ => Vec::new(),
        };
        // An option may be a pair of the value that is stored and the text that is shown.
        let options = self.chain.iter().find_map(|field| field.get::<Array>("Opt"));
        let mut shown = BTreeMap::new();
        for pair in options.unwrap_or_default().iter::<Object>().filter_map(Object::into_array) {
            let mut pair = pair.iter::<object::String>();
            shown.extend(pair.next().map(|stored| stored.as_bytes().to_vec()).zip(pair.next()));
        }
        let texts =
            values.iter().map(|value| shown.remove(value.as_bytes()).unwrap_or(value.clone()));
        Vec::from_iter(texts.map(|text| spelling::text_string(text.as_bytes()))).join(", ")
    }
}

/// What a field shows, and its box on the page.
pub struct Answer {
    pub text: String,
    pub area: Rect,
    pub is_tick: bool,
}

/// Puts each answer among the words of the nearest line in its row. If its row has none, it goes
/// after the nearest line above, which is then its label.
pub fn place(answers: Vec<Answer>, lines: &mut Vec<TextLine>) {
    // The answers that stand under each line, and at the end, those that are under none.
    let mut under = Vec::from_iter((0..=lines.len()).map(|_| Vec::<TextLine>::new()));
    for answer in answers {
        let Rect { x0, y0, y1, .. } = answer.area;
        let origin = Point::new(x0, y1.min(y0 + ANSWER_EM));
        let direction = Vec2::new(1.0, 0.0);
        let place = Place {
            origin,
            direction,
            width: answer.area.width(),
            em: ANSWER_EM,
            is_struck: false,
        };
        let own = TextLine::new(place, &answer.text);
        if let Some(index) = nearest_in_row(&answer, &own, lines) {
            insert(own, &mut lines[index]);
            continue;
        }
        let others = &mut under[nearest_above(&own, lines).unwrap_or(lines.len())];
        match others.last_mut() {
            Some(row) if (row.baseline - own.baseline).abs() < ANSWER_EM / 2.0 => insert(own, row),
            _ => others.push(own),
        }
    }
    let mut printed = std::mem::take(lines).into_iter();
    for answers in under {
        lines.extend(printed.next().into_iter().chain(answers));
    }
}

fn insert(answer: TextLine, line: &mut TextLine) {
    for mut word in answer.words {
        // A box may overlap its label a little, or lie over a blank that is drawn as a word.
        let reach = word.left.midpoint(word.right).min(word.left + line.em / 2.0);
        let index = line.words.iter().position(|other| other.left > reach);
        if let Some(next) = index.map(|index| &mut line.words[index]) {
            next.follows_space = true;
        }
        word.follows_space = true;
        line.words.insert(index.unwrap_or(line.words.len()), word);
    }
}

fn nearest_in_row(answer: &Answer, own: &TextLine, lines: &[TextLine]) -> Option<usize> {
    let Rect { y0, y1, .. } = answer.area;
    let in_row = lines.iter().enumerate().filter(|(_, line)| {
        line.is_parallel(own) && (y0..=y1).contains(&(line.baseline - line.em / 3.0))
    });
    // A tick's label may be on either side. Another field's label comes first.
    let rank = |line: &TextLine| {
        let distance = gap(line, own) + (line.baseline - own.baseline).abs();
        (!answer.is_tick && line.left > own.left, distance as u32)
    };
    in_row.min_by_key(|(_, line)| rank(line)).map(|(index, _)| index)
}

fn nearest_above(own: &TextLine, lines: &[TextLine]) -> Option<usize> {
    let lines = lines.iter().enumerate();
    let above = lines.filter(|(_, line)| line.is_parallel(own) && line.baseline < own.baseline);
    let nearest =
        above.min_by_key(|(_, line)| (gap(line, own) + own.baseline - line.baseline) as u32);
    nearest.map(|(index, _)| index)
}

/// How far apart two lines are along their direction.
fn gap(one: &TextLine, other: &TextLine) -> f64 {
    (one.left - other.right).max(other.left - one.right).max(0.0)
}
