//! Completion: the references that start like a word. It offers what a listing would show, and
//! whatever goes wrong, it offers less rather than complaining.

use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use crate::access::filter::{self, Filter, Judged, SkipReason};
use crate::access::jail::{EntryKind, Jail, JailedPath, Lookup, Opened};
use crate::base::decode::SIGNATURE_BYTES;
use crate::formats::{convert, html, saved_page};
use crate::prompt::part::{PartIndex, PartSource};
use crate::prompt::scan;
use crate::redact;

/// A larger document would keep the shell waiting.
const MAX_CONVERTED_BYTES: u64 = 16 << 20;

pub struct Completer<'a> {
    pub jail: &'a Jail,
    pub filter: &'a Filter<'a>,
    pub encoding: &'static Encoding,
}

impl Completer<'_> {
    /// They come from the first base that has any, in order.
    pub fn complete(&self, word: &str) -> Vec<String> {
        let Some(typed) = word.strip_prefix('@').filter(|typed| !typed.starts_with('~')) else {
            return Vec::new();
        };
        let typed = typed.replace("\\ ", " ");
        for base in self.jail.bases() {
            let mut targets = self.entries(&base.path, &typed).unwrap_or_default();
            targets.extend(self.parts(&base.path, &typed).unwrap_or_default());
            targets.sort_unstable();
            targets.dedup();
            if !targets.is_empty() {
                return targets.iter().filter_map(|target| scan::bare_reference(target)).collect();
            }
        }
        Vec::new()
    }

    fn entries(&self, base: &Path, typed: &str) -> Option<Vec<String>> {
        let (written, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
        let directory = self.allowed(base, written, EntryKind::Directory)?;
        let (listed, mut targets) = (self.filter.list(&directory).ok()?, Vec::new());
        for entry in &Result::as_ref(&listed).ok()?.entries {
            if let Some(name) = entry.place.path().file_name().and_then(|name| name.to_str())
                && name.starts_with(start)
                && let Some(kind) = self.listed_kind(&directory, entry)
            {
                let slash = if kind == EntryKind::Directory { "/" } else { "" };
                targets.push(format!("{written}{name}{slash}"));
            }
        }
        Some(targets)
    }

    /// What an entry is, or links to, unless a listing would leave it out.
    fn listed_kind(&self, directory: &JailedPath, entry: &Judged) -> Option<EntryKind> {
        let (mut kind, mut skip) = (entry.kind, entry.skip);
        if kind == EntryKind::Symlink && skip.is_none() {
            let Lookup::Found(target) = self.jail.locate(directory.path(), entry.place.path())
            else {
                return None;
            };
            (kind, skip) = (target.kind, self.filter.judge_from(directory, &target).ok()?);
        }
        let is_listed = matches!(kind, EntryKind::File | EntryKind::Directory)
            && matches!(skip, None | Some(SkipReason::LockFile));
        Some(kind).filter(|_| is_listed)
    }

    fn parts(&self, base: &Path, typed: &str) -> Option<Vec<String>> {
        let (written, start) = typed.rsplit_once('#')?;
        let file = self.allowed(base, written, EntryKind::File)?;
        if filter::is_secret_path(self.jail.root().path(), file.path()) {
            return None;
        }
        let names = self.part_names(&file, start)?.into_iter();
        Some(
            names
                .filter(|name| name.starts_with(start))
                .map(|name| format!("{written}#{name}"))
                .collect(),
        )
    }

    fn part_names(&self, file: &JailedPath, start: &str) -> Option<Vec<String>> {
        let is_notebook = convert::is_notebook_name(file.path());
        let head = &mut [0; SIGNATURE_BYTES];
        let is_document = self.jail.peek(file, head).is_ok_and(convert::may_be_convertible);
        let Opened { file: reader, size } = self.jail.open(file).ok()?;
        let path = &file.slashed();
        let is_page = saved_page::is_saved_page(path);
        if !is_notebook && !is_document && !is_page {
            let source = &mut PartSource { reader, size, path, fallback: self.encoding };
            return PartIndex::default().names(start, source).ok();
        }
        if size > MAX_CONVERTED_BYTES {
            return None;
        }
        let mut bytes = Vec::new();
        reader.take(size).read_to_end(&mut bytes).ok()?;
        if is_page && !is_document {
            let mut names = html::fragments(&saved_page::decode(bytes, self.encoding).ok()?.text);
            names.push(saved_page::TEXT.into());
            return Some(redact::harmless(names));
        }
        Some(redact::harmless(convert::convert(&bytes, is_notebook).ok()??.part_names()))
    }

    /// What `written` names, if that is of this `kind` and may be named.
    fn allowed(&self, base: &Path, written: &str, kind: EntryKind) -> Option<JailedPath> {
        let Lookup::Found(found) = self.jail.locate(base, Path::new(written)) else { return None };
        let is_allowed = found.kind == kind && matches!(self.filter.judge_named(&found), Ok(None));
        Some(found.place).filter(|_| is_allowed)
    }
}
