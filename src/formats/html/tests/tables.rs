//! A row is one line, with a cell for each column.

use super::check;

#[test]
fn rows_and_empty_cells() {
    check(&[
        ("<table><tr><th>a<th>b<tr><td><p>c<p>d</td>\n<td>e<br>f</table>", "a | b\nc d | e f"),
        (
            "<table><tr><td><td>b<td><td>d<td><tr><td><td><tr><td>e</table>",
            "| b | | d |\ne | | | |",
        ),
        ("<table><tr><td>a|b<td hidden>x<td>c</table>", r"a\|b | c"),
        ("<table><tr style=text-decoration:line-through><td>a<td>b</table>", "~~a~~ | ~~b~~"),
        (
            "<table><tr><td><h1>a</h1>b<td><table><tr><td>c<td>d</table></table>",
            "# a\n\nb\n\nc | d",
        ),
    ]);
}

#[test]
fn merged_cells_keep_their_columns() {
    check(&[
        (
            "<table><tr><td rowspan=2>a<td>b<td rowspan=0>c<tr><td>d<tr><td colspan=2>e\
             <tbody><tr><td colspan=99>f</table>",
            "a | b | c\na | d | c\ne | | c\nf | |",
        ),
        ("<table><tr><td rowspan=2>PROSE<td>a<tr><td>b</table>", "PROSE | a\n| b"),
    ]);
}

#[test]
fn a_picture_speaks_where_it_is_the_content() {
    for (cell, expected) in [
        ("<img alt=yes>", "yes"),
        ("<img alt=yes>since 2.0", "yes since 2.0"),
        ("<img alt=Peru> Peru", "Peru"),
        ("<img alt=x>PROSE", "PROSE"),
        ("<svg><title>yes</title><path/></svg>", "yes"),
        ("<svg aria-label=yes aria-hidden=true></svg>", "yes"),
        ("<i class=icon title=yes></i>", "yes"),
        ("<abbr title=x>yes</abbr>", "yes"),
        ("<i class=icon></i><span class=sr-only>yes</span>", "yes"),
        ("<span aria-hidden=true>✓</span>", "✓"),
        ("<input type=checkbox checked>", "[x]"),
    ] {
        let html = format!("<p>PROSE<img alt=x><table><tr><td>a<td>{cell}</table>");
        check(&[(&html, &format!("PROSE\n\na | {expected}"))]);
    }
}

#[test]
fn code_stays_exact_and_its_row_whole() {
    check(&[
        ("<table><tr><td>a<td><pre>b  | c\n</pre><td>d</table>", "a | `b  | c` | d"),
        (
            "<table><tr><td>a<td><pre> b\n c</pre><td>d<tr><td>e</table>",
            "a | (code below) | d\n\n```\n b\n c\n```\n\ne | |",
        ),
        (
            "<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>",
            "```\n1\n2\n```\n\n```\na\nb\n```",
        ),
    ]);
}
