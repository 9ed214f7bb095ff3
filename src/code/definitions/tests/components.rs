//! Vue, Svelte and Astro.

use super::check;
use crate::code::definitions::Language;

#[test]
fn vue_has_definitions_only_in_its_scripts() {
    let text = r#"
<template>
  <p @click="add">é function shown() {}</p>
</template>
<!-- <script>function old() {}</script> -->
<script src="a.js" />
<script>export default { methods: { add() {} } }</script>
<script setup lang="ts"
  generic="T extends List<Item>">
/** Empties it. */
function clear(list: T) {
}
</script>
<script type="application/ld+json">function data() {}</script>
"#;
    let expected = [("add", "6"), ("clear", "9-11"), ("shown", ""), ("old", ""), ("data", "")];
    check("a.vue", text, "6 9-10", &expected);
}

#[test]
fn a_script_may_be_tsx() {
    let text =
        "\n<script lang='tsx'>\nconst a = () => <p>it's {1}</p>\nfunction b() {}\n</script>\n";
    check("a.vue", text, "2-3", &[("a", "2"), ("b", "3")]);
}

#[test]
fn astro_has_front_matter_and_scripts() {
    let text = "
---
const tag = '<script>'
function load() {}
---
<hr>
---
<script>
  class Menu {}
</script>
";
    check("a.astro", text, "2-3 8", &[("load", "3"), ("Menu", "8")]);
}

#[test]
fn code_keeps_every_byte_in_its_place() {
    let code = |path, text| Language::of(path, text).unwrap().code(text).into_owned();
    assert_eq!(code("a.svelte", "é\r\n<script>a</script>"), "  \r\n        a         ");
    assert_eq!(code("a.svelte", "<script>a"), "        a");
    assert_eq!(code("a.astro", "<p>a</p>"), "        ");
    assert_eq!(code("a.ts", "<p>a</p>"), "<p>a</p>");
}
