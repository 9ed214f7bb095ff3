use super::*;

const LEFT: &str = "The kiln is lit at\ndusk, and it burns\nall night until the\ncones have bent.";
const RIGHT: &str = "It then cools for a\nday, with the door\nshut against wind.";

/// The lines of columns at their left and top, drawn row by row.
fn across(columns: &[(u32, u32, &str)]) -> String {
    let mut program = String::new();
    for row in 0..8 {
        for &(x, y, text) in columns {
            program.extend(text.lines().nth(row as usize).map(|line| at(x, y - 12 * row, line)));
        }
    }
    program
}

#[test]
fn prose_goes_by_column_however_its_rows_were_drawn() {
    for columns in [
        [(50, 700, LEFT), (300, 700, RIGHT)],
        [(50, 700, LEFT), (174, 700, RIGHT)],
        [(50, 700, LEFT), (300, 693, RIGHT)],
        [(300, 700, RIGHT), (50, 700, LEFT)],
    ] {
        assert_eq!(shown(across(&columns)), format!("{LEFT}\n\n{RIGHT}\n"), "{columns:?}");
    }
}

#[test]
fn three_columns_stay_between_a_title_and_a_page_number() {
    let title = "A title that is wide enough for all three columns";
    let columns = across(&[(50, 700, LEFT), (200, 700, RIGHT), (350, 700, LEFT)]);
    let expected = format!("{title}\n\n{LEFT}\n\n{RIGHT}\n\n{LEFT}\n\n7\n");
    assert_eq!(shown(at(50, 724, title) + &columns + &at(50, 640, "7")), expected);
}

#[test]
fn a_table_of_long_cells_keeps_its_rows() {
    for (left, right) in [
        ("The glaze has run.\nThe pot is cracked.\nThe foot is stuck.", RIGHT),
        ("Glaze runs, or drips\nPot cracks in half\nFoot sticks to shelf", RIGHT),
        (
            "the glaze has run\nthe pot is cracked\nthe foot is stuck",
            "put on less of it\ndry it for longer\nwax it next time",
        ),
        ("inverse.gaussian\nlogistic.growth\nnegative.binomial", RIGHT),
        ("pot -f a\npot --fire a --cone 6\npot -g a", RIGHT),
    ] {
        let rows =
            left.lines().zip(right.lines()).map(|(left, right)| format!("{left}  {right}\n"));
        assert_eq!(shown(across(&[(50, 700, left), (300, 700, right)])), String::from_iter(rows));
    }
}
