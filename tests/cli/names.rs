//! `--auto`: a search for the whole word is the floor, and only evidence rules a line out.

use crate::project::Project;

/// A diff of the first line of `path` that differs between two texts of as many lines.
fn diff(path: &str, old: &str, new: &str) -> String {
    let (number, (old, new)) =
        (1..).zip(old.lines().zip(new.lines())).find(|it| it.1.0 != it.1.1).unwrap();
    format!("--- a/{path}\n+++ b/{path}\n@@ -{number} +{number} @@\n-{old}\n+{new}\n")
}

/// The marked words that a review of `diff` shows beside it, sorted.
fn review(project: &Project, diff: &str) -> String {
    let run = project.run(diff, &["-a", "--root=.", "review this"]);
    let words =
        run.out.split_once("</stdin>").unwrap().1.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut marks = Vec::from_iter(words.filter_map(|word| word.strip_prefix("W_")));
    marks.sort_unstable();
    marks.join(" ")
}

/// The same for a change of `old` to `new` in the first of `files`, whose own marks are left out.
fn review_of_edit(files: &[(&str, &str)], old: &str, new: &str) -> String {
    let (project, (path, text)) = (Project::with(files), files[0]);
    let edited = text.replacen(old, new, 1);
    project.write(path, edited.replace("W_", "w_"));
    review(&project, &diff(path, text, &edited).replace("W_", "w_"))
}

#[test]
fn a_renamed_name_of_any_kind_brings_its_users_from_any_text() {
    let other = ("notes.sh", "# max_age and MaxAge are only words here, W_COMMENT\n");
    for (home, user) in [
        (
            ("a.go", "package a\ntype A struct {\n\tMaxAge int\n}\n"),
            ("b.go", "package a\nfunc f() { g().MaxAge(W_USE) }\n"),
        ),
        (
            ("a.rs", "enum Limit {\n    MaxAge(u8),\n}\n"),
            ("b.rs", "fn f() {\n    Limit::MaxAge(W_USE);\n}\n"),
        ),
        (
            ("a.rs", "struct A {\n    max_age: u8,\n}\n"),
            ("b.rs", "fn f(max_age: u8) {\n    A { max_age, b: W_USE };\n}\n"),
        ),
        (
            ("a.py", "class A:\n    def __init__(self):\n        self.max_age = 1\n"),
            ("a.html", "{{ a.max_age }} W_USE\n"),
        ),
        (
            ("a.rb", "class A\n  attr_reader :size, :max_age\nend\n"),
            ("a.sql", "select max_age as W_USE from a;\n"),
        ),
        (
            ("a.h", "int MaxAge(void);\n"),
            ("b.c", "int f(void)\n{\n\treturn MaxAge() + W_USE;\n}\n"),
        ),
        (("a.yaml", "cache:\r\n  max_age: 5\r\n"), ("b.py", "wait = conf['max_age'] * W_USE\n")),
        (
            ("a.tf", "variable \"max_age\" {\n}\n"),
            ("b.tf", "locals {\n  days = var.max_age + W_USE\n}\n"),
        ),
        (
            ("schema.rb", "table do |t|\n  t.integer \"max_age\"\nend\n"),
            ("b.rb", "where(max_age: W_USE)\n"),
        ),
    ] {
        let name = if home.1.contains("MaxAge") { "MaxAge" } else { "max_age" };
        assert_eq!(review_of_edit(&[home, user, other], name, "lifetime"), "USE", "{}", home.1);
    }
}

#[test]
fn a_variable_another_definition_and_a_library_are_ruled_out() {
    let files = [
        ("tax.ts", "export function addLevy() {\n  return 1\n}\n"),
        ("package.json", r#"{"dependencies": {"fees": "1"}}"#),
        ("local.ts", "function f(addLevy) {\n  return addLevy(W_LOCAL)\n}\n"),
        ("own.ts", "function addLevy() {}\nconst a = addLevy(W_OWN)\n"),
        ("library.ts", "import { addLevy } from 'fees'\naddLevy(W_LIBRARY)\n"),
        ("standard.ts", "import * as fs from 'node:fs'\nfs.addLevy(W_STANDARD)\n"),
        ("unknown.ts", "import { addLevy } from '#somewhere'\naddLevy(W_UNKNOWN)\n"),
    ];
    assert_eq!(review_of_edit(&files, "addLevy", "addDuty"), "UNKNOWN");
    assert_eq!(review_of_edit(&files, "return 1", "return 2"), "UNKNOWN");
    let broken = [files[0], ("package.json", r#"{"dependencies": {"fees": "#), files[4]];
    assert_eq!(review_of_edit(&broken, "addLevy", "addDuty"), "LIBRARY");
}

#[test]
fn each_grammar_tells_its_variables_and_its_comments() {
    for (extension, user) in [
        (
            "c",
            "int f(int max_age)\n{\n\treturn max_age + W_A; /* max_age */\n}\nint g()\n{\n\tint max_age = W_B;\n}\n",
        ),
        ("cpp", "int f(int& max_age) { return max_age + W_A; } // max_age\n"),
        ("cs", "class A { void F() { var max_age = 1; G(max_age + W_A); } } // max_age\n"),
        ("dart", "int f(int max_age) { return max_age + W_A; } // max_age\n"),
        ("go", "package a\nfunc f() { a, max_age := g(); h(max_age + W_A) } // max_age\n"),
        ("java", "class A { void f() { for (int max_age : g()) h(max_age + W_A); } } // max_age\n"),
        ("js", "const f = max_age => max_age + W_A // max_age\n"),
        ("kt", "fun f() { val max_age = 1; g(max_age + W_A) } // max_age\n"),
        ("lua", "function f() local max_age = 1; return max_age + W_A end -- max_age\n"),
        ("php", "<?php function f($max_age) { return $max_age + W_A; } // max_age\n"),
        (
            "py",
            "def f(a, max_age=1):\n    \"\"\"max_age\"\"\"\n    return max_age + W_A  # max_age\n",
        ),
        ("rb", "def f\n  g { |max_age| max_age + W_A } # max_age\nend\n"),
        ("rs", "fn f() { if let Some(max_age) = g() { h!(max_age + W_A) } } // max_age\n"),
        ("scala", "def f(max_age: Int) = max_age + W_A // max_age\n"),
        ("swift", "func f() { let max_age = 1; g(max_age + W_A) } // max_age\n"),
        ("ts", "function f([max_age]: A) { return `${max_age}` + W_A } // max_age\n"),
    ] {
        let files = [("a.yaml", "max_age: 5\n"), (&format!("b.{extension}"), user)];
        assert_eq!(review_of_edit(&files, "max_age", "lifetime"), "", "{extension}");
    }
}

#[test]
fn a_global_is_no_variable_of_the_function_that_assigns_it() {
    let text = "max_age = 1\n\n\ndef reset():\n    global max_age\n    a = 1\n    b = 2\n    max_age = W_USE\n";
    let project = Project::with(&[("a.py", &text.replacen("max_age", "age", 1))]);
    assert_eq!(review(&project, &diff("a.py", "max_age = 1", "age = 1")), "USE");
}

#[test]
fn a_manifest_says_which_namesake_an_import_means() {
    let (script, rust) =
        ("export function levy() {\n  return MARK\n}\n", "pub fn levy() {\n    MARK\n}\n");
    let (go, php) =
        ("package tax\nfunc Levy() {\n\tMARK\n}\n", "<?php\nclass Tax { const RATE = MARK; }\n");
    for (manifest, user, template, [right, wrong]) in [
        (
            (
                "tsconfig.json",
                "{ // Aliases\n \"compilerOptions\": { \"paths\": { \"~/*\": [\"core/*\"], } } }",
            ),
            ("app/a.ts", "import { levy } from '~/tax'\nlevy(1)\n"),
            script,
            ["core/tax.ts", "app/tax.ts"],
        ),
        (
            (
                "core/package.json",
                r#"{"name": "@shop/tax", "exports": {".": {"import": "./rates.js"}}}"#,
            ),
            ("app/a.ts", "import { levy } from '@shop/tax'\nlevy(1)\n"),
            script,
            ["core/rates.ts", "app/tax.ts"],
        ),
        (
            ("core/Cargo.toml", "[package]\nname = \"shop-tax\"\n"),
            ("app/src/a.rs", "use shop_tax::levy;\nfn f() { levy(1) }\n"),
            rust,
            ["core/src/lib.rs", "app/src/shop_tax.rs"],
        ),
        (
            ("core/go.mod", "module example.com/tax/v2\n"),
            ("app/a.go", "package a\nimport \"example.com/tax/v2\"\nfunc f() { tax.Levy(1) }\n"),
            go,
            ["core/rates.go", "app/tax/v2/rates.go"],
        ),
        (
            ("composer.json", r#"{"autoload": {"psr-4": {"Shop\\": "core/"}}}"#),
            ("app/a.php", "<?php\nuse Shop\\Tax;\nf(Tax::RATE, 1);\n"),
            php,
            ["core/Tax.php", "app/Shop/Tax.php"],
        ),
    ] {
        let [meant, namesake] = ["W_RIGHT", "W_WRONG"].map(|mark| template.replace("MARK", mark));
        let files = [user, manifest, (right, &meant), (wrong, &namesake)];
        assert_eq!(review_of_edit(&files, "1)", "2)"), "RIGHT", "{}", manifest.0);
    }
}

#[test]
fn a_moved_file_brings_what_still_names_it() {
    for (old, new, broken, mended) in [
        (
            "util/codec.py",
            "util/base.py",
            ("a.py", "from util.codec import W_OLD\n"),
            ("b.py", "from util.base import W_NEW\n"),
        ),
        (
            "a/codec.ts",
            "b/codec.ts",
            ("a/a.ts", "import { W_OLD } from './codec'\n"),
            ("b/b.ts", "import { W_NEW } from './codec'\n"),
        ),
        (
            "bin/ship.sh",
            "tools/ship.sh",
            ("Makefile", "all:\n\tbin/ship.sh W_OLD\n"),
            ("ci.yml", "run: tools/ship.sh W_NEW\n"),
        ),
    ] {
        let moved = format!(
            "diff --git a/{old} b/{new}\nsimilarity index 100%\nrename from {old}\nrename to {new}\n"
        );
        assert_eq!(
            review(&Project::with(&[(new, "x = 1\n"), broken, mended]), &moved),
            "OLD",
            "{old}"
        );
    }
}

#[test]
fn a_name_that_nothing_defines_leads_to_its_other_uses_if_they_are_few() {
    let files = [
        ("1.sql", "ALTER TABLE hats ADD shelved_at date;\n"),
        ("a.html", "{{ hat.shelved_at }} W_USE\n"),
    ];
    assert_eq!(review_of_edit(&files, "date", "time"), "USE");
    let asked = Project::with(&files).run("what uses `shelved_at`?", &["-a", "--root=."]);
    assert!(asked.out.contains("W_USE"));
    let paths = Vec::from_iter((0..20).map(|n| format!("{n}.html")));
    let many = Vec::from_iter(
        files.into_iter().chain(paths.iter().map(|path| (path.as_str(), files[1].1))),
    );
    assert_eq!(review_of_edit(&many, "date", "time"), "");
}

#[test]
fn a_component_goes_by_its_file_s_name() {
    let chip = (
        "TagChip.vue",
        "<script setup>\ndefineProps([W_PROPS])\n</script>\n<template>1</template>\n",
    );
    let shelf = ("Shelf.vue", "<template>\n  <TagChip :a=\"W_USE\" hue=\"red\" />\n</template>\n");
    let page = ("page.html", "<tag-chip>W_TAG</tag-chip>\n");
    assert_eq!(review_of_edit(&[chip, shelf, page], ">1<", ">2<"), "TAG USE");
    assert_eq!(review_of_edit(&[shelf, chip], "red", "green"), "PROPS");
}

#[test]
fn with_no_grammar_a_line_belongs_to_the_name_above_it() {
    let post = ("post.zig", "pub fn postageFor(grams: u32) u32 {\n    return 1 + W_BODY;\n}\n");
    let basket = ("basket.zig", "fn sum() u32 {\n    return post.postageFor(1) + W_USE;\n}\n");
    assert_eq!(review_of_edit(&[post, basket], "1 +", "2 +"), "USE");
    assert_eq!(review_of_edit(&[basket, post], "(1)", "(2)"), "BODY");
}

#[test]
fn a_removed_name_brings_its_uses_from_more_files_than_are_parsed() {
    let project = Project::with(&[("hat.py", "def retired_at():\n    pass\n")]);
    for n in 0..50 {
        project.write(format!("u{n}.py"), "from hat import *\n# doffed_at\nx = doffed_at(W_USE)\n");
    }
    let marks = review(&project, &diff("hat.py", "def doffed_at():", "def retired_at():"));
    assert_eq!(marks, ["USE"; 50].join(" "));
}

#[test]
fn a_namespace_leads_nowhere() {
    let files = [
        ("A.php", "<?php\nnamespace Shop\\UtilKit;\nclass A {}\n"),
        ("B.php", "<?php\nnamespace Shop\\UtilKit;\nclass W_OTHER {}\n"),
    ];
    assert_eq!(review_of_edit(&files, "UtilKit", "ToolKit"), "");
}

#[test]
fn a_quoted_key_or_a_column_that_is_renamed_brings_its_uses_however_plain() {
    for (name, home, user) in [
        ("karma", ("schema.rb", "table do |t|\n  t.integer \"karma\"\nend\n"), "u.karma + W_USE\n"),
        (
            "DEBUG",
            ("a.py", "class A:\n    given = {\n        'DEBUG': 1,\n    }\n"),
            "c['DEBUG'] + W_USE\n",
        ),
        ("pay.title", ("en.json", "{\n \"pay.title\": \"Pay\"\n}\n"), "t('pay.title', W_USE)\n"),
        (
            "nick",
            ("a.sql", "CREATE TABLE users (\n  nick TEXT,\n  id INT\n);\n"),
            "run('SELECT nick', W_USE)\n",
        ),
    ] {
        assert_eq!(review_of_edit(&[home, ("b.py", user)], name, "other"), "USE", "{name}");
    }
    let files = [
        ("2.sql", "ALTER TABLE users DROP COLUMN age;\n"),
        ("b.py", "run('SELECT nick', W_USE)\n"),
    ];
    assert_eq!(review_of_edit(&files, "age", "nick"), "USE");
}

#[test]
fn a_file_is_used_by_its_imports_and_not_by_variables_of_its_name() {
    let project = Project::with(&[
        ("lib/url.test.ts", "test('it', () => 1)\n"),
        ("a.ts", "import { W_IMPORT } from './lib/url'\n"),
        ("b.ts", "function f(url) {\n  return url.host + W_VARIABLE\n}\n"),
        ("lib/uri.ts", "export {}\n"),
        ("views/_row.html.erb", "<a class=\"row\" href=\"x\">\n"),
        ("views/list.html.erb", "<%= render 'views/row', W_RENDER %>\n"),
        ("views/other.html.erb", "<a class=\"W_CLASS\" href=\"x\">\n"),
    ]);
    let moved = "diff --git a/lib/url.ts b/lib/uri.ts\nsimilarity index 100%\n\
                 rename from lib/url.ts\nrename to lib/uri.ts\n";
    assert_eq!(review(&project, moved), "IMPORT");
    let out = project.run("what uses @views/_row.html.erb?", &["-a", "--root=."]).out;
    assert!(out.contains("W_RENDER") && !out.contains("W_CLASS"), "{out}");
}
