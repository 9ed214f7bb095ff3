//! A parser may panic on a damaged file. That costs the file, or one page of it, and prints
//! nothing.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[cfg(panic = "abort")]
compile_error!("with `panic = \"abort\"`, one damaged document would end the run");

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// The result of `work`, or `None` if it panicked, after which the caller must not trust what
/// `work` was changing. A panic elsewhere, even at the same moment, is reported as usual.
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CONTAINED.get() {
                report(info);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    result.ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_thread_at_work_is_silent_and_only_meanwhile() {
        let seen = contain(|| {
            assert_eq!(contain(|| -> u8 { panic!("a damaged page") }), None);
            (IS_CONTAINED.get(), std::thread::spawn(|| IS_CONTAINED.get()).join().unwrap())
        });
        assert_eq!((seen, IS_CONTAINED.get()), (Some((true, false)), false));
    }
}
