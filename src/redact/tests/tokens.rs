use super::*;

fn jwt(claims: usize) -> String {
    format!("eyJ{}.eyJ{}.{}-_{}", noise(33), noise(claims), noise(20), noise(21))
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
        ("github", "ghs_", format!("123456_{}", jwt(900))),
        ("jwt", "", jwt(40)),
        ("jwt", "", format!("eyJ{}..{}.{}.{}", noise(30), noise(16), noise(90), noise(22))),
        ("google", "AQ.", format!("Ab8{}", noise(47))),
        ("google", "ya29.", noise(160)),
        ("google", "ya29.", format!("c.{}", noise(900))),
        ("slack", "xoxe", format!("-1-{}", noise(146))),
        ("slack", "xoxe", format!(".xoxp-1-{}", noise(164))),
        ("aws", "ABSK", format!("{}=", noise(127))),
        ("aws", "bedrock-api-key-", format!("{}/+{}=", noise(700), noise(700))),
        ("azure", "", format!("abc8Q~{}", noise(34))),
        ("azure", "", format!("{}JQQJ99{}", noise(52), noise(26))),
        ("huggingface", "hf_", noise(34)),
        ("groq", "gsk_", noise(52)),
        ("openrouter", "sk-or-v1-", "0a1b".repeat(16)),
        ("xai", "xai-", noise(80)),
        ("pypi", "pypi-", format!("AgE{}", noise(170))),
        ("rubygems", "rubygems_", "0a1b".repeat(12)),
        ("docker", "dckr_pat_", noise(27)),
        ("gitlab", "glffct-", noise(20)),
        ("vault", "hvs.", noise(95)),
        ("vault", "hvs.", noise(24)),
        ("openai", "sk-None-", format!("{0}T3Blbk{1}{0}", noise(20), "FJ")),
        ("openai", "sk-service-", format!("my-shop-{0}T3Blbk{1}{0}", noise(20), "FJ")),
        ("atlassian", "ATCTT3", format!("xFfG{}=0A1B2C3D", noise(173))),
        ("stripe", "rk_prod_", noise(99)),
        ("supabase", "sb_secret_", format!("{}_{}", noise(22), noise(8))),
        ("supabase", "sbp_", "0a1b".repeat(10)),
        ("artifactory", "cmVmd", noise(59)),
        ("aws", "A3T", noise(17).to_uppercase()),
        ("slack", "xoxa-", noise(30)),
        ("jwt", "ZXlKaGJH", format!("Y2lPaU{}==", noise(90))),
        ("age", "AGE-SECRET-", format!("KEY-1{}", noise(58).to_uppercase())),
    ] {
        for (before, after) in [
            ("", ""),
            ("k=\"", "\";"),
            ("汉", "。"),
            ("+KEY=", "\n"),
            ("\\n", "\\n"),
            ("?k%3D", "&x"),
            ("\x1b[1;32m", "\x1b[m"),
            ("^[[31m", "^[[0m"),
        ] {
            let text = format!("{before}{opening}{rest}{after}");
            assert_eq!(redacted(&text), format!("{before}[REDACTED:{kind}]{after}"), "{text}");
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
    let (hex, uuid) =
        ("0a1b".repeat(8), ["0a1b0a1b", "0a1b", "0a1b", "0a1b", "0a1b0a1b0a1b"].join("-"));
    assert_eq!(redacted(&format!("_gitlab_session={hex};")), "_gitlab_session=[REDACTED:gitlab];");
    let hook = format!("@{uuid}/IncomingWebhook/");
    assert_eq!(redacted(&format!("{hook}{hex}/{uuid}")), format!("{hook}[REDACTED:azure]"));
}

#[test]
fn ordinary_code_is_unchanged() {
    let (begin, end) = (marker("BEGIN"), marker("END"));
    for text in [
        "sk-learn AKIA ghp_short npm_config_registry_with_a_very_long_name_indeed xoxb-your-token-goes-here".into(),
        format!("task-{0} xAKIA{1} AKIA{1}0 {0}/AIza{0}", noise(48), "A".repeat(16)),
        format!("pem.strip_prefix(\"{begin}\").map(ParsePKCS8PrivateKeyWithPassphraseOrDie).replace(\"{end}\", \"\")"),
        format!("\"{begin}\";\nvoid shouldThrowAnErrorWhenThePemFileHasNoEndMarkerAndTheKeyIsEmpty;\nloadRsaKeyFromPemOrDerFileIfItIsSet2(x);"),
        "sk-service-account-controller-for-the-staging-cluster sb_secret_your_key_goes_here_when_you_have_one".into(),
        "REGION_ASIAPACIFICNORTHEAST = 1".into(),
        format!("{begin}\n...\nYOUR KEY HERE\n{end}"),
        format!("{begin}\n-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----", noise(64)),
        format!("\"{begin}\"\n{}integrity = {}", "let x = y;\n".repeat(50), noise(88)),
    ] {
        assert_eq!(redacted(&text), text);
    }
}

#[test]
fn a_token_at_any_offset_of_a_block() {
    for offset in 0..200 {
        let lead = &"word ".repeat(40)[200 - offset..];
        let text = format!("{lead}AKIA{} {lead}", noise(16).to_uppercase());
        assert_eq!(redacted(&text), format!("{lead}[REDACTED:aws] {lead}"));
    }
}

#[test]
fn an_aws_secret_beside_its_id_or_under_any_usual_name() {
    let (id, key) = (format!("AKIA{}", noise(16).to_uppercase()), format!("{}/+A", noise(37)));
    for form in [
        "user = \"<id>\"\nregion = \"eu\"\nother = \"<key>\"",
        "Access key ID,Secret access key\n<id>,<key>\n",
        "new Credentials(\"<key>\", \"<id>\")",
        "s3://<id>:<key>@bucket",
        "os.environ[\"AWS_SECRET_ACCESS_KEY\"] = \"<key>\"",
        "const AWS_SECRET_ACCESS_KEY: string = '<key>'",
        "${AWS_SECRET_ACCESS_KEY:-<key>}",
        "- name: AWS_SECRET_ACCESS_KEY\n  value: <key>",
        "aws.secretKey=<key>",
        "<SecretAccessKey><key></SecretAccessKey>",
        "aws configure set aws_secret_access_key <key>",
    ] {
        let filled = |id: &str, key: &str| form.replace("<id>", id).replace("<key>", key);
        assert_eq!(redacted(&filled(&id, &key)), filled("[REDACTED:aws]", "[REDACTED:aws]"));
    }
    for text in [
        format!("checksum = \"{key}\""),
        format!("secret_key_commit = {}", "0a1b".repeat(10)),
        "secretKey = loadTheSecretKeyFromTheEnvironmentOrFile".into(),
    ] {
        assert_eq!(redacted(&text), text);
    }
}
