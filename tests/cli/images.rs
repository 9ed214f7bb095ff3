//! Named images, which only `json` can carry.

use serde_json::{Value, json};

use crate::project::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0";

#[test]
fn an_image_rides_after_its_label() {
    let project = Project::of(&["a", "b"]);
    project.write("shot", PNG);
    let run = project.audit("@a @shot @./shot @b", &[JSON]);
    let parts = json!([
        {"type": "text", "text": "<file path=\"a\">\n1\tx\n</file>\n\n<image path=\"shot\"/>\n\n"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0KGgoA"}},
        {"type": "text", "text": "<file path=\"b\">\n1\tx\n</file>\n\n"},
    ]);
    let messages = json!([{"role": "user", "content": parts}, {"role": "user", "content": "@a @shot @./shot @b"}]);
    assert_eq!(serde_json::from_str::<Value>(&run.out).unwrap(), json!({"messages": messages}));
    assert_eq!(run.table("sources", &["kind"]), ["file", "image", "file"]);
    assert_eq!(run.ledger()["sources"][1]["chars"], "<image path=\"shot\"/>\n\n".len());
}

#[test]
fn only_a_named_image_in_json_is_attached() {
    let project = Project::new();
    project.write("shot.png", [PNG, &[0; 300_000]].concat());
    assert_eq!(project.audit("@*", &[JSON]).rows(), ["shot.png skipped binary"]);
    assert_eq!(
        project.audit("@shot.png", &[JSON, "--exclude=*.png"]).rows(),
        ["shot.png refused excluded"]
    );
    for format in ["--format=text", MARKERS] {
        let entry = "x shot.png  looks like a binary file (300009 bytes), not injected. Name it with --format=json to attach it as an image";
        assert_eq!(project.run("@shot.png", &[format]).entries(), [entry]);
    }
}

#[test]
fn twenty_images_of_5_mib_at_most() {
    let project = Project::new();
    let sized = |size: usize| [PNG, &vec![0; size - PNG.len()]].concat();
    project.write("over", sized((5 << 20) + 1));
    (0..21).for_each(|n| project.write(n.to_string(), sized(if n == 0 { 5 << 20 } else { 20 })));
    let prompt: String = (0..21).map(|n| format!(" @{n}")).collect();
    let mut rows = project.audit(format!("@over{prompt}"), &[JSON, "-n"]).rows();
    rows.retain(|row| !row.ends_with("injected"));
    assert_eq!(rows, ["over refused too-large", "20 refused limit"]);
}

#[test]
fn what_chat_apis_refuse_earns_a_warning() {
    let project = Project::new();
    project.write("moving.gif", include_bytes!("samples/pillow-animated.gif"));
    project.write("still.gif", include_bytes!("samples/pillow-still.gif"));
    let warnings = |prompt, args: &[&str]| project.audit(prompt, args).warnings();
    assert_eq!(
        warnings("@moving.gif @still.gif @./moving.gif", &[JSON]),
        ["moving.gif unsupported"]
    );
    assert_eq!(warnings("hello", &[JSON, "--no-prompt"]), ["--no-prompt unsupported"]);
    assert!(warnings("@still.gif", &[JSON, "--no-prompt"]).is_empty());
    assert!(warnings("hello", &["--no-prompt"]).is_empty());
}
