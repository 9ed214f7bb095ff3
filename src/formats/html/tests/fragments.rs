//! What a URL's fragment narrows a page to. Every page's target is `t`.

use super::super::{Scope, reduce};

#[track_caller]
fn check(scope: Scope, cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        let page = reduce(html, Some("t")).unwrap();
        assert_eq!((page.text.as_str(), &page.scope), (*expected, &scope), "{html}");
    }
}

#[test]
fn a_heading_gives_its_section_with_subsections() {
    for heading in [
        "<h2 id=t>B</h2>",
        "<h2 id=T>B</h2>",
        "<h2><a name=t></a>B</h2>",
        "<h2>B<a id=t href=#t>¶</a></h2>",
        "<a name=t></a> <h2>B</h2>",
        "<p><a name=t></a></p><h2>B</h2>",
        "<div id=t><h2>B</h2></div>",
        "<div><h2>B</h2><a id=user-content-t href=#t></a></div>",
    ] {
        let html = format!("<h2>A</h2>x{heading}b<h3>C</h3>c<div><h2>D</h2></div>x");
        check(Scope::Fragment, &[(&html, "## B\n\nb\n\n### C\n\nc")]);
    }
}

#[test]
fn a_container_bounds_its_section() {
    check(
        Scope::Fragment,
        &[
            ("x<section id=t><h2>A</h2>a<nav>x</nav></section>x", "## A\n\na"),
            ("x<section><span id=t></span><h2>A</h2>a</section>x", "## A\n\na"),
            (
                "x<div><div><h3 id=t>A</h3></div>a<div><h3>Note</h3>b</div></div>x",
                "### A\n\na\n\n### Note\n\nb",
            ),
        ],
    );
}

#[test]
fn a_term_gives_its_definition() {
    check(
        Scope::Fragment,
        &[
            ("<dl><dt>x<dd>x<dt id=t>-a<dt>--all<dd>a<dd>b<dt>x<dd>x</dl>", "-a\n--all\na\n\nb"),
            ("<dl><dt><a id=t></a>f()<dd>a<dt>x</dl>", "f()\na"),
            (
                "<details><summary><section id=t><h4>f()</h4></section></summary>a</details>x",
                "#### f()\n\na",
            ),
            ("<span id=t>f: u8</span><div>a</div><span id=u>x</span>", "f: u8\na"),
            ("<div id=t><a href=#t>[rule]</a></div><p>a</p><div id=u>x</div>", "[rule]\n\na"),
        ],
    );
}

#[test]
fn an_anchor_in_text_gives_its_passage() {
    check(
        Scope::Fragment,
        &[
            ("<p>x<p>a <a name=t></a>b<p>x", "a b"),
            ("<table><tr><td>x<tr><td id=t>a<td>b</table>", "a | b"),
            ("<p>x</p><a name=t></a><p>a<p>b<h2>x</h2>", "a\n\nb"),
            ("<p>x<p>a <a id=u name=t></a>b<p>x", "a b"),
            ("<p id=user-content-t>x<p id=t>a<p id=t>x", "a"),
        ],
    );
}

#[test]
fn a_missing_hidden_or_empty_target_gives_the_whole_page() {
    check(
        Scope::FragmentNotFound { nearest: Vec::new() },
        &[
            ("<p id=u>a<input name=t>", "a"),
            ("<p>a<p id=t hidden>x", "a"),
            ("<p>a</p><div id=t></div>", "a"),
        ],
    );
    assert_eq!(reduce("<p id>a", Some("")).unwrap().scope, Scope::Whole);
}

#[test]
fn a_miss_names_the_nearest_fragments() {
    let html = "<h1 id=top>a</h1><p id=retain-hidden hidden>x<h2 id=method.retain_mut>b</h2>\
                <h2 id=method.retain>c</h2><p id=user-content-install>d<p id=other>e";
    for (fragment, expected) in [
        ("retain", &["method.retain", "method.retain_mut"][..]),
        ("instal1", &["install"]),
        ("zzz", &["top", "method.retain_mut", "method.retain"]),
    ] {
        let nearest = expected.iter().map(|name| name.to_string()).collect();
        assert_eq!(
            reduce(html, Some(fragment)).unwrap().scope,
            Scope::FragmentNotFound { nearest }
        );
    }
}
