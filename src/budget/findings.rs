//! What a choice tells the ledger, so that it can be checked.

use serde::Serialize;

use crate::base::label::Label;
use crate::rank::Reason;

/// Where a derived file stands among the others, and why.
#[derive(Clone, Debug)]
pub struct Rank {
    /// Counted from 1.
    pub place: u32,
    /// The words of the prompt that added most to the file's score.
    pub matched: Box<[Label]>,
    /// Whether the output at least has the file's name.
    pub is_named: bool,
    /// Under `--auto`, the best reasons for showing the file. Otherwise empty.
    pub because: Vec<Reason>,
}

/// What `--auto` learnt of the project.
#[derive(Debug)]
pub struct Findings {
    /// How many files it had to choose from.
    pub searched: usize,
    pub names: Vec<NameCount>,
    /// The prompt's telling words that no file holds.
    pub unmatched: Vec<Label>,
    /// A name of which many uses went in, but not all.
    pub name_with_more_uses: Option<Label>,
    /// Whether the prompt speaks of changes, and has none with it.
    pub lacks_diff: bool,
}

/// How many lines use a name that a diff removes or the prompt asks about, and how many went in.
#[derive(Debug, Serialize)]
pub struct NameCount {
    pub name: Label,
    pub uses: usize,
    pub shown: usize,
}
