use super::*;

fn document(body: &str, others: &[(&str, &str, &str)]) -> Vec<u8> {
    archive(&package(
        "word/document.xml",
        &format!("<document><body>{body}</body></document>"),
        others,
    ))
}

fn shown(body: &str) -> String {
    text(&document(body, &[]))
}

fn run(text: &str) -> String {
    format!("<r><t>{text}</t></r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<p><pPr>{properties}</pPr>{}</p>", run(text))
}

#[test]
fn a_document_without_words_has_no_text() {
    assert_eq!(refusal(&document("<p/>", &[])), ConvertError::NoText);
}

#[test]
fn changes_are_accepted_and_hidden_text_is_left_out() {
    let (old, new) = (run("old"), run("new"));
    let body = format!(
        "<p><pPr><rPr><del/></rPr></pPr><del>{old}</del><ins>{new}</ins></p>\
         <p><moveFrom>{old}</moveFrom><r><rPr><vanish/></rPr><t>hidden</t></r>{}</p>\
         <tbl><tr><trPr><del/></trPr><tc><p>{old}</p></tc></tr></tbl>",
        run("er")
    );
    assert_eq!(shown(&body), "newer\n");
}

#[test]
fn a_field_gives_its_result_and_symbols_their_letters() {
    let body = r#"<p><r><instrText>PAGEREF a</instrText><t>3</t><tab/><sym font="Symbol" char="F06D"/>
        <noBreakHyphen/><checkBox><checked/></checkBox><br/><docPr descr="A kiln"/></r></p>"#;
    assert_eq!(shown(body), "3\tμ-[x]\n[picture: A kiln]\n");
}

#[test]
fn an_object_leaves_a_mark_and_pictures_alone_are_no_text() {
    let object = r#"<r><object><imagedata/><OLEObject ProgID="Equation.DSMT4"/></object></r>"#;
    assert_eq!(
        shown(&format!("<p>{}{object}</p>", run("So "))),
        "So [an equation, not converted]\n"
    );
    assert_eq!(refusal(&document("<p><r><imagedata/></r></p>", &[])), ConvertError::NoText);
}

#[test]
fn damaged_styles_cost_a_note() {
    let bytes = document(&paragraph("", "kept"), &[("styles", "styles.xml", "<styles>")]);
    let note = "[this file is damaged, so some of it may be missing or wrong]";
    assert_eq!(text(&bytes), format!("kept\n\n{note}\n"));
}

#[test]
fn a_text_box_is_read_once() {
    let form = format!("<txbxContent>{}</txbxContent>", paragraph("", "boxed"));
    let forms = format!(
        "<AlternateContent><Choice>{form}</Choice><Fallback>{form}</Fallback></AlternateContent>"
    );
    assert_eq!(shown(&format!("<p><r>{forms}</r>{}</p>", run("anchor"))), "anchor\n\nboxed\n");
}

#[test]
fn merged_cells_keep_the_columns() {
    let cell = |span, text| {
        format!(r#"<tc><tcPr><gridSpan val="{span}"/></tcPr>{}</tc>"#, paragraph("", text))
    };
    let rows = [cell(2, "wide") + &cell(1, "c"), cell(1, "a|b") + &cell(1, "") + &cell(1, "c")];
    assert_eq!(
        shown(&format!("<tbl><tr>{}</tr></tbl>", rows.join("</tr><tr>"))),
        "wide | | c\na\\|b | | c\n"
    );
}

#[test]
fn a_heading_is_known_by_its_styles_name_or_its_ancestors() {
    let styles = r#"<styles><style styleId="berschrift2"><name val="heading 2"/></style>
        <style styleId="Mine"><basedOn val="berschrift2"/></style>
        <style styleId="Loop"><basedOn val="Loop"/></style></styles>"#;
    let body = paragraph(r#"<pStyle val="Mine"/>"#, "Real")
        + &paragraph(r#"<pStyle val="Loop"/>"#, "# Not");
    let converted = converted(&document(&body, &[("styles", "styles.xml", styles)]));
    assert_eq!(
        (converted.text.as_str(), converted.part_names()),
        ("## Real\n\n\\# Not\n", vec!["real".into()])
    );
}

#[test]
fn numbers_are_counted_as_word_counts_them() {
    let numbering = r#"<numbering><abstractNum abstractNumId="0">
        <lvl ilvl="0"><start val="4"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
        <lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%1.%2)"/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
        </numbering>"#;
    let list = |id, depth| format!(r#"<numPr><ilvl val="{depth}"/><numId val="{id}"/></numPr>"#);
    let items = [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1)]
        .map(|(id, depth)| paragraph(&list(id, depth), "x"));
    let body = items.concat() + &paragraph(&(list(2, 0) + r#"<outlineLvl val="0"/>"#), "Terms");
    let converted = converted(&document(&body, &[("numbering", "numbering.xml", numbering)]));
    assert_eq!(converted.text, "IV. x\n  IV.a) x\n  IV.b) x\nV. x\n  V.a) x\n\n# I. Terms\n");
    assert_eq!([part(&converted, "terms"), part(&converted, "i-terms")], ["# I. Terms\n"; 2]);
}

#[test]
fn a_note_that_cites_itself_is_written_once() {
    let cite = r#"<r><footnoteReference w:id="7"/></r>"#;
    let notes = format!(
        r#"<footnotes><footnote w:id="7"><p>{}{cite}</p></footnote></footnotes>"#,
        run("See")
    );
    let bytes =
        document(&format!("<p>{}{cite}</p>", run("Hot")), &[("footnotes", "notes.xml", &notes)]);
    assert_eq!(text(&bytes), "Hot[^1]\n\n[^1]: See[^1]\n");
}

#[test]
fn formulas_keep_their_structure() {
    let (n, x) = (run("n"), run("x"));
    let math = format!(
        r#"<nary><naryPr><chr val="∑"/></naryPr><sub>{n}</sub><sup/><e><d><e><rad><deg/><e>{x}</e></rad></e></d></e></nary>"#
    );
    assert_eq!(shown(&format!("<p><oMath>{math}</oMath></p>")), "$∑_{n}(\\sqrt{x})$\n");
    let reals = r#"<bar><e><r><rPr><scr val="double-struck"/></rPr><t>R</t></r></e></bar>"#;
    assert_eq!(shown(&format!("<p><oMath>{reals}</oMath></p>")), "$\\underline{\\mathbb{R}}$\n");
}

#[test]
fn a_chart_gives_its_figures_and_a_diagram_its_words() {
    let chart = r#"<chartSpace><chart><title><tx><rich><p><r><t>Sales, 10</t></r>
        <r><rPr baseline="30000"/><t>3</t></r></p></rich></tx></title>
        <ser><tx><v>Bowls</v></tx><cat><pt idx="0"><v>May</v></pt><pt idx="1"><v>June</v></pt></cat>
        <val><pt idx="1"><v>8</v></pt></val>
        <bubbleSize><pt idx="1"><v>2</v></pt></bubbleSize></ser></chart></chartSpace>"#;
    let diagram =
        "<dataModel><ptLst><pt/><pt><t><p><r><t>Dry</t></r></p></t></pt></ptLst></dataModel>";
    let body = r#"<p><graphicData><chart r:id="c.xml"/></graphicData><graphicData><relIds r:dm="d.xml"/></graphicData></p>"#;
    let bytes = document(body, &[("chart", "c.xml", chart), ("diagramData", "d.xml", diagram)]);
    assert_eq!(
        text(&bytes),
        "[chart: Sales, 10^3]\n| May | June\nBowls | | 8\n(size) | | 2\n\n- Dry\n"
    );
}

#[test]
fn the_deepest_tables_fit_the_stack() {
    let body =
        "<tbl><tr><tc/><tc>".repeat(41) + &paragraph("", "x") + &"</tc></tr></tbl>".repeat(41);
    assert!(shown(&body).ends_with("| x\n"));
}

#[test]
fn a_cell_that_is_merged_down_stands_in_each_row_with_other_content() {
    let row = |merge, first, second| {
        let (first, second) = (paragraph("", first), paragraph("", second));
        format!("<tr><tc><tcPr>{merge}</tcPr>{first}</tc><tc>{second}</tc></tr>")
    };
    let rows = [
        row(r#"<vMerge val="restart"/>"#, "North", "nails"),
        row("<vMerge/>", "", ""),
        row(r#"<vMerge val="continue"/>"#, "", "bolts"),
        row("", "", "loose"),
    ];
    let expected = "North | nails\nNorth | bolts\n| loose\n";
    assert_eq!(shown(&format!("<tbl>{}</tbl>", rows.concat())), expected);
}

#[test]
fn each_distinct_header_and_footer_comes_once_before_the_text() {
    let margin = |content: &str| format!("<hdr><p>{content}</p></hdr>");
    let draft = margin(&(run("Terms") + r#"<r><pict><textpath string="DRAFT"/></pict></r>"#));
    let (void, logo) = (margin(&run("Void")), margin("<r><imagedata/></r>"));
    let others = [
        ("header", "a", &*draft),
        ("header", "b", &draft),
        ("header", "c", &logo),
        ("footer", "d", &void),
    ];
    let sections = r#"<sectPr><footerReference r:id="d"/><headerReference r:id="a"/></sectPr>
        <sectPr><headerReference r:id="b"/><headerReference r:id="c"/></sectPr>"#;
    let bytes = document(&(paragraph("", "Fee") + sections), &others);
    assert_eq!(text(&bytes), "[header: Terms DRAFT]\n[footer: Void]\n\nFee\n");
}

#[test]
fn a_header_that_is_switched_off_is_said_to_be_hidden() {
    let [terms, draft, left] =
        ["Terms", "Draft", "Left"].map(|it| format!("<hdr>{}</hdr>", paragraph("", it)));
    let with = |first_page: &str, even_pages: &str| {
        let section = format!(
            r#"<sectPr><headerReference type="even" r:id="a"/><headerReference r:id="a"/>
            <headerReference type="first" r:id="b"/><footerReference type="even" r:id="c"/>{first_page}</sectPr>"#
        );
        let settings = format!("<settings>{even_pages}</settings>");
        let others = [
            ("header", "a", &*terms),
            ("header", "b", &draft),
            ("footer", "c", &left),
            ("settings", "s", &settings),
        ];
        text(&document(&section, &others))
    };
    assert_eq!(with("", ""), "[header: Terms]\n[hidden header: Draft]\n[hidden footer: Left]\n");
    let expected = "[header: Terms]\n[header: Draft]\n[footer: Left]\n";
    assert_eq!(with("<titlePg/>", "<evenAndOddHeaders/>"), expected);
}

#[test]
fn a_comment_follows_its_paragraph_and_leaves_a_headings_name_alone() {
    let comments = format!(
        r#"<comments><comment w:id="1" author="Ada">{}</comment><comment w:id="2">{}</comment></comments>"#,
        paragraph("", "Too") + &paragraph("", "high"),
        paragraph("", "Stray")
    );
    let cite = r#"<r><commentReference w:id="1"/></r>"#;
    let body = format!(r#"<p><pPr><outlineLvl val="0"/></pPr>{}{cite}</p>"#, run("Fee"));
    let bytes = document(&(body + &paragraph("", "100")), &[("comments", "c.xml", &comments)]);
    let expected = "# Fee\n\n[comment by Ada: Too high]\n\n100\n\n[comment: Stray]\n";
    assert_eq!(part(&converted(&bytes), "fee"), expected);
}
