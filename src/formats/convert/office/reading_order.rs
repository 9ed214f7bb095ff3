//! Puts the shapes of a slide in reading order, by a recursive XY-cut: the slide is divided along
//! the empty strips between its shapes, into rows and columns, and each of those in turn.

use std::rc::Rc;

use super::xml::Element;
use crate::formats::convert::prose::table_row;

/// Ordering takes cubic time at worst. A slide with more shapes is a map, with no order to find.
const MAX_ORDERED_SHAPES: usize = 100;
/// Boxes are larger than their text and often overlap, so this share of each side does not count.
const MARGIN: f64 = 0.1;
/// Columns of text are about as wide as each other, unlike an icon and its caption.
const MAX_WIDTH_RATIO: f64 = 1.5;
const ACROSS: usize = 0;
const DOWN: usize = 1;

/// The start and the end of a shape, across and down.
#[derive(Clone, Copy)]
pub struct Bounds([(f64, f64); 2]);

impl Bounds {
    /// The place that a shape states for itself, in the coordinates of its group.
    pub fn of(shape: Element) -> Option<Self> {
        let properties = shape.child("spPr").or(shape.child("grpSpPr")).unwrap_or(shape);
        let transform = properties.child("xfrm")?;
        let number = |name, axis| transform.child(name)?.attribute(axis)?.parse::<i64>().ok();
        let extent = |axis, size| {
            let (start, length) = (number("off", axis)? as f64, number("ext", size)? as f64);
            Some((start + MARGIN * length, start + (1.0 - MARGIN) * length))
        };
        Some(Self([extent("x", "cx")?, extent("y", "cy")?]))
    }

    fn encloses(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| own.0 < other.0 && other.1 < own.1)
    }
}

#[derive(Clone)]
pub struct Placed {
    /// The shape's place in the order of creation.
    pub index: usize,
    pub bounds: Bounds,
    pub text: Rc<str>,
}

impl Placed {
    fn is_list(&self) -> bool {
        self.text.starts_with("- ") || self.text.contains('\n')
    }

    /// Whether the shape may name its row, as a label or a numbered step does.
    fn may_lead_row(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit()) || !self.is_list()
    }
}

/// The texts of `shapes` in reading order.
pub fn reading_order(mut shapes: Vec<Placed>) -> Vec<String> {
    if shapes.len() > MAX_ORDERED_SHAPES {
        return shapes.iter().map(|shape| shape.text.to_string()).collect();
    }
    // A panel or a backdrop would leave no strip to cut along, so only its top edge counts.
    let all = shapes.clone();
    for Placed { bounds, .. } in &mut shapes {
        if all.iter().any(|other| bounds.encloses(other.bounds)) {
            bounds.0[DOWN].1 = bounds.0[DOWN].0;
        }
    }
    let mut order = Vec::new();
    add_in_order(shapes, &mut order);
    order
}

fn add_in_order(shapes: Vec<Placed>, order: &mut Vec<String>) {
    let (rows, columns) = (cut(&shapes, DOWN), cut(&shapes, ACROSS));
    let pieces = match (rows.len(), columns.len()) {
        (..=1, ..=1) => return order.extend(rows.iter().flatten().map(|it| it.text.to_string())),
        (1, _) => columns,
        (_, 1) => with_columns_joined(rows),
        _ if is_read_by_column(&rows, &columns) => columns,
        _ => match table(&rows, &columns) {
            Some(table) => return order.push(table),
            None => rows,
        },
    };
    for piece in pieces {
        add_in_order(piece, order);
    }
}

/// Divides `shapes` at every empty strip that crosses `axis`.
fn cut(shapes: &[Placed], axis: usize) -> Vec<Vec<Placed>> {
    let mut shapes = shapes.to_vec();
    shapes.sort_by(|a, b| a.bounds.0[axis].0.total_cmp(&b.bounds.0[axis].0));
    let (mut pieces, mut reach) = (Vec::<Vec<Placed>>::new(), f64::NEG_INFINITY);
    for shape in shapes {
        let (start, end) = shape.bounds.0[axis];
        match pieces.last_mut() {
            Some(piece) if start <= reach => piece.push(shape),
            _ => pieces.push(vec![shape]),
        }
        reach = reach.max(end);
    }
    pieces
}

/// Joins the rows that share columns, between the shapes that span those columns.
fn with_columns_joined(rows: Vec<Vec<Placed>>) -> Vec<Vec<Placed>> {
    let has_columns = |shapes: &[Placed]| cut(shapes, ACROSS).len() > 1;
    let mut joined: Vec<Vec<Placed>> = Vec::new();
    for row in rows {
        match joined.last_mut() {
            Some(above) if has_columns(above) && has_columns(&[&above[..], &row].concat()) => {
                above.extend(row);
            }
            _ => joined.push(row),
        }
    }
    joined
}

/// A grid can be read either way. It goes by column if it has lists under a row of headings, if it
/// was made so, since an author finishes one thought first, or if its columns are of several lines.
fn is_read_by_column(rows: &[Vec<Placed>], columns: &[Vec<Placed>]) -> bool {
    let is_headed = !rows[0].iter().any(Placed::is_list) && rows[1].iter().all(Placed::is_list);
    let [first, second] = [&columns[0], &columns[1]].map(|column| {
        column.iter().map(|it| it.bounds.0[ACROSS].1 - it.bounds.0[ACROSS].0).fold(0.0, f64::max)
    });
    let is_running_text = !columns[0].iter().all(Placed::may_lead_row)
        && first.max(second) <= MAX_WIDTH_RATIO * first.min(second);
    is_headed || is_running_text || interruptions(columns) <= interruptions(rows)
}

/// A grid of single paragraphs as a table, which reads right both across and down.
fn table(rows: &[Vec<Placed>], columns: &[Vec<Placed>]) -> Option<String> {
    let mut lines = Vec::new();
    for row in rows {
        let mut cells = vec![String::new(); columns.len()];
        for shape in row {
            let column =
                columns.iter().position(|all| all.iter().any(|it| it.index == shape.index))?;
            if shape.is_list() || !cells[column].is_empty() {
                return None;
            }
            cells[column] = shape.text.to_string();
        }
        lines.extend(table_row(&cells));
    }
    Some(lines.join("\n"))
}

/// How often the order of creation comes back to a piece that it had left.
fn interruptions(pieces: &[Vec<Placed>]) -> usize {
    let mut created = Vec::new();
    for (number, piece) in pieces.iter().enumerate() {
        created.extend(piece.iter().map(|shape| (shape.index, number)));
    }
    created.sort_unstable();
    created.chunk_by(|a, b| a.1 == b.1).count() - pieces.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each shape is its left, top, width and text. It is one unit high.
    fn order(shapes: &[(u8, u8, u8, &str)]) -> Vec<String> {
        let placed = shapes.iter().enumerate().map(|(index, &(left, top, width, text))| {
            let (left, top) = (f64::from(left), f64::from(top));
            let bounds = Bounds([(left, left + f64::from(width)), (top, top + 1.0)]);
            Placed { index, bounds, text: text.into() }
        });
        reading_order(placed.collect())
    }

    fn made_by_row([a, b, c, d]: [&str; 4]) -> Vec<String> {
        order(&[(0, 0, 4, a), (5, 0, 4, b), (0, 2, 4, c), (5, 2, 4, d)])
    }

    #[test]
    fn labels_are_a_table_unless_they_were_made_by_column() {
        assert_eq!(made_by_row(["Keep", "Sell", "Piano", "Van"]), ["Keep | Sell\nPiano | Van"]);
        let by_column = [(5, 0, 4, "c"), (5, 2, 4, "d"), (0, 0, 4, "a"), (0, 2, 4, "b")];
        assert_eq!(order(&by_column), ["a", "b", "c", "d"]);
    }

    #[test]
    fn running_text_goes_by_column_however_it_was_made() {
        let [a, b, c, d] = ["a\na", "b\nb", "c\nc", "d\nd"];
        assert_eq!(made_by_row([a, b, c, d]), [a, c, b, d]);
        assert_eq!(made_by_row(["Keep", "Sell", c, d]), ["Keep", c, "Sell", d]);
    }

    #[test]
    fn a_long_question_stays_beside_its_answer() {
        let long = "Why does the nightly import fail on the first of each month?";
        let expected = format!("{long} | No partition\nIs data lost? | No");
        assert_eq!(made_by_row([long, "No partition", "Is data lost?", "No"]), [expected]);
    }

    #[test]
    fn labelled_lists_and_numbered_steps_go_by_row() {
        for texts in [["Keep", "- a", "Sell", "- b"], ["1\na", "2\nb", "3\nc", "4\nd"]] {
            assert_eq!(made_by_row(texts), texts);
        }
    }

    #[test]
    fn columns_are_found_between_shapes_that_span_them() {
        let left = [(0, 8, 9, "g"), (0, 2, 4, "b"), (0, 4, 4, "c")];
        let rest = [(5, 2, 4, "e"), (5, 4, 4, "f"), (0, 0, 9, "a"), (0, 6, 4, "d")];
        assert_eq!(order(&[&left[..], &rest].concat()).concat(), "abcdefg");
    }
}
