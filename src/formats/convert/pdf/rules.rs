//! A rule is a thin level line. A PDF has no struck type: a word processor draws a rule through
//! the words, as a stroke or as a filled box.

use hayro_interpret::kurbo::Rect;

use super::line::{self, COLUMN_GAP, MIDDLE, TextLine};

/// A page with more rules is a map or a plot, and the rest are dropped.
pub const MAX_RULES: usize = 4096;
/// How far from the middle of small letters a rule strikes them, and how thick it is at most, in ems.
pub const STRIKE_REACH: f64 = 0.15;
/// The widest gap between the dashes of a line, in points.
const MAX_DASH_GAP: f64 = 4.0;
/// Lengths that differ by fewer points were meant to be equal.
const ROUNDING: f64 = 0.1;

/// Finds the rules among the paths of a program.
#[derive(Default)]
pub struct RuleFinder {
    /// The bounds of the subpath that is being built.
    open: Option<Rect>,
    /// The flat subpaths before it, which are yet to be painted.
    flat: Vec<Rect>,
    count: usize,
}

impl RuleFinder {
    /// Takes in an instruction, and gives those that stroke the rules which it paints.
    pub fn read(&mut self, operator: &[u8], operands: &[u8]) -> String {
        let numbers = operands.split(|&byte| byte == b' ');
        let mut numbers = numbers.map_while(|it| str::from_utf8(it).ok()?.parse::<f64>().ok());
        let mut point = || numbers.next().zip(numbers.next());
        match operator {
            b"m" => self.start(point().map(|at| Rect::from_points(at, at))),
            b"re" => {
                self.start(point().zip(point()).map(|(at, size)| Rect::from_origin_size(at, size)))
            }
            b"l" => self.open = self.open.zip(point()).map(|(bounds, to)| bounds.union_pt(to)),
            b"c" | b"v" | b"y" => self.open = None,
            b"n" => (self.open, self.flat) = (None, Vec::new()),
            b"S" | b"s" | b"f" | b"F" | b"f*" | b"B" | b"B*" | b"b" | b"b*" => {
                self.start(None);
                let stroke =
                    |it: Rect| format!("{} {} {} {} re S ", it.x0, it.y0, it.width(), it.height());
                return self.flat.drain(..).map(stroke).collect();
            }
            _ => {}
        }
        String::new()
    }

    fn start(&mut self, next: Option<Rect>) {
        let ended = std::mem::replace(&mut self.open, next);
        if let Some(bounds) = ended.filter(|it| it.is_finite() && it.width() > 2.0 * it.height())
            && self.count < MAX_RULES
        {
            self.flat.push(bounds);
            self.count += 1;
        }
    }
}

/// `rules`, with each series of equal pieces as one: the dashes of a line, the strips of a gradient.
pub fn joined(rules: &[Rect]) -> Vec<Rect> {
    let series = rules.chunk_by(|a, b| {
        (a.size() - b.size()).to_vec2().length() < ROUNDING
            && a.inflate(MAX_DASH_GAP, ROUNDING).overlaps(*b)
    });
    series.filter_map(|pieces| pieces.iter().copied().reduce(|a, b| a.union(b))).collect()
}

/// Whether `rule` runs through words of `line` and ends with them, unlike the lines of a grid
/// or the bar across a plot's symbol.
pub fn strikes(rule: Rect, line: &TextLine) -> bool {
    let reach = STRIKE_REACH * line.em;
    line.direction.x > 0.999
        && rule.height() < reach
        && (line.baseline - MIDDLE * line.em - rule.center().y).abs() < reach
        && line.split(COLUMN_GAP).any(|words| {
            let (left, right) = line::extent(words);
            left - line.em < rule.x0
                && rule.x1 < right + line.em
                && words.iter().any(|word| word.text.contains(char::is_alphanumeric))
        })
}
