//! A shape is the form that an issuer gives its keys and tokens.
//!
//! Prefixes, alphabets and lengths follow the rules of secret scanners, gitleaks' and TruffleHog's.
//! Most lengths are left open above, since issuers lengthen their tokens.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{Credential, words};

/// No token has fewer characters.
pub const MIN_TOKEN_BYTES: usize = 20;
pub const AWS_ID_SIGNS: &[&str] = &["AKIA", "ASIA", "ABIA", "ACCA", "A3T"];

struct Shape {
    kind: &'static str,
    /// The literals of the prefilter: every match holds one.
    signs: &'static [&'static str],
    /// No match is shorter. Checking this first means that `npm_config_registry_url` compiles no
    /// pattern.
    min_bytes: usize,
    /// The regex, which is searched for within a word. Its first group, if it has one, is the secret
    /// part. An alternative that can read far and then fail needs a shape of its own, or each match
    /// of the next would read that far again.
    pattern: &'static str,
}

const fn shape(
    kind: &'static str,
    signs: &'static [&'static str],
    min_bytes: usize,
    pattern: &'static str,
) -> Shape {
    Shape { kind, signs, min_bytes, pattern }
}

#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    // Clouds
    shape("aws", AWS_ID_SIGNS, 20, r"A(?:KIA|SIA|BIA|CCA|3T[A-Z0-9])[A-Z0-9]{16}\b"),
    shape("aws", &["ABSK"], 113, r"ABSK[A-Za-z0-9+/]{109,269}={0,2}\.?$"),
    shape("aws", &["bedrock-api-key-"], 56, r"bedrock-api-key-[A-Za-z0-9+/]{40,}=*"),
    // A session token is a record in base64, whose first field names where it was issued.
    shape("aws", &["b3JpZ2lu", "ZXIvYXdz", "oDYXdz"], 30,
        r"[A-Z][A-Za-z]o(?:[GJ]b3JpZ2lu|GZXIvYXdz|DYXdz)[A-Za-z0-9+/]{18,}=*"),
    shape("azure", &["7Q~", "8Q~"], 37, r"[\w~.-]{3}[78]Q~[\w~.-]{31,34}"),
    shape("azure", &["JQQJ9"], 84, r"[A-Za-z0-9]{52}JQQJ9[A-Za-z0-9]{27,}=*"),
    shape("azure", &["+ASt", "+ACD"], 88, r"[A-Za-z0-9+/]{76}\+A(?:St|CD)[A-Za-z0-9+/]{6}=="),
    shape("azure", &["Key="], 54, r"(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{43,}=*)"),
    shape("azure", &["Webhook/"], 80, r"[0-9a-f-]+/IncomingWebhook/([0-9a-f]{32}/[0-9a-f-]{36}(?:/[\w-]+)?)"),
    shape("google", &["AIza"], 39, r"(AIza[\w-]{35})(?:[.~]|$)"),
    shape("google", &["AQ."], 43, r"AQ\.[\w-]{40,}"),
    shape("google", &["ya29."], 45, r"ya29\.(?:[a-z]\.)?[\w-]{40,}"),
    shape("google", &["1//0"], 44, r"1//0[\w-]{40,}"),
    shape("google", &["GOCSPX-"], 35, r"GOCSPX-[\w-]{28,}"),
    shape("alibaba", &["LTAI"], 24, r"LTAI[A-Za-z0-9]{20}\.?$"),
    shape("digitalocean", &["_v1_"], 71, r"do[opr]_v1_[0-9a-f]{64}"),
    shape("heroku", &["HRKU-"], 65, r"HRKU-[\w-]{60,}"),
    // Code hosts
    shape("github", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 40, r"gh[pousr]_[A-Za-z0-9]{36,}"),
    shape("github", &["ghs_"], 40, r"ghs_\d+_[\w-]{10,}\.[\w-]+\.[\w-]+"),
    shape("github", &["github_pat_"], 93, r"github_pat_\w{82,}"),
    shape("gitlab", &["glpat-", "gldt-", "glrt-", "glrtr-", "glptt-", "glcbt-", "glft-", "glffct-",
        "glsoat-", "gloas-", "glagent-", "glimt-"], 25,
        r"gl(?:pat|dt|rtr?|ptt|cbt|ft|ffct|soat|oas|agent|imt)-[\w-]{20,}(?:(?:\.[0-9a-z]{2})?\.[0-9a-z]{9}\b)?"),
    shape("gitlab", &["GR1348941"], 29, r"GR1348941[\w-]{20,}"),
    shape("gitlab", &["_session="], 48, r"_gitlab_session=([0-9a-z]{32})\b"),
    shape("atlassian", &["ATATT3", "ATCTT3"], 150, r"AT[AC]TT3[\w+/=-]{144,}"),
    // Package registries
    shape("npm", &["npm_"], 40, r"npm_[A-Za-z0-9]{36}\b"),
    shape("pypi", &["pypi-AgE"], 70, r"pypi-AgE[\w-]{62,}"),
    shape("rubygems", &["rubygems_"], 57, r"rubygems_[0-9a-f]{48,}"),
    shape("crates-io", &["cio"], 35, r"cio[A-Za-z0-9]{32}$"),
    shape("nuget", &["oy2"], 46, r"oy2[a-z0-9]{43}\b"),
    shape("docker", &["dckr_"], 36, r"dckr_[po]at_[\w-]{27,}"),
    shape("artifactory", &["AKCp"], 73, r"AKCp[A-Za-z0-9]{69}\.?$"),
    shape("artifactory", &["cmVmd"], 64, r"cmVmd[A-Za-z0-9]{59}\.?$"),
    // Model providers
    shape("anthropic", &["sk-ant-"], 50, r"sk-ant-[a-z]+\d\d-[\w-]{40,}"),
    shape("openai", &["sk-"], 51, r"sk-(?:proj|svcacct|admin)-[\w-]{48,}|sk-[A-Za-z0-9]{48}\b"),
    // `T3BlbkFJ` is `OpenAI` in base64, which tells these keys from the name of a service.
    shape("openai", &["T3BlbkFJ"], 40, r"sk-(?:None|service)-[\w-]*T3BlbkFJ[\w-]{16,}"),
    shape("openrouter", &["sk-or-"], 73, r"sk-or-v\d-[0-9a-f]{64,}"),
    shape("deepseek", &["sk-"], 35, r"sk-[0-9a-f]{32}\b"),
    shape("cerebras", &["csk-"], 52, r"csk-[a-z0-9]{48}\b"),
    shape("groq", &["gsk_"], 56, r"gsk_[A-Za-z0-9]{52,}"),
    shape("huggingface", &["hf_"], 37, r"hf_[A-Za-z0-9]{34}\b"),
    shape("huggingface", &["api_org_"], 42, r"api_org_[A-Za-z0-9]{34}\b"),
    shape("nvidia", &["nvapi-"], 66, r"nvapi-[\w-]{60,}"),
    shape("perplexity", &["pplx-"], 53, r"pplx-[A-Za-z0-9]{48,}"),
    shape("replicate", &["r8_"], 40, r"r8_[A-Za-z0-9]{37}\b"),
    shape("together", &["tgp_v1_"], 50, r"tgp_v1_[\w-]{43,}"),
    shape("xai", &["xai-"], 74, r"xai-\w{70,}"),
    // Others
    shape("slack", &["xox", "xapp-"], 20,
        r"(?:xox[abeoprs]|xoxe\.xox[bp]|xapp)-\d+(?:-[A-Za-z0-9]+)*-[A-Za-z0-9]{8,}(?:-[A-Za-z0-9]+)*"),
    shape("slack", &["xoxa-", "xoxr-"], 29, r"xox[ar]-[A-Za-z0-9]{24,}"),
    shape("slack", &["slack.com/"], 50,
        r"hooks\.slack\.com/(?:services|workflows|triggers)/([TE][A-Z0-9]+/(?:[A-Z0-9]+/)+[A-Za-z0-9]{23,})"),
    shape("stripe", &["k_live_", "k_test_", "k_prod_"], 32, r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{24,}"),
    shape("stripe", &["whsec_"], 38, r"whsec_[A-Za-z0-9]{32,}"),
    shape("supabase", &["sb_secret_"], 41, r"sb_secret_[\w-]{22}_[\w-]{8,}"),
    shape("supabase", &["sbp_"], 44, r"sbp_[0-9a-f]{40}\b"),
    shape("sendgrid", &["SG."], 69, r"SG\.[\w-]{22}\.[\w-]{43,}"),
    shape("terraform", &[".atlasv1."], 83, r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}"),
    shape("vault", &["hvs.", "hvb.", "hvr."], 28, r"hv[sbr]\.(?:[\w-]{80,}|[A-Za-z0-9]{24}\b)"),
    shape("age", &["-KEY-"], 74, r"AGE-SECRET-KEY-(?:PQ-)?1[A-Z0-9]{58,}"),
    // A signed token has three segments and an encrypted one five. `eyJ` is `{"` in base64.
    shape("jwt", &["eyJ"], 30,
        r"eyJ[\w-]{12,}\.(?:[\w-]*\.[\w-]{8,}\.[\w-]+\.[\w-]{16,}|[\w-]*\.[\w-]{16,}|eyJ[\w-]{8,}(?:\.[\w-]+)?)"),
    // A token that was put through base64 again, which starts with `{"alg":` twice encoded.
    shape("jwt", &["ZXlKaGJHY2lPaU"], 80, r"ZXlKaGJHY2lPaU[A-Za-z0-9+/_-]{66,}=*"),
];

static COMPILED: [OnceLock<Option<Regex>>; SHAPES.len()] =
    [const { OnceLock::new() }; SHAPES.len()];

/// For each of a sign's first three bytes, a bit for each shape that has the byte there. Unlike a
/// searcher for many strings, it takes no time to build and is no slower for more shapes.
static SIGN_BYTES: [[u64; 256]; 3] = {
    let mut table = [[0; 256]; 3];
    let mut shape = 0;
    while shape < SHAPES.len() {
        let mut sign = 0;
        while sign < SHAPES[shape].signs.len() {
            let bytes = SHAPES[shape].signs[sign].as_bytes();
            table[0][bytes[0] as usize] |= 1 << shape;
            table[1][bytes[1] as usize] |= 1 << shape;
            table[2][bytes[2] as usize] |= 1 << shape;
            sign += 1;
        }
        shape += 1;
    }
    table
};

/// Adds the tokens in one `word` of `text`.
pub fn find(text: &str, word: Range<usize>, found: &mut Vec<Credential>) {
    let mut suspects = 0;
    for three in text.as_bytes()[word.clone()].windows(3) {
        suspects |= SIGN_BYTES[0][usize::from(three[0])]
            & SIGN_BYTES[1][usize::from(three[1])]
            & SIGN_BYTES[2][usize::from(three[2])];
    }
    while suspects != 0 {
        find_shape(suspects.trailing_zeros() as usize, text, word.clone(), found);
        suspects &= suspects - 1;
    }
}

fn find_shape(index: usize, text: &str, word: Range<usize>, found: &mut Vec<Credential>) {
    let (shape, letters) = (&SHAPES[index], &text[word.clone()]);
    if letters.len() < shape.min_bytes || !shape.signs.iter().any(|sign| letters.contains(sign)) {
        return;
    }
    let Some(regex) = regex(index) else { return };
    for groups in regex.captures_iter(letters.as_bytes()) {
        let whole = groups.get_match();
        let before = &text.as_bytes()[..word.start + whole.start()];
        if !words::continues_a_name(before) && !is_constant(before, whole.as_bytes()) {
            let secret = groups.get(1).unwrap_or(whole);
            let range = word.start + secret.start()..word.start + secret.end();
            found.push(Credential { range, kind: shape.kind });
        }
    }
}

fn regex(index: usize) -> Option<&'static Regex> {
    COMPILED[index]
        .get_or_init(|| RegexBuilder::new(SHAPES[index].pattern).unicode(false).build().ok())
        .as_ref()
}

/// Whether `token` ends a constant's name: `REGION_ASIAPACIFICNORTHEAST` ends like an AWS key.
fn is_constant(before: &[u8], token: &[u8]) -> bool {
    before.ends_with(b"_") && token.iter().all(u8::is_ascii_uppercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_fits_the_search_for_words() {
        for (index, shape) in SHAPES.iter().enumerate() {
            assert!(
                regex(index).is_some() && shape.min_bytes >= MIN_TOKEN_BYTES,
                "{}",
                shape.pattern
            );
        }
    }
}
