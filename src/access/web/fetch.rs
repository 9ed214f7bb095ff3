//! One GET, under its guards: a deadline, a size cap, a content type, and no private address on
//! any hop. Redirects are followed here, since each hop has its own proxy and its own check.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use ureq::config::Config;
use ureq::http::{Response, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body, Error, Proxy};
use url::{Position, Url};

use super::FetchError;
use super::content::ContentType;
use super::{WebOptions, address, proxy};
use crate::base::limits;

const USER_AGENT: &str = concat!("refinject/", env!("CARGO_PKG_VERSION"));

pub struct Fetched {
    /// Where the redirects ended.
    pub url: Url,
    pub content_type: ContentType,
    pub body: Vec<u8>,
}

pub fn get(mut url: Url, options: &WebOptions) -> Result<Fetched, FetchError> {
    let deadline = Instant::now() + options.timeout;
    for _ in 0..=limits::REDIRECTS {
        let proxy = proxy::for_url(&url, |name| std::env::var(name).ok())?;
        let hop = Hop { url: &url, options, proxy, deadline };
        let response = hop.request()?;
        let text_of = |name| {
            response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()))
        };
        match (response.status(), text_of(header::LOCATION)) {
            (status, Some(location)) if status.is_redirection() => {
                url = redirected(&url, &location)?
            }
            (status, _) if status.is_success() => {
                let content_type =
                    ContentType::parse(&text_of(header::CONTENT_TYPE).unwrap_or_default())?;
                let body = hop.read(response.into_body())?;
                return Ok(Fetched { url, content_type, body });
            }
            (status, _) => return Err(FetchError::Status(status)),
        }
    }
    Err(FetchError::TooManyRedirects)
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
    fn request(&self) -> Result<Response<Body>, FetchError> {
        let uri: Uri = self.url[..Position::AfterQuery]
            .parse()
            .map_err(|cause| FetchError::BadUrl(format!("{cause}")))?;
        let is_allowed = self.options.allowed.iter().any(|host| host.covers(self.url));
        if self.proxy.is_some() && !is_allowed {
            self.check_before_proxy(&uri)?;
        }
        let guard =
            Guard { is_allowed, proxy: self.proxy.as_ref().map(|proxy| proxy.uri().clone()) };
        let agent = Agent::with_parts(self.config(), DefaultConnector::new(), guard);
        agent.get(uri).call().map_err(|error| self.failure(error))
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
    fn read(&self, body: Body) -> Result<Vec<u8>, FetchError> {
        let mut bytes = Vec::new();
        match body.into_reader().take(limits::PAGE_BYTES + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > limits::PAGE_BYTES => Err(FetchError::TooLarge),
            Ok(_) => Ok(bytes),
            Err(error) => Err(self.failure(error.into())),
        }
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
