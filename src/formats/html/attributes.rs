//! The attributes of one tag, by name.

use html5ever::Attribute;

#[derive(Clone, Copy)]
pub struct Attributes<'a>(pub &'a [Attribute]);

impl<'a> Attributes<'a> {
    pub fn get(self, name: &str) -> Option<&'a str> {
        let attribute = self.0.iter().find(|attribute| &*attribute.name.local == name)?;
        Some(&attribute.value)
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|attribute| &*attribute.name.local)
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The integer that the value starts with, so that `2px` is 2, as in a browser.
    pub fn number(self, name: &str) -> Option<i32> {
        let value = self.get(name)?.trim_start();
        let digits = value.strip_prefix(['-', '+']).unwrap_or(value);
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        value[..value.len() - rest.len()].parse().ok()
    }
}
