//! The library inflates and allocates as much as a file tells it to, and running out of memory
//! cannot be caught. So what it is going to read is measured first. Measuring also finds the
//! damage that the library reads past in silence.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use hayro_interpret::hayro_syntax::object::{
    Array, Dict, MaybeRef, Object, ObjectIdentifier, Stream,
};
use hayro_interpret::hayro_syntax::reader::{Reader, ReaderContext, ReaderExt};
use hayro_interpret::hayro_syntax::{Filter, Pdf};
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

/// The state of a compressed stream, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Integrity {
    Whole,
    /// The stream ends too soon. What it has is right.
    CutShort,
    /// The stream fails its checksum, or is no deflate data. Any of it may be wrong.
    Corrupt,
}

/// What one file has left to spend.
pub struct Limits<'a> {
    allowance: Allowance,
    /// The fonts paid for, by the text of their dictionaries, as the interpreter knows them.
    fonts: BTreeMap<&'a [u8], Integrity>,
    font_files: BTreeMap<ObjectIdentifier, Integrity>,
    /// The streams of objects and indexes that did not unpack. They may only be encrypted.
    suspects: Vec<Option<ObjectIdentifier>>,
}

impl<'a> Limits<'a> {
    /// Measures the streams that hold the file's index and its small objects, which are inflated
    /// as soon as it is opened.
    pub fn new(file: &[u8]) -> Result<Self, ConvertError> {
        let mut allowance = Allowance(MAX_UNPACKED_BYTES);
        let (mut start, mut chained, mut suspects) = (0, 0, Vec::new());
        for end in memmem::find_iter(file, b"endobj").chain([file.len()]) {
            let object = &file[start..end];
            start = end;
            let Some((id, stream)) = structural_stream(object) else { continue };
            if measure(&stream, &mut allowance)? != Integrity::Whole {
                suspects.push(id);
            }
            let mut entries = stream.dict().entries();
            let refers = entries
                .any(|(key, value)| matches!(value, MaybeRef::Ref(_)) && key.as_str() != "Extends");
            chained += usize::from(refers);
        }
        if chained > MAX_CHAINED_STREAMS {
            return Err(ConvertError::Damaged("its objects are nested too deeply"));
        }
        Ok(Self { allowance, fonts: BTreeMap::new(), font_files: BTreeMap::new(), suspects })
    }

    /// Looks again at the streams that [`Self::new`] doubted, now that they can be decrypted.
    pub fn has_damaged_structure(&mut self, pdf: &Pdf) -> Result<bool, ConvertError> {
        for id in &self.suspects {
            let Some(stream) = id.and_then(|id| pdf.xref().get::<Stream>(id)) else {
                return Ok(true);
            };
            if measure(&stream, &mut self.allowance)? != Integrity::Whole {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), ConvertError> {
        self.allowance.spend(bytes as u64)
    }

    /// Adds what can be trusted of `stream` to `output`.
    pub fn unpack(
        &mut self,
        stream: &Stream<'a>,
        output: &mut Vec<u8>,
    ) -> Result<Integrity, ConvertError> {
        let integrity = measure(stream, &mut self.allowance)?;
        if integrity == Integrity::Corrupt {
            return Ok(integrity);
        }
        let Ok(data) = stream.decoded_data() else { return Ok(Integrity::Corrupt) };
        output.extend_from_slice(&data);
        Ok(integrity)
    }

    /// Spends what the interpreter will load when `font` is first selected, and gives the state of
    /// the font's worst stream.
    pub fn admit_font(&mut self, font: &Dict<'a>) -> Result<Integrity, ConvertError> {
        if let Some(&known) = self.fonts.get(font.data()) {
            return Ok(known);
        }
        let mut worst = Integrity::Whole;
        let descendant =
            font.get::<Array>("DescendantFonts").unwrap_or_default().iter::<Dict>().next();
        for font in descendant.iter().chain([font]) {
            // A width is stored for each character before the first, too.
            let skipped = font.get::<usize>("FirstChar").unwrap_or(0) as u64;
            for widths in [skipped, ranged_widths(font, "W", 3), ranged_widths(font, "W2", 5)] {
                self.allowance.spend(widths.saturating_mul(COST_OF_A_WIDTH))?;
            }
            for map in streams(font, ["ToUnicode", "Encoding", "CIDToGIDMap"]) {
                worst = worst.max(measure(&map, &mut self.allowance)?);
            }
            let descriptor = font.get::<Dict>("FontDescriptor").unwrap_or_default();
            for file in streams(&descriptor, ["FontFile", "FontFile2", "FontFile3"]) {
                let integrity = match self.font_files.get(&file.obj_id()) {
                    Some(&known) => known,
                    None => measure(&file, &mut self.allowance)?,
                };
                self.font_files.insert(file.obj_id(), integrity);
                worst = worst.max(integrity);
            }
        }
        self.fonts.insert(font.data(), worst);
        Ok(worst)
    }
}

fn structural_stream(object: &[u8]) -> Option<(Option<ObjectIdentifier>, Stream<'_>)> {
    let header = memmem::rfind(&object[..memmem::find(object, b"stream")?], b"obj")?;
    let mut reader = Reader::new(&object[header + "obj".len()..]);
    reader.skip_white_spaces_and_comments();
    let stream = reader.read_with_context::<Stream>(&ReaderContext::dummy())?;
    let holds_objects = stream.dict().contains_key("First");
    let is_index = stream.dict().contains_key("W") && stream.dict().contains_key("Size");
    if holds_objects || is_index { Some((last_id(&object[..header]), stream)) } else { None }
}

/// The number and the generation that end `text`, as in `12 0`.
fn last_id(text: &[u8]) -> Option<ObjectIdentifier> {
    let words = text.rsplit(|byte| !byte.is_ascii_digit()).filter(|word| !word.is_empty());
    let mut numbers = words.map(|word| str::from_utf8(word).ok()?.parse::<u32>().ok());
    let generation = numbers.next()??;
    Some(ObjectIdentifier::new(numbers.next()??, generation as i32))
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

/// Spends what `stream` unpacks to. Deflate, which nearly every stream has, is counted as it
/// inflates, in constant memory.
fn measure(stream: &Stream, allowance: &mut Allowance) -> Result<Integrity, ConvertError> {
    let (mut data, mut filters) = (stream.raw_data(), stream.filters());
    filters.retain(|filter| *filter != Filter::Crypt);
    if let Some(spelling @ (Filter::Ascii85Decode | Filter::AsciiHexDecode)) = filters.first() {
        data = spelled_bytes(&data, *spelling).unwrap_or_default().into();
        filters.remove(0);
    }
    if widest_row(stream.dict()) > MAX_UNPACKED_BYTES {
        return Err(ConvertError::TooLarge);
    }
    let (size, integrity) = match filters[..] {
        [] => (0, Integrity::Whole),
        [Filter::FlateDecode] => inflate(&data),
        [Filter::FlateDecode, Filter::FlateDecode] => {
            let ((outer, integrity), once) =
                (inflate(&data), || BufReader::new(ZlibDecoder::new(&*data)));
            let inner = drain(ZlibDecoder::new(once())).0.max(drain(DeflateDecoder::new(once())).0);
            (outer + inner, integrity)
        }
        [_] if data.len() <= MAX_UNCOUNTED_BYTES => {
            (stream.decoded_data().map_or(0, |unpacked| unpacked.len() as u64), Integrity::Whole)
        }
        _ => return Err(ConvertError::TooLarge),
    };
    allowance.spend(size.max(data.len() as u64))?;
    Ok(integrity)
}

/// The size that zlib `data` inflates to, and its state.
fn inflate(data: &[u8]) -> (u64, Integrity) {
    let (size, result) = drain(ZlibDecoder::new(data));
    let Err(error) = result else { return (size, Integrity::Whole) };
    if data.trim_ascii().is_empty() {
        return (0, Integrity::Whole);
    }
    // Some writers leave out the checksum, or the header too, and the library takes both.
    let mut bare =
        DeflateDecoder::new(if size == 0 { data } else { data.get(2..).unwrap_or(data) });
    let (bare_size, result) = drain(&mut bare);
    let integrity = if result.is_ok() && bare.into_inner().trim_ascii().is_empty() {
        Integrity::Whole
    } else if error.kind() == io::ErrorKind::UnexpectedEof {
        Integrity::CutShort
    } else {
        Integrity::Corrupt
    };
    (size.max(bare_size), integrity)
}

/// How much `reader` gives before its end, its first error, or one byte past the limit.
fn drain(reader: impl Read) -> (u64, io::Result<u64>) {
    let mut rest = reader.take(MAX_UNPACKED_BYTES + 1);
    let result = io::copy(&mut rest, &mut io::sink());
    (MAX_UNPACKED_BYTES + 1 - rest.limit(), result)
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
