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
    content: Cow<'a, str>,
}

pub fn body(injection: &Injection, prompt: Option<Cow<'_, str>>, model: Option<&str>) -> String {
    let injected: String = injection.blocks().map(|block| block.text.as_str()).collect();
    let contents = (!injected.is_empty()).then_some(injected.into()).into_iter().chain(prompt);
    let messages = contents.map(|content| Message { role: "user", content }).collect();
    // Strings and lists always serialise.
    serde_json::to_string(&Body { model, messages }).unwrap_or_default() + "\n"
}
