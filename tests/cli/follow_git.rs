//! `--follow` on what git itself prints: versions of a file, word diffs and notebooks.

use serde_json::json;

use crate::definitions::CART;
use crate::project::{NONE, Project};

const FOLLOW: [&str; 2] = ["--follow", "review"];
const NOTE: &str = " note=\"has changed since the diff\">";

pub fn git(project: &Project, arguments: &str) -> String {
    let run = project.shell(&format!("git -c user.name=a -c user.email=a@example.com {arguments}"));
    assert_eq!(run.code, 0, "{}", run.err);
    run.out
}

/// A repository in which `name` is committed as `before` and staged as `after`.
fn staged(hash: &str, name: &str, before: &str, after: &str) -> Project {
    let project = Project::with(&[(name, before)]);
    for command in [&format!("init -q --object-format={hash}"), "add .", "commit -qm first"] {
        git(&project, command);
    }
    project.write(name, after);
    git(&project, "add .");
    project
}

/// What follows the piped diff on stdout.
fn followed(project: &Project, diff: &str) -> String {
    project.run(diff, &FOLLOW).out.split_once("</stdin>\n").unwrap().1.to_owned()
}

#[test]
fn a_later_edit_is_told_of_and_other_line_ends_are_no_edit() {
    let after = CART.replace("return 1", "return 7");
    let (crlf, edited) = (after.replace('\n', "\r\n"), after.replace("return 2", "return 8"));
    for (hash, blob) in [("sha1", &after), ("sha256", &after), ("sha1", &crlf)] {
        let project = staged(hash, "cart.py", &blob.replace("return 7", "return 1"), blob);
        for options in ["", "--full-index", "--color", "--word-diff"] {
            let diff = git(&project, &format!("diff --cached {options}"));
            for (text, warnings) in
                [(&after, &NONE[..]), (&crlf, &NONE), (&edited, &["cart.py changed"])]
            {
                project.write("cart.py", text);
                let run = project.audit(&diff, &FOLLOW);
                assert_eq!(run.warnings(), warnings, "{hash} {options}");
                assert_eq!((run.files().len(), run.out.matches(NOTE).count()), (1, warnings.len()));
            }
        }
    }
}

#[test]
fn a_file_that_git_converts_has_not_changed() {
    let project = staged("sha1", "cart.py", CART, CART);
    git(&project, "config filter.id.clean \"sed 's/: 0 //'\"");
    git(&project, "config core.attributesFile mine");
    for (file, attribute) in [
        (".gitattributes", "ident"),
        (".gitattributes", "filter=id"),
        (".git/info/attributes", "ident"),
        ("mine", "ident"),
    ] {
        project.write(file, format!("*.py {attribute}\n"));
        let edited = CART.replace("return 1", "return 7").replacen('\n', " # $Id: 0 $\n", 1);
        project.write("cart.py", edited.replace(" # $Id: 0 $", " # $Id$"));
        git(&project, "add cart.py");
        project.write("cart.py", edited.replace("return 7", "return 8"));
        let run = project.audit(git(&project, "diff cart.py"), &FOLLOW);
        assert_eq!(run.rows(), ["stdin injected", "cart.py injected"], "{file} {attribute}");
        assert_eq!(run.warnings(), NONE, "{file} {attribute}");
        project.write(file, "");
    }
}

#[test]
fn a_log_ends_in_its_newest_commit_and_a_named_file_is_warned_of_too() {
    let project = staged("sha1", "cart.py", CART, &CART.replace("return 1", "return 7"));
    git(&project, "commit -qm second");
    assert_eq!(project.audit(git(&project, "log -p"), &FOLLOW).warnings(), NONE);
    let run = project.audit(git(&project, "show HEAD~"), &["--follow", "@cart.py"]);
    assert_eq!(run.warnings(), ["cart.py changed"]);
}

#[test]
fn a_word_diff_brings_what_the_plain_one_does() {
    let after = CART.replace("return 1", "return [-1]").replace("return 2", "return");
    let project = staged("sha1", "cart.py", CART, &after);
    let expected = followed(&project, &git(&project, "diff --cached"));
    assert!(expected.contains("return [-1]") && expected.contains("def total"), "{expected}");
    for options in ["--word-diff", "--color-words", "--word-diff --color -U0", "--color-words=."] {
        let diff = git(&project, &format!("diff --cached {options}"));
        let log = String::from_iter(diff.lines().map(|line| format!("[10:00:00] {line}\r\n")));
        assert_eq!(
            [followed(&project, &diff), followed(&project, &log)],
            [&*expected; 2],
            "{options}"
        );
    }
    let run = project.audit(git(&project, "diff --cached --word-diff=porcelain"), &FOLLOW);
    assert_eq!(run.rows(), ["stdin injected", "cart.py injected"]);
}

#[test]
fn a_new_function_does_not_bring_its_neighbours() {
    let after = CART.replace("def helper", "def added():\n    pass\n\n\ndef helper");
    let project = staged("sha1", "cart.py", CART, &after);
    assert!(followed(&project, &git(&project, "diff --cached")).contains(" lines=\"3-4\">"));
}

/// Its second and fourth cells hold `word`, and the second has a picture of `size` characters.
fn notebook(word: &str, size: usize) -> String {
    let picture = format!("iVBORw0KGgo{}", word.repeat(size / word.len()));
    let output = json!({"output_type": "display_data", "data": {"image/png": picture}});
    let cell = |last: &str, outputs| {
        let source = ["a\n", "b\n", "c\n", "d\n", last];
        json!({"cell_type": "code", "outputs": outputs, "source": source})
    };
    let cells =
        [("first", json!([])), (word, json!([output])), ("third", json!([])), (word, json!([]))];
    let cells = cells.map(|(last, outputs)| cell(last, outputs));
    format!("{:#}", json!({"cells": cells, "nbformat": 4}))
}

#[test]
fn a_notebook_s_diff_loses_its_pictures_and_brings_its_cells() {
    // The larger is over the cap on piped material until its pictures are gone.
    for size in [1000, 300_000] {
        let project = staged("sha1", "a.ipynb", &notebook("old", size), &notebook("new", size));
        let diff = git(&project, "diff --cached");
        for flag in ["--follow", "--fit"] {
            let run = project.audit(&diff, &[flag, "review"]);
            assert!(run.out.len() < 2000 && !run.out.contains("iVBOR"), "{}", run.err);
            assert_eq!(run.warnings(), ["a.ipynb withheld"]);
        }
        let block = followed(&project, &diff);
        let cells = Vec::from_iter(block.lines().filter(|line| line.starts_with("[cell")));
        assert_eq!(cells, ["[cell 2: code]", "[cell 4: code]"]);
        assert_eq!(project.run(&diff, &["--follow", "@a.ipynb"]).files(), ["a.ipynb"]);
        assert_eq!(project.run(&diff, &["review"]).out.contains("iVBOR"), size == 1000);
    }
}
