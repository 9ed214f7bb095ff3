use super::*;

/// The slides are stored in one order and shown in the reverse.
fn presentation(slides: &[&str]) -> Vec<u8> {
    let names: Vec<String> =
        (1..=slides.len()).rev().map(|number| format!("slide{number}.xml")).collect();
    let list: String =
        names.iter().map(|name| format!(r#"<sldId id="256" r:id="{name}"/>"#)).collect();
    let others: Vec<_> =
        names.iter().zip(slides).rev().map(|(name, &xml)| ("slide", name.as_str(), xml)).collect();
    archive(&package(
        "ppt/presentation.xml",
        &format!("<p><sldIdLst>{list}</sldIdLst></p>"),
        &others,
    ))
}

fn slide(attributes: &str, shapes: &str) -> String {
    format!("<sld {attributes}><cSld><spTree>{shapes}</spTree></cSld></sld>")
}

fn shape(placeholder: &str, paragraphs: &[(&str, &str)]) -> String {
    let mut xml = format!("<sp><nvSpPr><nvPr>{placeholder}</nvPr></nvSpPr><txBody>");
    for (properties, text) in paragraphs {
        xml += &format!("<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>");
    }
    xml + "</txBody></sp>"
}

#[test]
fn slides_come_in_the_order_shown_and_damage_costs_one() {
    let first = slide("", &shape("", &[("", "first")]));
    let last = slide(r#"show="0""#, &shape("", &[("", "last")]));
    let converted = converted(&presentation(&[&first, "<sld>", &last]));
    let damaged = "[slide 2]\n[damaged, and could not be read]\n";
    assert_eq!(
        converted.text,
        format!("[slide 1]\nfirst\n\n{damaged}\n[slide 3]\n[hidden by its author]\nlast\n")
    );
    assert_eq!(part(&converted, "slide=2"), damaged);
    assert_eq!(refusal(&presentation(&["<sld>"])), ConvertError::Damaged("its XML is broken"));
    assert_eq!(refusal(&presentation(&[&slide("", "")])), ConvertError::NoText);
}

#[test]
fn the_title_comes_first_and_the_footer_not_at_all() {
    let step = r#"<buAutoNum type="alphaLcParenR" startAt="2"/>"#;
    let shapes = [
        format!(
            "<grpSp>{}</grpSp>",
            shape("<ph/>", &[(step, "one"), (step, "two"), ("", "point")])
        ),
        shape(r#"<ph type="sldNum"/>"#, &[("", "7")]),
        r#"<pic><nvPicPr><cNvPr descr="A bowl"/></nvPicPr></pic>"#.into(),
        shape(r#"<ph type="title"/>"#, &[("", "Steps")]),
    ];
    let expected = "[slide 1]\n# Steps\n\nb) one\nc) two\n- point\n\n[picture: A bowl]\n";
    assert_eq!(text(&presentation(&[&slide("", &shapes.concat())])), expected);
}

fn text_body(text: &str) -> String {
    format!("<txBody><p><r><t>{text}</t></r></p></txBody>")
}

#[test]
fn a_merged_cell_stands_once_in_each_of_its_rows() {
    let [north, nails, bolts] = ["North", "nails", "bolts"].map(text_body);
    let rows = format!(
        r#"<tr><tc>{north}</tc><tc hMerge="1"/><tc>{nails}</tc></tr>
        <tr><tc vMerge="1"/><tc hMerge="1" vMerge="1"/><tc>{bolts}</tc></tr>"#
    );
    let table = format!(
        "<graphicFrame><graphic><graphicData><tbl>{rows}</tbl></graphicData></graphic></graphicFrame>"
    );
    let expected = "[slide 1]\nNorth | | nails\nNorth | | bolts\n";
    assert_eq!(text(&presentation(&[&slide("", &table)])), expected);
}

#[test]
fn comments_of_both_forms_follow_their_slide() {
    let [question, answer] = ["Why?", "Cost"].map(text_body);
    let comments = format!(
        "<cmLst><cm><text>Old</text></cm><cm><replyLst><reply>{answer}</reply></replyLst>{question}</cm></cmLst>"
    );
    let mut entries = package(
        "ppt/presentation.xml",
        r#"<p><sldIdLst><sldId r:id="s.xml"/></sldIdLst></p>"#,
        &[("slide", "s.xml", &slide("", &shape("", &[("", "Plan")]))), ("", "c.xml", &comments)],
    );
    entries.push(("ppt/_rels/s.xml.rels".into(), relationships(&[("comments", "c.xml")])));
    let expected = "[slide 1]\nPlan\n[comment: Old]\n[comment: Why?]\n[comment: Cost]\n";
    assert_eq!(text(&archive(&entries)), expected);
}
