//! Token estimates: one pass over the text, with no tokenizer to load.

pub mod calibrated;

use crate::base::cjk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Estimator {
    /// Fitted to the o200k tokenizer
    #[default]
    Calibrated,
    /// One token a CJK character, and one for every four others
    Simple,
}

impl Estimator {
    pub fn estimate(self, text: &str) -> u64 {
        match self {
            Self::Calibrated => calibrated::estimate(text),
            Self::Simple => simple(text),
        }
    }
}

fn simple(text: &str) -> u64 {
    let wide = if text.is_ascii() { 0 } else { text.chars().filter(|&c| cjk::is_cjk(c)).count() };
    let others = text.chars().count() - wide;
    (wide + (others + 2) / 4) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simple_rule_rounds() {
        assert_eq!(["", "a", "ab", "abcde", "汉字かな한。ab"].map(simple), [0, 0, 1, 1, 7]);
    }
}
