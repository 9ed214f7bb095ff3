//! The web: URL references fetched under guard, and turned into text.

mod address;
mod coding;
mod content;
mod content_type;
mod credentials;
mod error;
mod fetch;
mod github;
mod proxy;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::time::Duration;

use url::Url;

pub use address::AllowedHost;
pub use credentials::without_password;
pub use error::FetchError;

use self::fetch::Fetched;
use crate::base::decode::Decoded;
use crate::base::label::Label;
use crate::base::limits;
use crate::base::lines::Lines;
use crate::base::parallel;
use crate::base::progress;

const AT_ONCE: usize = 8;

/// What the flags say about fetching.
#[derive(Debug)]
pub struct WebOptions {
    pub is_on: bool,
    pub allowed: Vec<AllowedHost>,
    pub timeout: Duration,
}

/// What a URL gave.
#[derive(Debug)]
pub enum Resource {
    Page(Page),
    Document(Download),
}

/// What may be a document, going by its content type or its start. Not yet converted.
#[derive(Debug)]
pub struct Download {
    pub bytes: Vec<u8>,
    /// Percent-decoded, without its `#`.
    pub fragment: Option<String>,
    /// What to say if it is none.
    pub refusal: FetchError,
}

/// A URL's readable text, however long.
#[derive(Debug)]
pub struct Page {
    pub text: Decoded,
    pub title: Option<Label>,
    /// Which lines of a plain text it is, if its fragment named some.
    pub lines: Option<Lines>,
    /// Set if its fragment named nothing, so that the text is the whole page.
    pub missed_fragment: Option<MissedFragment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissedFragment {
    /// Percent-decoded, without its `#`.
    pub fragment: String,
    /// Those that the page does have, best first.
    pub nearest: Vec<String>,
}

impl fmt::Display for MissedFragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nothing in it has that fragment")?;
        for (index, name) in self.nearest.iter().enumerate() {
            let lead = if index == 0 { "; the nearest:" } else { "," };
            // A space would end the reference that it is pasted into.
            write!(f, "{lead} #{}", Label::new(&name.replace('%', "%25").replace(' ', "%20")))?;
        }
        Ok(())
    }
}

pub type Pages = HashMap<String, Result<Resource, FetchError>>;

/// Fetches each distinct URL, up to the limit for one prompt.
pub fn fetch_all<'a>(
    urls: impl Iterator<Item = &'a str>,
    options: &WebOptions,
    context: u64,
) -> Pages {
    let mut seen = HashSet::new();
    let urls: Vec<&str> = urls.filter(|url| seen.insert(*url)).collect();
    let (allowed, refusal) = match options.is_on {
        true => (urls.len().min(limits::URLS), FetchError::TooMany),
        false => (0, FetchError::Off),
    };
    let fetched =
        parallel::on_threads(AT_ONCE, &urls[..allowed], |url| get(url, options), |_| false);
    // One at a time, since a page's tree can take forty times the room of its markup.
    let resources = fetched.into_iter().map(|fetched| content::resource(fetched?, context));
    let refused = std::iter::repeat_with(|| Err(refusal.clone()));
    urls.into_iter().map(String::from).zip(resources.chain(refused)).collect()
}

fn get(url: &str, options: &WebOptions) -> Result<Fetched, FetchError> {
    progress::URLS.add(1);
    let url = Url::parse(url).map_err(|cause| FetchError::BadUrl(cause.to_string()))?;
    fetch::get(&github::raw_file(&url).unwrap_or(url), options)
}
