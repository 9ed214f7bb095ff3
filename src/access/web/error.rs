//! Why a URL gave no text.

use std::fmt;
use std::time::Duration;

use ureq::http::StatusCode;

use crate::base::label::Label;
use crate::base::limits;
use crate::prompt::part::MissingPart;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FetchError {
    Off,
    TooMany,
    BadUrl(String),
    /// The host and port that were refused, perhaps after a redirect.
    Private(String),
    /// A host that only the proxy could look up.
    Unchecked(String),
    /// The variable that holds it.
    BadProxy(&'static str),
    ThroughProxy(String),
    Dns,
    Refused,
    TimedOut(Duration),
    Certificate(String),
    Broken(String),
    Status(StatusCode),
    /// Status 206.
    Partial,
    /// A compression that is not known here.
    Coding(String),
    /// A body that is not in the coding that it claims.
    Garbled(String),
    BadRedirect,
    TooManyRedirects,
    TooLarge,
    ContentType(String),
    Empty,
    NoText,
    NoSuchPart(MissingPart),
}

impl fmt::Display for FetchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::Off => "not fetched, because URLs are off. Pass --urls=on".into(),
            Self::TooMany => {
                format!("not fetched: a prompt may hold {} URLs. Split it up", limits::URLS)
            }
            Self::BadUrl(cause) => format!("not a valid URL ({cause}). Check its spelling"),
            Self::Private(host) => format!(
                "leads to a private address. If you trust it, pass --allow-private-host={host}"
            ),
            Self::Unchecked(host) => format!(
                "DNS here does not know the host, so it cannot be checked before the proxy. If you trust it, pass --allow-private-host={host}"
            ),
            Self::BadProxy(variable) => format!(
                "not fetched: {variable} is not a proxy URL that can be used. Correct or unset it"
            ),
            Self::ThroughProxy(cause) => format!(
                "could not be fetched through the proxy ({cause}). Check the proxy, or list the host in NO_PROXY"
            ),
            Self::Dns => {
                "DNS does not know the host. Check its spelling and your connection".into()
            }
            Self::Refused => {
                "the connection was refused. Check the port, and that the server is running".into()
            }
            Self::TimedOut(timeout) => {
                format!("timed out after {} s. Raise --timeout", timeout.as_secs_f64())
            }
            Self::Certificate(cause) => format!(
                "its certificate was not accepted ({cause}). To trust its issuer, set SSL_CERT_FILE"
            ),
            Self::Broken(cause) => {
                format!("the connection failed ({cause}). Try again, or paste the text")
            }
            Self::Status(status) => format!(
                "the server answered HTTP {status}. Open it in a browser, and paste the text if it shows"
            ),
            Self::Partial => {
                "the server sent only a part of it (HTTP 206). Download it and name the file".into()
            }
            Self::Coding(name) => format!(
                "is compressed in a way that cannot be read here ({name}). Download it with curl --compressed"
            ),
            Self::Garbled(cause) => {
                format!("could not be decompressed ({cause}). Try again, or paste the text")
            }
            Self::BadRedirect => {
                "redirects to something that is not a web address. Open it in a browser".into()
            }
            Self::NoSuchPart(missing) => missing.to_string(),
            Self::Empty => "the answer is empty. Check the address".into(),
            Self::TooManyRedirects => format!(
                "redirects more than {} times. Give the address where it ends",
                limits::REDIRECTS
            ),
            Self::TooLarge => format!(
                "too large (over {} MiB), not injected. Download it and name a part",
                limits::PAGE_BYTES >> 20
            ),
            Self::ContentType(what) => {
                format!("its content type is not text ({what}). Download it and convert it")
            }
            Self::NoText => {
                "has next to no text, and may need scripts to show it. Paste the text instead"
                    .into()
            }
        };
        // A server has a say in several of these.
        Label::new(&sentence).fmt(f)
    }
}
