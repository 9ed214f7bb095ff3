//! Every value under the `data` or `stringData` of a Kubernetes Secret, whatever its key is called.
//!
//! `kubectl` sorts keys, so `data` comes before the `kind` that tells a Secret from a ConfigMap.
//! Each object's values are therefore held until the object ends.

use std::ops::Range;

use memchr::memmem;

use super::settings::{Value, is_blank};
use super::{Credential, values};

/// One of these is in every text that shows a Secret to be one.
const SIGNS: [&str; 4] = ["Secret", "stringData", "Opaque", "kubernetes.io/"];
/// The types that only a Secret has.
const TYPES: [&str; 6] = [
    "Opaque",
    "kubernetes.io/basic-auth",
    "kubernetes.io/dockerconfigjson",
    "kubernetes.io/service-account-token",
    "kubernetes.io/ssh-auth",
    "kubernetes.io/tls",
];
/// `kubectl apply` keeps a copy of the object as JSON in an annotation, which is escaped in JSON.
const JSON_QUOTES: [&str; 2] = ["\"", "\\\""];
/// No manifest nests deeper, and each level takes memory.
const MAX_DEPTH: usize = 256;

pub fn may_be_in(text: &str) -> bool {
    SIGNS.iter().any(|sign| memmem::find(text.as_bytes(), sign.as_bytes()).is_some())
}

/// Adds the values of the Secrets in some `lines` of `text`, which is YAML or JSON.
pub fn find(text: &str, lines: impl Iterator<Item = Range<usize>>, found: &mut Vec<Credential>) {
    let mut yaml = Objects::new(text);
    let mut json = JSON_QUOTES.map(|quote| (quote, Objects::new(text)));
    for line in lines {
        yaml.read_yaml(line.clone());
        for (quote, objects) in &mut json {
            objects.read_json(line.clone(), quote);
        }
    }
    for mut objects in json.into_iter().map(|(_, objects)| objects).chain([yaml]) {
        while !objects.open.is_empty() {
            objects.close();
        }
        found.append(&mut objects.found);
    }
}

struct Objects<'t> {
    text: &'t str,
    /// The maps around the line being read, the outermost first.
    open: Vec<Object<'t>>,
    found: Vec<Credential>,
}

#[derive(Default)]
struct Object<'t> {
    /// The column of its keys, in YAML.
    indent: usize,
    last_key: &'t str,
    is_secret: bool,
    data: Vec<Range<usize>>,
    /// The column of the keys of its `data`. A line further in belongs to a value.
    data_indent: Option<usize>,
}

impl<'t> Object<'t> {
    fn is_in_data(&self) -> bool {
        matches!(self.last_key, "data" | "stringData")
    }

    fn read_key(&mut self, key: &'t str) {
        (self.last_key, self.data_indent) = (key, None);
        self.is_secret |= key == "stringData";
    }

    fn read_value(&mut self, value: &str) {
        self.is_secret |= (self.last_key, value) == ("kind", "Secret")
            || (self.last_key == "type" && TYPES.contains(&value));
    }
}

impl<'t> Objects<'t> {
    fn new(text: &'t str) -> Self {
        Self { text, open: Vec::new(), found: Vec::new() }
    }

    fn close(&mut self) {
        let Some(Object { is_secret: true, mut data, .. }) = self.open.pop() else { return };
        data.retain(|value| !values::stands_for_a_value(&self.text[value.clone()]));
        self.found.extend(data.into_iter().map(|range| Credential { range, kind: "secret" }));
    }

    fn read_yaml(&mut self, mut range: Range<usize>) {
        // Git ends a hunk's first line with the key that the hunk lies under.
        let hunk = self.text[range.clone()].strip_prefix("@@ ");
        if let Some((_, heading)) = hunk.and_then(|rest| rest.split_once(" @@ ")) {
            range.start = range.end - heading.len();
        }
        let line = self.text[range.clone()].trim_end();
        let content = line.trim_start_matches([' ', '-']);
        let indent = line.len() - content.len();
        let is_divider = line.starts_with("---");
        // A template's directive may stand at any column.
        if !is_divider && (is_blank(content) || content.starts_with("{{")) {
            return;
        }
        let spaces = line.len() - line.trim_start().len();
        while self.open.last().is_some_and(|object| is_divider || object.indent > spaces) {
            self.close();
        }
        let (key, value) = match split_key(content) {
            Some((key, after)) => (Some(key), Value::whole(line, indent + after).range),
            None => (None, spaces..line.len()),
        };
        let in_text = |value: Range<usize>| range.start + value.start..range.start + value.end;
        match (self.open.last_mut(), key) {
            (Some(object), _) if object.is_in_data() && spaces > object.indent => {
                let is_entry = spaces <= *object.data_indent.get_or_insert(spaces);
                object.data.push(in_text(if is_entry { value } else { spaces..line.len() }));
            }
            (object, Some(key)) => {
                if object.is_none_or(|object| object.indent < indent) {
                    self.open.push(Object { indent, ..Object::default() });
                }
                let Some(object) = self.open.last_mut() else { return };
                object.read_key(key);
                object.read_value(&line[value.clone()]);
                // `data: {user: YQ==}`.
                if object.is_in_data() && line[value.clone()].starts_with('{') {
                    object.data.push(in_text(value));
                }
            }
            (_, None) => {}
        }
    }

    fn read_json(&mut self, line: Range<usize>, quote: &str) {
        let (text, mut at) = (&self.text[..line.end], line.start);
        while let Some(offset) = text[at..].find(['{', '}', '"']) {
            at += offset + 1;
            match text.as_bytes()[at - 1] {
                b'{' if self.open.len() == MAX_DEPTH => self.open.clear(),
                b'{' => self.open.push(Object::default()),
                b'}' => self.close(),
                _ if text[..at].ends_with(quote) => {
                    let Some(end) = closing_quote(text, at, quote) else { return };
                    let is_key = text[end + quote.len()..].trim_start().starts_with(':');
                    self.read_json_string(at..end, is_key);
                    at = end + quote.len();
                }
                _ => {}
            }
        }
    }

    fn read_json_string(&mut self, string: Range<usize>, is_key: bool) {
        match &mut self.open[..] {
            [.., parent, _] if parent.is_in_data() && !is_key => parent.data.push(string),
            [.., object] if is_key => object.read_key(&self.text[string]),
            [.., object] => object.read_value(&self.text[string]),
            [] => {}
        }
    }
}

/// The key that a line of YAML starts with, and the offset of what follows its colon.
fn split_key(content: &str) -> Option<(&str, usize)> {
    let colon = content.find(": ").or(content.strip_suffix(':').map(str::len))?;
    let key = &content[..colon];
    if key.starts_with(['{', '[']) { None } else { Some((key, colon + 1)) }
}

/// Where the `quote` that ends the string at `start` begins.
fn closing_quote(text: &str, start: usize, quote: &str) -> Option<usize> {
    // Each level of escaping doubles the backslashes and adds one.
    let (own, period) = (quote.len() - 1, 2 * quote.len());
    let mut quotes = text[start..].match_indices('"').map(|(at, _)| start + at);
    let backslashes = |at| text[start..at].bytes().rev().take_while(|&byte| byte == b'\\').count();
    quotes.find(|&at| backslashes(at) % period == own).map(|at| at - own)
}
