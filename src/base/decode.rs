//! Bytes into text: decoding, telling a binary from text, and measuring in bytes.

use std::borrow::Cow;
use std::convert::Infallible;

use encoding_rs::Encoding;

#[derive(Clone, Debug)]
pub struct Decoded {
    pub text: String,
    /// The encoding that was used, if some bytes did not fit it and became U+FFFD.
    pub loss: Option<&'static Encoding>,
}

/// A byte-order mark decides the encoding; without one it is `fallback`.
pub fn decode(bytes: &[u8], fallback: &'static Encoding) -> Decoded {
    let (text, used, lossy) = fallback.decode(bytes);
    Decoded { text: text.into_owned(), loss: lossy.then_some(used) }
}

/// Decodes bytes from inside a file, where nothing is a byte-order mark.
pub fn decode_inner(bytes: &[u8], encoding: &'static Encoding) -> Decoded {
    let (text, lossy) = encoding.decode_without_bom_handling(bytes);
    Decoded { text: text.into_owned(), loss: lossy.then_some(encoding) }
}

/// [`decode`] for bytes that are not needed again: plain UTF-8 keeps its buffer.
pub fn decode_owned(bytes: Vec<u8>, fallback: &'static Encoding) -> Decoded {
    let Ok(decoded) = checked(bytes, fallback, |_, _| None::<Infallible>);
    decoded
}

/// [`decode_owned`], unless the bytes are binary.
pub fn text(bytes: Vec<u8>, fallback: &'static Encoding) -> Result<Decoded, Binary> {
    checked(bytes, fallback, binary)
}

/// `objection` sees the bytes and what they decode to.
fn checked<E>(
    bytes: Vec<u8>,
    fallback: &'static Encoding,
    objection: fn(&[u8], &[u8]) -> Option<E>,
) -> Result<Decoded, E> {
    let (text, used, lossy) = fallback.decode(&bytes);
    objection(&bytes, text.as_bytes()).map_or(Ok(()), Err)?;
    let text = match text {
        Cow::Borrowed(same) if same.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        other => other.into_owned(),
    };
    Ok(Decoded { text, loss: lossy.then_some(used) })
}

/// Decodes the start of something longer, less the character that the cut split. Also returns
/// how many of the bytes that leaves.
pub fn decode_start(bytes: &[u8], decode: impl Fn(&[u8]) -> Decoded) -> (Decoded, usize) {
    const LONGEST_CHARACTER: usize = 4;
    (0..LONGEST_CHARACTER)
        .filter_map(|split| bytes.len().checked_sub(split))
        .map(|kept| (decode(&bytes[..kept]), kept))
        .find(|(start, _)| start.loss.is_none() || !start.text.ends_with('\u{FFFD}'))
        .unwrap_or_else(|| (decode(bytes), bytes.len()))
}

/// The first of `offsets` that does not split a character of `text`.
pub fn boundary(text: &str, mut offsets: impl Iterator<Item = usize>) -> usize {
    offsets.find(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}

pub fn newlines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

/// What a binary file seems to be, which decides the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Image,
    Pdf,
    /// Every other byte is a NUL, as in UTF-16 without a byte-order mark.
    Wide,
    Other,
}

/// Whether `bytes`, read as UTF-8, are text with no byte-order mark. That needs no decoding.
pub fn is_plain(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_none() && binary(bytes, bytes).is_none()
}

/// Judges `bytes` by the `text` that they decode to: UTF-16 is full of NUL bytes, yet is text.
fn binary(bytes: &[u8], text: &[u8]) -> Option<Binary> {
    if pdf_from_header(bytes).is_some() {
        return Some(Binary::Pdf);
    }
    memchr::memchr(0, text)?;
    Some(match bytes {
        _ if ImageType::by_signature(bytes).is_some() => Binary::Image,
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => Binary::Wide,
        _ => Binary::Other,
    })
}

/// How much of a file's start tells whether it is a PDF, an Office file or an image.
pub const SIGNATURE_BYTES: usize = 256;

/// If `bytes` are a PDF, all from its header on. A script that serves one may print a byte-order
/// mark or blank lines first.
pub fn pdf_from_header(bytes: &[u8]) -> Option<&[u8]> {
    let head = &bytes[..bytes.len().min(SIGNATURE_BYTES)];
    let mut header = head.trim_ascii_start();
    while let Some(rest) = header.strip_prefix("\u{feff}".as_bytes()) {
        header = rest.trim_ascii_start();
    }
    let lead = head.len() - header.len();
    let version = header.strip_prefix(b"%PDF-")?;
    (lead == 0 || version.first()?.is_ascii_digit()).then(|| &bytes[lead..])
}

/// The images that chat endpoints take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageType {
    Png,
    Jpeg,
    Gif,
    Webp,
}

impl ImageType {
    pub fn by_signature(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1A, b'\n', ..] => Some(Self::Png),
            [0xFF, 0xD8, 0xFF, ..] => Some(Self::Jpeg),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(Self::Gif),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::Webp),
            _ => None,
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif => "image/gif",
            Self::Webp => "image/webp",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::UTF_8;

    #[test]
    fn a_cut_never_splits_a_character() {
        let (start, kept) = decode_start(&"a😀".as_bytes()[..4], |bytes| decode(bytes, UTF_8));
        assert_eq!((start.text.as_str(), start.loss, kept), ("a", None, 1));
        let (start, kept) = decode_start(b"\xff\xfea\0\x3d\xd8\0", |bytes| decode(bytes, UTF_8));
        assert_eq!((start.text.as_str(), start.loss, kept), ("a", None, 4));
    }

    #[test]
    fn a_written_replacement_character_is_no_loss() {
        let (start, kept) = decode_start("a\u{FFFD}".as_bytes(), |bytes| decode(bytes, UTF_8));
        assert_eq!((start.loss, kept), (None, 4));
    }

    #[test]
    fn kinds_of_binary() {
        let judge = |bytes: &[u8]| text(bytes.to_vec(), UTF_8).err();
        assert_eq!(judge(b"\xff\xfea\0b\0"), None);
        assert_eq!(judge(b"a\0b\0"), Some(Binary::Wide));
        assert_eq!(judge(b"%PDF-1.7"), Some(Binary::Pdf));
        assert_eq!(judge(b"GIF89a\x01\0"), Some(Binary::Image));
        assert_eq!(judge(b"\x7fELF\x02\0"), Some(Binary::Other));
    }
}
