//! The `json` layout: a chat-completions request body, in which the injection is a message of
//! its own.

use std::borrow::Cow;

use serde::Serialize;

use super::Injection;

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

pub fn body(injection: &Injection, prompt: Option<Cow<'_, str>>, model: Option<&str>) -> String {
    let contents = injected(injection).into_iter().chain(prompt.map(Content::Text));
    let messages = contents.map(|content| Message { role: "user", content }).collect();
    // Strings and lists always serialise.
    serde_json::to_string(&Body { model, messages }).unwrap_or_default() + "\n"
}

fn injected(injection: &Injection) -> Option<Content<'_>> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    for block in injection.blocks() {
        text += &block.text;
        if let Some(url) = &block.image {
            parts.push(Part::Text { text: std::mem::take(&mut text) });
            parts.push(Part::ImageUrl { image_url: Image { url } });
        }
    }
    let text = (!text.is_empty()).then_some(text);
    if parts.is_empty() {
        return text.map(|text| Content::Text(text.into()));
    }
    parts.extend(text.map(|text| Part::Text { text }));
    Some(Content::Parts(parts))
}
