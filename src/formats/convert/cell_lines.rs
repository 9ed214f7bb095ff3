//! Which lines of a notebook's JSON each cell takes, since a diff or a search speaks of those.

use crate::base::lines::Lines;

/// The lines of each cell, in order. `json` is known to be a notebook's, so only its brackets and
/// strings need reading: serde gives no positions.
pub fn cell_lines(json: &str) -> Vec<Lines> {
    let (mut cells, mut line, mut depth) = (Vec::<Lines>::new(), 1, 0_usize);
    let (mut last_string, mut depth_of_cells) = ("", None);
    let mut bytes = json.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\n' => line += 1,
            b'"' => last_string = &json[at + 1..string_end(&mut bytes).unwrap_or(json.len())],
            b'[' | b'{' => {
                // Format 3 has its cells in a list of worksheets.
                let is_list_of_cells = byte == b'[' && last_string == "cells";
                if depth_of_cells == Some(depth) {
                    cells.push(Lines::one(line));
                } else if depth_of_cells.is_none() && is_list_of_cells && matches!(depth, 1 | 3) {
                    depth_of_cells = Some(depth + 1);
                }
                depth += 1;
            }
            b']' | b'}' => {
                depth_of_cells.take_if(|of_cells| *of_cells == depth);
                depth = depth.saturating_sub(1);
                if let Some(cell) = cells.last_mut().filter(|_| depth_of_cells == Some(depth)) {
                    cell.last = line;
                }
            }
            _ => {}
        }
    }
    cells
}

/// Reads up to the quote that closes a string, and returns its offset.
fn string_end(bytes: &mut impl Iterator<Item = (usize, u8)>) -> Option<usize> {
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at),
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_other_lists_of_cells_do_not_count() {
        let cells = "\"cells\": [\n{\"source\": \"}\\\"\\\\\",\n\"cells\": [{}]},\n{\n}\n]";
        let expected = [Lines { first: 2, last: 3 }, Lines { first: 4, last: 5 }];
        assert_eq!(
            cell_lines(&format!("{{\"metadata\": {{\"cells\": [{{}}]}}, {cells}}}")),
            expected
        );
        assert_eq!(cell_lines(&format!("{{\"worksheets\": [{{{cells}}}]}}")), expected);
    }
}
