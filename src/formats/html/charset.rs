//! A declared charset is the encoding that a page names in one of its own `<meta>` tags.

use std::cell::Cell;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{TagKind, Token, TokenSink, TokenSinkResult};

use super::attributes::Attributes;
use super::parse::tokenize;

/// Nearly every declaration lies in this many bytes, so most pages need no second full pass.
const USUAL_REACH: usize = 4096;

/// The charset of the first `<meta charset>` or `<meta http-equiv>` that names a known one,
/// wherever on the page it stands.
pub fn declared_charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let search =
        |bytes| tokenize(&String::from_utf8_lossy(bytes), FirstDeclaration::default()).0.get();
    let declared = bytes.get(..USUAL_REACH).and_then(search);
    let declared = declared.or_else(|| search(bytes))?;
    // The HTML standard's two corrections: a tag that could be read as ASCII is not in UTF-16.
    Some(match declared {
        _ if declared == X_USER_DEFINED => WINDOWS_1252,
        _ if declared == UTF_16LE || declared == UTF_16BE => UTF_8,
        _ => declared,
    })
}

#[derive(Default)]
struct FirstDeclaration(Cell<Option<&'static Encoding>>);

impl TokenSink for FirstDeclaration {
    type Handle = ();

    fn process_token(&self, token: Token, _: u64) -> TokenSinkResult<()> {
        if let Token::TagToken(tag) = token
            && tag.kind == TagKind::StartTag
        {
            match &*tag.name {
                "meta" if self.0.get().is_none() => {
                    self.0.set(charset_of_meta(Attributes(&tag.attrs)));
                }
                "script" | "style" | "textarea" if !tag.self_closing => {
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
                _ => {}
            }
        }
        TokenSinkResult::Continue
    }
}

fn charset_of_meta(meta: Attributes) -> Option<&'static Encoding> {
    if let Some(label) = meta.get("charset") {
        return Encoding::for_label_no_replacement(label.as_bytes());
    }
    if !meta.get("http-equiv")?.eq_ignore_ascii_case("content-type") {
        return None;
    }
    let content = meta.get("content")?.to_ascii_lowercase();
    let value = content.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    let mut words = value.split(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ';'));
    Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?.as_bytes())
}
