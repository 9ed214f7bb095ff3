//! Rendering turns a document into a [`Block`], and blocks into stdout. A block is measured only
//! in its final form, so the ledger's figures are those of stdout.

mod escape;
mod json;
mod kept;
pub mod markers;
mod runs;
pub mod tagged;

use std::borrow::Cow;

use crate::base::lines::Runs;
use crate::base::size::Unit;
use crate::base::tokens::Estimator;
use crate::model::outcome::Shown;
use crate::model::reference::{ReferenceId, ResolvedReference};

/// One source as it stands on stdout, frame included.
#[derive(Debug, Default)]
pub struct Block {
    pub text: String,
    /// A data URL, which rides after the text and costs no budget.
    pub image: Option<String>,
    /// The index of the candidate that it shows, and the reference that brought that.
    pub candidate: Option<usize>,
    pub reference: Option<ReferenceId>,
    pub shown: Shown,
    /// Which of its source's lines it shows, unless that is all of them.
    pub lines: Runs,
}

#[derive(Clone, Copy, Debug)]
pub struct Renderer {
    pub estimator: Estimator,
    /// What the budget counts.
    pub unit: Unit,
    pub escapes_at: bool,
    pub numbers_lines: bool,
    /// Whether the prompt is a stranger's, and so must not be able to forge a frame.
    pub escapes_prompt: bool,
}

/// How the blocks and the prompt are put together.
#[derive(Debug)]
pub enum Layout {
    Text { writes_prompt: bool },
    Json { writes_prompt: bool, model: Option<String> },
    Markers,
}

impl Renderer {
    /// What `block` takes of the budget.
    pub fn size(self, block: &Block) -> u64 {
        match self.unit {
            Unit::Chars => block.shown.chars,
            Unit::Tokens => block.shown.tokens,
            Unit::Bytes => block.text.len() as u64,
        }
    }

    /// The pieces of stdout, in order.
    pub fn lay_out<'a>(
        self,
        layout: &Layout,
        prompt: &'a str,
        references: &[ResolvedReference],
        blocks: &'a [Block],
    ) -> Vec<Cow<'a, str>> {
        match layout {
            Layout::Text { writes_prompt } => {
                let blocks = blocks.iter().map(|block| block.text.as_str().into());
                blocks.chain(self.prompt_if(*writes_prompt, prompt)).collect()
            }
            Layout::Json { writes_prompt, model } => {
                vec![
                    json::body(blocks, self.prompt_if(*writes_prompt, prompt), model.as_deref())
                        .into(),
                ]
            }
            Layout::Markers => markers::lay_out(self, prompt, references, blocks),
        }
    }

    fn prompt_if(self, is_wanted: bool, prompt: &str) -> Option<Cow<'_, str>> {
        if is_wanted { Some(self.prose(prompt, tagged::escaped_tags)) } else { None }
    }

    /// Some of the prompt, as it stands on stdout.
    fn prose(self, text: &str, escaped_frames: fn(&str) -> Cow<'_, str>) -> Cow<'_, str> {
        self.escaped(if self.escapes_prompt { escaped_frames(text) } else { text.into() })
    }

    fn block(self, text: String) -> Block {
        let text = self.escaped(text.into()).into_owned();
        let (chars, tokens) = (text.chars().count() as u64, self.estimator.estimate(&text));
        Block { text, shown: Shown { chars, tokens, ..Shown::default() }, ..Block::default() }
    }

    fn escaped(self, text: Cow<'_, str>) -> Cow<'_, str> {
        if self.escapes_at { escape::at_signs(text) } else { text }
    }

    #[cfg(test)]
    pub const PLAIN: Self = Self {
        estimator: Estimator::Simple,
        unit: Unit::Chars,
        escapes_at: false,
        numbers_lines: true,
        escapes_prompt: false,
    };
}

/// The most sources that a note to the model names.
pub const MAX_NAMES: usize = 10;
