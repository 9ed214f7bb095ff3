//! How markup is laid out.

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
        ("<h1></h1><h3>a<br><div>b</div></h3>c", "### a b\n\nc"),
    ]);
}

#[test]
fn lists() {
    check(&[
        ("a<ul><li>one<li><li>two</ul>b", "a\n\n- one\n- two\n\nb"),
        ("<ol><li><p>a<p>b<li><p>c</ol>", "1. a\n  b\n2. c"),
        ("<ul><li>a<ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
        (
            "<dl><dt>-a<dt>--all<dd><p>All.<dt>-b<dd>Some.</dl>c",
            "-a\n--all\nAll.\n\n-b\nSome.\n\nc",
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
        ("<ol><li><pre>a</pre><li>b</ol>", "1.\n```\na\n```\n2. b"),
        ("<pre><del>a</del><sup>2</sup> <a href=#b>#</a>|</pre>", "```\na2 #|\n```"),
        ("<dl><dt>a<dd><pre> b</pre></dl>", "a\n```\n b\n```"),
    ]);
}

#[test]
fn what_is_not_shown_is_dropped() {
    check(&[
        ("<p hidden>x<p>a<i style='color:red; DISPLAY : none!important'>x</i>", "a"),
        ("<div style=visibility:hidden><p>PROSE</div>a", "a"),
        ("a<template><p>x</template><select><option>x</select><dialog>x</dialog>", "a"),
        ("<p hidden=until-found>a<p style='--display:none'>b", "a\n\nb"),
        (
            "a<p style='font-size:0'>x<b>x</b><p style='FONT: 0/0 a'>x<p style=font-size:0.0em>x",
            "a",
        ),
        ("<div style=font-size:0>x<p style=font-size:.9em>a<p class=column>b</div>", "a\n\nb"),
        ("<body hidden><p style='display:none;display:block'>a", "a"),
        ("<h2>a<a href=#a>¶</a><button>Copy</button></h2>", "## a"),
        ("<h2> <button>Why?</button> </h2>", "## Why?"),
    ]);
}
