//! Tells an animated GIF from a still one, by walking its blocks without decoding them.

const EXTENSION: u8 = 0x21;
const FRAME: u8 = 0x2C;

pub fn is_animated(gif: &[u8]) -> bool {
    // The header and the screen's descriptor, whose flags are at offset 10.
    let blocks = after_palette(gif, 10, 13);
    blocks.and_then(after_next_frame).and_then(after_next_frame).is_some()
}

fn after_next_frame(mut rest: &[u8]) -> Option<&[u8]> {
    while *rest.first()? == EXTENSION {
        rest = after_sub_blocks(rest.get(2..)?)?;
    }
    if rest[0] != FRAME {
        return None;
    }
    // One byte, the size of the LZW codes, comes before the data.
    after_sub_blocks(after_palette(rest, 9, 10)?.get(1..)?)
}

/// What follows a descriptor of `length` bytes, and the palette that its flags may announce.
fn after_palette(descriptor: &[u8], flags_offset: usize, length: usize) -> Option<&[u8]> {
    let flags = descriptor.get(flags_offset)?;
    let palette_bytes = if flags & 0x80 == 0 { 0 } else { 3 << ((flags & 7) + 1) };
    descriptor.get(length + palette_bytes..)
}

/// Each sub-block starts with its length, and an empty one ends them.
fn after_sub_blocks(mut rest: &[u8]) -> Option<&[u8]> {
    loop {
        let (&length, data) = rest.split_first()?;
        rest = data.get(length.into()..)?;
        if length == 0 {
            return Some(rest);
        }
    }
}
