//! Syntax that is newer than its grammar.

use super::{name, parse, show};
use crate::code::definitions::Case;

#[test]
fn new_kotlin_costs_no_other_definition() {
    for member in [
        "    fun holder(x: Any) = when (x) {\n        is Int if x > 0 -> 1\n    }\n",
        "    val holder = $$\"a $x $$y\"\n\n\n",
        "    context(log: Logger)\n    fun holder() {\n    }\n",
        "    val holder: List<Int>\n        field = mutableListOf()\n\n",
        "    fun holder() {\n        val [a, b] = pair\n    }\n",
    ] {
        let text = format!(
            "class A {{\n{member}    /** Next. */\n    @Test\n    fun after() {{\n    }}\n}}\nfun last() {{\n}}\n"
        );
        for text in [text.replace('\n', "\r\n") + "\r\n", text] {
            let definitions = parse("a.kt", &text);
            let lines = |spelling| show(&definitions.find(&name(spelling), Case::Exact));
            assert_eq!(
                [lines("A.after"), lines("A"), lines("last")],
                ["1 5-8", "1-9", "10-11"],
                "{text}"
            );
            assert!(lines("A.holder").starts_with('1'), "{text}");
        }
    }
}

#[test]
fn a_definition_that_the_grammar_loses_is_known_by_its_looks() {
    let go = parse("a.go", "package a\n\nfunc (s S) Map[T any](a T) {\n}\n");
    assert_eq!(show(&go.find(&name("Map"), Case::Exact)), "3-4");
}

#[test]
fn a_shell_function_does_not_swallow_the_next() {
    let shell = parse("a.sh", "a() {\n  b=${ c; }\n  d=${| e; }\n}\n\nnext() {\n  f\n}\n");
    assert_eq!(show(&shell.find(&name("next"), Case::Exact)), "6-8");
}

#[test]
fn comments_do_not_divide_a_block() {
    let text = "/**\n *\tOne.\n\nTwo.\n */\nfun a() {\n    val [b] = c\n}\nfun d() {\n}\n";
    let definitions = parse("a.kt", text);
    assert_eq!(
        ["a", "d"].map(|it| show(&definitions.find(&name(it), Case::Exact))),
        ["1-8", "9-10"]
    );
}
