//! The packer grants room to lines of one or more documents, in the order in which they are offered,
//! until it runs out. Its portions are the one record of what is shown, and the renderer the one
//! judge of size.

use std::collections::HashMap;

use super::portion::Portion;
use crate::base::lines::Runs;
use crate::load::Document;
use crate::rank::Purpose;
use crate::render::{Block, Renderer};

/// A gap that hides less than this, or than one part in this many of the room, saves too little for
/// the doubt that it raises.
const MIN_GAP_BYTES: u64 = 160;
const GAP_OF_ROOM: u64 = 40;

/// Documents are known by their candidates' indices.
pub struct Packer {
    renderer: Renderer,
    room: u64,
    /// An estimate, since sizes in tokens do not add up exactly.
    left: u64,
    portions: HashMap<usize, Portion>,
    /// The document of each grant, in order.
    granted: Vec<usize>,
}

impl Packer {
    pub fn new(renderer: Renderer, room: u64) -> Self {
        Self { renderer, room, left: room, portions: HashMap::new(), granted: Vec::new() }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn has(&self, index: usize) -> bool {
        self.portions.contains_key(&index)
    }

    pub fn add(&mut self, index: usize, document: Document) {
        self.portions.insert(index, Portion::new(self.renderer, document));
    }

    pub fn add_portion(&mut self, index: usize, portion: Portion) {
        self.portions.insert(index, portion);
    }

    /// Grants `lines` of a document that has been added, and says whether they fitted.
    pub fn take(&mut self, index: usize, lines: &Runs, purpose: Purpose) -> bool {
        let portion = self.portions.get_mut(&index);
        let Some(cost) = portion.and_then(|it| it.grant(lines, purpose, self.left)) else {
            return false;
        };
        self.left -= cost;
        self.granted.push(index);
        true
    }

    /// `lines`, with what little stands between them and the lines that are granted already.
    pub fn bridged(&self, index: usize, lines: &Runs, purpose: Purpose) -> Runs {
        let most = MIN_GAP_BYTES.min(self.renderer.unit.in_bytes(self.room) / GAP_OF_ROOM);
        let portion = self.portions.get(&index).filter(|_| purpose == Purpose::Content);
        portion.map_or_else(|| lines.clone(), |it| it.bridged(lines, most as usize))
    }

    /// What those of `lines` that are not granted would add.
    pub fn size_of_new(&self, index: usize, lines: &Runs) -> u64 {
        self.portions.get(&index).map_or(0, |it| it.size_of_new(lines))
    }

    /// Whether any of `lines` that says something has not been granted.
    pub fn lacks(&self, index: usize, lines: &Runs) -> bool {
        self.portions.get(&index).map_or(!lines.is_empty(), |it| it.lacks_any_of(lines))
    }

    /// The blocks, less the latest grants if they prove larger than the room. Each round takes back
    /// twice as many grants as the last, so that few blocks are written again.
    pub fn finish(&mut self) -> HashMap<usize, Block> {
        let blocks = self.portions.iter().filter_map(|(&index, it)| Some((index, it.block()?)));
        let mut blocks: HashMap<_, _> = blocks.collect();
        let mut count = 1;
        while blocks.values().map(|block| self.renderer.size(block)).sum::<u64>() > self.room {
            let mut revoked = self.granted.split_off(self.granted.len().saturating_sub(count));
            revoked.sort_unstable();
            for of_one in revoked.chunk_by(|a, b| a == b) {
                let Some(portion) = self.portions.get_mut(&of_one[0]) else { continue };
                portion.revoke(of_one.len());
                blocks.remove(&of_one[0]);
                blocks.extend(portion.block().map(|block| (of_one[0], block)));
            }
            count *= 2;
        }
        blocks
    }
}
