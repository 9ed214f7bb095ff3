//! A reason is one word for why a source did not go in whole. Scripts depend on these words.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    NotFound,
    NoMatch,
    NoSuchPart,
    Binary,
    TooLarge,
    Unreadable,
    NotRegular,
    Budget,
    Ignored,
    Secret,
    Excluded,
    OutsideRoot,
    GlobTooComplex,
    UrlsOff,
    PrivateAddress,
    FetchFailed,
    ContentType,
    NoText,
    Limit,
    Encrypted,
    Changed,
    Linked,
}

impl Reason {
    pub fn word(self) -> &'static str {
        match self {
            Self::NotFound => "not-found",
            Self::NoMatch => "no-match",
            Self::NoSuchPart => "no-such-part",
            Self::Binary => "binary",
            Self::TooLarge => "too-large",
            Self::Unreadable => "unreadable",
            Self::NotRegular => "not-regular",
            Self::Budget => "budget",
            Self::Ignored => "ignored",
            Self::Secret => "secret",
            Self::Excluded => "excluded",
            Self::OutsideRoot => "outside-root",
            Self::GlobTooComplex => "glob-too-complex",
            Self::UrlsOff => "urls-off",
            Self::PrivateAddress => "private-address",
            Self::FetchFailed => "fetch-failed",
            Self::ContentType => "content-type",
            Self::NoText => "no-text",
            Self::Limit => "limit",
            Self::Encrypted => "encrypted",
            Self::Changed => "changed",
            Self::Linked => "linked",
        }
    }
}
