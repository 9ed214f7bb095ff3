//! Imports between the folders of `src/` run one way.

use std::fs;

const LAYERS: [&str; 15] = [
    "base",
    "code",
    "tool_output",
    "redact",
    "formats",
    "prompt",
    "rank",
    "access",
    "model",
    "select",
    "load",
    "render",
    "budget",
    "report",
    "cli",
];

#[test]
fn no_layer_imports_a_later_one() {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    for entry in walkdir::WalkDir::new(source).min_depth(2) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let folder = path.strip_prefix(source).unwrap().iter().next().unwrap();
        let own =
            LAYERS.iter().position(|layer| folder == *layer).expect("a folder that is no layer");
        let code = fs::read_to_string(&path).unwrap();
        // A braced list, or a way up through `super`, would hide the layer that it names.
        assert!(!code.contains("use crate::{"), "{path:?}");
        for later in &LAYERS[own + 1..] {
            for way in ["crate::", "super::super::"] {
                assert!(!code.contains(&format!("{way}{later}::")), "{path:?} imports {later}");
            }
        }
    }
}
