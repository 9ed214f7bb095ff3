//! Tokenizing, in linear time.
//!
//! html5ever compares each attribute of a tag with all before it, and tells nothing of a tag
//! until it ends. So the page is fed in pieces, and where a piece yields no token, the attributes
//! are counted here.

use std::cell::Cell;

use html5ever::TokenizerResult;
use html5ever::tokenizer::{
    BufferQueue, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};

/// Reading no more of a page than this keeps every index of the tree within 32 bits.
const MAX_PAGE_BYTES: usize = 1 << 29;

const PIECE: usize = 2048;

const MAX_ATTRIBUTES: u32 = 512;

/// Text that ends a tag from any state, in either kind of quotes or none.
const TAG_END: &str = ">\">'>";

/// Gives `sink` every token of `html` but the parse errors, and gives it back.
pub fn tokenize<S: TokenSink>(html: &str, sink: S) -> S {
    // The option would discard U+FEFF at the start of every piece.
    let options = TokenizerOpts { discard_bom: false, ..TokenizerOpts::default() };
    let tokenizer = Tokenizer::new(Watched { sink, saw_token: Cell::new(false) }, options);
    let queue = BufferQueue::default();
    let feed = |piece: &str| {
        queue.push_back(piece.into());
        while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
    };
    let mut open_tags = OpenTags::default();
    let (mut fed, mut counted) = (0, 0);
    while fed < html.len().min(MAX_PAGE_BYTES) {
        let end = (fed + PIECE..html.len()).find(|&end| html.is_char_boundary(end));
        let end = end.unwrap_or(html.len());
        feed(&html[fed..end]);
        if tokenizer.sink.saw_token.take() {
            (open_tags, counted) = (OpenTags::default(), fed);
        } else {
            open_tags.read(&html.as_bytes()[counted..end]);
            counted = end;
            if open_tags.most_attributes() > MAX_ATTRIBUTES {
                feed(TAG_END);
                open_tags = OpenTags::default();
            }
        }
        fed = end;
    }
    tokenizer.end();
    tokenizer.sink.sink
}

struct Watched<S> {
    sink: S,
    saw_token: Cell<bool>,
}

impl<S: TokenSink> TokenSink for Watched<S> {
    type Handle = S::Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<S::Handle> {
        if matches!(token, Token::ParseError(_)) {
            return TokenSinkResult::Continue;
        }
        self.saw_token.set(true);
        self.sink.process_token(token, line)
    }

    fn end(&self) {
        self.sink.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.sink.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// The tags that may be open. Only the tokenizer knows which `<` starts one, so each is followed.
/// Holds, for each [`State`], the most attributes of any tag that is in it.
#[derive(Default)]
struct OpenTags([Option<u32>; State::ALL.len()]);

impl OpenTags {
    fn read(&mut self, html: &[u8]) {
        for &byte in html {
            let mut after = Self::default();
            for (state, count) in State::ALL.into_iter().zip(self.0) {
                if let Some(count) = count
                    && let Some(next) = state.after(byte)
                {
                    let count = count + u32::from(next == State::Name && state != State::Name);
                    after.0[next as usize] = after.0[next as usize].max(Some(count));
                }
            }
            if byte == b'<' {
                after.0[State::Start as usize] = Some(0);
            }
            *self = after;
        }
    }

    fn most_attributes(&self) -> u32 {
        self.0.into_iter().flatten().max().unwrap_or(0)
    }
}

/// The states of the standard's tokenizer within a tag.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Start,
    TagName,
    BeforeName,
    Name,
    AfterName,
    BeforeValue,
    Unquoted,
    SingleQuoted,
    DoubleQuoted,
}

impl State {
    const ALL: [Self; 9] = [
        Self::Start,
        Self::TagName,
        Self::BeforeName,
        Self::Name,
        Self::AfterName,
        Self::BeforeValue,
        Self::Unquoted,
        Self::SingleQuoted,
        Self::DoubleQuoted,
    ];

    /// The state after `byte`, or `None` if the tag ends or was no tag.
    fn after(self, byte: u8) -> Option<Self> {
        let byte = if byte.is_ascii_whitespace() { b' ' } else { byte };
        Some(match (self, byte) {
            (Self::SingleQuoted, b'\'') | (Self::DoubleQuoted, b'"') => Self::BeforeName,
            (Self::SingleQuoted | Self::DoubleQuoted, _) | (Self::Start, b'/') => self,
            (Self::Start, b'a'..=b'z' | b'A'..=b'Z') => Self::TagName,
            (Self::Start, _) | (_, b'>') => return None,
            (Self::BeforeValue, b' ') => self,
            (Self::BeforeValue, b'\'') => Self::SingleQuoted,
            (Self::BeforeValue, b'"') => Self::DoubleQuoted,
            (Self::Name | Self::AfterName, b' ') => Self::AfterName,
            (Self::Name | Self::AfterName, b'=') => Self::BeforeValue,
            (_, b' ') => Self::BeforeName,
            (Self::BeforeValue | Self::Unquoted, _) => Self::Unquoted,
            (_, b'/') => Self::BeforeName,
            (Self::TagName, _) => self,
            (Self::BeforeName | Self::Name | Self::AfterName, _) => Self::Name,
        })
    }
}
