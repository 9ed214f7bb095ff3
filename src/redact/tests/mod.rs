//! Every credential here is built from pieces, so that none stands in the repository.

mod piped;
mod private_keys;
mod settings;
mod tokens;

use proptest::prelude::*;

use super::*;
use crate::seeded;

fn find_in(text: &str, source: Source<'_>) -> Vec<Credential> {
    find_beside(text, source, &|_| None)
}

fn redacted(text: &str) -> String {
    apply(text, &find(text, None))
}

/// Checks that each `§` of `form`, and nothing else, is redacted once it is `value`.
fn check_in(source: Source<'_>, form: &str, value: &str) {
    let text = form.replace('§', value);
    let redacted = apply(&text, &find_in(&text, source));
    let marked = redacted.replace("[REDACTED:password]", "§").replace("[REDACTED:secret]", "§");
    assert_eq!(marked, form, "{value}");
}

fn noise(length: usize) -> String {
    "q7Zx2Lm9Kd4Rw".chars().cycle().take(length).collect()
}

fn marker(which: &str) -> String {
    format!("-----{which} RSA {}-----", keys::SIGN)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn line_counts_never_change_and_nothing_panics(
        pieces in prop::collection::vec(
            prop_oneof![
                1 => prop_oneof![Just(marker("BEGIN")), Just(marker("END"))],
                2 => prop::sample::select(&[9, 20, 40, 64][..]).prop_map(noise),
                3 => "sk-|ghp_|secret_access_key|token|password|name|value|a://|UFJJVkFURSBLRVktLS0t",
                1 => "\n--- a\n\\+\\+\\+ a.yml\n|\x1b\\[3?m?|\\$\\{a:|Bearer ",
                3 => "kind: Secret\n|data:|\"(data|kind|Secret)\"|\\\\\"|ENV |host=a;pwd=|sig=|PATH=/|a.xml:1:",
                2 => "<|>|</|<password>|<!\\[CDATA\\[|\\]\\]>|&quot;|\x1b\\]|10:00:00 ",
                9 => "[\n\r \u{a0}\\\\n+=:@?&;|{}\"'é-]|: |\\[|\\]|,|\"\"\"|@tcp\\(|:\\\\/\\\\/",
            ],
            0..30,
        ),
        path in prop::option::of(prop::sample::select(&["a.yml", "a.tf", "a.conf", "a.xml", "Dockerfile"][..])),
    ) {
        let text = pieces.concat();
        let redacted = apply(&text, &find_in(&text, path.map_or(Source::Piped, Source::File)));
        prop_assert_eq!(redacted.matches('\n').count(), text.matches('\n').count());
    }
}
