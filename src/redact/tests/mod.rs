//! Every credential here is built from pieces, so that none stands in the repository.

mod private_keys;
mod settings;
mod tokens;

use proptest::prelude::*;

use super::*;
use crate::seeded;

fn redacted(text: &str) -> String {
    apply(text, &find(text, None))
}

fn noise(length: usize) -> String {
    "q7Zx2Lm9Kd4Rw".chars().cycle().take(length).collect()
}

fn marker(which: &str) -> String {
    format!("-----{which} RSA {}-----", keys::SIGN)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn line_counts_never_change_and_nothing_panics(
        pieces in prop::collection::vec(
            prop_oneof![
                1 => prop_oneof![Just(marker("BEGIN")), Just(marker("END"))],
                2 => prop::sample::select(&[9, 20, 40, 64][..]).prop_map(noise),
                3 => "sk-|ghp_|secret_access_key|token|password|name|value|a://|UFJJVkFURSBLRVktLS0t",
                1 => "\n--- a\n\\+\\+\\+ a.yml\n|\x1b\\[3?m?|\\$\\{a:|Bearer ",
                9 => "[\n\r \u{a0}\\\\n+=:@?&;|{}\"'é-]|: |\\[|\\]|,|\"\"\"|@tcp\\(|:\\\\/\\\\/",
            ],
            0..30,
        ),
        path in prop::option::of(prop::sample::select(&["a.yml", "a.tf", "a.conf"][..])),
    ) {
        let text = pieces.concat();
        let redacted = apply(&text, &find(&text, path));
        prop_assert_eq!(redacted.matches('\n').count(), text.matches('\n').count());
    }
}
