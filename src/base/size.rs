//! Sizes as the user writes them (`200k`, `2MiB`, `50ktok`), and the two that bound a run.

/// What a budget counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Chars,
    Tokens,
    Bytes,
}

impl Unit {
    /// Roughly how much ASCII text makes `amount` of this unit.
    pub fn in_bytes(self, amount: u64) -> u64 {
        if self == Self::Tokens { amount.saturating_mul(4) } else { amount }
    }
}

/// The ceiling on what goes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub limit: u64,
    pub unit: Unit,
}

/// The most bytes that are read of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileCap {
    pub bytes: u64,
    /// The flag that raises it, for advice: `--budget` does only while the cap follows the budget.
    pub flag: &'static str,
}

const LEAST_CHARS: u64 = 1000;
const LEAST_TOKENS: u64 = 250;

/// Reads `--budget`, in characters unless it ends in `tok`.
pub fn parse_budget(text: &str) -> Result<Budget, String> {
    let text = text.to_ascii_lowercase();
    let (number, unit, least) = match text.strip_suffix("tok") {
        Some(number) => (number, Unit::Tokens, LEAST_TOKENS),
        None => (text.as_str(), Unit::Chars, LEAST_CHARS),
    };
    match parse_size(number).map_err(|advice| format!("{advice}, or 50ktok for tokens"))? {
        limit if limit < least => Err(format!(
            "too small to hold a source; give at least {LEAST_CHARS}, or {LEAST_TOKENS}tok"
        )),
        limit => Ok(Budget { limit, unit }),
    }
}

pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let (number, suffix) =
        text.split_at(text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count());
    let factor = match suffix.to_ascii_lowercase().as_str() {
        "" => Some(1),
        "k" => Some(1_000),
        "m" => Some(1_000_000),
        "kib" => Some(1 << 10),
        "mib" => Some(1 << 20),
        _ => None,
    };
    let size = factor.and_then(|factor: u64| {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let scale = 10_u64.checked_pow(fraction.len().try_into().ok()?)?;
        Some(factor.checked_mul(format!("{whole}{fraction}").parse().ok()?)? / scale)
    });
    size.ok_or("write a size such as 50000, 200k, 1.5M, 256KiB or 2MiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_in_any_case() {
        let sizes =
            ["7", "2k", "2K", "3m", "1KiB", "2mIb", "0.5M"].map(|text| parse_size(text).unwrap());
        assert_eq!(sizes, [7, 2000, 2000, 3_000_000, 1024, 2 << 20, 500_000]);
    }

    #[test]
    fn budgets_in_tokens() {
        assert_eq!(parse_budget("50kTok"), Ok(Budget { limit: 50_000, unit: Unit::Tokens }));
        assert_eq!(parse_budget("250tok"), Ok(Budget { limit: 250, unit: Unit::Tokens }));
        assert_eq!(parse_budget("1000"), Ok(Budget { limit: 1000, unit: Unit::Chars }));
    }

    #[test]
    fn bad_budgets() {
        for text in [
            "",
            "k",
            "tok",
            "-1",
            "1.5.0M",
            ".k",
            "2G",
            "999",
            "249tok",
            "99999999999999999M",
            "１k",
        ] {
            assert!(parse_budget(text).is_err(), "{text}");
        }
    }
}
