//! Parts of the files that are not plain source: components, data, other markup and saved pages.

use crate::project::{MARKERS, NONE, Project};

const BARE: [&str; 2] = ["--no-prompt", "--strict"];
const API: &str =
    "info:\n  title: A\ncomponents:\n  schemas:\n    Order: 1\n    User:\n      type: object\n";

fn page() -> String {
    let (prose, script) = ("Here is a sentence to read. ".repeat(20), "run();\n".repeat(2000));
    format!(
        "<meta charset=latin1><script>{script}</script><nav><a href=/>Menu</a></nav>\
         <main><h1>Guide</h1><p>{prose}<h2 id=usage>Usage</h2><p>Call it.</main>"
    )
}

#[test]
fn a_key_comes_under_the_keys_around_it() {
    let project = Project::with(&[("api.yaml", API)]);
    assert_eq!(
        project.run("see @api.yaml#schemas.User.", &BARE).out,
        "<file path=\"api.yaml\" shows=\"excerpts\">\n3\tcomponents:\n4\t  schemas:\n...\n\
         6\t    User:\n7\t      type: object\n</file>\n\n"
    );
    assert_eq!(
        project.run("@api.yaml#Usr", &NONE).entries(),
        ["x api.yaml#Usr  no such key: the nearest are components.schemas.User. \
          Try @api.yaml#components.schemas.User"]
    );
    assert!(project.run("@api.yaml#*", &BARE).out.contains("lines=\"1-4\""));
}

#[test]
fn a_sweep_takes_components_and_sections_but_no_keys_or_pages() {
    let project = Project::with(&[
        ("a.json", "{\"usage\": 1}"),
        ("a.html", &page()),
        ("a.rst", "Usage\n=====\n"),
        ("a.vue", "<script>\nfunction add() {}\n</script>\n"),
    ]);
    assert_eq!(project.run("@./#usage", &NONE).files(), ["a.rst"]);
    assert_eq!(project.run("@./#add", &NONE).files(), ["a.vue"]);
    assert_eq!(project.run("@.", &["--dirs=outline"]).files(), ["a.rst", "a.vue"]);
}

#[test]
fn a_missing_heading_leads_with_the_nearest() {
    let project = Project::with(&[("a.adoc", "= Guide\n\n== Install\n")]);
    assert_eq!(
        project.run("@a.adoc#instal", &NONE).entries(),
        ["x a.adoc#instal  no such heading: it has #install, #guide. Try @a.adoc#install"]
    );
}

#[test]
fn a_saved_page_gives_its_text_on_request() {
    let project = Project::new();
    project.write(
        "a.html",
        page()
            .replace("Call", "\0")
            .bytes()
            .map(|it| if it == 0 { 0xC9 } else { it })
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        project.run("@a.html#usage", &BARE).out,
        "<file path=\"a.html\" shows=\"text\">\n## Usage\n\nÉ it.\n</file>\n\n"
    );
    for format in ["--format=text", MARKERS] {
        let text = project.run("@a.html#text", &[format, "--budget=4000"]).out;
        assert!(text.contains("# Guide") && !text.contains("Menu") && !text.contains("run()"));
    }
    assert_eq!(
        project.run("@a.html#usge", &NONE).entries(),
        ["x a.html#usge  no such fragment: the nearest are usage. Try @a.html#usage"]
    );
}

#[test]
fn a_page_that_does_not_fit_is_offered_as_text() {
    let project = Project::with(&[("a.html", &page())]);
    assert!(!project.run("@a.html", &NONE).err.contains("#text"));
    for args in [
        &["--budget=4000"][..],
        &["--budget=4000", "--max-file-size=1M"],
        &["--budget=4000", "--fit"],
    ] {
        assert!(project.run("@a.html", args).err.contains("@a.html#text"), "{args:?}");
    }
}

#[test]
fn a_mark_belongs_to_a_name_that_has_it() {
    let project = Project::with(&[("a.rb", "def save; end\n\ndef save!; end\n\ndef load; end\n")]);
    for (prompt, line) in [
        ("@a.rb#save!", 3),
        ("why @a.rb#save!?", 3),
        ("@\"a.rb\"#save!", 3),
        ("@./#save!", 3),
        ("@*.rb#save!.", 3),
        ("why @a.rb#save?", 1),
        ("@./#load!", 5),
    ] {
        let out = project.run(prompt, &BARE).out;
        assert!(out.contains(&format!("lines=\"{line}-{line}\"")), "{prompt}: {out}");
    }
}

#[test]
fn a_field_is_the_last_resort() {
    let project = Project::with(&[("A.java", "class A {\n  int a;\n  int b;\n  int a() {}\n}\n")]);
    let lines =
        |prompt| project.run(prompt, &NONE).entries()[0].rsplit('(').next().unwrap().to_owned();
    assert_eq!([lines("@A.java#A.a"), lines("@A.java#b")], ["lines 1, 4)", "lines 1, 3)"]);
}

#[test]
fn a_sweep_takes_fields_where_no_file_has_a_definition() {
    let project = Project::with(&[
        ("a.rs", "struct A {\n    size: u8,\n    cost: u8,\n}\n"),
        ("b.lua", "function B:size()\nend\nfunction B:Cost()\nend\n"),
    ]);
    for (prompt, shown, hidden) in [
        ("@.#size", "B:size", "size: u8"),
        ("@.#B:size", "B:size", "size: u8"),
        ("@.#A.size", "size: u8", "B:size"),
        ("@.#cost", "cost: u8", "B:Cost"),
    ] {
        let out = project.run(prompt, &["--no-prompt"]).out;
        assert!(out.contains(shown) && !out.contains(hidden), "{prompt}: {out}");
    }
}

#[test]
fn a_miss_in_a_sweep_names_the_files_that_were_not_parsed() {
    let large = "x = 1\n".repeat(800_000) + "def rare_rule():\n    pass\n";
    let project = Project::with(&[("big.py", &large), ("small.py", "rare_rules = 1\n")]);
    let expected = "no such definition: the nearest are rare_rules. It may be in big.py: too large \
        to parse (over 4 MiB), so give line numbers. Try @.#rare_rules";
    let entries = project.run("@.#rare_rule", &NONE).entries().join("\n");
    assert!(entries.contains(expected), "{entries}");
}

#[test]
fn a_file_of_another_revision_is_for_git_to_show() {
    let project = Project::of(&["cart.py"]);
    for (prompt, advice) in [
        ("@v2.1:cart.py", "git show v2.1:cart.py"),
        ("@origin/main:src/gone.py#f", "git show origin/main:src/gone.py"),
        ("@crat.py:Cart.py", "Did you mean @cart.py:Cart.py?"),
    ] {
        assert!(project.run(prompt, &NONE).entries()[0].ends_with(advice), "{prompt}");
    }
}

#[test]
fn tab_completes_them() {
    let project = Project::with(&[("a.yml", API), ("a.html", &page()), ("a.rst", "Use\n===\n")]);
    for (word, offered) in [
        ("@a.yml#components.s", "@a.yml#components.schemas\n"),
        ("@a.html#", "@a.html#text\n@a.html#usage\n"),
        ("@a.rst#", "@a.rst#use\n"),
    ] {
        assert_eq!(project.run("", &["--complete", word]).out, offered);
    }
}

#[test]
fn keys_of_a_template_and_of_a_file_without_the_extension() {
    let project = Project::with(&[
        ("map.yaml", "data:\n{{ toYaml .Values.a | indent 2 }}\nkind: ConfigMap\n"),
        ("Pipfile", "[packages]\nflask = \"*\"\n\n[requires]\npython = \"3\"\n"),
        ("a.html", "<h1>A</h1>"),
    ]);
    assert!(project.run("@map.yaml#data", &[]).out.contains(r#"lines="1-2""#));
    assert!(project.run("@Pipfile#packages", &[]).out.contains(r#"lines="1-2""#));
    assert!(project.run("@a.html#*", &[]).err.contains("@a.html#text"));
}
