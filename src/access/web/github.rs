//! GitHub shows a file inside an application. The file itself is on another host.

use url::Url;

/// The raw file behind a `blob` URL, with its fragment.
pub fn raw_file(url: &Url) -> Option<Url> {
    if !matches!(url.host_str()?, "github.com" | "www.github.com") || url.port().is_some() {
        return None;
    }
    let segments: Vec<&str> = url.path().splitn(5, '/').collect();
    let ["", owner, repository, "blob", file] = segments[..] else { return None };
    let mut raw =
        Url::parse(&format!("https://raw.githubusercontent.com/{owner}/{repository}/{file}"))
            .ok()?;
    raw.set_fragment(url.fragment());
    file.contains('/').then_some(raw)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(url: &str) -> Option<String> {
        raw_file(&Url::parse(url).unwrap()).map(String::from)
    }

    #[test]
    fn a_blob_becomes_its_raw_file() {
        let raw = rewritten("https://github.com/o/r/blob/feature/x/src/a%20b.rs?plain=1#L3-L9");
        assert_eq!(
            raw.unwrap(),
            "https://raw.githubusercontent.com/o/r/feature/x/src/a%20b.rs#L3-L9"
        );
    }

    #[test]
    fn nothing_else_is_touched() {
        for url in [
            "https://github.com/o/r",
            "https://github.com/o/r/tree/main/src",
            "https://github.com/o/r/blob/main",
            "https://github.com.example.test/o/r/blob/main/a",
            "https://github.com@example.test/o/r/blob/main/a",
        ] {
            assert_eq!(rewritten(url), None, "{url}");
        }
    }
}
