//! Vetting is the last look at a source's text: credentials come out, or earn a warning.

use std::io;

use super::window::Window;
use super::{Loader, Text};
use crate::access::filter;
use crate::base::decode::Decoded;
use crate::model::candidate::{Kind, Origin, Tier};
use crate::model::outcome::Remark;
use crate::model::warning::Caution;
use crate::text::redact;

/// More than the longest private key.
const LEAD_BYTES: u64 = 64 << 10;
/// More than the longest token.
const TRAIL_BYTES: u64 = 1024;

/// The text on either side of what goes in. Without it, asking for the lines after a private
/// key's BEGIN marker would get them unredacted, as would a token that the file cap splits.
#[derive(Default)]
pub struct Surroundings {
    lead: String,
    trail: String,
}

impl Loader<'_> {
    /// What surrounds the first `shown` bytes of `window`.
    pub(super) fn surroundings(&self, window: &mut Window, shown: u64) -> io::Result<Surroundings> {
        if !self.settings.redacts {
            return Ok(Surroundings::default());
        }
        Ok(Surroundings {
            lead: window.lead(LEAD_BYTES)?,
            trail: window.trail(shown, TRAIL_BYTES)?,
        })
    }

    pub(super) fn vet(
        &self,
        Decoded { text: content, loss }: Decoded,
        around: &Surroundings,
    ) -> Text {
        let mut text = Text { content, ..Text::default() };
        if let Origin::Page(page) = self.origin {
            text.cautions.extend(loss.map(Caution::UndecodablePage));
            text.remarks.extend(page.remark.clone());
        } else {
            text.cautions.extend(loss.map(Caution::Undecodable));
        }
        let has_lone_returns =
            !text.content.contains('\n') && text.content.trim_end().contains('\r');
        text.cautions.extend(has_lone_returns.then_some(Caution::CarriageReturns));
        text.remarks.extend(self.origin.lines().map(Remark::Lines));
        let caution = self.guard_secrets(&mut text.content, around);
        text.cautions.extend(caution);
        text
    }

    fn guard_secrets(
        &self,
        content: &mut String,
        Surroundings { lead, trail }: &Surroundings,
    ) -> Option<Caution> {
        let is_named = self.subject.tier == Tier::Named && self.subject.kind != Kind::Stdin;
        let credentials = if self.settings.redacts {
            redact::find_between(lead, content, trail)
        } else {
            Vec::new()
        };
        let mut kinds: Vec<&str> = credentials.iter().map(|credential| credential.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        if kinds.is_empty() {
            let is_secret = is_named
                && filter::is_secret_path(self.jail.root().path(), self.origin.place()?.path());
            is_secret.then_some(Caution::SecretName)
        } else if is_named && !self.settings.is_untrusted {
            // It is the user's own choice.
            Some(Caution::Credentials(kinds))
        } else {
            *content = redact::apply(content, &credentials);
            Some(Caution::Redacted(kinds))
        }
    }
}
