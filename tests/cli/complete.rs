//! `--complete`, on which the shells' scripts stand.

use crate::definitions::CART;
use crate::project::Project;

fn offered(project: &Project, word: &str) -> Vec<String> {
    let run = project.run("", &["--complete", word]);
    assert_eq!((run.code, run.err.as_str()), (0, ""), "{word}");
    run.out.lines().map(String::from).collect()
}

#[test]
#[cfg(unix)]
fn it_offers_what_a_listing_would_show() {
    let mut project = Project::of(&[
        "s/c.rs",
        "s/c d/[e]",
        "s/c.log",
        "s/c.key",
        "s/cx",
        "s/c\n",
        "s/Cargo.lock",
        "s/d",
    ]);
    for (name, text) in [(".gitignore", "*.log"), (".refinjectignore", "cx"), (".git/HEAD", "")] {
        project.write(name, text);
    }
    for (name, target) in [("s/c-dir", "c d"), ("s/c-key", "c.key"), ("s/c-out", "../..")] {
        project.link(name, target);
    }
    assert_eq!(offered(&project, "@s/c"), ["@s/c\\ d/", "@s/c-dir/", "@s/c.rs"]);
    assert_eq!(offered(&project, "@s/c\\ d/"), ["@s/c\\ d/[e]"]);
    assert_eq!(offered(&project, "@s/C"), ["@s/Cargo.lock"]);
    project.cd("s");
    assert_eq!([offered(&project, "@d"), offered(&project, "@s/d")], [["@d"], ["@s/d"]]);
}

#[test]
fn after_a_hash_it_offers_definitions_and_headings() {
    let project = Project::with(&[("cart.py", CART), ("R.md", "# Getting started\n")]);
    assert_eq!(offered(&project, "@cart.py#C"), ["@cart.py#Cart", "@cart.py#Cart.total"]);
    assert_eq!(offered(&project, "@R.md#"), ["@R.md#getting-started"]);
}

#[test]
#[cfg(unix)]
fn it_is_silent_about_what_is_outside_or_barred() {
    let project = Project::with(&[
        ("../up.py", CART),
        (".ssh/a.py", CART),
        ("x.py", CART),
        (".refinjectignore", "x.py"),
    ]);
    project.link("out", "..");
    for word in [
        "@../",
        "@/",
        "@~/",
        "@out/",
        "@../up.py#",
        "@.ssh/",
        "@.ssh/a.py#",
        "@x.py#",
        "@no/",
        "",
        "-x",
    ] {
        assert_eq!(offered(&project, word), [""; 0], "{word}");
    }
}
