//! A word is a run of the characters that tokens are made of. Every token is a long word and
//! little else is, so most of a text need not be looked at.

use std::ops::Range;

/// How many bytes are classed at a time: one for each bit of a mask.
const BLOCK: usize = u64::BITS as usize;

/// Like [`is_base64`], this test has no branches, so that vector instructions class a block.
pub fn is_in_token(byte: u8) -> bool {
    is_base64(byte)
        | (byte == b'_')
        | (byte == b'-')
        | (byte == b'.')
        | (byte == b'=')
        | (byte == b'~')
}

pub fn is_base64(byte: u8) -> bool {
    (byte | 0x20).is_ascii_lowercase() | byte.is_ascii_digit() | (byte == b'+') | (byte == b'/')
}

/// The whole runs of at least `LEAST` members of an alphabet that lie `within` a text.
///
/// Words end at random, so a branch for each byte would often be mispredicted. Masks need none.
pub fn runs<const LEAST: usize>(
    text: &str,
    within: Range<usize>,
    is_member: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), within.start);
    std::iter::from_fn(move || {
        while at + LEAST <= within.end {
            let starts = run_starts::<LEAST>(members(&bytes[at..], is_member));
            if starts == 0 {
                // A run that starts too late in this block to be seen is seen in the next.
                at += BLOCK - LEAST + 1;
                continue;
            }
            let start = at + starts.trailing_zeros() as usize;
            at = start + LEAST;
            at += run_length(&bytes[at..], is_member);
            return if at <= within.end { Some(start..at) } else { None };
        }
        None
    })
}

fn run_length(bytes: &[u8], is_member: impl Fn(u8) -> bool + Copy) -> usize {
    let mut length = 0;
    loop {
        let more = members(&bytes[length..], is_member).trailing_ones() as usize;
        length += more;
        if more < BLOCK {
            return length;
        }
    }
}

/// A bit for each of the first [`BLOCK`] bytes, set if the byte is a member.
fn members(bytes: &[u8], is_member: impl Fn(u8) -> bool) -> u64 {
    if let Some(block) = bytes.first_chunk() {
        return members_of_block(block, is_member);
    }
    let mut padded = [0; BLOCK];
    padded[..bytes.len()].copy_from_slice(bytes);
    members_of_block(&padded, is_member)
}

fn members_of_block(block: &[u8; BLOCK], is_member: impl Fn(u8) -> bool) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(is_member(byte));
    }
    let mut mask = 0;
    for (index, eight) in flags.as_chunks::<8>().0.iter().enumerate() {
        mask |= (u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56) << (8 * index);
    }
    mask
}

/// The bits of `mask` that start `LEAST` set bits in a row.
fn run_starts<const LEAST: usize>(mut mask: u64) -> u64 {
    let mut length = 1;
    while length < LEAST {
        let step = length.min(LEAST - length);
        mask &= mask >> step;
        length += step;
    }
    mask
}

/// Whether what follows `before` is the middle of a name. The letter of an escape such as `\n` or
/// `%3D` is no part of the next name.
pub fn continues_a_name(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => false,
        [.., last] => last.is_ascii_alphanumeric(),
        [] => false,
    }
}
