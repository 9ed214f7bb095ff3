//! A content type is what a server says that a body is.

use encoding_rs::Encoding;

use super::FetchError;
use crate::formats::convert;

const PLAIN_SUBTYPES: [&str; 7] =
    ["json", "ndjson", "jsonl", "xml", "yaml", "javascript", "ecmascript"];

/// What servers call a file whose type they do not know, or know only as the archive that an
/// Office file is.
const DOWNLOAD_SUBTYPES: [&str; 6] =
    ["octet-stream", "download", "x-download", "force-download", "zip", "x-zip-compressed"];

/// How much of a body [`ContentType::medium`] looks at.
pub const SNIFFED_BYTES: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Html,
    Plain,
    /// Perhaps a notebook, a PDF or an Office file.
    Document,
}

#[derive(Debug, PartialEq, Eq)]
enum Claim {
    Is(Medium),
    /// A type that says only "bytes".
    Download(String),
    Nothing,
}

#[derive(Debug, PartialEq, Eq)]
pub struct ContentType {
    claim: Claim,
    pub charset: Option<&'static Encoding>,
}

impl ContentType {
    /// Refuses a type that can be neither text nor a document.
    pub fn parse(header: &str) -> Result<Self, FetchError> {
        let header = header.to_ascii_lowercase();
        let mut fields = header.split([';', ',']).map(str::trim);
        let media_type = fields.next().unwrap_or_default();
        let claim = match media_type.split_once('/') {
            _ if media_type.is_empty() => Claim::Nothing,
            Some(("text", "html") | ("application", "xhtml+xml")) => Claim::Is(Medium::Html),
            Some(("text", _)) => Claim::Is(Medium::Plain),
            Some((_, subtype)) if is_plain(subtype) => Claim::Is(Medium::Plain),
            Some((_, subtype)) if is_document(subtype) => Claim::Is(Medium::Document),
            Some((_, subtype)) if DOWNLOAD_SUBTYPES.contains(&subtype) => {
                Claim::Download(media_type.into())
            }
            _ => return Err(FetchError::ContentType(media_type.into())),
        };
        let label =
            fields.find_map(|field| field.strip_prefix("charset")?.trim_start().strip_prefix('='));
        let charset = label.and_then(|label| {
            Encoding::for_label_no_replacement(label.trim_matches([' ', '"', '\'']).as_bytes())
        });
        Ok(Self { claim, charset })
    }

    /// What to say of a [`Medium::Document`] that proves to be none.
    pub fn refusal(&self) -> FetchError {
        match &self.claim {
            Claim::Download(media_type) => FetchError::ContentType(media_type.clone()),
            Claim::Is(_) | Claim::Nothing => FetchError::ContentType("binary data".into()),
        }
    }

    /// What a body is. A signature at its `start` outweighs the type, which a script that serves
    /// files often leaves at `text/html`.
    pub fn medium(&self, start: &[u8]) -> Result<Medium, FetchError> {
        match &self.claim {
            _ if convert::may_be_convertible(start) => Ok(Medium::Document),
            Claim::Is(medium) => Ok(*medium),
            // A notebook's first cell may come after a long stretch of metadata.
            Claim::Download(_) if convert::starts_like_json(start) => Ok(Medium::Document),
            Claim::Download(_) => Err(self.refusal()),
            Claim::Nothing if looks_like_html(start) => Ok(Medium::Html),
            Claim::Nothing => Ok(Medium::Plain),
        }
    }
}

fn is_plain(subtype: &str) -> bool {
    let syntax = subtype.rsplit('+').next().unwrap_or(subtype);
    PLAIN_SUBTYPES.contains(&syntax.strip_prefix("x-").unwrap_or(syntax))
}

fn is_document(subtype: &str) -> bool {
    matches!(subtype, "pdf" | "x-pdf")
        || subtype.starts_with("vnd.openxmlformats-officedocument.")
        || subtype.ends_with(".macroenabled.12")
}

fn looks_like_html(start: &[u8]) -> bool {
    let start = encoding_rs::UTF_8.decode(start).0.to_ascii_lowercase();
    let signs =
        ["<!doctype html", "<html", "<head", "<body", "<title", "<main", "<div", "<p>", "<h1"];
    start.trim_start().starts_with('<') && signs.iter().any(|sign| start.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_decides_and_else_the_body() {
        let word = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
        for (header, start, expected) in [
            ("Text/HTML; q=1", "<p>%PDF-1.7", Some(Medium::Html)),
            ("text/html", "\n%PDF-1.7", Some(Medium::Document)),
            ("binary/octet-stream", "{\n", Some(Medium::Document)),
            ("text/markdown", "<p>", Some(Medium::Plain)),
            ("application/problem+json", "", Some(Medium::Plain)),
            ("application/x-yaml", "", Some(Medium::Plain)),
            ("application/pdf", "", Some(Medium::Document)),
            (word, "", Some(Medium::Document)),
            ("application/vnd.ms-excel.sheet.macroEnabled.12", "", Some(Medium::Document)),
            ("application/octet-stream", "%PDF-1.7", Some(Medium::Document)),
            ("", "PK\x03\x04", Some(Medium::Document)),
            ("", " <HTML>", Some(Medium::Html)),
            ("", "a <p>", Some(Medium::Plain)),
            ("application/octet-stream", "<html>", None),
            ("application/zip", "PK\x03\x04", Some(Medium::Document)),
            ("application/zip", "PK", None),
            ("image/png", "", None),
            ("nonsense", "", None),
        ] {
            let medium = ContentType::parse(header).and_then(|it| it.medium(start.as_bytes()));
            assert_eq!(medium, expected.ok_or(FetchError::ContentType(header.into())), "{header}");
        }
    }

    #[test]
    fn charsets() {
        let charset = |header| ContentType::parse(header).unwrap().charset;
        assert_eq!(charset("Text/HTML; q=1; Charset = \"GBK\""), Some(encoding_rs::GBK));
        assert_eq!(charset("text/markdown;charset=nonsense"), None);
    }
}
