use super::*;

/// A page with one line, whose `100` is from 86 to 104 across.
fn annotated(mut file: File, annotations: &str) -> String {
    let contents = file.stream("", at(50, 700, "Fee: $100, net"));
    file.page(&format!("/Contents {contents}/Annots[{annotations}]"), "");
    file.first_page()
}

#[test]
fn a_strike_out_marks_the_glyphs_that_it_covers() {
    for place in ["/QuadPoints[86 709 104 709 86 697 104 697]", "/Rect[86 697 104 709]"] {
        let page = annotated(File::new(), &format!("<</Subtype/StrikeOut{place}>>"));
        assert_eq!(page, "Fee: $~~100~~, net\n");
    }
}

#[test]
fn a_rule_strikes_only_the_words_that_it_runs_through() {
    let line = at(50, 700, "Fee: $100, net");
    for rule in [
        "86 702.5 18 .6 re f* ",
        "q 1 0 0 1 86 703 cm 0 0 m 18 0 l S Q ",
        "86 702 18 .5 re 86 703.5 18 .5 re f ",
        "86 702 m 104 702 l 104 703 l 86 703 l h f ",
    ] {
        for program in [format!("{rule}{line}"), format!("{line}{rule}")] {
            assert_eq!(shown(program), "Fee: $~~100~~, net\n", "{rule}");
        }
    }
    let [underline, grid] = ["86 699 m 104 699 l S ", "0 703 m 600 703 l S "];
    let [background, clip] = ["50 697 84 12 re f ", "86 703 18 .5 re W n 0 0 1 1 re f "];
    let dashes = String::from_iter((0..100).map(|it| format!("{} 703 3 .5 re f ", 6 * it)));
    let gradient = String::from_iter((697..710).map(|y| format!("48 {y} 88 1 re f ")));
    for path in [underline, grid, background, clip, &dashes, &gradient] {
        assert_eq!(shown(format!("{path}{line}")), "Fee: $100, net\n", "{path}");
    }
    assert_eq!(shown(at(50, 700, "*") + "49 703 m 57 703 l S"), "*\n");
}

#[test]
fn comments_follow_their_page() {
    let annotations = r"<</Subtype/Text/T(Ada)/Contents(Too\rhigh)>>
        <</Subtype/Popup/Contents(Too high)>> <</Subtype/Link/Contents(A link)>>
        <</Subtype/Highlight/QuadPoints[116 709 134 709 116 697 134 697]/Contents<FEFF00E9>>>
        <</Subtype/Highlight/QuadPoints[116 709 134 709 116 697 134 697]>>
        <</Subtype/Text/F 2/Contents(Hidden)>> <</Subtype/Stamp/Name/Expired>>
        <</Subtype/FileAttachment>>";
    let expected = "Fee: $100, net\n[comment by Ada: Too high]\n[comment on \"net\": é]\n\
        [comment: stamped Expired]\n[comment: [an embedded file, not converted]]\n";
    assert_eq!(annotated(File::new(), annotations), expected);
}

#[test]
fn a_comment_that_is_drawn_on_the_page_comes_once() {
    let mut file = File::new();
    let form = file.form("", &at(0, 5, "Void"));
    let note = format!("<</Subtype/FreeText/Contents(Void)/Rect[50 600 150 620]/AP<</N {form}>>>>");
    assert_eq!(annotated(file, &note), "Fee: $100, net\n\nVoid\n");
}
