//! A coding is a compression that a server has applied to a body.
//!
//! ureq knows only `gzip` spelled just so, and passes any other body on as it came.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use ureq::http::{HeaderMap, header};

use super::FetchError;

/// What the request offers. Some servers send what they have, whatever was offered.
pub const ACCEPTED: &str = "gzip";

/// A server and its cache may each compress a body. More layers only multiply the work.
const MAX_LAYERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Gzip,
    Deflate,
}

/// In the order in which they were applied. Refuses one that cannot be undone.
pub fn of_response(headers: &HeaderMap) -> Result<Vec<Coding>, FetchError> {
    let values = headers.get_all(header::CONTENT_ENCODING).into_iter();
    let mut codings = Vec::new();
    for value in values.chain(headers.get_all(header::TRANSFER_ENCODING)) {
        let list = String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase();
        for name in list.split(',').map(str::trim) {
            match name {
                "gzip" | "x-gzip" => codings.push(Coding::Gzip),
                "deflate" => codings.push(Coding::Deflate),
                "" | "identity" | "none" | "chunked" => {}
                // A common mistake, which browsers overlook.
                charset if Encoding::for_label(charset.as_bytes()).is_some() => {}
                unknown => return Err(FetchError::Coding(unknown.into())),
            }
        }
    }
    if codings.len() > MAX_LAYERS {
        return Err(FetchError::Coding(format!("{} layers", codings.len())));
    }
    Ok(codings)
}

pub fn decoded<'a>(body: impl Read + 'a, codings: &[Coding]) -> io::Result<Box<dyn Read + 'a>> {
    let mut body: Box<dyn Read> = Box::new(body);
    for coding in codings.iter().rev() {
        let mut coded = BufReader::new(body);
        body = match (coding, coded.fill_buf()?.first()) {
            (_, None) => Box::new(coded),
            (Coding::Gzip, _) => Box::new(MultiGzDecoder::new(coded)),
            // `deflate` means zlib, whose first four bits say 8, but some servers omit the wrapper.
            (Coding::Deflate, Some(first)) if first & 0xf == 8 => Box::new(ZlibDecoder::new(coded)),
            (Coding::Deflate, _) => Box::new(DeflateDecoder::new(coded)),
        };
    }
    Ok(body)
}
