use proptest::prelude::*;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::prose;
use crate::seeded;

/// The words that start with `@` and stand in prose.
fn visible(prompt: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let read = prose(prompt, |stretch| {
        words.extend(prompt[stretch].split_whitespace().filter(|word| word.starts_with('@')));
        Ok::<_, ()>(())
    });
    read.unwrap();
    words
}

/// Each prompt hides every `@no` and shows one `@yes`, whatever its line ends.
fn assert_hides(prompts: &[&str]) {
    for prompt in prompts {
        for line_end in ["\n", "\r\n", "\r"] {
            let prompt = prompt.replace('\n', line_end);
            assert_eq!(visible(&prompt), ["@yes"], "{prompt:?}");
        }
    }
}

#[test]
fn fences_as_commonmark_finds_them() {
    assert_hides(&[
        "1. ```sh\n   make @no\n   ```\n\nCompare @yes with\n\n```\nout\n```\n",
        "- a\n  - > ~~~\n    > @no\n    > ~~~\n@yes\n~~~\n@no\n~~~",
        "> ```\n> @no\n> ```\n\n@yes\n",
        "```\n    ```\n@no\n```\n@yes\n",
        "```md\n> ```\n> @no\n> ```\n- ```\n@no\n```\n@yes",
        "1. Run\n\n   ```\n       ```\n   @no\n   ```\t\n   @yes\n\n   ```\n   @no\n   ```",
        "- ```\n  ```\n@yes\n- ```\n  @no 汉\n  ```",
    ]);
}

#[test]
fn fences_that_commonmark_does_not_accept() {
    assert_hides(&[
        "<log>\n```\n@no\n```\n</log>\n@yes\n",
        "<details>\n  ```\n  @no\n\n  @no\n  ```\n</details>\n@yes\n```\n@no\n```",
        "see\n\n    ```\n    @no\n    ```\n\n@yes\n",
        "```\n@no\n\t```\n@yes",
        "1. Run\n   ```\n@no\n   ```\n@yes\n```\n@no\n```\n",
        "1. ```\n@no\n   ```\n@yes\n```\n@no\n```\n",
        "- Run\n  ```\n@no\n```\n@yes\n",
    ]);
}

#[test]
fn an_unclosed_fence_hides_nothing() {
    assert_hides(&[
        "- ```\n  @yes\n",
        "- ```\n  cut\n\n@yes\n\n```\n@no\n```\n",
        "> ```\n> cut\n\n@yes\n\n```sh\n@no\n```\n",
        "````\n@yes\n\n1. ```\n   @no\n   ```\n",
    ]);
}

#[test]
fn hunks_as_git_writes_them() {
    assert_hides(&[
        "diff --cc a\n--- a/a\n+++ b/a\n@@@ -1,2 -1,2 +1,3 @@@\n+ one\n +two\n  use @no\n @yes",
        "\x1b[36m@@ -1,2 +1,2 @@\x1b[m\n\x1b[31m-a\x1b[m\n\x1b[32m+\x1b[mb\n use @no\x1b[m\n @yes",
        "> @@ -1 +1 @@\n> - @no\n> + @no\n> @yes",
        "- ```diff\n  @@ -1,2 +1,2 @@\n   ```\n   @no\n  ```\n@yes\n```\n@no\n```",
        "@@ -1 +1 @@\n-a\n+b\n\\n is in @yes",
    ]);
    assert_eq!(visible("@@ -1,2 +1,2 @@\n-a\rb\n+c\n use @no\n @yes"), ["@yes"]);
}

#[test]
fn a_prompt_may_be_many_windows_long() {
    let item = format!("1. ```\n       ```\n   @no {}\n   ```\n   @yes\n", "é".repeat(500));
    assert_eq!(visible(&item.repeat(400)), ["@yes"; 400]);
    let code = format!("  @no {}\n", "é".repeat(500)).repeat(200);
    assert_hides(&[&format!("- ```\n{code}  ```\n@yes\n```\n@no\n```")]);
}

/// A paragraph or a closed fence, in a list item, a quote, both or neither.
fn block() -> impl Strategy<Value = String> {
    let margins = vec![("", ""), ("- ", "  "), ("10. ", "    "), ("> ", "> "), ("> * ", ">   ")];
    let code = prop::collection::vec("@a|    ````|> ````|- ````|```|", 0..4);
    let fenced =
        ("````|~~~", code).prop_map(|(mark, code)| [vec![mark.clone()], code, vec![mark]].concat());
    let lines = prop_oneof![Just(vec!["@a".to_owned()]), fenced];
    (prop::sample::select(margins), lines).prop_map(|((first, rest), lines)| {
        format!("{first}{}\n\n", lines.join(&format!("\n{rest}")))
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn well_formed_markdown_hides_what_the_parser_fences(
        blocks in prop::collection::vec(block(), 0..8),
    ) {
        let prompt = blocks.concat();
        let mut expected = Vec::from_iter(prompt.match_indices('@').map(|(at, _)| at));
        for (event, range) in Parser::new(&prompt).into_offset_iter() {
            if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event {
                expected.retain(|at| !range.contains(at));
            }
        }
        let mut found = Vec::new();
        prose(&prompt, |stretch| {
            found.extend(stretch.filter(|&at| prompt[at..].starts_with('@')));
            Ok::<_, ()>(())
        }).unwrap();
        prop_assert_eq!(found, expected);
    }
}
