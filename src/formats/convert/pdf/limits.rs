//! The library inflates and allocates as much as a file tells it to, and running out of memory
//! cannot be caught. So what it is going to read is measured first.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Read};

use flate2::read::{DeflateDecoder, ZlibDecoder};
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::object::{
    Array, Dict, MaybeRef, Object, ObjectIdentifier, Stream,
};
use hayro_interpret::hayro_syntax::reader::{Reader, ReaderContext, ReaderExt};
use memchr::memmem;

use crate::formats::convert::{Allowance, ConvertError, MAX_UNPACKED_BYTES};

/// What one glyph's width takes in memory.
const COST_OF_A_WIDTH: u64 = 16;
/// The most that a sample in a stream's row takes: four colours of 16 bits.
const COST_OF_A_COLUMN: u64 = 8;
/// LZW and run lengths cannot be counted as they unpack, and LZW can multiply this by 2,700.
const MAX_UNCOUNTED_BYTES: usize = 256 << 10;
/// A stream of objects can keep its own length in another, and that in a third. The library
/// follows such a chain by recursion.
pub const MAX_CHAINED_STREAMS: usize = 2000;

/// What one file has left to spend.
pub struct Limits<'a> {
    allowance: Allowance,
    /// The fonts paid for, by the text of their dictionaries, as the interpreter knows them.
    fonts: BTreeSet<&'a [u8]>,
    font_files: BTreeSet<ObjectIdentifier>,
}

impl<'a> Limits<'a> {
    /// Measures the streams that hold the file's index and its small objects, which are inflated
    /// as soon as it is opened.
    pub fn new(file: &[u8]) -> Result<Self, ConvertError> {
        let mut allowance = Allowance(MAX_UNPACKED_BYTES);
        let (mut start, mut chained) = (0, 0);
        for end in memmem::find_iter(file, b"endobj").chain([file.len()]) {
            let object = &file[start..end];
            start = end;
            let Some(stream) = structural_stream(object) else { continue };
            allowance.spend(unpacked_size(&stream)?)?;
            let mut entries = stream.dict().entries();
            let refers = entries
                .any(|(key, value)| matches!(value, MaybeRef::Ref(_)) && key.as_str() != "Extends");
            chained += usize::from(refers);
        }
        if chained > MAX_CHAINED_STREAMS {
            return Err(ConvertError::Damaged("its objects are nested too deeply"));
        }
        Ok(Self { allowance, fonts: BTreeSet::new(), font_files: BTreeSet::new() })
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), ConvertError> {
        self.allowance.spend(bytes as u64)
    }

    /// `None` if the stream is damaged.
    pub fn unpack(&mut self, stream: &Stream<'a>) -> Result<Option<Cow<'a, [u8]>>, ConvertError> {
        self.allowance.spend(unpacked_size(stream)?)?;
        Ok(stream.decoded_data().ok())
    }

    /// Spends what the interpreter will load when `font` is first selected.
    pub fn admit_font(&mut self, font: &Dict<'a>) -> Result<(), ConvertError> {
        if !self.fonts.insert(font.data()) {
            return Ok(());
        }
        let descendant =
            font.get::<Array>("DescendantFonts").unwrap_or_default().iter::<Dict>().next();
        for font in descendant.iter().chain([font]) {
            // A width is stored for each character before the first, too.
            let skipped = font.get::<usize>("FirstChar").unwrap_or(0) as u64;
            for widths in [skipped, ranged_widths(font, "W", 3), ranged_widths(font, "W2", 5)] {
                self.allowance.spend(widths.saturating_mul(COST_OF_A_WIDTH))?;
            }
            for map in streams(font, ["ToUnicode", "Encoding", "CIDToGIDMap"]) {
                self.allowance.spend(unpacked_size(&map)?)?;
            }
            let descriptor = font.get::<Dict>("FontDescriptor").unwrap_or_default();
            for file in streams(&descriptor, ["FontFile", "FontFile2", "FontFile3"]) {
                if self.font_files.insert(file.obj_id()) {
                    self.allowance.spend(unpacked_size(&file)?)?;
                }
            }
        }
        Ok(())
    }
}

fn structural_stream(object: &[u8]) -> Option<Stream<'_>> {
    let header = memmem::rfind(&object[..memmem::find(object, b"stream")?], b"obj")?;
    let mut reader = Reader::new(&object[header + "obj".len()..]);
    reader.skip_white_spaces_and_comments();
    let stream = reader.read_with_context::<Stream>(&ReaderContext::dummy())?;
    let holds_objects = stream.dict().contains_key("First");
    let is_index = stream.dict().contains_key("W") && stream.dict().contains_key("Size");
    if holds_objects || is_index { Some(stream) } else { None }
}

fn streams<'a>(dict: &Dict<'a>, keys: [&str; 3]) -> Vec<Stream<'a>> {
    keys.into_iter().filter_map(|key| dict.get(key)).collect()
}

/// How many glyphs a font gives a width by ranges: groups of `length` numbers that start with
/// the first and the last glyph. The interpreter stores each.
fn ranged_widths(font: &Dict, key: &str, length: usize) -> u64 {
    let (mut count, mut group) = (0_u64, Vec::new());
    for item in font.get::<Array>(key).unwrap_or_default().iter::<Object>() {
        match item {
            Object::Number(number) => group.push(number.as_f64()),
            _ => group.clear(),
        }
        if group.len() == length {
            count = count.saturating_add((group[1] - group[0]) as u64);
            group.clear();
        }
    }
    count
}

/// Deflate, which nearly every stream has, is counted as it inflates, in constant memory.
fn unpacked_size(stream: &Stream) -> Result<u64, ConvertError> {
    let (mut data, mut filters) = (stream.raw_data(), stream.filters());
    filters.retain(|filter| *filter != Filter::Crypt);
    if let Some(spelling @ (Filter::Ascii85Decode | Filter::AsciiHexDecode)) = filters.first() {
        data = spelled_bytes(&data, *spelling).unwrap_or_default().into();
        filters.remove(0);
    }
    if widest_row(stream.dict()) > MAX_UNPACKED_BYTES {
        return Err(ConvertError::TooLarge);
    }
    let size = match filters[..] {
        [] => 0,
        [Filter::FlateDecode] => inflated_size(|| &*data),
        [Filter::FlateDecode, Filter::FlateDecode] => {
            inflated_size(|| &*data) + inflated_size(|| ZlibDecoder::new(&*data))
        }
        [_] if data.len() <= MAX_UNCOUNTED_BYTES => {
            stream.decoded_data().map_or(0, |unpacked| unpacked.len() as u64)
        }
        _ => return Err(ConvertError::TooLarge),
    };
    Ok(size.max(data.len() as u64))
}

fn inflated_size<R: Read>(deflated: impl Fn() -> R) -> u64 {
    match length(ZlibDecoder::new(deflated())) {
        // The library also takes a stream whose header is missing.
        0 => length(DeflateDecoder::new(deflated())),
        size => size,
    }
}

/// How much `reader` gives before its end, its first error, or one byte past the limit.
fn length(reader: impl Read) -> u64 {
    let mut rest = reader.take(MAX_UNPACKED_BYTES + 1);
    let _ = io::copy(&mut rest, &mut io::sink());
    MAX_UNPACKED_BYTES + 1 - rest.limit()
}

/// The library applies no filter by itself, so this makes a stream that has only the one.
fn spelled_bytes(text: &[u8], spelling: Filter) -> Option<Vec<u8>> {
    let name = if spelling == Filter::Ascii85Decode { "A85" } else { "AHx" };
    let head = format!("<</Filter/{name}/Length {}>>stream\n", text.len());
    let object = [head.as_bytes(), text, b"\nendstream"].concat();
    let stream = Reader::new(&object).read_with_context::<Stream>(&ReaderContext::dummy())?;
    Some(stream.decoded_data().ok()?.into_owned())
}

/// A row is allocated at its stated width, however little data there is.
fn widest_row(stream: &Dict) -> u64 {
    let parameters = match stream.get::<Object>("DP").or(stream.get("DecodeParms")) {
        Some(Object::Dict(one)) => vec![one],
        Some(Object::Array(many)) => many.iter::<Object>().filter_map(Object::into_dict).collect(),
        _ => Vec::new(),
    };
    let columns = parameters.iter().filter_map(|one| one.get::<usize>("Columns")).max();
    (columns.unwrap_or(0) as u64).saturating_mul(COST_OF_A_COLUMN)
}
