//! Pages made to overflow the stack, blow up the output or cause a panic.

use super::super::parse::parse;
use super::super::reduce;

#[test]
fn depth_costs_neither_stack_nor_output() {
    for unit in ["<div>a", "<ul><li>a", "<table><tr><td>a", "<blockquote>a", "<pre>`a", "<b id=t>a"]
    {
        let html = unit.repeat(3000) + &"</i>".repeat(3000);
        for fragment in [None, Some("t")] {
            let text = reduce(&html, fragment).unwrap().text;
            assert_eq!(text.matches('a').count(), 3000, "{unit}");
            assert!(text.len() < 2 * html.len(), "{unit}");
        }
    }
}

#[test]
fn markup_goes_on_working_past_the_deepest_nesting() {
    let html = "<div>".repeat(3000) + "<p hidden>x<h2>a</h2><pre><code> b</code></pre>";
    assert_eq!(reduce(&html, None).unwrap().text, "## a\n\n```\n b\n```");
}

#[test]
fn unclosed_styles_are_not_copied_without_end() {
    let styles: String = (0..100).map(|n| format!("<b id={n}>")).collect();
    let tree = parse(&format!("<p>{styles}{}", "<p>a".repeat(20_000)));
    assert_eq!(tree.text.len(), 20_000);
    assert!(tree.nodes.len() < 80_000, "{}", tree.nodes.len());
}

#[test]
fn a_tag_ends_after_too_many_attributes_but_a_value_may_be_long() {
    for value in ["", "=b", "='>'", "=\"'\""] {
        let attributes: String = (0..3000).map(|n| format!(" a{n}{value}")).collect();
        let text = reduce(&format!("<p{attributes} hidden>Kept."), None).unwrap().text;
        assert!(text.ends_with("hidden>Kept."), "{value}");
    }
    let long = "é 1 ".repeat(9000);
    let html = format!("<p title='{long}' hidden>x<!-- {long} --><p>a");
    assert_eq!(reduce(&html, None).unwrap().text, "a");
}

#[test]
fn merged_cells_cannot_blow_up_the_output() {
    let html = "<table>".to_owned() + &"<tr><td rowspan=65534 colspan=1000>x".repeat(3000);
    assert_eq!(reduce(&html, None).unwrap().text, ["x"; 3000].join("\n"));
}

#[test]
fn tag_soup_never_panics() {
    let names: Vec<_> =
        "a b p li ul dt dd table tr td h1 h2 pre div main article nav header summary \
        details button svg title script br sup form aside section ol del math mfrac template img \
        input caption object frameset select"
            .split(' ')
            .collect();
    let attributes = [
        "",
        "",
        "",
        "id=t",
        "hidden",
        "href=#t",
        "class=comments",
        "class=toc",
        "/",
        "rowspan=2 colspan=2",
        "id=S:0",
        "id=B:0",
        "alt=a",
        "type=checkbox",
    ];
    let prose = super::prose();
    let texts = ["", " ", "é 1", "¶", "&nbsp;", "\n`", "<!--$?-->", &prose];
    let mut state = 1_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for _ in 0..3000 {
        let mut html = String::new();
        for _ in 0..below(30) {
            let (slash, name) = (["", "", "/"][below(3)], names[below(names.len())]);
            let (attribute, text) =
                (attributes[below(attributes.len())], texts[below(texts.len())]);
            html += &format!("<{slash}{name} {attribute}>{text}");
        }
        reduce(&html, Some("t"));
    }
}
