//! A warning is something that the user should know although nothing was left out for it.

use std::fmt;

use encoding_rs::Encoding;

use crate::access::filter::{Mistake, Quote, QuoteForm, Withholding};
use crate::base::label::Label;
use crate::base::wording::{Count, name_list};

const MAX_NAMED_FILES: usize = 5;

#[derive(Clone, Debug)]
pub struct Warning {
    pub label: Label,
    pub kind: WarningKind,
}

impl Warning {
    pub fn new(about: &str, kind: WarningKind) -> Self {
        Self { label: Label::new(about), kind }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningKind {
    SecretName,
    /// The kinds of credential in a source that went in as it is.
    Credentials(Vec<&'static str>),
    Redacted(Vec<&'static str>),
    Undecodable(&'static Encoding),
    UndecodablePage(&'static Encoding),
    MisreadPrompt,
    UnclosedQuote,
    CurlyQuote,
    MissingSpace,
    /// Lines that end in a lone CR, as on the classic Mac OS.
    CarriageReturns,
    /// Found only by a lenient spelling, which is given.
    Spelling(Label),
    /// So many pictures were taken out of a notebook's piped diff.
    PicturesWithheld(u64),
    /// A followed file is not the one that the diff ends in.
    ChangedSinceDiff,
    /// What piped material quotes of the file was taken out.
    Withheld(Withholding, QuoteForm),
    /// What the source or the prompt quotes of these files was taken out.
    QuotesWithheld(Withholding, Vec<Label>),
    /// An exclusion that cannot mean what it seems to.
    Pattern(Mistake),
    AnimatedGif,
    /// A `json` body with neither a prompt nor an injection.
    NoMessage,
    /// Why the command of `--rerank` was of no use.
    Rerank(String),
}

impl WarningKind {
    /// One warning for the excluded files among `quotes`, and one for the secret ones.
    pub fn of_quotes(quotes: &[Quote]) -> Vec<Self> {
        let mut quotes =
            Vec::from_iter(quotes.iter().map(|quote| (quote.why, quote.path.as_str())));
        quotes.sort_unstable();
        quotes.dedup();
        let alike = quotes.chunk_by(|a, b| a.0 == b.0);
        let labels = |files: &[(_, &str)]| files.iter().map(|(_, path)| Label::new(path)).collect();
        alike.map(|files| Self::QuotesWithheld(files[0].0, labels(files))).collect()
    }

    pub fn reason(&self) -> &'static str {
        match self {
            Self::SecretName | Self::Credentials(_) => "secret",
            Self::Redacted(_) => "redacted",
            Self::Undecodable(_)
            | Self::UndecodablePage(_)
            | Self::MisreadPrompt
            | Self::CarriageReturns => "encoding",
            Self::UnclosedQuote | Self::CurlyQuote => "unclosed-quote",
            Self::MissingSpace => "missing-space",
            Self::Spelling(_) => "spelling",
            Self::ChangedSinceDiff => "changed",
            Self::Withheld(..) | Self::QuotesWithheld(..) | Self::PicturesWithheld(_) => "withheld",
            Self::Pattern(_) => "pattern",
            Self::AnimatedGif | Self::NoMessage => "unsupported",
            Self::Rerank(_) => "rerank",
        }
    }

    pub fn is_about_credentials(&self) -> bool {
        matches!(self, Self::Credentials(_) | Self::Redacted(_))
    }

    /// Whether a source did not go in as it is stored, which `--strict` forbids.
    pub fn is_loss(&self) -> bool {
        matches!(self, Self::Undecodable(_) | Self::UndecodablePage(_))
    }
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SecretName => {
                f.write_str("may hold secrets, and went in because it was named. Check before you send it")
            }
            Self::Credentials(kinds) => write!(
                f,
                "holds credentials ({}), and went in as it is because it was named. Check before you send it",
                kinds.join(", ")
            ),
            Self::Redacted(kinds) => {
                write!(f, "had credentials redacted ({}). --no-redact keeps them", kinds.join(", "))
            }
            Self::Undecodable(encoding) => write!(
                f,
                "is not valid {}, so some bytes became U+FFFD. Pass --encoding, such as --encoding=windows-1252, which applies to every file in the run",
                encoding.name()
            ),
            Self::UndecodablePage(encoding) => write!(
                f,
                "is not valid {}, so some bytes became U+FFFD. Download it and name the file with --encoding",
                encoding.name()
            ),
            Self::MisreadPrompt => f.write_str(
                "is not UTF-8 text, so parts of it may be misread. Save it as UTF-8 (--encoding applies only to files and piped material)",
            ),
            Self::UnclosedQuote => {
                f.write_str("has no closing quote on its line, so it is no reference. Close the quote")
            }
            Self::MissingSpace => {
                f.write_str("exists, but was not injected: a reference needs a space before its @")
            }
            Self::CurlyQuote => f.write_str("starts with a curly quote, which quotes nothing. Write a straight one"),
            Self::CarriageReturns => f.write_str("ends its lines with CR alone, so it counts as one line. Save it with LF or CRLF"),
            Self::PicturesWithheld(count) => write!(f, "had {} in base64 taken out of the diff", Count(*count, "picture")),
            Self::ChangedSinceDiff => f.write_str("has changed since the diff, and its code comes from the working tree. Stash the later edits, or check out what the diff shows"),
            Self::Withheld(why, form) => {
                let taken = match form {
                    QuoteForm::Hunks => "its changes were taken out of the diff",
                    QuoteForm::Lines => "its lines were taken out of the piped text",
                };
                match why {
                    Withholding::Secret => write!(f, "may hold secrets, so {taken}. --no-redact keeps them"),
                    Withholding::Excluded => write!(f, "is excluded, so {taken}"),
                }
            }
            Self::QuotesWithheld(why, files) => {
                let names = name_list(files.iter().take(MAX_NAMED_FILES), files.len());
                write!(f, "had the text of {why} files taken out ({names})")?;
                if *why == Withholding::Secret { f.write_str(". --no-redact keeps them") } else { Ok(()) }
            }
            Self::Rerank(failure) => f.write_str(failure),
            Self::Spelling(found) => write!(f, "was read as {found}"),
            Self::Pattern(Mistake::CommaList) => f.write_str("is one pattern, comma and all. Give each its own --exclude or line, or write a choice in braces, as in *.{md,txt}"),
            Self::Pattern(Mistake::Comment) => f.write_str("is one pattern, # and all. Put the comment on a line of its own"),
            Self::Pattern(Mistake::Quotes) => f.write_str("is a pattern with the quotes in it. Remove them"),
            Self::AnimatedGif => f.write_str("is an animated GIF, which some chat APIs refuse. Save one frame as a PNG"),
            Self::NoMessage => f.write_str("left the request with no message, which chat APIs refuse. Name a source, or keep the prompt"),
        }
    }
}
