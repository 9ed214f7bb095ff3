//! What counts as content, and the guards that keep it.

use super::super::reduce;
use super::check;

#[test]
fn the_site_is_dropped() {
    check(&[
        ("<nav>x</nav><p>PROSE</p><aside>x</aside><footer>x</footer>", "PROSE"),
        ("x<main><p>PROSE</main>x", "PROSE"),
        ("x<article><p>PROSE</article><article>x</article>", "PROSE"),
        ("<div role=navigation>x</div><div id=leftSidebar>x</div><p>PROSE", "PROSE"),
        ("<p class=byline>x<p>PROSE</p><form>x<input></form>", "PROSE"),
        ("<p>PROSE<h2>More</h2><ul><li><a href=x>x</a></ul>", "PROSE"),
        ("<p>PROSE</p><h2>Discussion</h2><div id=thread></div>", "PROSE"),
        ("<figure><img src=a><p>x</figure><p>© x<p>PROSE<p>- Advertisement -", "PROSE"),
        ("<p>PROSE</p><div><h3><a href=/x>x</a></h3><p>A summary of another page.</div>", "PROSE"),
        (
            "<div><h1>a</h1><div><p>PROSE<p>PROSE</div></div><div>NOTICE</div>"
                .replace("NOTICE", &"We use cookies. ".repeat(6))
                .as_str(),
            "# a\n\nPROSE\n\nPROSE",
        ),
        (
            "<title>Kilns | Site</title><h1><a href=/>x</a></h1><h2>Kilns</h2><div><p>PROSE</div>",
            "## Kilns\n\nPROSE",
        ),
        (
            "<div class=post-body><p>PROSE<pre>a</pre><p class=meta>b</div><p class=byline>x",
            "PROSE\n\n```\na\n```\n\nb",
        ),
        ("<p>PROSE<div id=comments><p>PROSE<p>PROSE</div>", "PROSE"),
        ("<div><a href=x>x</a></div><h1>a</h1><p>PROSE<pre>b</pre>", "# a\n\nPROSE\n\n```\nb\n```"),
    ]);
}

#[test]
fn a_misleading_name_or_tag_loses_no_content() {
    check(&[
        ("<div class=sidebar-layout><p>PROSE</div>", "PROSE"),
        ("<div class=sidebar-layout>Short.</div>", "Short."),
        ("<nav>a<p>PROSE", "a\n\nPROSE"),
        ("<main>a</main><p>PROSE", "a\n\nPROSE"),
        ("<p>PROSE<p class='has-sidebar lg:pl-sidebar'>a", "PROSE\n\na"),
        ("<p>PROSE<p>Open the <b class=menu>File</b> menu.", "PROSE\n\nOpen the File menu."),
        ("<p>PROSE</p><aside class=aside--caution>a</aside>", "PROSE\n\na"),
        ("<main><pre>x</pre><aside>Back up.</aside></main>", "```\nx\n```\n\nBack up."),
        ("<p>PROSE</p><aside class=footnote>a</aside>", "PROSE\n\na"),
        ("<p>PROSE<section id=comments>a</section>", "PROSE\n\na"),
        ("<p>PROSE<table><tr><td class=author>a<td>b</table>", "PROSE\n\na | b"),
        (
            "<p>PROSE<h2>Status</h2><h3>Do not use v1</h3><footer>x</footer>",
            "PROSE\n\n## Status\n\n### Do not use v1",
        ),
        ("<p>PROSE<h2>Results</h2><p><img src=chart.png>", "PROSE\n\n## Results"),
        (
            "<p>PROSE<div><h3><a href=/a>a</a></h3><p>In the running.</div><p>PROSE",
            "PROSE\n\n### a\n\nIn the running.\n\nPROSE",
        ),
        ("<div><p>PROSE</div><h2>a</h2><p>b", "PROSE\n\n## a\n\nb"),
    ]);
}

#[test]
fn comments_and_links_stay_when_they_are_the_page() {
    let post = "<div class=comment><a href=u>u</a><p>PROSE</div>";
    check(&[
        (&post.repeat(3), &["u\n\nPROSE"; 3].join("\n\n")),
        ("<h1>a</h1><ul class=toc><li><a href=b>b</a><li><a href=c>c</a></ul>", "# a\n\n- b\n- c"),
    ]);
}

#[test]
fn a_manual_keeps_its_linked_lines() {
    check(&[(
        "<p>PROSE<pre>a</pre><div class=search><a href=f>find</a>(<a href=t>Text</a>)</div>",
        "PROSE\n\n```\na\n```\n\nfind(Text)",
    )]);
}

#[test]
fn a_short_page_is_still_text() {
    check(&[
        ("<script></script><p>It works.", "It works."),
        ("OK", "OK"),
        ("Loading a module runs its code once.", "Loading a module runs its code once."),
        ("<noscript>Please enable JavaScript.</noscript>Closed today.", "Closed today."),
        ("<script></script><noscript><p>PROSE</noscript>", "PROSE"),
    ]);
}

#[test]
fn a_script_only_page_has_no_text() {
    for html in [
        "",
        "<title>App</title><div id=root></div><script src=a.js></script>",
        "<div id=root>Loading…</div>",
        "<h1>Acme</h1><p>Loading the dashboard, one moment...",
        "<noscript>You need to enable JavaScript to run this app.</noscript>",
        "<p>You need to enable JavaScript to run this app.",
        "<nav><a href=/>Home and other places</a></nav><b>Acme</b><script></script>",
    ] {
        assert_eq!(reduce(html, None), None, "{html}");
        assert_eq!(reduce(html, Some("root")), None, "{html}");
    }
}
