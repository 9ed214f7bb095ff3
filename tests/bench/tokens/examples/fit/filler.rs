//! Made-up texts, so that characters which the corpus lacks get weights too.

use std::ops::Range;

const FIRST_THREE_PLANES: Range<u32> = 0x80..0x3_0000;
const SYMBOLS: Range<u32> = 0x2600..0x27c0;
const PICTOGRAPHS: Range<u32> = 0x1_f300..0x1_fa00;

/// Enough to decide only the weights that real text says little about.
const SCRIPT_IMPORTANCE: f64 = 0.02;
/// Packages hold few emoji, so these texts have to stand in for real ones.
const EMOJI_IMPORTANCE: f64 = 0.3;

/// Each text, with how much it counts beside a real sample.
pub fn texts() -> impl Iterator<Item = (String, f64)> {
    let scripts = runs(FIRST_THREE_PLANES, 64, "").map(|text| (text, SCRIPT_IMPORTANCE));
    let emoji = [SYMBOLS, PICTOGRAPHS].into_iter().flat_map(|range| {
        ["", " ", " and "].into_iter().flat_map(move |separator| runs(range.clone(), 32, separator))
    });
    scripts.chain(emoji.map(|text| (text, EMOJI_IMPORTANCE)))
}

/// Texts of `length` neighbouring characters each.
fn runs(range: Range<u32>, length: u32, separator: &str) -> impl Iterator<Item = String> {
    let run = move |start| {
        let characters = (start..start + length).filter_map(char::from_u32);
        let words: Vec<_> = characters.map(String::from).collect();
        words.join(separator)
    };
    let texts = range.step_by(length as usize).map(run);
    texts.filter(|text| !text.is_empty())
}
