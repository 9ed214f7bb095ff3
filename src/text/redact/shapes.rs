//! The shapes of API keys and tokens.
//!
//! Prefixes, alphabets and lengths follow the rules of secretlint 12 (AWS, GitHub, GitLab, Slack,
//! OpenAI, Anthropic, npm), detect-secrets (GitLab's other tokens, Stripe's keys), secretscan
//! (Stripe's webhook secrets) and ripsecrets (Google's API keys). `GOCSPX-`, which starts Google's
//! OAuth client secrets, is in none of them. Most lengths are left open above, since issuers
//! lengthen their tokens.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Credential;

/// No credential is longer, which bounds the work for each opening.
const LONGEST: usize = 512;

pub struct Shape {
    kind: &'static str,
    openings: &'static [&'static str],
    /// The fewest word characters in a row that it holds. Checking this first means that
    /// `npm_config` and `sk-learn` compile no pattern.
    least: usize,
    /// Matches from the opening on. The first group, if there is one, is the secret part.
    pattern: &'static str,
    compiled: OnceLock<Option<Regex>>,
}

const fn shape(
    kind: &'static str,
    openings: &'static [&'static str],
    least: usize,
    pattern: &'static str,
) -> Shape {
    Shape { kind, openings, least, pattern, compiled: OnceLock::new() }
}

pub static SHAPES: [Shape; 13] = [
    shape("aws", &["AKIA", "ASIA", "ABIA", "ACCA"], 20, r"[A-Z0-9]{20}\b"),
    // A secret access key has no prefix, so only its name gives it away.
    shape(
        "aws",
        &["secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey", "secretAccessKey"],
        40,
        r#"\w+[\\"']*(?:\s*(?:=>|[:=])\s*| +)[\\"']*([A-Za-z0-9/+]{40})(?:[^\w/+=(]|$)"#,
    ),
    shape(
        "github",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        40,
        r"gh._[A-Za-z0-9]{36,}|github_pat_\w{82,}",
    ),
    shape(
        "gitlab",
        &[
            "glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "glft-", "glsoat-", "gloas-",
            "glagent-", "glimt-",
        ],
        25,
        r"[a-z]+-[\w-]{20,}(?:(?:\.[0-9a-z]{2})?\.[0-9a-z]{9}\b)?",
    ),
    shape(
        "slack",
        &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxo-", "xapp-"],
        20,
        r"[a-z]+-\d+(?:-[A-Za-z0-9]+)*-[A-Za-z0-9]{8,}(?:-[A-Za-z0-9]+)*",
    ),
    shape(
        "slack",
        &["hooks.slack.com"],
        40,
        r"[a-z.]+/services/(T[A-Z0-9]+/B[A-Z0-9]+/[A-Za-z0-9]{23,})",
    ),
    shape("anthropic", &["sk-ant-"], 50, r"sk-ant-[a-z]+\d\d-[\w-]{40,}"),
    shape("openai", &["sk-"], 50, r"sk-(?:proj|svcacct|admin)-[\w-]{48,}|sk-[A-Za-z0-9]{48}\b"),
    shape("google", &["AIza"], 39, r"(AIza[\w-]{35})(?:[^\w/+=-]|$)"),
    shape(
        "stripe",
        &["sk_live_", "rk_live_", "sk_test_", "rk_test_"],
        32,
        r"[a-z_]{8}[A-Za-z0-9]{24,}",
    ),
    shape("google", &["GOCSPX-"], 35, r"GOCSPX-[\w-]{28,}"),
    shape("stripe", &["whsec_"], 38, r"whsec_[A-Za-z0-9]{32,}"),
    shape("npm", &["npm_"], 40, r"npm_[A-Za-z0-9]{36}\b"),
];

/// Each opening with the index of its shape. Where one starts another, the longer comes first.
pub fn openings() -> impl Iterator<Item = (&'static str, usize)> {
    SHAPES
        .iter()
        .zip(0..)
        .flat_map(|(shape, index)| shape.openings.iter().map(move |&o| (o, index)))
}

impl Shape {
    /// The credential of this shape whose opening is at `start`, if there is one.
    pub fn at(&self, text: &str, start: usize) -> Option<Credential> {
        let (before, rest) = text.as_bytes().split_at(start);
        let rest = &rest[..rest.len().min(LONGEST)];
        // The name of a secret may end a longer one, as in `awsSecretAccessKey`.
        let is_inside_word = continues_a_word(before) && !rest.starts_with(b"Secret");
        if is_inside_word || is_constant(before, rest) || !self.is_plausible(rest) {
            return None;
        }
        let groups = self.regex()?.captures(rest)?;
        let secret = groups.get(1).or(groups.get(0))?;
        Some(Credential { range: start + secret.start()..start + secret.end(), kind: self.kind })
    }

    fn is_plausible(&self, rest: &[u8]) -> bool {
        /// Room for a name, and what assigns to it, before the run.
        const LEAD: usize = 48;
        let near = &rest[..rest.len().min(LEAD + self.least)];
        let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"_-/+".contains(byte);
        near.split(is_gap).any(|run| run.len() >= self.least)
    }

    pub(super) fn regex(&self) -> Option<&Regex> {
        let compile =
            || RegexBuilder::new(&format!("^(?:{})", self.pattern)).unicode(false).build().ok();
        self.compiled.get_or_init(compile).as_ref()
    }
}

/// The letter of an escape such as `\n`, `%3D` or a terminal's colour is no part of the next word.
fn continues_a_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => false,
        [colour @ .., b'm'] => {
            let parameters =
                colour.iter().rev().take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
            !colour[..colour.len() - parameters].ends_with(b"\x1b[")
        }
        [.., last] => last.is_ascii_alphanumeric(),
        [] => false,
    }
}

/// `REGION_ASIAPACIFICNORTHEAST` ends in the shape of an AWS key.
fn is_constant(before: &[u8], rest: &[u8]) -> bool {
    before.ends_with(b"_") && rest.iter().take(20).all(u8::is_ascii_uppercase)
}
