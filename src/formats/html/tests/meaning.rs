//! Markup without which the text would say something else.

use super::check;

#[test]
fn struck_text() {
    check(&[
        ("Price <del>40</del><ins>25</ins>", "Price ~~40~~25"),
        ("a<s> b <strike>c</strike> </s>d<del></del>", "a ~~b c~~ d"),
        ("<del><ul><li>a<li>b</ul></del>", "- ~~a~~\n- ~~b~~"),
        ("<i style='text-decoration: line-through'>a</i>", "~~a~~"),
    ]);
}

#[test]
fn superscripts() {
    check(&[
        ("O(n<sup>2</sup>), 5 km<sup>2</sup>, 10<sup>-6</sup>", "O(n^2), 5 km^2, 10^-6"),
        ("2<sup>n+1 </sup>or e<sup>(a-b)</sup>", "2^(n+1) or e^(a-b)"),
        ("in 1990<sup><a href=#n>3</a></sup>", "in 1990^3"),
        ("of <sup>14</sup>C", "of ^14C"),
        ("the 4<sup>th</sup> Acme<sup>®</sup> kiln<sup>[1]</sup>", "the 4th Acme® kiln[1]"),
    ]);
}

#[test]
fn numbers_of_steps() {
    check(&[
        ("<ol start=4><li>a<li hidden>x<li>b<li value=9>c<li>d</ol>", "4. a\n5. b\n9. c\n10. d"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
        ("<ol><li>a<ul><li>b</ul><li><ol><li>c</ol></ol>", "1. a\n  - b\n2. 1. c"),
        ("<table><tr><td><ol><li>a<li>b</ol><td>c</table>", "1. a 2. b | c"),
    ]);
}

#[test]
fn ticks() {
    check(&[
        (
            "<ul><li><input type=checkbox checked>a<li><input type=checkbox> b</ul>",
            "- [x] a\n- [ ] b",
        ),
        ("<label><input type=checkbox checked> a</label>", "[x] a"),
        ("<div><input type=checkbox><div>a</div></div>", "a"),
    ]);
}

#[test]
fn formulas() {
    let tex = "<annotation encoding=application/x-tex>x^2</annotation>";
    check(&[
        (r"Is <math alttext='\frac12'><mn>0.5</mn></math>?", r"Is $\frac12$?"),
        (
            &format!("PROSE <math><semantics><mi>x</mi>{tex}</math><i aria-hidden=true>x2</i>"),
            "PROSE $x^2$",
        ),
        ("<i hidden><math alttext=x></math></i><img class=math aria-hidden=true alt=x>", "$x$"),
        ("<p><img alt='x^{2}'><img alt='A graph'>", "$x^{2}$"),
        ("Is <script type='math/tex; mode=display'>a<b</script>?", "Is $a<b$?"),
        (
            "<math><mfrac><mn>1</mn><msqrt><msup><mi>x</mi><mn>2</mn></msup></msqrt></mfrac></math>",
            r"$\frac{1}{\sqrt{x^{2}}}$",
        ),
    ]);
}

#[test]
fn every_tab() {
    check(&[
        (
            "<button role=tab>a</button><button role=tab>b</button><div role=tabpanel>c</div>\
             <div role=tabpanel hidden aria-hidden=true>d<p hidden>x</div>",
            "a\nb\nc\nd",
        ),
        ("a<div class=tab-pane style=display:none>b</div>", "a\nb"),
    ]);
}

#[test]
fn subscripts() {
    check(&[
        ("log<sub>2</sub>8, 2<sup>3</sup>8, 1010<sub>2</sub>", "log_(2)8, 2^(3)8, 1010_2"),
        ("<i>x</i><sub>i</sub> + a<sub>n-1</sub> + a<sub>i</sub>b", "x_i + a_(n-1) + a_(i)b"),
        (
            "H<sub>2</sub>O, Na<sub>2</sub>CO<sub>3</sub>, Ca(OH)<sub>2</sub>",
            "H2O, Na2CO3, Ca(OH)2",
        ),
        ("a <sub>small print</sub>", "a small print"),
    ]);
}

#[test]
fn a_list_keeps_its_numerals() {
    check(&[
        ("<ol type=a><li>x<ol type=I start=4><li>y</ol><li>z</ol>", "a. x\n  IV. y\nb. z"),
        ("<ol type=A start=26><li>x<li>y<li>z<li value=-1>w</ol>", "Z. x\nAA. y\nAB. z\n-1. w"),
        ("<ol type=a style='list-style-type: lower-roman' reversed><li>x<li>y</ol>", "ii. x\ni. y"),
    ]);
}

#[test]
fn a_button_is_read_within_a_sentence() {
    check(&[
        ("Then click <button>Save</button> to end", "Then click Save to end"),
        ("<p>PROSE<p>Click <button class=btn>Save</button>", "PROSE\n\nClick Save"),
        ("<p>a</p><button>Share</button><p>b <p> <button>Like</button>", "a\n\nb"),
        ("<pre>a <button>Copy</button>b</pre>", "```\na b\n```"),
    ]);
}

#[test]
fn transparent_text_is_dropped_unless_it_may_fade_in() {
    check(&[
        ("<p>PROSE<span style='opacity:0'>x</span><script></script>", "PROSE"),
        ("<p>a<div style='opacity: 0.0'><p>x</div>", "a"),
        ("<div style='opacity:0'><p>PROSE</div><script></script>", "PROSE"),
        ("<p style='opacity:0.5'>a<p style='opacity:0;transform:scale(2)'>b", "a\n\nb"),
        ("<p style='opacity:0' class=fade>a<p style='opacity:0' data-w-id=1>b", "a\n\nb"),
    ]);
}
