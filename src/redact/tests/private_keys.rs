use base64::Engine;

use super::*;

const GONE: &str = "[REDACTED:private-key]";

/// The lines of a key, and the same after redaction.
fn key() -> [Vec<String>; 2] {
    let body = [noise(64), "A".repeat(64), format!("+{}", noise(63)), "Qk1x".into()];
    let block = |body: Vec<String>| [vec![marker("BEGIN")], body, vec![marker("END")]].concat();
    [block(body.into()), block(vec![GONE.into(); 4])]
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

fn wrapped(text: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(text)
}

#[test]
fn a_key_wrapped_in_base64_at_any_offset() {
    let [key, _] = key();
    for lead in ["", "{", "{\"", "{\"private_key\": \""] {
        let wrapped = wrapped(&format!("{lead}{}\n", key.join("\n")));
        for name in ["tls.key: ", "KEY=", "+", "x = \""] {
            assert_eq!(redacted(&format!("{name}{wrapped}\nb: c")), format!("{name}{GONE}\nb: c"));
        }
        let lines = wrapped.as_bytes().chunks(76).map(|line| str::from_utf8(line).unwrap());
        let lines = Vec::from_iter(lines);
        for join in ["\n", "\r\n    ", "\n+  "] {
            let text = format!("key: |{join}{}{join}next: 1", lines.join(join));
            let gone = vec![GONE; lines.len()].join(join);
            assert_eq!(redacted(&text), format!("key: |{join}{gone}{join}next: 1"));
        }
    }
}

#[test]
fn a_wrapped_certificate_stays() {
    let text = wrapped(&format!("-----BEGIN CERTIFICATE-----\n{}\n", noise(300)));
    assert_eq!(redacted(&text), text);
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
}
