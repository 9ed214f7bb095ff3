//! One GET, under its guards: a deadline, a size cap, a content type, and no private address on
//! any hop. Redirects are followed here, since each hop has its own proxy and its own check.

use std::borrow::Cow;
use std::io::{self, Read};
use std::time::{Duration, Instant};

use ureq::config::Config;
use ureq::http::{HeaderName, Response, StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body, Error, Proxy};
use url::{Position, Url};

use super::content_type::{ContentType, Medium, SNIFFED_BYTES};
use super::{FetchError, WebOptions, address, coding, credentials, proxy};
use crate::base::limits;

const USER_AGENT: &str = concat!("refinject/", env!("CARGO_PKG_VERSION"));

pub struct Fetched {
    /// Where the redirects ended.
    pub url: Url,
    pub medium: Medium,
    pub content_type: ContentType,
    pub body: Vec<u8>,
}

pub fn get(asked: &Url, options: &WebOptions) -> Result<Fetched, FetchError> {
    let deadline = Instant::now() + options.timeout;
    let mut url = asked.clone();
    for _ in 0..=limits::REDIRECTS {
        let proxy = proxy::for_url(&url, |name| std::env::var(name).ok())?;
        let hop = Hop { url: &url, options, proxy, deadline };
        let response = hop.request(credentials::authorization(&url, asked))?;
        match (response.status(), text_of(&response, header::LOCATION)) {
            (status, Some(location)) if status.is_redirection() => {
                url = redirected(&url, &location)?
            }
            (StatusCode::PARTIAL_CONTENT, _) if !is_whole_range(&response) => {
                return Err(FetchError::Partial);
            }
            (status, _) if status.is_success() => return hop.read(response),
            (status, _) => return Err(FetchError::Status(status)),
        }
    }
    Err(FetchError::TooManyRedirects)
}

fn text_of(response: &Response<Body>, name: HeaderName) -> Option<Cow<'_, str>> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()))
}

/// Whether the range is `bytes 0-99/100`, or the like.
fn is_whole_range(response: &Response<Body>) -> bool {
    let range = text_of(response, header::CONTENT_RANGE).unwrap_or_default();
    let Some((last, size)) = range.strip_prefix("bytes 0-").and_then(|rest| rest.split_once('/'))
    else {
        return false;
    };
    last.parse::<u64>().is_ok_and(|last| size.parse::<u64>() == Ok(last.saturating_add(1)))
}

fn redirected(from: &Url, location: &str) -> Result<Url, FetchError> {
    let next = from.join(location).ok().filter(|next| matches!(next.scheme(), "http" | "https"));
    let mut next = next.ok_or(FetchError::BadRedirect)?;
    if next.fragment().is_none() {
        next.set_fragment(from.fragment());
    }
    Ok(next)
}

fn tls_config() -> TlsConfig {
    #[allow(deprecated, reason = "it lacks only post-quantum key exchange; see Cargo.toml")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    tls.unversioned_rustls_crypto_provider(provider.into()).build()
}

struct Hop<'a> {
    url: &'a Url,
    options: &'a WebOptions,
    proxy: Option<Proxy>,
    deadline: Instant,
}

impl Hop<'_> {
    fn request(&self, authorization: Option<String>) -> Result<Response<Body>, FetchError> {
        // ureq would send the URL's own credentials still percent-encoded.
        let from_host = &self.url[Position::BeforeHost..Position::AfterQuery];
        let uri: Uri = format!("{}://{from_host}", self.url.scheme())
            .parse()
            .map_err(|cause| FetchError::BadUrl(format!("{cause}")))?;
        let is_allowed = self.options.allowed.iter().any(|host| host.covers(self.url));
        if self.proxy.is_some() && !is_allowed {
            self.check_before_proxy(&uri)?;
        }
        let guard =
            Guard { is_allowed, proxy: self.proxy.as_ref().map(|proxy| proxy.uri().clone()) };
        let agent = Agent::with_parts(self.config(), DefaultConnector::new(), guard);
        let mut request = agent.get(uri).header(header::ACCEPT_ENCODING, coding::ACCEPTED);
        if let Some(authorization) = authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        request.call().map_err(|error| self.failure(error))
    }

    /// A proxy dials for us, so the best that can be done is to look the host up first.
    fn check_before_proxy(&self, uri: &Uri) -> Result<(), FetchError> {
        let timeout = NextTimeout { after: self.time_left().into(), ..NextTimeout::default() };
        match (Guard { is_allowed: false, proxy: None }).resolve(uri, &self.config(), timeout) {
            Ok(_) => Ok(()),
            Err(Error::HostNotFound) => Err(FetchError::Unchecked(self.host_and_port())),
            Err(error) => Err(self.failure(error)),
        }
    }

    fn config(&self) -> Config {
        Config::builder()
            .timeout_global(Some(self.time_left()))
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(USER_AGENT)
            .proxy(self.proxy.clone())
            .tls_config(tls_config())
            .build()
    }

    /// The cap counts bytes after decompression, so a small bomb stops at it too.
    fn read(&self, response: Response<Body>) -> Result<Fetched, FetchError> {
        let content_type =
            ContentType::parse(&text_of(&response, header::CONTENT_TYPE).unwrap_or_default())?;
        let codings = coding::of_response(response.headers())?;
        let failure = |error: io::Error| match error.kind() {
            io::ErrorKind::InvalidInput => FetchError::Garbled(error.to_string()),
            _ => self.failure(error.into()),
        };
        let reader = coding::decoded(response.into_body().into_reader(), &codings);
        let mut reader = reader.map_err(failure)?.take(limits::PAGE_BYTES + 1);
        let mut body = Vec::new();
        reader.by_ref().take(SNIFFED_BYTES).read_to_end(&mut body).map_err(failure)?;
        let medium = content_type.medium(&body)?;
        reader.read_to_end(&mut body).map_err(failure)?;
        if body.len() as u64 > limits::PAGE_BYTES {
            return Err(FetchError::TooLarge);
        }
        body.shrink_to_fit();
        Ok(Fetched { url: self.url.clone(), medium, content_type, body })
    }

    fn failure(&self, error: Error) -> FetchError {
        let tls = match &error {
            Error::Rustls(tls) => Some(tls),
            Error::Io(io) => io.get_ref().and_then(|inner| inner.downcast_ref()),
            _ => None,
        };
        if let Some(tls @ (rustls::Error::InvalidCertificate(_) | rustls::Error::General(_))) = tls
        {
            return FetchError::Certificate(tls.to_string());
        }
        match error {
            Error::Other(other) if other.is::<Private>() => {
                FetchError::Private(self.host_and_port())
            }
            Error::Timeout(_) => FetchError::TimedOut(self.options.timeout),
            _ if self.time_left().is_zero() => FetchError::TimedOut(self.options.timeout),
            _ if self.proxy.is_some() => FetchError::ThroughProxy(error.to_string()),
            Error::HostNotFound => FetchError::Dns,
            Error::Io(io) if io.kind() == io::ErrorKind::ConnectionRefused => FetchError::Refused,
            Error::Io(io) => FetchError::Broken(io.to_string()),
            other => FetchError::Broken(other.to_string()),
        }
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn host_and_port(&self) -> String {
        self.url[Position::BeforeHost..Position::AfterPort].to_owned()
    }
}

/// The resolver whose answer ureq dials, so no second lookup can give another address.
#[derive(Debug)]
struct Guard {
    is_allowed: bool,
    /// The user's own proxy may well be on a private address.
    proxy: Option<Uri>,
}

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout).map_err(
            |error| match error {
                Error::Io(_) => Error::HostNotFound,
                other => other,
            },
        )?;
        let is_exempt = self.is_allowed || self.proxy.as_ref() == Some(uri);
        if !is_exempt && addresses.iter().any(|socket| address::is_private(socket.ip())) {
            return Err(Error::Other(Box::new(Private)));
        }
        Ok(addresses)
    }
}

#[derive(Debug)]
struct Private;

impl std::fmt::Display for Private {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a private address")
    }
}

impl std::error::Error for Private {}
