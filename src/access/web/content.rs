//! What a response holds, and the text that it comes to.

use std::io::Cursor;

use encoding_rs::{Encoding, UTF_8};
use percent_encoding::percent_decode_str;

use super::fetch::Fetched;
use super::{FetchError, Page};
use crate::base::decode::{self, Decoded};
use crate::base::label::Label;
use crate::text::html::{self, Scope};
use crate::text::part::{Context, Extent, MissingPart, Part, PartError, PartIndex, PartSource};
use crate::text::sections;

const PLAIN_SUBTYPES: [&str; 7] =
    ["json", "ndjson", "jsonl", "xml", "yaml", "javascript", "ecmascript"];

#[derive(Debug, PartialEq, Eq)]
pub struct ContentType {
    /// `None` if the server did not say.
    is_html: Option<bool>,
    charset: Option<&'static Encoding>,
}

impl ContentType {
    /// Refuses a type that is not text.
    pub fn parse(header: &str) -> Result<Self, FetchError> {
        let header = header.to_ascii_lowercase();
        let mut fields = header.split([';', ',']).map(str::trim);
        let media_type = fields.next().unwrap_or_default();
        let is_html = match media_type.split_once('/') {
            _ if media_type.is_empty() => None,
            Some(("text", "html") | ("application", "xhtml+xml")) => Some(true),
            Some(("text", _)) => Some(false),
            Some((_, subtype)) if is_plain(subtype) => Some(false),
            _ => return Err(FetchError::ContentType(media_type.into())),
        };
        let label =
            fields.find_map(|field| field.strip_prefix("charset")?.trim_start().strip_prefix('='));
        let charset = label.and_then(|label| {
            Encoding::for_label_no_replacement(label.trim_matches([' ', '"', '\'']).as_bytes())
        });
        Ok(Self { is_html, charset })
    }
}

fn is_plain(subtype: &str) -> bool {
    let syntax = subtype.rsplit('+').next().unwrap_or(subtype);
    PLAIN_SUBTYPES.contains(&syntax.strip_prefix("x-").unwrap_or(syntax))
}

pub fn page(
    Fetched { url, content_type, body }: Fetched,
    context: u64,
) -> Result<Page, FetchError> {
    let fragment = url.fragment().map(|fragment| percent_decode_str(fragment).decode_utf8_lossy());
    let fragment = fragment.as_deref().filter(|fragment| !fragment.is_empty());
    let is_html = content_type.is_html.unwrap_or_else(|| looks_like_html(&body));
    let declared = || is_html.then(|| html::declared_charset(&body)).flatten();
    let encoding = content_type.charset.or_else(declared).unwrap_or(UTF_8);
    if is_html {
        return reduced(&decode::decode(&body, encoding), fragment);
    }
    match decode::text(body, encoding) {
        Err(_) => Err(FetchError::ContentType("binary data".into())),
        Ok(plain) if plain.text.trim().is_empty() => Err(FetchError::Empty),
        Ok(plain) => narrowed(plain, fragment, url.path(), context),
    }
}

/// Plain text has the same parts as a file.
fn narrowed(
    text: Decoded,
    fragment: Option<&str>,
    path: &str,
    context: u64,
) -> Result<Page, FetchError> {
    let mut page = Page { text, title: None, lines: None, missed_fragment: false };
    let Some(part) = fragment.and_then(Part::of_fragment) else { return Ok(page) };
    let text = &mut page.text.text;
    let source = &mut PartSource {
        reader: Cursor::new(&*text),
        size: text.len() as u64,
        path,
        fallback: UTF_8,
    };
    let located = match part {
        Part::Lines(spans) => PartIndex::default().ranges(&spans, source, Context::Lines(context)),
        Part::Named(heading) if sections::is_markdown(path) => {
            PartIndex::default().named(&heading, source)
        }
        _ => Ok(Vec::new()),
    };
    match located.as_deref() {
        Ok([Extent { lines, bytes, .. }]) => {
            *text = text[bytes.start as usize..bytes.end as usize].to_owned();
            page.lines = Some(*lines);
        }
        Err(PartError::Missing(missing @ MissingPart::Lines(_))) => {
            return Err(FetchError::NoSuchPart(missing.clone()));
        }
        _ => page.missed_fragment = true,
    }
    Ok(page)
}

fn reduced(source: &Decoded, fragment: Option<&str>) -> Result<Page, FetchError> {
    let page = html::reduce(&source.text, fragment).ok_or(FetchError::NoText)?;
    // A stray byte in a script or a comment costs the reader nothing.
    let loss = source.loss.filter(|_| page.text.contains('\u{FFFD}'));
    Ok(Page {
        text: Decoded { text: page.text, loss },
        title: page.title.as_deref().map(Label::new),
        lines: None,
        missed_fragment: page.scope == Scope::FragmentNotFound,
    })
}

fn looks_like_html(body: &[u8]) -> bool {
    let start = decode::decode(&body[..body.len().min(1024)], UTF_8).text.to_ascii_lowercase();
    let signs =
        ["<!doctype html", "<html", "<head", "<body", "<title", "<main", "<div", "<p>", "<h1"];
    start.trim_start().starts_with('<') && signs.iter().any(|sign| start.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_types() {
        for (header, is_html, charset) in [
            ("", None, None),
            ("Text/HTML; q=1; Charset = \"GBK\"", Some(true), Some(encoding_rs::GBK)),
            ("text/markdown;charset=nonsense", Some(false), None),
            ("application/problem+json", Some(false), None),
            ("application/x-yaml", Some(false), None),
        ] {
            assert_eq!(ContentType::parse(header), Ok(ContentType { is_html, charset }));
        }
        for header in ["application/pdf", "image/png", "application/octet-stream", "nonsense"] {
            assert_eq!(ContentType::parse(header), Err(FetchError::ContentType(header.into())));
        }
    }
}
