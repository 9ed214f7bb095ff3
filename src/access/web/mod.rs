//! The web: URL references fetched under guard, and turned into text.

mod address;
mod content;
mod error;
mod fetch;
mod github;
mod proxy;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use url::Url;

pub use address::AllowedHost;
pub use error::FetchError;

use crate::base::decode::Decoded;
use crate::base::label::Label;
use crate::base::limits;
use crate::base::parallel;
use crate::base::progress;
use crate::text::lines::Lines;

const AT_ONCE: usize = 8;

/// What the flags say about fetching.
#[derive(Debug)]
pub struct WebOptions {
    pub is_on: bool,
    pub allowed: Vec<AllowedHost>,
    pub timeout: Duration,
}

/// A URL's readable text.
#[derive(Debug)]
pub struct Page {
    pub text: Decoded,
    pub title: Option<Label>,
    /// Which lines of a plain text it is, if its fragment named some.
    pub lines: Option<Lines>,
    /// Whether its fragment named nothing, so that the text is the whole page.
    pub missed_fragment: bool,
}

pub type Pages = HashMap<String, Result<Page, FetchError>>;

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
    let fetched = parallel::on_threads(
        AT_ONCE,
        &urls[..allowed],
        |url| page(url, options, context),
        |_| false,
    );
    let refused = std::iter::repeat_with(|| Err(refusal.clone()));
    urls.into_iter().map(String::from).zip(fetched.into_iter().chain(refused)).collect()
}

fn page(url: &str, options: &WebOptions, context: u64) -> Result<Page, FetchError> {
    progress::URLS.add(1);
    let url = Url::parse(url).map_err(|cause| FetchError::BadUrl(cause.to_string()))?;
    let url = github::raw_file(&url).unwrap_or(url);
    content::page(fetch::get(url, options)?, context)
}
