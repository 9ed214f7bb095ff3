//! The ways in which a list counts its items.

/// Past this, letters and Roman numerals only grow longer, so digits take over.
const MAX_SPELLED: u32 = 3999;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Numerals {
    #[default]
    Digits,
    TwoDigits,
    LowerLetters,
    UpperLetters,
    LowerRoman,
    UpperRoman,
}

impl Numerals {
    /// By the name that Word gives them, or the start of the one that PowerPoint does.
    pub fn named(name: &str) -> Self {
        match name.get(..7).unwrap_or(name) {
            _ if name == "decimalZero" => Self::TwoDigits,
            "lowerLe" | "alphaLc" => Self::LowerLetters,
            "upperLe" | "alphaUc" => Self::UpperLetters,
            "lowerRo" | "romanLc" => Self::LowerRoman,
            "upperRo" | "romanUc" => Self::UpperRoman,
            _ => Self::Digits,
        }
    }

    /// By the `type` of an `ol`, or the value of CSS's `list-style-type`.
    pub fn named_in_page(name: &str) -> Option<Self> {
        Some(match name {
            "1" | "decimal" => Self::Digits,
            "a" | "lower-alpha" | "lower-latin" => Self::LowerLetters,
            "A" | "upper-alpha" | "upper-latin" => Self::UpperLetters,
            "i" | "lower-roman" => Self::LowerRoman,
            "I" | "upper-roman" => Self::UpperRoman,
            _ => return None,
        })
    }

    /// A page may count below one, and after `z` come `aa` and `ab`.
    pub fn write_in_page(self, number: i32) -> String {
        let is_lettered = matches!(self, Self::LowerLetters | Self::UpperLetters);
        match u32::try_from(number) {
            Ok(past @ 27..) if is_lettered => {
                self.write_in_page((number - 1) / 26) + &self.write((past - 1) % 26 + 1)
            }
            Ok(number) => self.write(number),
            Err(_) => number.to_string(),
        }
    }

    pub fn write(self, number: u32) -> String {
        match self {
            Self::TwoDigits => format!("{number:02}"),
            _ if !(1..=MAX_SPELLED).contains(&number) => number.to_string(),
            Self::Digits => number.to_string(),
            Self::LowerLetters => letters(number),
            Self::UpperLetters => letters(number).to_uppercase(),
            Self::LowerRoman => roman(number),
            Self::UpperRoman => roman(number).to_uppercase(),
        }
    }
}

/// After `z` come `aa` and `bb`.
fn letters(number: u32) -> String {
    let letter = char::from(b'a' + ((number - 1) % 26) as u8);
    letter.to_string().repeat(number.div_ceil(26) as usize)
}

fn roman(mut number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let signs = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut numeral = String::new();
    for (value, sign) in values.into_iter().zip(signs) {
        numeral += &sign.repeat((number / value) as usize);
        number %= value;
    }
    numeral
}
