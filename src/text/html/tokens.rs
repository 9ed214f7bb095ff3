//! Tokens are a page's tags and text, as html5gum finds them.
//!
//! The emitter here is not html5gum's callback one because that one checks every character for
//! parse errors and copies every attribute, comment and script, none of which is of use here.

use std::convert::Infallible;

use html5gum::{Emitter, Error, State, Tokenizer};

/// What receives the tokens. Comments, and the content of scripts and styles, never arrive.
pub trait Sink {
    /// One run of text may come in several pieces, split even inside a character.
    fn text(&mut self, piece: &[u8]);
    fn start_tag(&mut self, tag: &StartTag);
    fn end_tag(&mut self, name: &[u8]);
}

/// The attributes that are read.
#[derive(Clone, Copy)]
pub enum Attribute {
    Class,
    Id,
    Name,
    Href,
    Role,
    Style,
    Hidden,
    AriaHidden,
    Itemprop,
    Open,
    Charset,
    HttpEquiv,
    Content,
}

impl Attribute {
    const COUNT: usize = Self::Content as usize + 1;

    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"class" => Self::Class,
            b"id" => Self::Id,
            b"name" => Self::Name,
            b"href" => Self::Href,
            b"role" => Self::Role,
            b"style" => Self::Style,
            b"hidden" => Self::Hidden,
            b"aria-hidden" => Self::AriaHidden,
            b"itemprop" => Self::Itemprop,
            b"open" => Self::Open,
            b"charset" => Self::Charset,
            b"http-equiv" => Self::HttpEquiv,
            b"content" => Self::Content,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct StartTag {
    pub name: Vec<u8>,
    pub self_closing: bool,
    /// A bit for each attribute that the tag has. The other values are stale.
    present: u16,
    values: [Vec<u8>; Attribute::COUNT],
}

impl StartTag {
    pub fn get(&self, attribute: Attribute) -> Option<&[u8]> {
        let index = attribute as usize;
        (self.present & (1 << index) != 0).then(|| self.values[index].as_slice())
    }
}

pub fn tokenize(html: &[u8], sink: &mut impl Sink) {
    let collector = Collector {
        sink,
        tag: StartTag::default(),
        is_end_tag: false,
        attribute_name: Vec::new(),
        attribute: None,
        raw_element: Vec::new(),
        muted: false,
    };
    let Ok(()) = Tokenizer::new_with_emitter(html, collector).finish();
}

struct Collector<'a, S> {
    sink: &'a mut S,
    tag: StartTag,
    is_end_tag: bool,
    attribute_name: Vec<u8>,
    /// The attribute whose value is being read, if it is wanted.
    attribute: Option<Attribute>,
    /// The last element whose content was not markup.
    raw_element: Vec<u8>,
    muted: bool,
}

impl<S> Collector<'_, S> {
    fn init_tag(&mut self, is_end_tag: bool) {
        self.is_end_tag = is_end_tag;
        self.tag.name.clear();
        self.tag.self_closing = false;
        self.tag.present = 0;
        self.attribute_name.clear();
    }

    fn finish_attribute_name(&mut self) {
        if self.attribute_name.is_empty() {
            return;
        }
        // Of two attributes with one name, the first counts.
        self.attribute = Attribute::named(&self.attribute_name)
            .filter(|&attribute| self.tag.get(attribute).is_none());
        self.attribute_name.clear();
        if let Some(attribute) = self.attribute {
            self.tag.present |= 1 << attribute as usize;
            self.tag.values[attribute as usize].clear();
        }
    }

    /// Without this switch, `a<b` in a script would open a tag and swallow the text after it.
    fn enter_raw_element(&mut self) -> Option<State> {
        let (state, muted) = match self.tag.name.as_slice() {
            b"script" => (State::ScriptData, true),
            b"style" | b"iframe" | b"noembed" | b"noframes" | b"textarea" => (State::RawText, true),
            b"title" => (State::RcData, false),
            b"xmp" => (State::RawText, false),
            b"plaintext" => (State::PlainText, false),
            _ => return None,
        };
        self.muted = muted;
        self.raw_element.clone_from(&self.tag.name);
        Some(state)
    }
}

impl<S: Sink> Emitter for Collector<'_, S> {
    type Token = Infallible;

    fn emit_string(&mut self, piece: &[u8]) {
        if !self.muted {
            self.sink.text(piece);
        }
    }

    fn init_start_tag(&mut self) {
        self.init_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.init_tag(true);
    }

    fn push_tag_name(&mut self, piece: &[u8]) {
        self.tag.name.extend_from_slice(piece);
    }

    fn set_self_closing(&mut self) {
        self.tag.self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.finish_attribute_name();
    }

    fn push_attribute_name(&mut self, piece: &[u8]) {
        self.attribute_name.extend_from_slice(piece);
    }

    fn push_attribute_value(&mut self, piece: &[u8]) {
        self.finish_attribute_name();
        if let Some(attribute) = self.attribute {
            self.tag.values[attribute as usize].extend_from_slice(piece);
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        if self.is_end_tag {
            self.muted = false;
            self.sink.end_tag(&self.tag.name);
            return None;
        }
        self.finish_attribute_name();
        self.sink.start_tag(&self.tag);
        // XHTML writes `<script src="…"/>` and no end tag.
        if self.tag.self_closing {
            return None;
        }
        self.enter_raw_element()
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.is_end_tag && self.tag.name == self.raw_element
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn emit_eof(&mut self) {}
    fn emit_error(&mut self, _: Error) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn set_force_quirks(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
