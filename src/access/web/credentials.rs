//! The name and password in a URL: sent to its own server, and shown to nobody.

use base64::Engine;
use percent_encoding::percent_decode_str;
use url::Url;

/// The `Authorization` header for `hop`, on the way from the URL that was `asked` for. As with
/// curl, credentials follow a redirect only while the scheme, the host and the port stay the same.
pub fn authorization(hop: &Url, asked: &Url) -> Option<String> {
    basic(hop).or_else(|| basic(asked).filter(|_| hop.origin() == asked.origin()))
}

fn basic(url: &Url) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let pair: Vec<u8> = percent_decode_str(&pair).collect();
    Some(format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(pair)))
}

/// `url` as it was typed, less its password.
pub fn without_password(url: &str) -> String {
    let after_scheme = url.split_once(':').map_or(url, |(_, rest)| rest);
    let rest = after_scheme.trim_start_matches(['/', '\\']);
    // A password with a bare `/` or `#` in it spoils the URL, and is still a password.
    let authority = match Url::parse(url) {
        Ok(_) => rest.split(['/', '\\', '?', '#']).next().unwrap_or(rest),
        Err(_) => rest,
    };
    let start = url.len() - rest.len();
    match (authority.find(':'), authority.rfind('@')) {
        (Some(colon), Some(at)) if colon < at => {
            [&url[..start + colon], &url[start + at..]].concat()
        }
        _ => url.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_password_is_left_out() {
        for (url, shown) in [
            ("https://me:p%40ss@a.test:81/x", "https://me@a.test:81/x"),
            ("https://me:p@s:s@a.test", "https://me@a.test"),
            ("https:///me:pass@a.test", "https:///me@a.test"),
            ("https://me:pa/s#s@a.test", "https://me@a.test"),
            ("https://me@a.test:81", "https://me@a.test:81"),
            ("https://a.test:81/@me:x?to=a:b@c", "https://a.test:81/@me:x?to=a:b@c"),
        ] {
            assert_eq!(without_password(url), shown);
        }
    }
}
