//! The tree is the one that a browser builds, and that its scripts complete.

use super::check;

#[test]
fn omitted_and_stray_end_tags() {
    check(&[
        ("<table><caption hidden>x<tr><td>a</table>", "a"),
        ("<table><thead hidden><tr><th>x<tbody><tr><td>a</table>", "a"),
        ("<ruby>漢<rp>(<rt>kan<rp>)</rp>字</ruby>", "漢kan字"),
        ("<p>a <svg><path d=x><p>b", "a\n\nb"),
        ("<h2>a</h3>b</p>c</div></span>d", "## a\n\nb\n\ncd"),
        ("<div><span hidden>x</div>a", "a"),
        ("<div><template></div>x</template></div>a", "a"),
        ("<div><table><tr><td>a</div><td>b</table></div>", "a | b"),
        ("<body>a</body></html>b", "ab"),
    ]);
}

#[test]
fn misplaced_content_is_moved() {
    check(&[
        ("<s>a<p>b</s>c</p>", "~~a~~\n\n~~b~~c"),
        ("<p><b hidden>x<p>x</b>a", "a"),
        ("<table>a<tr><td>c</td><b>b</b></table>", "ab\n\nc"),
    ]);
}

#[test]
fn only_xhtml_has_self_closing_tags() {
    check(&[
        ("<div hidden/>x</div><script src=x />x</script>a.", "a."),
        (
            "<html xmlns='http://www.w3.org/1999/xhtml'><title/><script/><p hidden=''/>a<br/>b.",
            "a\nb.",
        ),
    ]);
}

#[test]
fn streamed_parts_take_their_places() {
    let slot = "<!--$?--><template id=B:0></template>x<!--$--><p>x</p><!--/$-->x<!--/$-->";
    check(&[
        (&format!("<main>a{slot}c</main><div hidden id=S:0><p>b</div>"), "a\n\nb\n\nc"),
        (
            &format!(
                "<body>{slot}<div hidden id=S:0><table><tr><td>a</tr><template id=P:1></template></table>\
                 </div><table hidden><tbody id=S:1><tr><td>b</table>"
            ),
            "a\nb",
        ),
        (&format!("<div hidden id=S:0>a{slot}</div>"), "ax\n\nx\n\nx"),
        ("<x-card><template shadowrootmode=open><p>a</p></template></x-card>", "a"),
    ]);
}
