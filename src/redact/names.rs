//! What the name of a setting says about its value.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::base::words;

/// How firmly a name says that its value is a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A person may have chosen the value, so it can look like anything.
    Password,
    /// A machine issued the value. One that reads as a name is a lexer's token or the like.
    Token,
    /// The name is a plural. It may list credentials, but as often their names or a text's tokens.
    Several,
    /// The name only touches on the subject, as `TOKEN_STAGING` and `token_format` both do.
    Hint,
}

const PASSWORD_ENDINGS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "requirepass",
    "keypass",
    "storepass",
];
/// Some endings in `secret` are here, since in Kubernetes and Helm their value often names a Secret.
const TOKEN_ENDINGS: &[&str] = &[
    "token",
    "apikey",
    "authkey",
    "privatekey",
    "secretkey",
    "secretkeybase",
    "secretaccesskey",
    "encryptionkey",
    "masterkey",
    "pullsecret",
    "tlssecret",
    "passwordsecret",
];
const HINTS: &[&str] = &[
    "password",
    "passwd",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "accountkey",
    "signingkey",
    "authorization",
    "credential",
];
/// A token with one of these endings numbers a page or a request, or identifies a .NET assembly.
const HARMLESS_ENDINGS: &[&str] =
    &["nexttoken", "pagetoken", "continuationtoken", "requesttoken", "publickeytoken"];
/// `forgotPassword` is a route, or a label to translate.
const ACTIONS: &[&str] = &["change", "confirm", "enter", "forgot", "hide", "reset", "show"];
const ENVIRONMENTS: &[&str] = &["dev", "local", "prod", "production", "staging", "test"];
/// A name that ends in one of these words says where a credential is, or what is known of it.
const POINTERS: &[&str] = &[
    "address", "arn", "checksum", "class", "contract", "digest", "dir", "endpoint", "file", "id",
    "ids", "name", "path", "ref", "sha", "type", "uri", "url", "version",
];

impl Role {
    pub fn of(name: &str) -> Option<Self> {
        next_stem(name)?;
        let letters: String = name
            .chars()
            .filter(char::is_ascii_alphabetic)
            .map(|c| c.to_ascii_lowercase())
            .collect();
        let last_word = words::split(name.trim_end_matches(|c: char| !c.is_ascii_alphabetic()));
        let last_word = last_word.last().map(|word| word.to_ascii_lowercase()).unwrap_or_default();
        let letters = if ENVIRONMENTS.contains(&last_word.as_str()) {
            letters.strip_suffix(&last_word).unwrap_or(&letters)
        } else {
            &letters
        };
        let ends_with_any = |endings: &[&str]| endings.iter().any(|end| letters.ends_with(end));
        let is_singular =
            |one: &str| PASSWORD_ENDINGS.iter().chain(TOKEN_ENDINGS).any(|end| one.ends_with(end));
        let names_a_secret =
            letters == "secret" || (letters.contains("existing") && letters.ends_with("secret"));
        if ends_with_any(HARMLESS_ENDINGS) || POINTERS.contains(&last_word.as_str()) {
            None
        } else if names_a_secret || ends_with_any(TOKEN_ENDINGS) {
            Some(Self::Token)
        } else if ends_with_any(PASSWORD_ENDINGS) {
            let is_action = letters.strip_suffix("password").is_some_and(|a| ACTIONS.contains(&a));
            Some(if is_action { Self::Hint } else { Self::Password })
        } else if last_word == "pass" || last_word == "pw" {
            Some(Self::Token)
        } else if letters.strip_suffix('s').is_some_and(is_singular) {
            Some(Self::Several)
        } else if last_word == "auth" || HINTS.iter().any(|hint| letters.contains(hint)) {
            Some(Self::Hint)
        } else {
            None
        }
    }

    /// The kind that a credential in this role is redacted as.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Token | Self::Several | Self::Hint => "secret",
        }
    }
}

/// The offset of the first piece of `text` that may belong to a name with a role. Nearly every line
/// and every key has none, and needs no closer look.
pub fn next_stem(text: &str) -> Option<usize> {
    // Both cases are spelled out, since only an exact search uses vector instructions.
    const STEMS: &str = "pas Pas PAS ecret ECRET oken OKEN key Key KEY auth Auth AUTH redential \
        REDENTIAL pw Pw PW";
    static SEARCHER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(STEMS.split(' ')).ok()
    });
    Some(SEARCHER.as_ref()?.find(text)?.start())
}
