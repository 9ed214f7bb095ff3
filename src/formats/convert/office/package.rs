//! A package is the archive of an Office file, with a limit on what is taken out of it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::FIRST_NAME_OFFSET;
use super::xml::{Tree, Visitor};
use crate::formats::convert::{Allowance, ConvertError, MAX_UNPACKED_BYTES};

const BROKEN_ENTRY: ConvertError = ConvertError::Damaged("a piece of it does not unpack");
/// Opening an entry takes time even if it is empty, and one entry can be asked for many times.
const COST_OF_OPENING: u64 = 2 << 10;

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index of each entry by its name in lower case, as a package ignores case.
    indices: BTreeMap<String, usize>,
    /// What may yet be unpacked, or be repeated from what was.
    pub(super) allowance: Allowance,
    /// Whether something was lost without an error. See [`Self::take_damage`].
    is_damaged: bool,
}

/// The entries that one entry refers to, by the ids that it knows them by.
#[derive(Default)]
pub struct Relationships(BTreeMap<String, Relationship>);

struct Relationship {
    kind: String,
    entry: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ConvertError> {
        let archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| ConvertError::Damaged("its end is missing or broken"))?;
        let (mut indices, mut is_damaged) = (BTreeMap::new(), false);
        for (index, name) in archive.file_names().enumerate() {
            if let Ok(name) = name {
                indices.insert(key(&name), index);
            }
            // No checksum covers a name, but each is stored twice.
            is_damaged |= !archive.by_index_data(index).is_ok_and(|entry| {
                let start = (entry.header_start() as usize).saturating_add(FIRST_NAME_OFFSET);
                bytes.get(start..).is_some_and(|name| name.starts_with(entry.name_raw()))
            });
        }
        Ok(Self { archive, indices, allowance: Allowance(MAX_UNPACKED_BYTES), is_damaged })
    }

    /// Whether an entry that a document can do without was lost since the last call.
    pub fn take_damage(&mut self) -> bool {
        std::mem::take(&mut self.is_damaged)
    }

    /// The sizes that entries declare can be trusted: the library fails a read that passes one.
    pub fn check_unpacked_size(&self) -> Result<(), ConvertError> {
        let mut allowance = Allowance(MAX_UNPACKED_BYTES);
        for index in 0..self.archive.len() {
            allowance.spend(self.archive.by_index_data(index).or(Err(BROKEN_ENTRY))?.size())?;
        }
        Ok(())
    }

    pub fn xml(&mut self, name: &str) -> Result<Tree, ConvertError> {
        Tree::parse(&self.text(name)?)
    }

    /// See [`Tree::stream`]. The entry's checksum is verified before the first visit.
    pub fn stream_xml(
        &mut self,
        name: &str,
        record: &str,
        visit: Visitor,
    ) -> Result<Tree, ConvertError> {
        Tree::stream(&self.text(name)?, record, visit)
    }

    /// An entry that a document can do without, such as its styles or a chart. The tree is empty
    /// if there is no `name`, or if the entry is damaged, which [`Self::take_damage`] then tells.
    pub fn optional_xml(&mut self, name: Option<&str>) -> Result<Tree, ConvertError> {
        match name.map(|name| self.xml(name)) {
            Some(Err(ConvertError::Damaged(_))) => self.is_damaged = true,
            Some(result) => return result,
            None => {}
        }
        Tree::parse("<none/>")
    }

    /// The index of the entry `name`.
    fn find(&mut self, name: &str) -> Result<Option<usize>, ConvertError> {
        self.allowance.spend(COST_OF_OPENING + name.len() as u64)?;
        Ok(self.indices.get(&key(name)).copied())
    }

    fn text(&mut self, name: &str) -> Result<String, ConvertError> {
        let index = self.find(name)?.ok_or(ConvertError::Damaged("a piece of it is missing"))?;
        let mut entry = self.archive.by_index(index).or(Err(BROKEN_ENTRY))?;
        self.allowance.spend(entry.size())?;
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).or(Err(BROKEN_ENTRY))?;
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned()))
    }

    /// The relationships of the entry `name`, or for the empty name, of the package. One to
    /// anything outside the package is left out.
    pub fn relationships(&mut self, name: &str) -> Result<Relationships, ConvertError> {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let (list, mut relationships) =
            (format!("{folder}/_rels/{file}.rels"), Relationships::default());
        if self.find(&list)?.is_none() {
            return Ok(relationships);
        }
        let tree = self.xml(&list)?;
        for element in tree.root().children() {
            if let [Some(id), Some(kind), Some(target)] =
                ["Id", "Type", "Target"].map(|name| element.attribute(name))
                && element.attribute("TargetMode") != Some("External")
            {
                let kind = kind.rsplit('/').next().unwrap_or(kind).into();
                let entry = resolve(folder, target);
                relationships.0.insert(id.into(), Relationship { kind, entry });
            }
        }
        Ok(relationships)
    }
}

impl Relationships {
    pub fn with_id(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|found| found.entry.as_str())
    }

    pub fn of_kind(&self, kind: &str) -> Option<&str> {
        self.0.values().find(|found| found.kind == kind).map(|found| found.entry.as_str())
    }
}

fn key(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy();
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

fn resolve(folder: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(target.split('/')) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
