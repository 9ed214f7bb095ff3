//! The `calibrated` token estimate, fitted to the o200k tokenizer.
//!
//! Each pair of adjacent bytes has a weight, roughly the chance that a token
//! starts between them, and the estimate is the sum. No step waits for the one
//! before it, which keeps the cost near a processor cycle a byte.
//! `tests/bench/tokens` fits the weights and measures the error.

pub mod features;
mod weights;

use features::{NUMBER_WINDOW, UNITS_PER_TOKEN, index, number_thirds};
use weights::PAIR_WEIGHTS;

/// The positions weighed at a time. A fixed count lets the compiler unroll and
/// vectorise, and this one keeps a block's thirds, at most `STRIDE + 2`,
/// within a `u8`.
const STRIDE: usize = 192;

/// [`STRIDE`] bytes, and those that the last window reaches beyond them.
const BLOCK: usize = STRIDE + NUMBER_WINDOW - 1;

/// Fills the last block. UTF-8 never has this byte, so it weighs nothing.
const PADDING: u8 = 0xff;

/// About how many o200k tokens `text` is. Appending to it never lowers this.
pub fn estimate(text: &str) -> u64 {
    let mut rest = text.as_bytes();
    let mut units = 0;
    while let Some(block) = rest.first_chunk() {
        units += weigh(block);
        rest = &rest[STRIDE..];
    }
    for start in (0..rest.len()).step_by(STRIDE) {
        units += weigh(&padded(&rest[start..]));
    }
    // No pair comes before the first token.
    let first_token = u64::from(!text.is_empty());
    first_token + (units + UNITS_PER_TOKEN / 2) / UNITS_PER_TOKEN
}

fn padded(tail: &[u8]) -> [u8; BLOCK] {
    let mut block = [PADDING; BLOCK];
    block[..tail.len()].copy_from_slice(tail);
    block
}

#[inline]
fn weigh(block: &[u8; BLOCK]) -> u64 {
    u64::from(pair_units(block)) + u64::from(long_number_thirds(block)) * (UNITS_PER_TOKEN / 3)
}

#[inline]
fn pair_units(block: &[u8; BLOCK]) -> u32 {
    // Copying both bytes at once makes one load; indexing each is half as fast.
    (0..STRIDE)
        .filter_map(|at| block[at..].first_chunk())
        .map(|&pair| u32::from(PAIR_WEIGHTS[index(pair)]))
        .sum()
}

#[inline]
fn long_number_thirds(block: &[u8; BLOCK]) -> u8 {
    block.windows(NUMBER_WINDOW).map(number_thirds).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Texts that are not in the corpus, with their true o200k counts.
    const COUNTED: [(&str, u64); 8] = [
        (
            "The ferry leaves at dawn, so we packed the night before and left the keys with a \
             neighbour. Nobody expected the road to be closed, or the detour to take two hours.",
            37,
        ),
        (
            "<file path=\"src/stock.rs\">\n1\tuse std::collections::HashMap;\n2\t\n\
             3\tpub fn total(stock: &HashMap<String, u32>) -> u32 {\n4\t    let mut sum = 0;\n\
             5\t    for count in stock.values() {\n6\t        sum += count;\n7\t    }\n\
             8\t    sum\n9\t}\n</file>\n\n",
            75,
        ),
        (
            r#"{"id":48151623,"name":"Harbour lamp","price":19.95,"tags":["brass","outdoor"],
            "updated":"2024-03-18T09:41:07Z","sha":"9f2c41d7e0b85a36c1f4d92e7ab0653c"}"#,
            73,
        ),
        (
            "这个程序会读取提示中提到的文件，并把它们的内容放在提示前面。如果文件太大，它会说明原因，然后继续处理其他文件。",
            35,
        ),
        (
            "このプログラムは、指定されたファイルを読み込み、その内容を先頭に追加します。ファイルが大きすぎる場合は、理由を表示して次へ進みます。",
            43,
        ),
        (
            "이 프로그램은 지정된 파일을 읽어서 그 내용을 앞에 붙입니다. 파일이 너무 크면 이유를 알려 주고 다음 파일로 넘어갑니다.",
            33,
        ),
        (
            "Программа читает указанные файлы и помещает их содержимое перед запросом. Если файл \
             слишком велик, она сообщает причину и переходит к следующему.",
            34,
        ),
        ("Shipped 🎉🚀 thanks all 🙏 tests pass ✅ one bug left 🐛 lunch next 🍕🍜", 25),
    ];

    #[test]
    fn empty_text_has_no_tokens() {
        assert_eq!(estimate(""), 0);
    }

    #[test]
    fn one_letter_is_one_token() {
        assert_eq!(estimate("a"), 1);
    }

    #[test]
    fn short_texts_are_within_a_fifth_of_their_true_counts() {
        for (text, tokens) in COUNTED {
            let estimate = estimate(text);
            assert!(
                estimate.abs_diff(tokens) * 5 <= tokens,
                "{estimate} for {tokens} tokens in {text:?}"
            );
        }
    }

    #[test]
    fn appending_never_lowers_the_estimate() {
        let text = varied_text();
        let prefixes = (0..=text.len()).filter_map(|end| text.get(..end));
        assert!(prefixes.map(estimate).is_sorted());
    }

    #[test]
    fn blocks_weigh_each_position_once() {
        let text = varied_text();
        for suffix in (0..text.len()).filter_map(|start| text.get(start..)) {
            assert_eq!(estimate(suffix), estimate_without_blocks(suffix));
        }
    }

    fn varied_text() -> String {
        let digits = "1234567890".repeat(BLOCK / 4);
        let controls = "\0\x1b\x7f\r\n\u{80}\u{10ffff}";
        COUNTED.map(|(text, _)| text).concat() + &digits + controls + " 1234 12345 1234"
    }

    fn estimate_without_blocks(text: &str) -> u64 {
        let bytes = [text.as_bytes(), &[PADDING]].concat();
        let pairs = bytes.windows(2).map(|p| PAIR_WEIGHTS[index([p[0], p[1]])]);
        let thirds = bytes.windows(NUMBER_WINDOW).map(number_thirds);
        let units = pairs.map(u64::from).sum::<u64>()
            + thirds.map(u64::from).sum::<u64>() * UNITS_PER_TOKEN / 3;
        1 + (units + UNITS_PER_TOKEN / 2) / UNITS_PER_TOKEN
    }
}
