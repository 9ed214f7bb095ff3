//! The proxy for a URL, from the usual variables.
//!
//! ureq's own reading of them applies `HTTPS_PROXY` to `http://`, misses `NO_PROXY` entries after
//! a space, and goes direct when a value is malformed.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use url::{Host, Url};

use super::AllowedHost;
use super::FetchError;

/// `variable` looks a name up in the environment.
pub fn for_url(
    url: &Url,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, FetchError> {
    let first = |names: &[&'static str]| {
        names.iter().find_map(|&name| {
            Some((name, variable(name).filter(|value| !value.trim().is_empty())?))
        })
    };
    let names: &[&str] = match url.scheme() {
        "https" => &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"],
        // Under CGI, a request's `Proxy:` header arrives as HTTP_PROXY.
        _ if variable("REQUEST_METHOD").is_some() => &["http_proxy", "all_proxy", "ALL_PROXY"],
        _ => &["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"],
    };
    let exempt = first(&["no_proxy", "NO_PROXY"]).map(|(_, list)| list).unwrap_or_default();
    if exempt.split([',', ' ']).any(|entry| exempts(entry, url)) {
        return Ok(None);
    }
    // The value is not repeated in the failure: it may hold a password.
    first(names)
        .map(|(name, value)| Proxy::new(value.trim()).map_err(|_| FetchError::BadProxy(name)))
        .transpose()
}

/// Whether one entry of `NO_PROXY` covers `url`: `*`, a network, or a host with its subdomains.
fn exempts(entry: &str, url: &Url) -> bool {
    if let Ok(network) = entry.parse::<IpNet>() {
        return match url.host() {
            Some(Host::Ipv4(address)) => network.contains(&IpAddr::V4(address)),
            Some(Host::Ipv6(address)) => network.contains(&IpAddr::V6(address)),
            _ => false,
        };
    }
    let Ok(exempt) = AllowedHost::parse(entry.trim_start_matches(['*', '.'])) else {
        return entry == "*";
    };
    let is_subdomain =
        url.domain().is_some_and(|domain| domain.ends_with(&format!(".{}", exempt.host)));
    exempt.covers(url) || (is_subdomain && exempt.covers_port(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, FetchError> {
        let variable =
            |name: &str| variables.iter().find(|(n, _)| *n == name).map(|(_, v)| v.to_string());
        Ok(for_url(&Url::parse(url).unwrap(), variable)?.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn each_scheme_has_its_own_variable() {
        let variables =
            [("HTTPS_PROXY", "http://secure:1"), ("ALL_PROXY", "socks5://any"), ("http_proxy", "")];
        assert_eq!(chosen("https://a.test", &variables), Ok(Some("secure".into())));
        assert_eq!(chosen("http://a.test", &variables), Ok(Some("any".into())));
        assert_eq!(chosen("http://a.test", &variables[..1]), Ok(None));
        assert_eq!(
            chosen("http://a.test", &[("HTTP_PROXY", "p"), ("REQUEST_METHOD", "GET")]),
            Ok(None)
        );
    }

    #[test]
    fn a_malformed_proxy_is_an_error() {
        assert_eq!(
            chosen("http://a.test", &[("http_proxy", "ftp://p")]),
            Err(FetchError::BadProxy("http_proxy"))
        );
    }

    #[test]
    fn exemptions() {
        for (list, url, is_direct) in [
            ("*", "http://a.test", true),
            ("x.test, a.test", "http://a.test", true),
            (".a.test", "http://b.A.test", true),
            ("a.test", "http://ba.test", false),
            ("a.test:81", "http://b.a.test", false),
            ("203.0.113.0/24", "http://203.0.113.7", true),
            ("::1", "http://[::1]:8", true),
            (",", "http://a.test", false),
        ] {
            let proxy = chosen(url, &[("http_proxy", "p"), ("NO_PROXY", list)]).unwrap();
            assert_eq!(proxy.is_none(), is_direct, "{list} for {url}");
        }
    }
}
