//! How markup is repaired and laid out.

use super::super::{Page, Scope, reduce};
use super::check;

#[test]
fn a_page_becomes_a_title_and_text() {
    let html =
        "<!doctype html><title> The\n Guide &amp; more </title><style>p { color: red }</style>
        <script>if (a<b) track('<p>no</p>')</script><svg><title>Icon</title></svg>
        <h2>Install</h2><!-- no --><p>Tom &amp; <b>Jer</b>ry &lt;3 <a href=x>&#x4e2d;</a> &hellip;";
    let expected = Page {
        title: Some("The Guide & more".into()),
        text: "## Install\n\nTom & Jerry <3 中 …".into(),
        scope: Scope::Whole,
    };
    assert_eq!(reduce(html, None), Some(expected));
}

#[test]
fn a_title_is_optional_and_bounded() {
    let title = |title: &str| reduce(&format!("<title>{title}</title>Text."), None).unwrap().title;
    assert_eq!(title(" "), None);
    assert_eq!(title(&"é".repeat(999)), Some("é".repeat(300)));
}

#[test]
fn running_text() {
    check(&[
        ("<p> a \n\t b&nbsp; «c» <i> d </i>e\0", "a b «c» d e"),
        ("a<br>b<br><br><br>c<hr>d", "a\nb\n\nc\n\nd"),
        ("<div>a</div><div><div>b</div></div><p></p>", "a\nb"),
        ("O(n<sup>2</sup>), as said<sup>1</sup>", "O(n^2), as said1"),
        ("2<sup>32</sup> on the 4<sup>th</sup>", "2^32 on the 4th"),
        ("<h1></h1><h3>a<br><div>b</div></h3>c", "### a b\n\nc"),
    ]);
}

#[test]
fn lists() {
    check(&[
        ("a<ul><li>one<li><li>two</ul>b", "a\n\n- one\n- two\n\nb"),
        ("<ol><li><p>a<p>b<li><p>c</ol>", "- a\n  b\n- c"),
        ("<ul><li>a<ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
        (
            "<dl><dt>-a<dt>--all<dd><p>All.<dt>-b<dd>Some.</dl>c",
            "-a\n--all\nAll.\n\n-b\nSome.\n\nc",
        ),
    ]);
}

#[test]
fn tables() {
    check(&[
        ("<table><tr><th>a<th>b<tr><td><p>c<p>d</td>\n<td>e<br>f</table>", "a | b\nc d | e f"),
        ("<table><tr><td><td>b<td><td>d<td></table>", "| b | | d"),
        (
            "<table><tr><td><h1>a</h1>b<td><table><tr><td>c<td>d</table></table>",
            "# a\n\nb\n\nc | d",
        ),
    ]);
}

#[test]
fn code_blocks_are_exact_wherever_they_stand() {
    check(&[
        ("<pre>\n\n a\t \r\n\n<i class=comment>b</i>\n</pre>", "```\n\n a\t \n\nb\n```"),
        ("<pre>a ```` b `</pre>", "`````\na ```` b `\n`````"),
        ("<pre>a<br>b<div>c</div>d<button>Copy</button></pre>", "```\na\nb\nc\nd\n```"),
        ("<ul><li>a<pre> b\n c</pre><li>d</ul>", "- a\n```\n b\n c\n```\n- d"),
        ("<dl><dt>a<dd><pre> b</pre></dl>", "a\n```\n b\n```"),
        ("<table><tr><td>a<td><pre> b\n c</pre><tr><td>d</table>", "a\n\n```\n b\n c\n```\n\nd"),
    ]);
}

#[test]
fn what_is_not_shown_is_dropped() {
    check(&[
        ("<p hidden>x<p>a<i style='color:red; DISPLAY : none!important'>x</i>", "a"),
        ("<div style=visibility:hidden><p>PROSE</div>a", "a"),
        ("a<template><p>x</template><select><option>x</select><dialog>x</dialog>", "a"),
        ("<p hidden=until-found>a<p style='--display:none'>b", "a\n\nb"),
        ("<h2>a<a href=#a>¶</a><button>Copy</button></h2>", "## a"),
        ("<h2> <button>Why?</button> </h2>", "## Why?"),
    ]);
}

#[test]
fn broken_markup_loses_no_text() {
    check(&[
        ("<script src='a.js'/><p>Still here.", "Still here."),
        ("<h2>a</h3>b</p>c</div></span>d", "## a\n\nb\n\ncd"),
        ("<div><span hidden>x</div>a", "a"),
        ("<b><p>a</b>b</p>", "ab"),
        ("<div><table><tr><td>a</div><td>b</table></div>", "a | b"),
        ("<body>a</body></html>b", "ab"),
    ]);
}
