//! A number format says how a cell or a chart shows a number (ECMA-376 part 1, §18.8.31).
//!
//! Only what changes the meaning is applied: percent, currency, units, scale and leading zeros.
//! Nothing is rounded or grouped, a negative number has a minus sign, and dates are ISO 8601. A
//! faithful formatter would round, and the model would lose digits that the cell holds.

use calamine::{ExcelDateTime, ExcelDateTimeType};

/// Excel allows a format 255 characters, and its text is repeated for every cell.
const MAX_CODE_BYTES: usize = 1024;
/// The serial number of the day after 9999-12-31.
const END_OF_DATES: f64 = 2_958_466.0;

/// The default has no sections, and writes a plain number.
#[derive(Default)]
pub struct NumberFormat {
    sections: Vec<Section>,
    /// Whether day 0 is in 1904, and not in 1900.
    is_1904: bool,
}

/// The part of a format between semicolons: for positive numbers, negative ones, or zero.
#[derive(Default)]
struct Section {
    kind: Kind,
    /// A comparison such as `<=` and its bound, which replaces the choice by sign.
    condition: Option<(String, f64)>,
    /// The placeholders of digits before the decimal point, each after the text that precedes it.
    places: Vec<(String, char)>,
    suffix: String,
    is_past_point: bool,
    /// The number is shown times ten to this power: 2 for a percent sign, -3 for a last comma.
    scale: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Number,
    Date,
    Duration,
}

impl NumberFormat {
    /// What matters of the formats that a workbook uses by their ids alone (§18.8.30).
    pub fn built_in_code(id: u32) -> &'static str {
        match id {
            5..=8 | 42 | 44 => "$0",
            9 | 10 => "0%",
            14..=22 | 27..=36 | 45 | 47 | 50..=58 => "d",
            46 => "[h]",
            _ => "",
        }
    }

    pub fn parse(code: &str, is_1904: bool) -> Self {
        let (mut sections, mut rest) = (Vec::new(), code);
        // A fourth section is for text.
        while !rest.is_empty() && sections.len() < 3 && code.len() <= MAX_CODE_BYTES {
            sections.push(Section::take(&mut rest));
        }
        Self { sections, is_1904 }
    }

    /// How `stored` is shown, which is as it is if it is no number.
    pub fn apply(&self, stored: &str) -> String {
        let Some(value) = stored.trim().parse().ok().filter(|value: &f64| value.is_finite()) else {
            return stored.into();
        };
        match self.section_for(value) {
            Some(section) if section.kind == Kind::Number => section.number(value),
            Some(section) => date_or_time(value, section.kind, self.is_1904),
            None => digits(value),
        }
    }

    fn section_for(&self, value: f64) -> Option<&Section> {
        if self.sections.iter().any(|section| section.condition.is_some()) {
            return self.sections.iter().find(|section| section.admits(value));
        }
        let index = if value > 0.0 {
            0
        } else if value < 0.0 {
            1
        } else {
            2
        };
        self.sections.get(index).or(self.sections.first())
    }
}

impl Section {
    /// Takes the first section off `code`.
    fn take(code: &mut &str) -> Self {
        let mut section = Self::default();
        while let Some(c) = take_char(code) {
            match c {
                ';' => break,
                '"' => section.suffix += take_until(code, '"'),
                '\\' => section.suffix.extend(take_char(code)),
                // The next character only gives the width of a space, or fills the cell.
                '_' | '*' => drop(take_char(code)),
                '[' => section.add_bracketed(take_until(code, ']')),
                '0' | '#' | '?' | '@' => section.add_place(c),
                'G' | 'g' if code.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("eneral")) => {
                    *code = &code[6..];
                    section.add_place('#');
                }
                'E' | 'e' if code.starts_with(['+', '-']) => {
                    *code = &code[1..];
                    section.is_past_point = true;
                }
                // A fraction is written as a decimal number.
                '/' if !section.places.is_empty() && section.suffix.is_empty() => {
                    *code = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == '?');
                    section.places.truncate(1);
                }
                '.' if section.suffix.is_empty() || code.starts_with(['0', '#', '?']) => {
                    section.add_point();
                }
                ',' if code.starts_with(['0', '#', '?']) => {}
                ',' if !section.places.is_empty() && section.suffix.is_empty() => {
                    section.scale -= 3
                }
                '%' => {
                    section.scale += 2;
                    section.suffix.push(c);
                }
                _ if "ymdhsYMDHS".contains(c) && section.places.is_empty() => {
                    if section.kind == Kind::Number {
                        section.kind = Kind::Date;
                    }
                }
                _ => section.suffix.push(c),
            }
        }
        section
    }

    fn add_place(&mut self, placeholder: char) {
        if !self.is_past_point {
            self.places.push((std::mem::take(&mut self.suffix), placeholder));
        }
    }

    fn add_point(&mut self) {
        if self.places.is_empty() {
            self.add_place('#');
        }
        self.is_past_point = true;
    }

    /// A currency with its locale, a condition, a unit of elapsed time, or a colour.
    fn add_bracketed(&mut self, inside: &str) {
        let bound = inside.trim_start_matches(['<', '>', '=']);
        if let Some(currency) = inside.strip_prefix('$') {
            self.suffix.extend(currency.split('-').next());
        } else if let Ok(number) = bound.trim().parse() {
            self.condition = Some((inside[..inside.len() - bound.len()].into(), number));
        } else if inside.chars().all(|c| "hmsHMS".contains(c)) {
            self.kind = Kind::Duration;
        }
    }

    fn admits(&self, value: f64) -> bool {
        self.condition.as_ref().is_none_or(|(comparison, bound)| {
            comparison.contains(if value < *bound {
                '<'
            } else if value > *bound {
                '>'
            } else {
                '='
            })
        })
    }

    fn number(&self, value: f64) -> String {
        let sign = if value < 0.0 { "-" } else { "" };
        let bare = |text: &str| if value > 0.0 { text.to_owned() } else { without_signs(text) };
        let suffix = bare(&self.suffix);
        let Some((prefix, _)) = self.places.first() else {
            // The cell shows only a word, such as "yes", if anything.
            return match suffix.trim() {
                "" => digits(value),
                word => format!("{} ({word})", digits(value)),
            };
        };
        let number = self.filled(&digits(value.abs() * 10_f64.powi(self.scale)));
        format!("{sign}{}{number}{}", bare(prefix).trim_start(), suffix.trim_end())
    }

    /// Puts the digits of `number` in the places, from the right, as in `000-0000`.
    fn filled(&self, number: &str) -> String {
        if number.contains('e') {
            return number.into();
        }
        let (mut whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
        let mut pieces = vec![fraction];
        for (index, (before, placeholder)) in self.places.iter().enumerate().rev() {
            // The first place takes all the digits that are left.
            let (rest, own) = whole.split_at(if index == 0 { 0 } else { whole.len().max(1) - 1 });
            whole = rest;
            pieces.push(if own.is_empty() && *placeholder == '0' { "0" } else { own });
            if index > 0 {
                pieces.push(before);
            }
        }
        pieces.into_iter().rev().collect()
    }
}

/// `text` less the brackets and dashes that stand for a minus sign or for zero, which are written as
/// such. Those of `kg (net)` and of `m-1` stay.
fn without_signs(text: &str) -> String {
    let has_pair = text.contains('(') && text.matches('(').count() == text.matches(')').count();
    let mut kept = String::new();
    for c in text.chars() {
        let is_sign = match c {
            '(' | ')' => !has_pair,
            '-' | '−' | '–' => !kept.ends_with(char::is_alphabetic),
            _ => false,
        };
        if !is_sign {
            kept.push(c);
        }
    }
    kept
}

fn take_char(code: &mut &str) -> Option<char> {
    let first = code.chars().next()?;
    *code = &code[first.len_utf8()..];
    Some(first)
}

fn take_until<'a>(code: &mut &'a str, end: char) -> &'a str {
    let (taken, rest) = code.split_once(end).unwrap_or((code, ""));
    *code = rest;
    taken
}

/// A number to the fifteen digits that Excel shows, so that 0.1 + 0.2 is 0.3.
fn digits(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e21 {
        return value.to_string();
    }
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    if (1e-9..1e21).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

fn date_or_time(days: f64, kind: Kind, is_1904: bool) -> String {
    if kind == Kind::Duration || (0.0..1.0).contains(&days) {
        let sign = if days < 0.0 { "-" } else { "" };
        let milliseconds = (days.abs() * 86_400_000.0).round() as u64;
        return format!("{sign}{}", clock(milliseconds));
    }
    if !(1.0..END_OF_DATES).contains(&days) {
        return digits(days);
    }
    let moment = ExcelDateTime::new(days, ExcelDateTimeType::DateTime, is_1904);
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let seconds = (u64::from(hour) * 60 + u64::from(minute)) * 60 + u64::from(second);
    match seconds * 1000 + u64::from(millisecond) {
        0 => format!("{year}-{month:02}-{day:02}"),
        time => format!("{year}-{month:02}-{day:02} {}", clock(time)),
    }
}

fn clock(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match milliseconds % 1000 {
        0 => time,
        rest => format!("{time}.{rest:03}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_number_keeps_its_digits_and_gains_its_meaning() {
        let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
        let phone = r"[<=9999999]###\-####;\(###\)\ ###\-####";
        for (code, stored, expected) in [
            ("General", "45292.0", "45292"),
            ("0%", "1", "100%"),
            ("0.0%", "0.07", "7%"),
            (r#"0"%""#, "7", "7%"),
            ("0.00", "0.123456", "0.123456"),
            ("00000", "2134", "02134"),
            ("000-00-0000", "12345678", "012-34-5678"),
            (phone, "5550123", "555-0123"),
            (phone, "2025550123", "(202) 555-0123"),
            (accounting, "1234.5", "$1234.5"),
            (accounting, "-1234.5", "-$1234.5"),
            (accounting, "0", "$0"),
            (r"#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]", "-40", "-40 €"),
            (r#"0.0,," M""#, "1234567", "1.234567 M"),
            (r#"General" m/s""#, "3", "3 m/s"),
            (r#"0.0" m-1 (net)""#, "-3", "-3 m-1 (net)"),
            (r#""ID-"0000"#, "0", "ID-0000"),
            ("$.00", "0.5", "$0.5"),
            ("0.00E+00", "1500", "1500"),
            ("# ??/16", "12.25", "12.25"),
            (r#""yes";;"no""#, "0", "0 (no)"),
            (";;;", "5", "5"),
            ("[$-409]mmm\\-yy;@", "45292", "2024-01-01"),
            ("[h]:mm", "1.5", "36:00:00"),
            ("mm:ss.0", "0.5", "12:00:00"),
            ("0%", "n/a", "n/a"),
        ] {
            assert_eq!(NumberFormat::parse(code, false).apply(stored), expected, "{code}");
        }
        assert_eq!(NumberFormat::parse("d", true).apply("1"), "1904-01-02");
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn any_format_shows_a_digit(
            code in proptest::collection::vec(
                proptest::sample::select(Vec::from_iter("0#?.,%/;\"\\_[]<$eE+dgé".chars())),
                0..12,
            ),
            value in -1e6..1e6,
        ) {
            let shown = NumberFormat::parse(&String::from_iter(code), false).apply(&format!("{value}"));
            prop_assert!(shown.contains(|c: char| c.is_ascii_digit()));
        }
    }
}
