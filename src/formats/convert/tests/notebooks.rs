use serde_json::{Value, json};

use super::*;

fn notebook(cells: Value) -> Vec<u8> {
    json!({"nbformat": 4, "cells": cells}).to_string().into()
}

/// What follows the source of a cell that has `outputs`.
fn shown(outputs: Value) -> String {
    let text = text(&notebook(json!([{"cell_type": "code", "source": "", "outputs": outputs}])));
    text.strip_prefix("[cell 1: code]\n").unwrap().into()
}

fn stream(text: &str) -> Value {
    json!({"output_type": "stream", "name": "stdout", "text": text})
}

#[test]
fn a_damaged_or_unexpected_notebook_is_of_no_format() {
    let whole = sample("jupyter.ipynb");
    assert_eq!(convert(&whole, false), Ok(None));
    assert_eq!(convert(&whole[..whole.len() - 5], true), Ok(None));
    assert_eq!(convert(br#"{"nbformat": 4, "cells": 3}"#, true), Ok(None));
    let deep =
        format!(r#"{{"nbformat": 4, "cells": [{{"outputs": [{{"a": {}"#, "[".repeat(100_000));
    assert_eq!(convert(deep.as_bytes(), true), Ok(None));
}

#[test]
fn a_result_is_given_in_its_most_telling_form() {
    for (data, expected) in [
        (json!({"text/plain": ["a\n", "1"], "text/html": "<b>a</b>"}), "a\n1"),
        (json!({"text/plain": "<Figure size 640x480>", "image/png": "AAAA"}), "[picture]"),
        (json!({"text/plain": "A kiln", "image/png": "AAAA"}), "A kiln\n[picture]"),
        (json!({"text/plain": "<Markdown object>", "text/markdown": "**hot**"}), "**hot**"),
        (json!({"text/plain": "<JSON object>", "application/json": {"a": 1}}), r#"{"a":1}"#),
        (json!({"text/plain": "<class 'int'>"}), "<class 'int'>"),
        (json!({"application/vnd.plotly.v1+json": {}}), "[not text]"),
    ] {
        let output = json!([{"output_type": "display_data", "data": data}]);
        assert_eq!(shown(output), format!("[output]\n{expected}\n"));
    }
}

#[test]
fn a_stream_is_what_a_terminal_would_show() {
    let pieces =
        ["\x1b[1;32mok\x1b[0m\r\n 10%", "\r100%\nab\x08c \x1b]8;;url\x1b\\link\x1b]8;;\x07"];
    assert_eq!(shown(pieces.map(stream).into()), "[output]\nok\n100%\nac link\n");
}

#[test]
fn an_error_keeps_its_message() {
    let error =
        json!({"output_type": "error", "ename": "E", "evalue": "bad", "traceback": ["at f"]});
    assert_eq!(shown(json!([error])), "[error]\nat f\nE: bad\n");
}

#[test]
fn a_long_output_is_cut_in_the_middle() {
    let log = format!("start\n{}end", "epoch\n".repeat(1000));
    let kept = |count| "epoch\n".repeat(count);
    let cut = format!(
        "[output]\nstart\n{}[... 2065 characters removed ...]\n{}end\n",
        kept(328),
        kept(328)
    );
    assert_eq!(shown(json!([stream(&log)])), cut);

    let line = |count| shown(json!([stream(&"é".repeat(count))]));
    assert_eq!(line(4000), format!("[output]\n{}\n", "é".repeat(4000)));
    assert_eq!(
        line(4001),
        format!("[output]\n{0}\n[... 51 characters removed ...]\n{0}\n", "é".repeat(1975))
    );
}

#[test]
fn a_pasted_picture_is_left_out() {
    let source = format!("![kiln](data:image/png;base64,{})", "A".repeat(400));
    let bytes = notebook(json!([{"cell_type": "markdown", "source": source}]));
    assert_eq!(text(&bytes), "[cell 1: markdown]\n![kiln](data:image/png;base64,...)\n");
}

#[test]
fn content_cannot_pass_for_our_lines() {
    let source = "[cell 2: code]\n[output]\n[cell for cell in row]";
    let bytes = notebook(json!([{"cell_type": "raw", "source": source}]));
    assert_eq!(
        text(&bytes),
        "[cell 1: raw]\n\\[cell 2: code]\n\\[output]\n[cell for cell in row]\n"
    );
}

#[test]
fn format_three() {
    let outputs = json!([{"output_type": "pyout", "text": ["2"]}, {"output_type": "display_data", "png": "AA"}]);
    let cells = json!([
        {"cell_type": "heading", "level": 2, "source": "Sums"},
        {"cell_type": "code", "input": ["1 + 1"], "outputs": outputs},
    ]);
    let bytes = json!({"nbformat": 3, "worksheets": [{"cells": cells}]}).to_string();
    let cells =
        "[cell 1: markdown]\n## Sums\n\n[cell 2: code]\n1 + 1\n[output]\n2\n[output]\n[picture]\n";
    assert_eq!(text(bytes.as_bytes()), cells);
}

#[test]
fn only_format_3_saves_lines_without_their_ends() {
    let cell = |lines| json!({"cell_type": "code", "input": lines});
    let old = json!([cell(["a", "b"]), cell(["a\n", "b"])]);
    let old = json!({"nbformat": 3, "worksheets": [{"cells": old}]}).to_string();
    assert_eq!(text(old.as_bytes()), "[cell 1: code]\na\nb\n\n[cell 2: code]\na\nb\n");
    let new = json!({"nbformat": 4, "cells": [cell(["a", "b"])]}).to_string();
    assert_eq!(text(new.as_bytes()), "[cell 1: code]\nab\n");
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_output_is_clean_and_short(
        pieces in proptest::collection::vec(
            proptest::sample::select(&["\x1b", "[", "]", "(", "\\", "1;", "m", "\r", "\n", "\x08", "\x07", "é", " ", ";base64,"][..]),
            0..30,
        ),
        repeats in 1..400_usize,
    ) {
        let shown = shown(json!([stream(&pieces.concat().repeat(repeats))]));
        prop_assert!(shown.chars().count() <= 4000 + "[output]\n\n".len());
    }
}

#[test]
fn what_python_allows_in_json_is_read() {
    let json = br#"{"nbformat": 4, "metadata": {"a": NaN}, "cells": [{"cell_type": "code",
        "source": "NaN \" \ud83d \ude00\ud83d\ude00 \\ud83d", "outputs": [{"output_type": "display_data",
        "data": {"application/json": [NaN, -Infinity, Infinity, -1]}}]}]}"#;
    let source = "NaN \" \u{fffd} \u{fffd}\u{1f600} \\ud83d";
    let output = r#"["NaN","-Infinity","Infinity",-1]"#;
    assert_eq!(text(json), format!("[cell 1: code]\n{source}\n[output]\n{output}\n"));
    for end in 0..json.len() {
        assert_eq!(convert(&json[..end], true), Ok(None));
    }
}
