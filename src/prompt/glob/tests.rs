use proptest::prelude::*;

use super::*;
use crate::seeded;

fn glob(text: &str) -> Glob {
    Glob::parse(text).unwrap().unwrap()
}

/// Whether a sweep would reach the file at `path` and take it.
fn takes(glob: &Glob, path: &str) -> bool {
    path.strip_prefix(glob.prefix()).is_some_and(|path| {
        path.rsplit_once('/').is_none_or(|(parent, _)| glob.may_enter(parent)) && glob.matches(path)
    })
}

#[test]
fn what_matches() {
    for (pattern, path, expected) in [
        ("*.rs", ".a.rs", true),
        ("*.rs", "a/b.rs", false),
        ("**/*.rs", "a.rs", true),
        ("a/**/b", "a/b", true),
        ("a/**/b", "a/xb", false),
        ("src/**.rs", "src/a/b/c.rs", true),
        ("a**b", "a/x/b", true),
        ("?.md", "é.md", true),
        ("??.md", "é.md", false),
        ("汉?", "汉😀", true),
        ("a?b", "a/b", false),
        ("[id]/*(x)", "[id]/a(x)", true),
        ("*[ab]", "a", false),
        ("*.{ts,tsx}", "a.tsx", true),
        ("*.ts{,x}", "a.ts", true),
        ("{a/b,c}/*", "a/b/x", true),
        ("{a,{b,c}}*", "c", true),
        ("{{name}}/*", "{{name}}/x", true),
        ("*{a,b", "x{a,b", true),
        #[cfg(unix)]
        (r"*\a", r"x\a", true),
        ("*", "new\nline", true),
    ] {
        assert_eq!(takes(&glob(pattern), path), expected, "{pattern} on {path}");
    }
}

#[test]
fn the_prefix_holds_every_way_out() {
    for (pattern, prefix) in [
        ("src/a/*.rs", "src/a/"),
        ("/abs/*", "/abs/"),
        ("./*", "./"),
        ("src/{a,b}/*", "src/"),
        ("*/../../x", "../"),
        ("**/../x", "../"),
        ("**/..", "../"),
        ("a/*/b/../../../../*", "a/../../"),
    ] {
        assert_eq!(glob(pattern).prefix(), prefix, "{pattern}");
    }
}

#[test]
fn only_directories_that_can_match_are_entered() {
    let narrow = glob("a*/b/*.rs");
    assert_eq!(
        ["ax", "x", "ax/b", "ax/c", "ax/b/b"].map(|d| narrow.may_enter(d)),
        [true, false, true, false, false]
    );
}

#[test]
fn choices_and_double_stars_narrow_the_sweep_too() {
    let choice = glob("{src/{a,b},docs}/*.js");
    assert!(["src", "src/b", "docs"].iter().all(|directory| choice.may_enter(directory)));
    assert!(!["data", "src/c", "docs/a"].iter().any(|directory| choice.may_enter(directory)));
    assert_eq!(["ax/y", "x"].map(|directory| glob("a**b").may_enter(directory)), [true, false]);
}

fn passes_sieve(glob: &Glob, path: &str) -> bool {
    let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
    glob.may_match(Pairs::of(directory.as_bytes()), Pairs::of(name.as_bytes()))
}

#[test]
fn a_literal_anywhere_spares_other_files_the_matcher() {
    for pattern in ["**/zz0*.c", "**/*zz0*", "**/{zz0,yy0}*.c", "**/zz0/*.c", "**/zz0/**"] {
        assert!(passes_sieve(&glob(pattern), "zz0/zz0.c"), "{pattern}");
        assert!(!passes_sieve(&glob(pattern), "kernel/fork.c"), "{pattern}");
    }
}

#[test]
fn complexity_is_bounded() {
    assert!(Glob::parse("a[0]").is_none());
    assert!(Glob::parse("**/**/**").unwrap().is_ok());
    assert_eq!(Glob::parse("**/**/**/*").unwrap().err(), Some(TooComplex));
    assert!(Glob::parse(&"?".repeat(200)).unwrap().is_ok());
    assert_eq!(Glob::parse(&"?".repeat(201)).unwrap().err(), Some(TooComplex));
}

/// The manual's rules for globs without braces, by brute force.
fn by_the_book(pattern: &[char], path: &[char], starts_segment: bool) -> bool {
    let tails = || (0..=path.len()).map(|at| path.split_at(at));
    let stars = pattern.iter().take_while(|&&c| c == '*').count();
    match (stars, &pattern[stars..]) {
        (2.., ['/', rest @ ..]) if starts_segment => tails().any(|(head, tail)| {
            head.last().is_none_or(|&c| c == '/') && by_the_book(rest, tail, true)
        }),
        (1.., rest) => tails().any(|(head, tail)| {
            (stars > 1 || !head.contains(&'/')) && by_the_book(rest, tail, false)
        }),
        (_, []) => path.is_empty(),
        (_, [first, rest @ ..]) => path.split_first().is_some_and(|(c, tail)| {
            (first == c || (*first == '?' && *c != '/')) && by_the_book(rest, tail, *c == '/')
        }),
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn agrees_with_the_manual(
        pattern in r"[aé\[*?]{1,3}(/[aé\[*?]{1,3}){0,2}",
        path in r"[aé\[]{1,2}(/[aé\[]{1,2}){0,3}",
    ) {
        if let Some(Ok(glob)) = Glob::parse(&pattern) {
            let chars = |text: &str| text.chars().collect::<Vec<_>>();
            prop_assert_eq!(takes(&glob, &path), by_the_book(&chars(&pattern), &chars(&path), true));
        }
    }

    #[test]
    fn the_sieve_passes_every_match(pattern in r"([ab/*?]|\*\*/|\{([ab/*]|\*\*/){0,2},[ab]?\}){1,5}") {
        if let Some(Ok(glob)) = Glob::parse(&pattern) {
            for path in ["a", "b", "ab", "ba", "aab", "a/b", "b/a", "ab/a", "a/ba", "a/b/a", "b/ab/b"] {
                prop_assert!(!glob.matches(path) || passes_sieve(&glob, path), "{}", path);
            }
        }
    }

    #[test]
    fn every_glob_translates(pattern in r"[a汉/.*?{},\[\]\\!-]{1,24}") {
        if let Some(Ok(glob)) = Glob::parse(&pattern) {
            prop_assert!(glob.gates.iter().chain([&glob.whole]).all(|p| p.matcher().is_some()));
        }
    }
}
