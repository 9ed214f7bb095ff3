//! What a response holds, and the text that it comes to.

use std::io::Cursor;

use encoding_rs::UTF_8;
use percent_encoding::percent_decode_str;
use url::Url;

use super::content_type::Medium;
use super::fetch::Fetched;
use super::{Download, FetchError, MissedFragment, Page, Resource};
use crate::base::decode::{self, Decoded};
use crate::base::label::Label;
use crate::base::nearest::{Fragment, nearest_fragments};
use crate::formats::html::{self, Scope};
use crate::formats::sections::{self, Sections};
use crate::prompt::part::{Context, Extent, MissingPart, Part, PartError, PartIndex, PartSource};

pub fn resource(fetched: Fetched, context: u64) -> Result<Resource, FetchError> {
    let Fetched { url, medium, content_type, body } = fetched;
    let (fragment, charset) = (fragment(&url), content_type.charset);
    match medium {
        Medium::Document => Ok(Resource::Document(Download {
            bytes: body,
            fragment,
            refusal: content_type.refusal(),
        })),
        Medium::Html => {
            let encoding = charset.or_else(|| html::declared_charset(&body)).unwrap_or(UTF_8);
            reduced(&decode::decode_owned(body, encoding), fragment).map(Resource::Page)
        }
        Medium::Plain => match decode::text(body, charset.unwrap_or(UTF_8)) {
            Err(_) => Err(FetchError::ContentType("binary data".into())),
            Ok(plain) if plain.text.trim().is_empty() => Err(FetchError::Empty),
            Ok(plain) => narrowed(plain, fragment, url.path(), context).map(Resource::Page),
        },
    }
}

/// Percent-decoded, and less what follows `:~:`, which tells a browser what to highlight.
fn fragment(url: &Url) -> Option<String> {
    let fragment = url.fragment()?.split(":~:").next().filter(|name| !name.is_empty())?;
    Some(percent_decode_str(fragment).decode_utf8_lossy().into_owned())
}

/// Plain text has the same parts as a file.
fn narrowed(
    text: Decoded,
    fragment: Option<String>,
    path: &str,
    context: u64,
) -> Result<Page, FetchError> {
    let mut page = Page { text, title: None, lines: None, missed_fragment: None };
    let Some(fragment) = fragment else { return Ok(page) };
    let Some(part) = Part::of_fragment(&fragment) else { return Ok(page) };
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
        _ => {
            let nearest = nearest_headings(text, path, &fragment);
            page.missed_fragment = Some(MissedFragment { fragment, nearest });
        }
    }
    Ok(page)
}

fn nearest_headings(text: &str, path: &str, fragment: &str) -> Vec<String> {
    if !sections::is_markdown(path) {
        return Vec::new();
    }
    let sections = Sections::of(text);
    let slugs = sections.slugs().iter().map(|name| Fragment { name, is_section: true });
    nearest_fragments(fragment, slugs)
}

fn reduced(source: &Decoded, fragment: Option<String>) -> Result<Page, FetchError> {
    let page = html::reduce(&source.text, fragment.as_deref()).ok_or(FetchError::NoText)?;
    // A stray byte in a script or a comment costs the reader nothing.
    let loss = source.loss.filter(|_| page.text.contains('\u{FFFD}'));
    let missed_fragment = match (page.scope, fragment) {
        (Scope::FragmentNotFound { nearest }, Some(fragment)) => {
            Some(MissedFragment { fragment, nearest })
        }
        _ => None,
    };
    Ok(Page {
        text: Decoded { text: page.text, loss },
        title: page.title.as_deref().map(Label::new),
        lines: None,
        missed_fragment,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::access::web::content_type::ContentType;

    #[test]
    fn a_document_keeps_its_bytes_and_its_fragment() {
        let url = Url::parse("https://a.test/sums.xlsx#Q1%20sums:~:text=x").unwrap();
        let content_type = ContentType::parse("").unwrap();
        let fetched =
            Fetched { url, medium: Medium::Document, content_type, body: b"PK\xff".into() };
        let Ok(Resource::Document(download)) = resource(fetched, 0) else { panic!("no document") };
        assert_eq!(download.bytes, b"PK\xff");
        assert_eq!(download.fragment.as_deref(), Some("Q1 sums"));
    }
}
