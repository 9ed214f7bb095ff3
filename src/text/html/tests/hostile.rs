//! Pages made to overflow the stack, blow up the output or cause a panic.

use super::super::reduce;

#[test]
fn depth_costs_neither_stack_nor_output() {
    for unit in ["<div>a", "<ul><li>a", "<table><tr><td>a", "<blockquote>a", "<pre>`a", "<b id=t>a"]
    {
        let html = unit.repeat(30_000) + &"</i>".repeat(30_000);
        for fragment in [None, Some("t")] {
            let text = reduce(&html, fragment).unwrap().text;
            assert_eq!(text.matches('a').count(), 30_000, "{unit}");
            assert!(text.len() < 2 * html.len(), "{unit}");
        }
    }
}

#[test]
fn tag_soup_never_panics() {
    let names: Vec<_> =
        "a b p li ul dt dd table tr td h1 h2 pre div main article nav header summary \
        details button svg title script br sup form aside section"
            .split(' ')
            .collect();
    let attributes = ["", "", "", "id=t", "hidden", "href=#t", "class=comments", "class=toc", "/"];
    let prose = super::prose();
    let texts = ["", " ", "é 1", "¶", "&nbsp;", "\n`", &prose];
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
