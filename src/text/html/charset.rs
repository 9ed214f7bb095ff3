//! A declared charset is the encoding that a page names in one of its own `<meta>` tags.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use memchr::memmem;

use super::tokens::{Attribute, Sink, StartTag, tokenize};

/// Nearly every declaration lies in this many bytes, so most pages need no second full pass.
const USUAL_REACH: usize = 4096;

/// The charset of the first `<meta charset>` or `<meta http-equiv>` that names a known one,
/// wherever on the page it stands.
pub fn declared_charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let search = |bytes| {
        let mut first = FirstDeclaration(None);
        tokenize(bytes, &mut first);
        first.0
    };
    let declared = bytes.get(..USUAL_REACH).and_then(search);
    let declared = declared.or_else(|| search(bytes))?;
    // The HTML standard's two corrections: a tag that could be read as ASCII is not in UTF-16.
    Some(match declared {
        _ if declared == X_USER_DEFINED => WINDOWS_1252,
        _ if declared == UTF_16LE || declared == UTF_16BE => UTF_8,
        _ => declared,
    })
}

struct FirstDeclaration(Option<&'static Encoding>);

impl Sink for FirstDeclaration {
    fn start_tag(&mut self, tag: &StartTag) {
        if self.0.is_none() && tag.name == b"meta" {
            self.0 = charset_of_meta(tag);
        }
    }

    fn text(&mut self, _: &[u8]) {}
    fn end_tag(&mut self, _: &[u8]) {}
}

fn charset_of_meta(meta: &StartTag) -> Option<&'static Encoding> {
    if let Some(label) = meta.get(Attribute::Charset) {
        return Encoding::for_label_no_replacement(label);
    }
    let header = meta.get(Attribute::HttpEquiv)?;
    if !header.eq_ignore_ascii_case(b"content-type") {
        return None;
    }
    let content = meta.get(Attribute::Content)?.to_ascii_lowercase();
    let after_key = &content[memmem::find(&content, b"charset")? + b"charset".len()..];
    let value = after_key.trim_ascii_start().strip_prefix(b"=")?;
    let mut words = value.split(|byte| byte.is_ascii_whitespace() || b"\"';".contains(byte));
    Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
}
