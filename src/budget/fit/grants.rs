//! Granting room to excerpts of one or more documents, in order, until it runs out.

use std::collections::HashMap;

use super::portion::Portion;
use crate::base::lines::Runs;
use crate::load::Document;
use crate::rank::Purpose;
use crate::render::{Block, Renderer};

/// Documents are known by their candidates' indices.
pub struct Grants {
    renderer: Renderer,
    room: u64,
    /// An estimate, since sizes in tokens do not add up exactly.
    left: u64,
    portions: HashMap<usize, Portion>,
    /// The document of each grant, in order.
    granted: Vec<usize>,
}

impl Grants {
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

    pub fn portion(&self, index: usize) -> Option<&Portion> {
        self.portions.get(&index)
    }

    /// Grants `lines` of a document that has been added, if they fit.
    pub fn grant(&mut self, index: usize, lines: &Runs, purpose: Purpose) {
        if let Some(portion) = self.portions.get_mut(&index)
            && let Some(cost) = portion.grant(lines, purpose, self.left)
        {
            self.left -= cost;
            self.granted.push(index);
        }
    }

    /// The blocks, less the latest grants if they prove larger than the room. Each round takes back
    /// twice as many grants as the last, so that few blocks are written again.
    pub fn trim_to_fit(&mut self) -> HashMap<usize, Block> {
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
