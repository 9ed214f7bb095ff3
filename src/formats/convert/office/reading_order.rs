//! Puts the shapes of a slide in reading order, by a recursive XY-cut: the slide is divided along
//! the empty strips between its shapes, into rows and columns, and each of those in turn.

use super::xml::Element;

/// Ordering takes cubic time at worst. A slide with more shapes is a map, with no order to find.
const MAX_ORDERED_SHAPES: usize = 100;
/// Boxes are larger than their text and often overlap, so this share of each side does not count.
const MARGIN: f64 = 0.1;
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

#[derive(Clone, Copy)]
pub struct Placed {
    /// The shape's place in the order of creation.
    pub index: usize,
    pub bounds: Bounds,
    /// Whether the shape has a bullet or several lines, unlike a heading or a label.
    pub is_list: bool,
}

/// The indices of `shapes` in reading order.
pub fn reading_order(mut shapes: Vec<Placed>) -> Vec<usize> {
    if shapes.len() > MAX_ORDERED_SHAPES {
        return shapes.iter().map(|shape| shape.index).collect();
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

fn add_in_order(shapes: Vec<Placed>, order: &mut Vec<usize>) {
    let (rows, columns) = (cut(&shapes, DOWN), cut(&shapes, ACROSS));
    let pieces = match (rows.len(), columns.len()) {
        (..=1, ..=1) => return order.extend(rows.iter().flatten().map(|shape| shape.index)),
        (1, _) => columns,
        (_, 1) => with_columns_joined(rows),
        _ if is_read_by_column(&rows, &columns) => columns,
        _ => rows,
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

/// A grid can be read either way. Lists under a row of headings go by column. Otherwise the way
/// wins that is closer to the order of creation, since an author finishes one thought first.
fn is_read_by_column(rows: &[Vec<Placed>], columns: &[Vec<Placed>]) -> bool {
    let is_list = |shape: &Placed| shape.is_list;
    let is_headed = !rows[0].iter().any(is_list) && rows[1].iter().all(is_list);
    is_headed || interruptions(columns) <= interruptions(rows)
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

    /// Each shape is its left, top and width. It is one unit high.
    fn order(shapes: &[(u8, u8, u8)]) -> Vec<usize> {
        let placed = shapes.iter().enumerate().map(|(index, &(left, top, width))| {
            let (left, top) = (f64::from(left), f64::from(top));
            let bounds = Bounds([(left, left + f64::from(width)), (top, top + 1.0)]);
            Placed { index, bounds, is_list: false }
        });
        reading_order(placed.collect())
    }

    #[test]
    fn a_grid_is_read_as_it_was_made() {
        assert_eq!(order(&[(0, 0, 4), (5, 0, 4), (0, 2, 4), (5, 2, 4)]), [0, 1, 2, 3]);
        assert_eq!(order(&[(5, 0, 4), (5, 2, 4), (0, 0, 4), (0, 2, 4)]), [2, 3, 0, 1]);
    }

    #[test]
    fn columns_are_found_between_shapes_that_span_them() {
        let shapes = [(0, 8, 9), (0, 2, 4), (0, 4, 4), (5, 2, 4), (5, 4, 4), (0, 0, 9), (0, 6, 4)];
        assert_eq!(order(&shapes), [5, 1, 2, 6, 3, 4, 0]);
    }
}
