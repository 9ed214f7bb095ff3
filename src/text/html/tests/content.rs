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
fn a_shell_has_no_text() {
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
