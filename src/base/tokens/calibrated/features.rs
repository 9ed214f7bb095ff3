//! What the estimator sees in a text: pairs of adjacent bytes, and long numbers.
//!
//! The tool that fits the weights calls these functions, so both agree on it.

/// Weights are whole numbers of this fraction of a token. It is a multiple of
/// three, as numbers are counted in thirds, and lets a `u8` reach the four
/// tokens that the rarest characters cost.
pub const UNITS_PER_TOKEN: u64 = 60;

/// How many pairs of bytes there are.
pub const PAIRS: usize = 1 << 16;

/// The length of the windows that [`number_thirds`] takes.
pub const NUMBER_WINDOW: usize = 5;

/// The place of a pair in a table of [`PAIRS`] weights. Little-endian, so that
/// it is a single load from the text on common processors.
pub const fn index(pair: [u8; 2]) -> usize {
    u16::from_le_bytes(pair) as usize
}

/// The pair whose weight this one shares, or `None` if UTF-8 never has it.
pub const fn representative([first, second]: [u8; 2]) -> Option<[u8; 2]> {
    match (first, second) {
        (0x00..=0x7f, 0x00..=0x7f) => Some([merge_controls(first), merge_controls(second)]),
        (0x00..=0x7f, 0xc2..=0xf4) => Some([ascii_class(first), second]),
        (0x80..=0xbf | 0xc2..=0xf4, 0x80..=0xbf) => Some([first, second]),
        // The last byte of a character says little about what follows it.
        (0x80..=0xbf, 0x00..=0x7f | 0xc2..=0xf4) => Some([0x80, merge_controls(second)]),
        _ => None,
    }
}

/// Whether the weights file lists this pair, rather than one that stands for it.
pub const fn has_own_weight(pair: [u8; 2]) -> bool {
    matches!(representative(pair), Some([first, second]) if first == pair[0] && second == pair[1])
}

const fn merge_controls(byte: u8) -> u8 {
    match byte {
        b'\t' | b'\n' | b'\r' | b' '.. => byte,
        _ => 0x7f,
    }
}

const fn ascii_class(byte: u8) -> u8 {
    match byte {
        b'\t' | b'\n' | b' ' => byte,
        b'0'..=b'9' => b'0',
        b'A'..=b'Z' | b'a'..=b'z' => b'a',
        _ => b'.',
    }
}

/// The thirds of a token that a window adds for the length of a number.
///
/// o200k starts a token at every third digit, which no pair can see, and from
/// line 1000 on that is a token a line. Over all windows, a number gains a
/// whole token for its fourth digit and a third for each one after.
#[inline]
pub fn number_thirds(window: &[u8]) -> u8 {
    let &[a, b, c, d, next] = window else {
        return 0;
    };
    // Spelt out and without branches, so that a loop over windows is
    // vectorised; with `array::map` it can be five times slower.
    let value = |byte: u8| byte.wrapping_sub(b'0');
    let four_digits = value(a).max(value(b)).max(value(c)).max(value(d)) < 10;
    let thirds = if value(next) < 10 { 1 } else { 3 };
    u8::from(four_digits) * thirds
}
