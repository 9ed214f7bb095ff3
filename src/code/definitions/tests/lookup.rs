//! Languages, names, hints, and the questions that parsed definitions answer.

use super::{name, parse, show};
use crate::code::definitions::Definitions;
use crate::code::definitions::{Case, Language, Name};

const CART: &str = "\
class Cart {
  // Sums.
  total() {
    const each = () => {
    };
  }

}
class Order {
  total() {}
}
let x;
";

#[test]
fn a_language_is_known_by_its_extension_or_its_first_line() {
    for (path, text, expected) in [
        ("src/a.b.RS", "", "Some(Rust)"),
        (".eslintrc.js", "", "Some(JavaScript)"),
        ("v1.2/run", "#!/usr/bin/env -S A=1 python3.12 -u\r\n", "Some(Python)"),
        (".hook", "#! /bin/sh -e", "Some(shell)"),
        ("run", "#!/usr/bin/perl", "None"),
        ("run", "", "None"),
        ("a.txt", "#!/bin/sh", "None"),
    ] {
        assert_eq!(format!("{:?}", Language::of(path, text)), expected, "{path}");
    }
    assert_eq!(["a.c", "a.d/run", "a.txt"].map(Language::is_possible), [true, true, false]);
}

#[test]
fn spellings_of_a_name() {
    for spelling in ["A.b", "A::b", "A:b", "A#b", "A.b()", "A::b[1-a.c]", "A.prototype.b", "A.#b"] {
        assert_eq!(name(spelling).to_string(), "A.b");
    }
    for spelling in
        ["", "*", "10", "1-2", "a.", "a..b", "a:", "a:1", "a:::b", "a/b", "a[", "a?.b", "()"]
    {
        assert_eq!(Name::parse(spelling), None, "{spelling}");
    }
}

#[test]
fn case_matters_only_when_exact() {
    let definitions = parse("a.js", CART);
    assert_eq!(show(&definitions.find(&name("order.TOTAL"), Case::Exact)), "");
    assert_eq!(show(&definitions.find(&name("order.TOTAL"), Case::Any)), "9-10");
}

#[test]
fn a_line_is_held_by_the_innermost_definition_that_stands_alone() {
    let definitions = parse("a.js", CART);
    let holders =
        [0, 1, 2, 4, 7, 10, 13].map(|line| definitions.holding(line).map_or("", |it| &it.name));
    assert_eq!(holders, ["", "Cart", "total", "total", "Cart", "total", ""]);

    let each = definitions.iter().find(|definition| definition.is_local).unwrap();
    assert_eq!(show(&definitions.openings(each).collect()), "1 3");
    assert!(each.is_local);
}

#[test]
fn a_miss_has_nearest_names() {
    let definitions = parse("a.js", CART);
    assert_eq!(Definitions::nearest(std::slice::from_ref(&definitions), &name("totl"))[0], "total");
    assert_eq!(
        Definitions::nearest(std::slice::from_ref(&definitions), &name("Ordr.total"))[..2],
        ["Order.total", "Cart.total"]
    );
    assert_eq!(Definitions::nearest(std::slice::from_ref(&definitions), &name("zzz")).len(), 5);
}

#[test]
fn names_to_complete() {
    let expected = ["Cart", "Cart.total", "Order", "Order.total", "total", "x"];
    assert_eq!(parse("a.js", CART).names(), expected);
}

#[test]
fn a_hint_passes_over_uses() {
    let c = Language::of("a.c", "").unwrap();
    for text in [
        "\tstop(task);",
        "\tstop(a->b,\n\t\tc);",
        "\tret = stop(task);",
        "\tif (stop(task)) {",
        "\treturn stop(task);",
        " * stop() ends it",
        "\tops->stop(task);",
        "EXPORT_SYMBOL(stop);",
        "int stop_all(void) {}",
        "int STOP(void) {}",
        "\tstruct stop *next;",
    ] {
        assert!(!name("stop").may_be_defined_in(c, text, Case::Exact), "{text}");
    }
    assert!(name("stop").may_be_defined_in(c, "int STOP(void) {}", Case::Any));
}

#[test]
fn a_go_method_as_its_tools_write_it() {
    for spelling in ["(*Ring).Push", "(Ring).Push()", "list.(*Ring[...]).Push"] {
        assert_eq!(name(spelling), name("Ring.Push"), "{spelling}");
    }
    assert_eq!(Name::parse("f(a).b"), None);
}

#[test]
fn a_field_is_found_only_on_request() {
    for (path, text) in [
        ("a.rs", "struct A {\n  size: u8,\n}"),
        ("a.go", "type A struct {\n  count, size int\n}"),
        ("a.ts", "interface A {\n  size: number\n}"),
        ("a.js", "class A {\n  size = 1\n}"),
        ("A.java", "class A {\n  int size;\n}"),
        ("a.c", "struct A {\n  int *size;\n};"),
        ("a.cs", "class A {\n  int size;\n}"),
        ("a.php", "<?php class A {\n  public int $size;\n}"),
        ("a.kt", "class A(\n  val size: Int,\n)"),
    ] {
        let definitions = parse(path, text);
        assert_eq!(show(&definitions.find_field(&name("A.size"), Case::Exact)), "1-2", "{path}");
        assert_eq!(definitions.names(), ["A"], "{path}");
    }
}

#[test]
fn a_components_code_keeps_every_byte_in_its_place() {
    let code = |path, text| Language::of(path, text).unwrap().code(text).into_owned();
    assert_eq!(code("a.svelte", "é\r\n<script>a</script>"), "  \r\n        a         ");
    assert_eq!(code("a.svelte", "<script>a"), "        a");
    assert_eq!(code("a.astro", "<p>a</p>"), "        ");
    assert_eq!(code("a.ts", "<p>a</p>"), "<p>a</p>");
}
