//! Every credential here is built from pieces, so that none stands in the repository.

use proptest::prelude::*;

use super::*;
use crate::seeded;

const GONE: &str = "[REDACTED:private-key]";

fn redacted(text: &str) -> String {
    apply(text, &find(text))
}

fn noise(length: usize) -> String {
    "q7Zx2Lm9Kd4Rw".chars().cycle().take(length).collect()
}

fn marker(which: &str) -> String {
    format!("-----{which} RSA {}-----", keys::SIGN)
}

/// The lines of a key, and the same after redaction.
fn key() -> [Vec<String>; 2] {
    let body = [noise(64), "A".repeat(64), format!("+{}", noise(63)), "Qk1x".into()];
    let block = |body: Vec<String>| [vec![marker("BEGIN")], body, vec![marker("END")]].concat();
    [block(body.into()), block(vec![GONE.into(); 4])]
}

#[test]
fn every_pattern_compiles() {
    assert!(OPENINGS.is_some() && SHAPES.iter().all(|shape| shape.regex().is_some()));
}

#[test]
fn tokens_of_each_issuer() {
    for (kind, opening, rest) in [
        ("aws", "AKIA", noise(16).to_uppercase()),
        ("github", "ghp_", noise(36)),
        ("github", "github_pat_", format!("{}_{}", noise(22), noise(59))),
        ("gitlab", "glpat-", noise(20)),
        ("gitlab", "glpat-", format!("{}.01.0w1a2b3c4", noise(27))),
        ("slack", "xoxb-", format!("1234567890-1234567890-{}", noise(24))),
        ("slack", "xapp-", format!("1-A012BC-1234567-{}", noise(64))),
        ("openai", "sk-", noise(48)),
        ("openai", "sk-proj-", format!("{}_-{}", noise(70), noise(80))),
        ("anthropic", "sk-ant-", format!("api03-{}AA", noise(93))),
        ("google", "AIza", noise(35)),
        ("stripe", "sk_live_", noise(24)),
        ("google", "GOCSPX-", noise(28)),
        ("stripe", "whsec_", noise(32)),
        ("npm", "npm_", noise(36)),
    ] {
        for (before, after) in [
            ("", ""),
            ("k=\"", "\";"),
            ("汉", "。"),
            ("\\n", "\\n"),
            ("?k%3D", "&x"),
            ("\x1b[1;32m", "\x1b[m"),
        ] {
            let text = format!("{before}{opening}{rest}{after}");
            assert_eq!(redacted(&text), format!("{before}[REDACTED:{kind}]{after}"));
        }
    }
}

#[test]
fn secrets_known_by_what_precedes_them() {
    for name in
        ["aws_secret_access_key = ", "`ENV AWS_SECRET_ACCESS_KEY ", "awsSecretAccessKey: \""]
    {
        assert_eq!(redacted(&format!("{name}{}/`", noise(39))), format!("{name}[REDACTED:aws]`"));
    }
    let text = format!("https://hooks.slack.com/services/T01234567/B01234567/{}", noise(24));
    assert_eq!(redacted(&text), "https://hooks.slack.com/services/[REDACTED:slack]");
}

#[test]
fn ordinary_code_is_unchanged() {
    let (begin, end) = (marker("BEGIN"), marker("END"));
    for text in [
        "sk-learn AKIA ghp_short npm_config_registry_with_a_very_long_name_indeed xoxb-your-token-goes-here".into(),
        format!("task-{0} xAKIA{1} AKIA{1}0 {0}/AIza{0}", noise(48), "A".repeat(16)),
        format!("pem.strip_prefix(\"{begin}\").map(ParsePKCS8PrivateKeyWithPassphraseOrDie).replace(\"{end}\", \"\")"),
        format!("\"{begin}\";\nvoid shouldThrowAnErrorWhenThePemFileHasNoEndMarkerAndTheKeyIsEmpty;\nloadRsaKeyFromPemOrDerFileIfItIsSet2(x);"),
        "REGION_ASIAPACIFICNORTHEAST = 1".into(),
        format!("{begin}\n...\nYOUR KEY HERE\n{end}"),
        format!("{begin}\n-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----", noise(64)),
        format!("\"{begin}\"\n{}integrity = {}", "let x = y;\n".repeat(50), noise(88)),
    ] {
        assert_eq!(redacted(&text), text);
    }
}

#[test]
fn a_key_however_it_is_embedded() {
    let joins = [
        "\n",
        "\r\n",
        "\n-",
        "\n+",
        "\n    ",
        "\n+  # ",
        "\\n",
        "\\r\\n",
        " ",
        "\\n\" +\n  \"",
        "\n// ",
        "\" >>key\necho \"",
        "\");\nsb.append(\"",
        "\n  17\t",
        "\x1b[m\n\x1b[32m+\x1b[m\x1b[32m",
    ];
    for join in joins {
        let [key, gone] = key().map(|lines| format!("before{join}{}{join}after", lines.join(join)));
        assert_eq!(redacted(&key), gone, "{join:?}");
    }
}

#[test]
fn a_key_that_a_cut_left_open() {
    let [key, gone] = key();
    for lines in [0..2, 0..5, 1..6] {
        assert_eq!(redacted(&key[lines.clone()].join("\n")), gone[lines].join("\n"));
    }
    let text = format!("{}\n{}\n{}", key[0], key[1], noise(17));
    assert_eq!(redacted(&text), format!("{}\n{GONE}\n{GONE}", key[0]));
}

#[test]
fn other_text_in_a_key_block_stays() {
    let headers =
        "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B2C3D4E5F60718293A4B5C6D7E8F9\n";
    let [key, gone] = key().map(|mut lines| {
        lines.insert(1, headers.into());
        lines.join("\n")
    });
    assert_eq!(redacted(&key), gone);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_line_of_a_random_key_survives(
        lines in prop::collection::vec("[A-Za-z0-9+/]{64}", 1..6),
        last in "([A-Za-z0-9]{4}){1,14}",
    ) {
        let text = [marker("BEGIN"), lines.join("\n"), last, marker("END")].join("\n");
        let gone = [marker("BEGIN"), vec![GONE; lines.len() + 1].join("\n"), marker("END")];
        prop_assert_eq!(redacted(&text), gone.join("\n"));
    }

    #[test]
    fn line_counts_never_change(pieces in prop::collection::vec(
        prop_oneof![Just(marker("BEGIN")), Just(marker("END")), Just(noise(48)), "sk-|ghp_|secret_access_key=|[\n\\\\n+=é-]"],
        0..20,
    )) {
        let text = pieces.concat();
        prop_assert_eq!(redacted(&text).matches('\n').count(), text.matches('\n').count());
    }
}
