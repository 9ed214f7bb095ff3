//! Lenient spellings: the ways in which a target can differ from a name that looks the same, or
//! that the user's system writes another way. None of them is a guess at a different name.

use unicode_normalization::UnicodeNormalization;

use super::Attempt;
use super::search::has_extension;
use crate::base::cjk::is_cjk;
use crate::prompt::scan::{NARROW_SPACE, Spelling, Target};

/// How many places in one target are tried, for each kind of leniency.
const MAX_PLACES: usize = 4;

pub struct Lenient {
    /// The target as typed, before any cut.
    pub whole: String,
    /// What to look for.
    pub form: String,
}

/// The lenient attempts at `target`, the closest first.
pub fn attempts(target: &Target<'_>) -> Vec<Attempt> {
    let whole = target.spelling();
    let cuts = if target.is_quoted() { Vec::new() } else { before_prose(&whole) };
    let mut attempts = Vec::new();
    for typed in [&whole].into_iter().chain(&cuts) {
        let forms = forms(&typed.text).into_iter().filter(|form| *form != whole.text);
        let lenient = forms.map(|form| Some(Lenient { whole: whole.text.clone(), form }));
        attempts.extend(lenient.map(|lenient| Attempt { typed: typed.clone(), lenient }));
    }
    attempts
}

/// What `@/lib/util` may mean to a bundler, as paths from the project's root.
pub fn aliases(target: &Target<'_>) -> Vec<Attempt> {
    const EXTENSIONS: [&str; 11] =
        ["", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".svelte"];
    let (typed, mut attempts) = (target.spelling(), Vec::new());
    let Some(rest) = typed.text.strip_prefix('/') else { return attempts };
    let (path, part) = rest.split_at(rest.find([':', '#']).unwrap_or(rest.len()));
    if path.trim_end_matches('/').split('/').any(|segment| matches!(segment, "" | "." | "..")) {
        return attempts;
    }
    for folder in ["src/", ""] {
        for extension in EXTENSIONS {
            let form = format!("{folder}{path}{extension}{part}");
            let lenient = Some(Lenient { whole: typed.text.clone(), form });
            attempts.push(Attempt { typed: typed.clone(), lenient });
        }
    }
    attempts
}

/// `text`, and `text` with slashes for backslashes, with its accents composed or decomposed, and
/// with a narrow space for a plain one.
fn forms(text: &str) -> Vec<String> {
    let mut forms = vec![text.to_owned()];
    let mut widen = |variants: &dyn Fn(&str) -> Vec<String>| {
        for variant in forms.iter().flat_map(|form| variants(form)).collect::<Vec<_>>() {
            if !forms.contains(&variant) {
                forms.push(variant);
            }
        }
    };
    widen(&|form| vec![form.replace('\\', "/")]);
    if !text.is_ascii() {
        widen(&|form| vec![form.nfc().collect(), form.nfd().collect()]);
    }
    widen(&|form| {
        let narrowed = |(at, _)| format!("{}{NARROW_SPACE}{}", &form[..at], &form[at + 1..]);
        form.rmatch_indices(' ').take(MAX_PLACES).map(narrowed).collect()
    });
    forms
}

/// The target cut at a final `'s`, or where ASCII runs into CJK text, the longest first.
fn before_prose(whole: &Spelling) -> Vec<Spelling> {
    let text = &whole.text;
    let is_boundary = |&(at, c): &(usize, char)| {
        let (before, after) = text.split_at(at);
        // `@docs/缺.md` is a missing file, not the directory with prose after it.
        let is_prose = || has_extension(before) || !(has_extension(after) || after.contains('/'));
        matches!(after, "'s" | "’s")
            || (is_cjk(c) && before.ends_with(|last: char| last.is_ascii()) && is_prose())
    };
    let cut = |(at, _)| {
        let typed = text[..at].replace(' ', "\\ ");
        let target = Target::Bare(&typed);
        (!target.is_prose()).then(|| target.spelling())
    };
    text.char_indices().rev().filter(is_boundary).take(MAX_PLACES).filter_map(cut).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tried(word: &str) -> Vec<(String, usize)> {
        let attempts = attempts(&Target::Bare(word)).into_iter();
        attempts.map(|attempt| (attempt.lenient.unwrap().form, attempt.typed.length)).collect()
    }

    #[test]
    fn a_plain_target_has_none() {
        assert_eq!(tried("src/a.rs"), []);
    }

    #[test]
    fn leniencies_combine() {
        let texts: Vec<_> = tried("a\\\u{e9}").into_iter().map(|(text, _)| text).collect();
        assert_eq!(texts, ["a/\u{e9}", "a\\e\u{301}", "a/e\u{301}"]);
    }

    #[test]
    fn a_cut_leaves_the_prose_in_the_prompt() {
        assert_eq!(tried("a.rs,有问题"), [("a.rs".into(), 4)]);
        assert_eq!(tried("src/里有什么"), [("src/".into(), 4)]);
        assert_eq!([tried("docs/缺.md"), tried("docs/v1缺.md")], [[], []]);
        assert_eq!(tried(r"a\ b有").last(), Some(&("a\u{202F}b".into(), 4)));
    }
}
