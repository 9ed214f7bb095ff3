use super::*;
use crate::access::filter::{Filter, FilterOptions};
use crate::access::fixture::Fixture;
use crate::model::candidate::{Kind, Why};
use crate::model::reason::Reason;

fn load(bytes: &[u8], why: Why, oversize: Oversize) -> Result<Document, Problem> {
    let fixture = Fixture::new(&[("f", bytes)]);
    let options = LoadOptions {
        encoding: encoding_rs::UTF_8,
        file_cap: FileCap { bytes: 20, flag: "--budget" },
        oversize,
        line_ends: LineEnds::Normalise,
        redaction: Redaction::UnlessNamed,
        context: Context::Lines(0),
    };
    let info = SourceInfo { why, ..SourceInfo::named("f", Kind::File) };
    let candidate = Candidate { info, origin: Ok(Origin::File(fixture.path("f"))) };
    let (jail, conversions) = (&fixture.jail, &Conversions::default());
    let rules = FilterOptions { excludes: Vec::new(), obeys_git: false, is_untrusted: false };
    let exclusions = &Exclusions::new(Filter::new(jail, &rules).unwrap());
    Loader { jail, exclusions, conversions, options }.load(&candidate)
}

#[test]
fn text_is_decoded_and_a_binary_is_refused() {
    assert_eq!(load(b"\xff\xfea\0\r\0\n\0", Why::Named, Oversize::Refuse).unwrap().text(), "a\n");
    assert_eq!(load(b"a\0", Why::Named, Oversize::Refuse).unwrap_err().reason(), Reason::Binary);
}

#[test]
fn a_credential_is_redacted_unless_the_file_was_named() {
    let key = format!("{}{}", "AKIA", "Q2".repeat(8));
    for (why, text) in [(Why::Named, key.as_str()), (Why::Swept, "[REDACTED:aws]")] {
        let document = load(key.as_bytes(), why, Oversize::Refuse).unwrap();
        assert_eq!((document.text(), document.warnings.len()), (text, 1));
    }
}

#[test]
fn over_the_cap_a_file_is_refused_with_advice_or_keeps_its_start() {
    let bytes = "12345678\n".repeat(5);
    let refusal = load(bytes.as_bytes(), Why::Named, Oversize::Refuse).unwrap_err().to_string();
    assert!(refusal.ends_with("Name a part (@f:1-2, @f:-2) or raise --budget"), "{refusal}");
    let start = load(bytes.as_bytes(), Why::Named, Oversize::KeepStart).unwrap();
    assert_eq!((start.text(), start.capped), (&bytes[..20], Some(Capped { shown: 20, size: 45 })));
}
