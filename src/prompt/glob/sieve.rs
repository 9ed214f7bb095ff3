//! Rules out most files for a glob without a look at their paths, which lie all over memory.
//!
//! Bytes that stand side by side in a glob do so in each match. The pairs of a name fit in one
//! word, which is worked out once and serves every glob of the run.

use std::path::Path;

use super::{SLASH, Symbol};
use crate::base::platform;

/// Each choice multiplies the ways to match. Past this many, what they ask so far is forgotten.
const MAX_WAYS: usize = 16;

/// A bit for each pair of neighbouring bytes. Many pairs share a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(u64);

impl Pairs {
    pub const NONE: Self = Self(0);

    /// Those of a name or a path, with a slash on either side.
    pub fn of(text: &[u8]) -> Self {
        let (mut pairs, mut last) = (Self::NONE, b'/');
        for &byte in text {
            pairs.add(last, byte);
            last = byte;
        }
        pairs.add(last, b'/');
        pairs
    }

    pub fn of_path(path: &Path) -> Self {
        Self::of(&platform::slashed_bytes(path.as_os_str().as_encoded_bytes()))
    }

    fn add(&mut self, first: u8, second: u8) {
        /// The golden ratio's bits spread similar pairs evenly.
        const SPREAD: u32 = 0x9e37_79b9;
        self.0 |= 1 << (u32::from_le_bytes([first, second, 0, 0]).wrapping_mul(SPREAD) >> 26);
    }

    fn holds(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// One way for each combination of a glob's choices.
#[derive(Debug)]
pub struct Sieve(Vec<Way>);

/// What a file must have to match in one way.
#[derive(Clone, Copy, Debug, Default)]
struct Way {
    directory: Pairs,
    name: Pairs,
    /// The byte before the next symbol, if that is certain.
    last: Option<u8>,
}

impl Sieve {
    pub(super) fn new(symbols: &[Symbol]) -> Self {
        let mut ways = vec![Way { last: Some(b'/'), ..Way::default() }];
        // For each open choice, the ways into it and those through its earlier alternatives.
        let mut choices: Vec<(Vec<Way>, Vec<Way>)> = Vec::new();
        for &symbol in symbols {
            match symbol {
                Symbol::Open => choices.push((ways.clone(), Vec::new())),
                Symbol::Comma => {
                    if let Some((into, through)) = choices.last_mut() {
                        through.append(&mut ways);
                        ways.clone_from(into);
                    }
                }
                Symbol::Close => ways.extend(choices.pop().unwrap_or_default().1),
                _ => ways.iter_mut().for_each(|way| way.pass(symbol, !choices.is_empty())),
            }
            if ways.len() > MAX_WAYS {
                ways = vec![Way::default()];
            }
        }
        ways.iter_mut().for_each(|way| way.push(b'/'));
        Self(ways)
    }

    /// Whether a file can match, given the pairs of its directory's path and of its name.
    pub fn passes(&self, directory: Pairs, name: Pairs) -> bool {
        self.0.iter().any(|way| name.holds(way.name) && directory.holds(way.directory))
    }
}

impl Way {
    fn pass(&mut self, symbol: Symbol, is_in_choice: bool) {
        match symbol {
            SLASH => {
                self.push(b'/');
                self.directory.0 |= std::mem::take(&mut self.name).0;
                // In a choice, `**/` may match nothing in the middle of a name.
                self.last = if is_in_choice { None } else { Some(b'/') };
            }
            Symbol::Stars => (self.name, self.last) = (Pairs::NONE, None),
            // The replacement character also matches bytes that are not UTF-8.
            Symbol::Literal(c) if c != char::REPLACEMENT_CHARACTER => {
                c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| self.push(byte));
            }
            _ => self.last = None,
        }
    }

    fn push(&mut self, byte: u8) {
        if let Some(last) = self.last.replace(byte) {
            self.name.add(last, byte);
        }
    }
}
