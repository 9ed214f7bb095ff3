//! From a prompt to its candidates. [`resolve`] checks every reference against the jail, and
//! only then does [`gather`] look at what they name.

mod complete;
mod follow;
mod gather;
mod resolve;
pub mod screen;
mod suggest;
mod uncommitted;

pub use complete::Completer;
pub use follow::FollowOptions;
pub use gather::{Gathered, Piped, gather};
pub use resolve::{NearMisses, Rejections, resolve};
pub use uncommitted::{DiffError, DiffOptions, Uncommitted};

use crate::access::filter::{Filter, Withholder};
use crate::access::web::WebOptions;
use crate::prompt::part::Context;

#[derive(Debug)]
pub struct SelectOptions {
    /// Whether the jail judges every `@`, even those that are no reference.
    pub checks_every_at: bool,
    /// Whether `@/lib/util` may be a bundler's alias for a file of the project.
    pub reads_aliases: bool,
    pub outside: Outside,
    pub follow: Option<FollowOptions>,
    pub diff: Option<DiffOptions>,
    /// Whether every file of the project is a candidate, where the root is known to be a project's.
    pub searches_project: bool,
    pub dirs: Dirs,
    /// Whether a file that is both swept and named stands where it is named, or where it is first.
    pub naming_wins: bool,
    /// Whether a part's label includes the part.
    pub labels_parts: bool,
    pub attaches_images: bool,
    /// Whether the prompt and piped material lose what they quote of secret files, as of excluded ones.
    pub withholds_secrets: bool,
    /// Whether a piped diff loses the base64 pictures in its notebooks.
    pub withholds_pictures: bool,
    /// Whether notebooks, PDFs and Office files go in as their text.
    pub converts: bool,
    /// Whether swept files are looked up in `.gitattributes`, which only ranking needs.
    pub reads_attributes: bool,
    pub context: Context,
    pub encoding: &'static encoding_rs::Encoding,
    pub web: WebOptions,
}

impl SelectOptions {
    pub fn withholder<'a>(&self, filter: &'a Filter<'a>) -> Withholder<'a> {
        Withholder { filter, withholds_secrets: self.withholds_secrets, encoding: self.encoding }
    }
}

/// What a directory gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dirs {
    /// A listing of the names in it
    Tree,
    /// The listing, then the outline of each file that has one
    Outline,
    /// Every file in it
    Contents,
}

/// What a reference that leaves the project does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Outside {
    /// The run ends with exit status 3
    #[default]
    Fail,
    /// It is left as prose, and the ledger says so
    Skip,
}
