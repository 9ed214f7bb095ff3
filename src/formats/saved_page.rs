//! A saved page is an HTML file. It is source code, unless a part asks for its text.

use encoding_rs::Encoding;

use super::html;
use crate::base::decode::{self, Binary, Decoded};
use crate::base::file_name::extension;
use crate::base::words::is_among;

/// The part that is all of a page's text.
pub const TEXT: &str = "text";
/// A page's tree takes several times its size in memory.
pub const MAX_PAGE_BYTES: u64 = 16 << 20;

pub fn is_saved_page(path: &str) -> bool {
    is_among(&extension(path).to_ascii_lowercase(), "html htm xhtml")
}

/// A page's source, by its byte-order mark, the charset that it declares, or else `fallback`.
pub fn decode(bytes: Vec<u8>, fallback: &'static Encoding) -> Result<Decoded, Binary> {
    let encoding = html::declared_charset(&bytes).unwrap_or(fallback);
    decode::text(bytes, encoding)
}
