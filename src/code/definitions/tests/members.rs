//! Names that a grammar gives no node of their own, and fields.

use super::{check, name, parse, show};
use crate::code::definitions::{Case, Name};

#[test]
fn enum_members_patterns_and_wrapped_functions() {
    let text = "
enum Color {
  Red,
  Green = 2,
}
export const { auth, handlers: { GET }, a: [b = c], ...rest } = make({
  d: 1,
})
class Box {
  resize = debounce(logged(() => {
  }), 9)
  size = measure(1)
}
";
    let expected = [
        ("Color.Red", "1-2"),
        ("auth", "5-7"),
        ("GET", "5-7"),
        ("b", "5-7"),
        ("rest", "5-7"),
        ("handlers", ""),
        ("c", ""),
        ("resize", "8-10"),
        ("size", ""),
    ];
    check("a.ts", text, "1 5 8-9", &expected);
}

#[test]
fn items_inside_rust_macros() {
    let text = "
cfg_if! {
    if #[cfg(unix)] {
        /// Opens it.
        #[inline]
        pub(crate) const fn open(a: &'static str) {
            fn inner() {}
        }
    } else {
        impl<T: Into<u8>> Show for Port<T> {
            fn show() {}
        }
        enum Mode { Read, Write(u8) }
    }
}
bitflags::bitflags! {
    pub struct Flags: u8 {
        const A = 1; // The first.
        const B = Pair { a: 2 }.a;
    }
}
thread_local!(static DEPTH: u8 = 0);
println!(\"no items\");
fn write() {
    quote! { fn written() {} }
}
";
    let expected = [
        ("open", "1-7"),
        ("Port.show", "1 8-10"),
        ("Mode::Write", "1 8 12"),
        ("Flags", "15-19"),
        ("Flags.B", "15-16 18"),
        ("DEPTH", "21"),
        ("written", ""),
    ];
    check("a.rs", text, "1-3 5 8-10 12 15-18 21 23", &expected);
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
