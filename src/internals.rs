//! The stages that the benchmarks and the fuzzer call. This is no interface: any of it may change.

pub mod convert {
    pub use crate::formats::convert::convert;
}

pub mod diff {
    pub use crate::tool_output::diff::{FileLines, Host, read};
}

pub mod fitting {
    pub use crate::rank::fitting::*;
}

pub mod glob {
    pub use crate::prompt::glob::Glob;
}

pub mod html {
    pub use crate::formats::html::reduce;
}

pub mod lines {
    pub use crate::base::lines::{LineIndex, Lines, Runs};
}

pub mod part {
    pub use crate::prompt::part::{
        Context, Part, PartIndex, PartSource, outline, split_sweep, splits,
    };
}

pub mod places {
    pub use crate::tool_output::places::{Mention, find};
}

pub mod rank {
    pub use crate::code::names::Texts;
    pub use crate::rank::shorten::{ContentKind, Room, shorten};
    pub use crate::rank::{File, Goal, Query, Request, select};
}

pub mod redact {
    pub use crate::redact::{apply, find};
}

pub mod scan {
    pub use crate::prompt::scan::{every_target, scan};
}

pub mod tokens {
    pub use crate::base::tokens::Estimator;
    pub use crate::base::tokens::calibrated::features;
}
