//! Work on several threads whose results come back in the order of the items, so that the
//! output never depends on timing.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

/// Starting a thread costs about as much as reading this many small files.
const WORTH_A_THREAD: usize = 24;
/// Past this, the file system's locks gain less than the threads cost.
const MAX_THREADS: usize = 8;

pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    match items.len() {
        ..WORTH_A_THREAD => items.iter().map(work).collect(),
        _ => on_threads(cores(), items, work, |_| false),
    }
}

/// [`map`] for work that is worth a thread even on two items, such as parsing a file.
pub fn map_each<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    on_threads(cores(), items, work, |_| false)
}

/// Maps a leading run of `items`: no item is begun once `is_enough` has said yes to a result.
pub fn map_until<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    is_enough: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let alone = if items.len() < 2 * WORTH_A_THREAD { items.len() } else { WORTH_A_THREAD };
    let mut results = Vec::new();
    for item in &items[..alone] {
        results.push(work(item));
        if results.last().is_some_and(&is_enough) {
            return results;
        }
    }
    if alone < items.len() {
        results.extend(on_threads(cores(), &items[alone..], work, is_enough));
    }
    results
}

/// [`map_until`] on a given number of threads, this one included.
pub fn on_threads<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    is_enough: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    let finished = Mutex::new(Vec::new());
    let worker = || {
        let mut mine = Vec::new();
        while !stop.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            let Some(result) = items.get(index).map(&work) else { break };
            if is_enough(&result) {
                stop.store(true, Relaxed);
            }
            mine.push((index, result));
        }
        finished.lock().unwrap_or_else(PoisonError::into_inner).append(&mut mine);
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    let mut finished = finished.into_inner().unwrap_or_else(PoisonError::into_inner);
    finished.sort_by_key(|(index, _)| *index);
    finished.into_iter().map(|(_, result)| result).collect()
}

fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, |n| n.get().min(MAX_THREADS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_on_any_number_of_threads() {
        let items: Vec<u32> = (0..5000).collect();
        for threads in [1, 2, 7] {
            assert_eq!(on_threads(threads, &items, |&n| n, |_| false), items);
        }
    }

    #[test]
    fn stopping_leaves_an_unbroken_run() {
        let items: Vec<u32> = (0..5000).collect();
        assert_eq!(map_until(&items, |&n| n, |&n| n == 3), [0, 1, 2, 3]);
        let run = map_until(&items, |&n| n, |&n| n >= 900);
        assert!((901..=900 + MAX_THREADS).contains(&run.len()), "{}", run.len());
        assert_eq!(run, items[..run.len()]);
    }
}
