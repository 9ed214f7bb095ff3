//! Loading candidates in order on several threads, without opening many that cannot go in.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::parallel;

/// With less room than this, files are read one by one, so that none is opened in vain.
const MARGIN: u64 = 1_000_000;
/// Results wait until their batch is done, so this bounds their memory.
const MAX_BATCH_FILES: usize = 4096;

/// Calls `load` with each index of `waiting` and the room that is left, and hands the results to
/// `take` in order. `take` returns the room that is then left, or `None` to stop. `cost` tells
/// about how much room a result will take.
pub fn in_order<R: Send>(
    mut waiting: &[usize],
    mut room: u64,
    load: impl Fn(usize, u64) -> R + Sync,
    cost: impl Fn(&R) -> u64 + Sync,
    mut take: impl FnMut(usize, R, u64) -> Option<u64>,
) {
    while !waiting.is_empty() {
        let taken = AtomicU64::new(MARGIN);
        let results = parallel::map_until(
            &waiting[..waiting.len().min(MAX_BATCH_FILES)],
            |&index| load(index, room),
            |result| {
                let cost = cost(result);
                cost > 0 && taken.fetch_add(cost, Relaxed) + cost > room
            },
        );
        let batch;
        (batch, waiting) = waiting.split_at(results.len());
        for (&index, result) in batch.iter().zip(results) {
            let Some(left) = take(index, result, room) else { return };
            room = left;
        }
    }
}
