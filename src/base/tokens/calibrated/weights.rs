//! The table of pair weights, built from `weights.txt` at compile time.
//!
//! After its `#` comments, that file has a line for each first byte: the byte,
//! a space, and the weight of each pair that starts with it and has its own, in
//! order of second byte. Every number is two hexadecimal digits. A file of any
//! other kind fails the build.

use super::features::{PAIRS, has_own_weight, index, representative};

/// The weight of every pair, by [`index`]; zero where UTF-8 has no such pair.
pub static PAIR_WEIGHTS: [u8; PAIRS] = share(&parse(include_bytes!("weights.txt")));

const fn parse(mut file: &[u8]) -> [u8; PAIRS] {
    let mut weights = [0; PAIRS];
    while let [start, ..] = file {
        if *start != b'#' {
            parse_row(file, &mut weights);
        }
        file = after_line(file);
    }
    weights
}

const fn parse_row(row: &[u8], weights: &mut [u8; PAIRS]) {
    let first = hex_byte(row, 0);
    let mut column = "00 ".len();
    let mut second = 0;
    while second < 256 {
        let pair = [first, second as u8];
        if has_own_weight(pair) {
            weights[index(pair)] = hex_byte(row, column);
            column += 2;
        }
        second += 1;
    }
    assert!(row[column].is_ascii_whitespace(), "a row is too long");
}

const fn after_line(mut file: &[u8]) -> &[u8] {
    while let [byte, rest @ ..] = file {
        file = rest;
        if *byte == b'\n' {
            break;
        }
    }
    file
}

const fn hex_byte(row: &[u8], column: usize) -> u8 {
    hex_digit(row[column]) * 16 + hex_digit(row[column + 1])
}

#[allow(clippy::panic, reason = "it runs only at compile time")]
const fn hex_digit(digit: u8) -> u8 {
    match digit {
        b'0'..=b'9' => digit - b'0',
        b'a'..=b'f' => digit - b'a' + 10,
        _ => panic!("a row is too short, or not hexadecimal"),
    }
}

/// Gives each pair the weight of its representative, so a look-up is one load.
const fn share(listed: &[u8; PAIRS]) -> [u8; PAIRS] {
    let mut weights = [0; PAIRS];
    let mut at = 0;
    while at < PAIRS {
        if let Some(shared) = representative((at as u16).to_le_bytes()) {
            weights[at] = listed[index(shared)];
        }
        at += 1;
    }
    weights
}
