//! The budget's rules for `text` and `json`, as arithmetic on sizes.
//!
//! 1. No source takes more than half ([`most_for_one`]).
//! 2. While the total is over, derived sources are dropped from the last one backward.
//! 3. If named sources alone are still over, the largest are cut to an equal share. One is
//!    dropped, from the last, only if a share could not hold it even when cut to nothing.

use crate::base::bisect::largest_fitting;

/// What a named source asks of the budget.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub size: u64,
    /// Its size when cut down to its tags and the note about the cut.
    pub least: u64,
}

/// How many sources of each tier go in, counted from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kept {
    pub named: usize,
    pub derived: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Allotment {
    pub kept: Kept,
    /// The size that larger named sources are cut to.
    pub share: u64,
}

pub fn most_for_one(budget: u64) -> u64 {
    budget / 2
}

/// The reverse of [`most_for_one`].
pub fn least_budget_for(size: u64) -> u64 {
    size * 2
}

/// What `--fit` keeps for derived sources that need it.
pub fn derived_quarter(budget: u64) -> u64 {
    budget / 4
}

/// A budget that leaves `size` beside its [`derived_quarter`].
pub fn with_derived_quarter(size: u64) -> u64 {
    size + size.div_ceil(3)
}

/// Applies rules 2 and 3 to sources that already obey rule 1. `note` is the size of the
/// `<omitted>` note if these are kept and it gives this many names.
pub fn allot(
    budget: u64,
    named: &[Demand],
    derived: &[u64],
    note: impl Fn(Kept, usize) -> u64,
) -> Allotment {
    let named_total: u64 = named.iter().map(|demand| demand.size).sum();
    // Derived sources give way to the note's first name, unless even all of them cannot make room.
    for names in [1, 0] {
        let mut total = named_total + derived.iter().sum::<u64>();
        for count in (0..=derived.len()).rev() {
            let kept = Kept { named: named.len(), derived: count };
            let is_something = named.len() + count > 0;
            if is_something && total <= budget && total + note(kept, names) <= budget {
                return Allotment { kept, share: budget };
            }
            total -= derived[..count].last().unwrap_or(&0);
        }
    }
    let fullest = largest_fitting(named.len(), |count| {
        let kept = Kept { named: count, derived: 0 };
        let share = equal_share(&named[..count], budget.checked_sub(note(kept, 0))?);
        let holds_all = named[..count].iter().all(|demand| demand.least.min(demand.size) <= share);
        holds_all.then_some(Allotment { kept, share })
    });
    fullest.unwrap_or(Allotment { kept: Kept { named: 0, derived: 0 }, share: 0 })
}

/// The largest size such that, with everything larger cut to it, `demands` fit in `room`.
fn equal_share(demands: &[Demand], mut room: u64) -> u64 {
    let mut sizes: Vec<u64> = demands.iter().map(|demand| demand.size).collect();
    sizes.sort_unstable();
    for (size, sharing) in sizes.iter().zip((1..=sizes.len() as u64).rev()) {
        if *size > room / sharing {
            return room / sharing;
        }
        room -= size;
    }
    u64::MAX
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A note costs 20 once anything is dropped, and 30 more for a name.
    fn allotted(named: &[u64], derived: &[u64]) -> (usize, usize, u64) {
        let demands: Vec<_> = named.iter().map(|&size| Demand { size, least: 200 }).collect();
        let all = Kept { named: named.len(), derived: derived.len() };
        let note = |kept, names| if kept == all { 0 } else { 20 + 30 * names as u64 };
        let Allotment { kept, share } = allot(1000, &demands, derived, note);
        (kept.named, kept.derived, share)
    }

    #[test]
    fn what_fits_exactly_goes_in_whole() {
        assert_eq!(allotted(&[500], &[250, 250]), (1, 2, 1000));
    }

    #[test]
    fn derived_sources_go_from_the_end_even_if_a_later_one_would_fit() {
        assert_eq!(allotted(&[500], &[300, 300, 10]), (1, 1, 1000));
    }

    #[test]
    fn only_a_derived_source_gives_way_to_the_first_name() {
        assert_eq!(allotted(&[500], &[400, 70, 100]), (1, 1, 1000));
        assert_eq!(allotted(&[500, 470], &[100]), (2, 0, 1000));
    }

    #[test]
    fn the_largest_named_sources_share_what_the_small_leave() {
        assert_eq!(allotted(&[500, 100, 500, 400], &[]), (4, 0, 300));
        assert_eq!(allotted(&[500, 500], &[10]), (2, 0, 490));
    }

    #[test]
    fn a_named_source_is_dropped_only_when_no_share_holds_it() {
        assert_eq!(allotted(&[500; 5], &[]), (5, 0, 200));
        assert_eq!(allotted(&[500; 6], &[]), (4, 0, 245));
    }
}
