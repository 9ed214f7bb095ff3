//! The `json` layout: a chat-completions request body, in which the injection is a message of
//! its own.

use std::borrow::Cow;

use serde::Serialize;

use super::{Block, Layout};

#[derive(Serialize)]
struct Body<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<&'a str>,
    messages: Vec<Message<'a>>,
}

#[derive(Serialize)]
struct Message<'a> {
    role: &'static str,
    content: Content<'a>,
}

/// Not every endpoint takes parts, so there are none without an image.
#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(Cow<'a, str>),
    Parts(Vec<Part<'a>>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part<'a> {
    Text { text: String },
    ImageUrl { image_url: Image<'a> },
}

#[derive(Serialize)]
struct Image<'a> {
    url: &'a str,
}

impl Layout {
    /// Whether the output would be a request body with no message.
    pub fn lacks_message(&self, blocks: &[Block]) -> bool {
        matches!(self, Self::Json { writes_prompt: false, .. })
            && blocks.iter().all(|block| block.text.is_empty())
    }
}

pub fn body(blocks: &[Block], prompt: Option<Cow<'_, str>>, model: Option<&str>) -> String {
    let contents = injected(blocks).into_iter().chain(prompt.map(Content::Text));
    let messages = contents.map(|content| Message { role: "user", content }).collect();
    // Strings and lists always serialise.
    serde_json::to_string(&Body { model, messages }).unwrap_or_default() + "\n"
}

fn injected(blocks: &[Block]) -> Option<Content<'_>> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    for block in blocks {
        text += &block.text;
        if let Some(url) = &block.image {
            parts.push(Part::Text { text: std::mem::take(&mut text) });
            parts.push(Part::ImageUrl { image_url: Image { url } });
        }
    }
    if parts.is_empty() {
        return if text.is_empty() { None } else { Some(Content::Text(text.into())) };
    }
    if !text.is_empty() {
        parts.push(Part::Text { text });
    }
    Some(Content::Parts(parts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_splits_the_injection_into_parts() {
        let blocks = [Block { text: "a".into(), image: Some("u".into()), ..Block::default() }];
        let parts = r#"[{"type":"text","text":"a"},{"type":"image_url","image_url":{"url":"u"}}]"#;
        assert_eq!(
            body(&blocks, None, None),
            format!("{{\"messages\":[{{\"role\":\"user\",\"content\":{parts}}}]}}\n")
        );
    }
}
