//! Vetting is the last look at a source's text: credentials come out, or earn a warning.

use super::Text;
use crate::decode::Decoded;
use crate::settings::Settings;
use crate::source::{Kind, Origin, Subject, Tier};
use crate::warning::Caution;
use crate::{filter, redact};

pub fn vet(decoded: Decoded, subject: &Subject, origin: &Origin, settings: &Settings) -> Text {
    let mut text = Text { content: decoded.text, ..Text::default() };
    if let Origin::Page(page) = origin {
        text.cautions.extend(decoded.loss.map(Caution::UndecodablePage));
        text.remarks.extend(page.remark.clone());
    } else {
        text.cautions.extend(decoded.loss.map(Caution::Undecodable));
    }
    let is_named = subject.tier == Tier::Named && subject.kind != Kind::Stdin;
    let credentials = if settings.redacts { redact::find(&text.content) } else { Vec::new() };
    let mut kinds: Vec<&str> = credentials.iter().map(|credential| credential.kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.is_empty() {
        let is_secret =
            is_named && origin.place().is_some_and(|place| filter::is_secret_path(place.path()));
        text.cautions.extend(is_secret.then_some(Caution::SecretName));
    } else if is_named && !settings.is_untrusted {
        // The user's own choice.
        text.cautions.push(Caution::Credentials(kinds));
    } else {
        text.content = redact::apply(&text.content, &credentials);
        text.cautions.push(Caution::Redacted(kinds));
    }
    text
}
