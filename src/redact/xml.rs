//! In XML, the text of an element that is named for a password, a secret or a token. Attributes
//! read as settings do, so each tag's go to the scanner of those.
//!
//! The text may be a few lines of a file, so tags are not matched with their ends.

use std::ops::Range;

use super::names::Role;
use super::settings::{first_name, is_in_name};
use super::syntax::Syntax;
use super::{Credential, config, values};

const CDATA: (&str, &str) = ("<![CDATA[", "]]>");

/// Adds the credentials in some `lines` of `text`.
pub fn find(text: &str, lines: impl Iterator<Item = Range<usize>>, found: &mut Vec<Credential>) {
    let mut scanner = ElementScanner {
        text,
        open: None,
        announced: None,
        earlier: None,
        is_after_end: false,
        found,
    };
    for line in lines {
        scanner.read(line);
    }
}

struct ElementScanner<'a> {
    text: &'a str,
    /// What the text of the latest tag is, until the next tag.
    open: Option<Content>,
    /// The role of the latest `<name>X</name>` or `name="X"`, which a `<value>` takes on.
    announced: Option<Role>,
    /// The `<name>` or the text of the `<value>` that the open element has had so far.
    earlier: Option<Earlier>,
    is_after_end: bool,
    found: &'a mut Vec<Credential>,
}

#[derive(Clone, Copy)]
enum Content {
    Name,
    Value(Role),
    /// A value whose name may still come.
    Unnamed,
}

enum Earlier {
    Name,
    Value(Range<usize>),
}

impl ElementScanner<'_> {
    fn read(&mut self, line: Range<usize>) {
        let (text, mut at) = (&self.text[..line.end], line.start);
        while at < line.end {
            let rest = &text[at..];
            if let Some(inner) = rest.strip_prefix(CDATA.0) {
                let start = at + CDATA.0.len();
                at = start + inner.find(CDATA.1).unwrap_or(inner.len());
                self.read_content(start..at);
                at = line.end.min(at + CDATA.1.len());
            } else if let Some(inner) = rest.strip_prefix('<') {
                let end = at + 1 + inner.find(['<', '>']).unwrap_or(inner.len());
                self.read_tag(at + 1..end);
                at = end + usize::from(text[end..].starts_with('>'));
            } else {
                let end = at + rest.find('<').unwrap_or(rest.len());
                self.read_content(at..end);
                at = end;
            }
        }
    }

    /// `inner` lies between the angle brackets.
    fn read_tag(&mut self, inner: Range<usize>) {
        let tag = &self.text[inner.clone()];
        let length = tag.bytes().take_while(|&byte| is_in_name(byte) || byte == b':').count();
        let (name, attributes) = tag.split_at(length);
        self.read_settings(inner.start + length..inner.end);
        // Two end tags in a row close the element that holds a name and a value.
        let is_end = tag.starts_with('/');
        if std::mem::replace(&mut self.is_after_end, is_end) && is_end {
            self.earlier = None;
        }
        self.open = None;
        if name.is_empty() || tag.ends_with('/') {
            return;
        }
        let named = [" name=", " key="].iter().find_map(|lead| attributes.split_once(lead));
        let announced = self.announced.take();
        self.open = match (name.rsplit(':').next().unwrap_or(name), named) {
            (_, Some((_, value))) => {
                self.announced = Role::of(first_name(value));
                self.announced.map(Content::Value)
            }
            ("name" | "Name" | "key" | "Key" | "param-name" | "env-entry-name", _) => {
                Some(Content::Name)
            }
            ("value" | "Value" | "string" | "param-value" | "env-entry-value", _) => {
                announced.map(Content::Value).or(Some(Content::Unnamed))
            }
            (name, _) => Role::of(name).map(Content::Value),
        };
    }

    fn read_content(&mut self, content: Range<usize>) {
        let written = &self.text[content.clone()];
        let (value, start) = (written.trim(), content.end - written.trim_start().len());
        match self.open {
            _ if value.is_empty() => {}
            Some(Content::Name) => {
                self.announced = Role::of(first_name(value));
                if let Some(Earlier::Value(range)) = self.earlier.replace(Earlier::Name)
                    && let Some(role) = self.announced
                    && values::is_quoted_credential(&self.text[range.clone()], role)
                {
                    self.found.push(Credential { range, kind: role.kind() });
                }
            }
            Some(Content::Unnamed) if self.earlier.is_none() => {
                self.earlier = Some(Earlier::Value(start..start + value.len()));
                self.read_settings(content);
            }
            Some(Content::Value(role)) if values::is_quoted_credential(value, role) => {
                self.found.push(Credential { range: start..start + value.len(), kind: role.kind() })
            }
            // A tag's attributes may go on in the lines below it.
            _ => self.read_settings(content),
        }
    }

    fn read_settings(&mut self, range: Range<usize>) {
        if self.text[range.clone()].contains('=') {
            config::find(self.text, [range], Syntax::Xml, self.found);
        }
    }
}
