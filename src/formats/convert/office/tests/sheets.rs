use super::*;

/// From each sheet's name and rows. Style 1 is a date, 2 a time and 3 a duration.
pub fn entries(sheets: &[(&str, &str)]) -> Vec<(String, String)> {
    let styles = r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/>
        <xf numFmtId="46"/></cellXfs></styleSheet>"#;
    let (mut list, mut stored) = (String::new(), Vec::new());
    for (index, (name, rows)) in sheets.iter().enumerate() {
        let entry = format!("worksheets/sheet{index}.xml");
        list += &format!(r#"<sheet name="{name}" r:id="{entry}"/>"#);
        stored.push((entry, format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    let mut others = vec![("styles", "styles.xml", styles)];
    others.extend(stored.iter().map(|(entry, xml)| ("worksheet", entry.as_str(), xml.as_str())));
    package("xl/workbook.xml", &format!("<workbook><sheets>{list}</sheets></workbook>"), &others)
}

fn shown(rows: &str) -> String {
    text(&archive(&entries(&[("A", rows)]))).strip_prefix("[sheet A]\n").unwrap().into()
}

fn ones(places: &[&str]) -> String {
    places.iter().map(|place| format!(r#"<row><c r="{place}"><v>1</v></c></row>"#)).collect()
}

#[test]
fn values_are_written_as_a_reader_sees_them() {
    for (cell, expected) in [
        ("<c><v>0.30000000000000004</v></c>", "0.3"),
        ("<c><v>4111111111111111</v></c>", "4111111111111111"),
        ("<c><v>1.5e300</v></c>", "1.5e300"),
        (r#"<c s="1"><v>45352</v></c>"#, "2024-03-01"),
        (r#"<c s="1"><v>45352.99999999999</v></c>"#, "2024-03-02"),
        (r#"<c s="1"><v>1e18</v></c>"#, "1000000000000000000"),
        (r#"<c s="2"><v>0.75</v></c>"#, "18:00:00"),
        (r#"<c s="3"><v>1.5</v></c>"#, "36:00:00"),
        (r#"<c t="str"><f>A2</f><v>a_x0009_b_x005F_x0041__x</v></c>"#, "a\tb_x0041__x"),
        ("<c><f>SUM(A2,A3)</f></c>", "\"=SUM(A2,A3)\""),
        ("<c t=\"inlineStr\"><is><t>a\n[sheet B]</t></is></c>", "\"a\n\\[sheet B]\""),
    ] {
        assert_eq!(shown(&format!("<row>{cell}</row>")), format!("{expected}\n"), "{cell}");
    }
}

#[test]
fn cells_keep_their_places() {
    assert_eq!(shown(&ones(&["B2", "A3", "C3", "A4"])), ",,\n,1,\n1,,1\n1,,\n");
}

#[test]
fn one_far_away_cell_costs_one_row() {
    let expected = format!("1\n[rows 2-1048575 are empty]\n{}1\n", ",".repeat(16_383));
    assert_eq!(shown(&ones(&["A1", "XFD1048576"])), expected);
}

#[test]
fn a_sheet_is_named_exactly_or_loosely() {
    let one = ones(&["A1"]);
    let converted =
        converted(&archive(&entries(&[("Q1 Sales", &one), ("Empty", ""), ("売上 (2)", &one)])));
    for name in ["Q1 Sales", "Q1%20Sales", "q1-sales"] {
        assert_eq!(part(&converted, name), "[sheet Q1 Sales]\n1\n", "{name}");
    }
    let advice =
        "has no such part, but 3 sheets. Name one, as in #Q1%20Sales, #Empty, #売上%20(2%29";
    assert_eq!(part(&converted, "Q2"), advice);
}

#[test]
fn a_shared_formula_without_a_value_is_moved_to_its_cell() {
    let rows = r#"<row><c><f t="shared" si="0">B1*2</f></c></row><row><c><f t="shared" si="0"/></c></row>"#;
    assert_eq!(shown(rows), "=B1*2\n=B2*2\n");
}

#[test]
fn a_damaged_sheet_costs_only_itself() {
    let one = ones(&["A1"]);
    let mut bytes = archive(&entries(&[("A", "<row><c><v>989304</v></c></row>"), ("B", &one)]));
    let digit = memchr::memmem::find(&bytes, b"989304").unwrap();
    bytes[digit] ^= 1;
    assert_eq!(text(&bytes), "[sheet A]\n[damaged, and could not be read]\n\n[sheet B]\n1\n");
}

#[test]
fn every_cell_of_an_uncalculated_array_formula_gives_the_formula() {
    let rows = r#"<row><c><f t="array" ref="A1:A2">C1:C2*2</f></c></row>
        <row><c><v>0</v></c><c><v>0</v></c></row>"#;
    assert_eq!(shown(rows), "=C1:C2*2,\n=C1:C2*2,0\n");
}

/// A workbook whose one sheet has `rest` after its `rows`.
fn with_rest(rows: &str, rest: &str) -> Vec<u8> {
    archive(&entries(&[("A", &format!("{rows}</sheetData>{rest}<sheetData>"))]))
}

fn cell(place: &str, text: &str) -> String {
    format!(r#"<row><c r="{place}" t="str"><v>{text}</v></c></row>"#)
}

#[test]
fn a_merged_cell_stands_once_in_each_row_with_other_content() {
    let rows = cell("A1", "N, W") + &cell("D1", "end") + &ones(&["C2", "C4", "C5"]);
    let merged = r#"<mergeCells><mergeCell ref="D1:D2"/><mergeCell ref="A1:B4"/></mergeCells>"#;
    let expected = "[sheet A]\n\"N, W\",,,end\n\"N, W\",,1,end\n,,,\n\"N, W\",,1,\n,,1,\n";
    assert_eq!(text(&with_rest(&rows, merged)), expected);
}

#[test]
fn repeating_a_merged_cell_has_a_limit() {
    let rows = cell("A1", &"x".repeat(1 << 20)) + &"<row><c/><c><v>1</v></c></row>".repeat(200);
    let merged = r#"<mergeCells><mergeCell ref="A1:A1048576"/></mergeCells>"#;
    assert_eq!(refusal(&with_rest(&rows, merged)), ConvertError::TooLarge);
}

#[test]
fn an_embedded_object_leaves_one_mark() {
    let object = r#"<oleObject progId="Equation.3"/>"#;
    let forms = format!("<Choice>{object}</Choice><Fallback>{object}</Fallback>");
    let objects = format!("<oleObjects><AlternateContent>{forms}</AlternateContent></oleObjects>");
    let expected = "[sheet A]\n1\n[an equation, not converted]\n";
    assert_eq!(text(&with_rest(&ones(&["A1"]), &objects)), expected);
}
