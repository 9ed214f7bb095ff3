//! Takes the running text out of markup, to stand in for a fetched page.

const BLOCK_TAGS: [&str; 10] = ["p", "div", "li", "dt", "tr", "pre", "h1", "h2", "h3", "h4"];

/// The running text of a file, if its extension is of a kind that has some.
pub fn extract(extension: &str, text: &str) -> Option<String> {
    match extension {
        "html" => Some(without_tags(text)),
        "po" => Some(translations(text)),
        _ => None,
    }
}

fn without_tags(html: &str) -> String {
    let mut paragraphs = vec![String::new()];
    for (tag, text) in html.split('<').filter_map(|part| part.split_once('>')) {
        let name = tag.split_whitespace().next().unwrap_or_default();
        if BLOCK_TAGS.contains(&name) {
            paragraphs.push(String::new());
        }
        if let (Some(last), false) = (paragraphs.last_mut(), matches!(name, "script" | "style")) {
            last.push_str(text);
        }
    }
    let tidied = paragraphs.iter().map(|paragraph| tidy(paragraph));
    let kept: Vec<_> = tidied.filter(|paragraph| !paragraph.is_empty()).collect();
    kept.join("\n\n")
}

fn tidy(paragraph: &str) -> String {
    let words: Vec<_> = paragraph.split_whitespace().collect();
    let line = words.join(" ").replace("&lt;", "<").replace("&gt;", ">");
    line.replace("&quot;", "\"").replace("&amp;", "&")
}

fn translations(catalogue: &str) -> String {
    // The first entry is the catalogue's header.
    let entries = catalogue.split("\n\n").skip(1);
    let translated = entries.filter_map(|entry| entry.rsplit_once("\nmsgstr"));
    let lines = translated.map(|(_, quoted)| unquote(quoted));
    let kept: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    kept.join("\n")
}

fn unquote(lines: &str) -> String {
    let opened = lines.lines().filter_map(|line| line.split_once('"'));
    opened.filter_map(|(_, rest)| rest.strip_suffix('"')).collect()
}
