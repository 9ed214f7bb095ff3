//! Finding how much of something fits, when each try is costly.

/// What `attempt` gives for the largest amount up to `most` that it accepts. If it is not quite
/// monotonic, the result is still one that it gave.
pub fn largest_fitting<T>(most: usize, attempt: impl Fn(usize) -> Option<T>) -> Option<T> {
    if let Some(all) = attempt(most) {
        return Some(all);
    }
    let (mut best, mut untried) = (None, 0..most);
    while !untried.is_empty() {
        let amount = untried.start.midpoint(untried.end);
        match attempt(amount) {
            Some(result) => (best, untried.start) = (Some(result), amount + 1),
            None => untried.end = amount,
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_edge() {
        for edge in [0, 1, 57, 100] {
            assert_eq!(largest_fitting(100, |n| (n <= edge).then_some(n)), Some(edge));
        }
        assert_eq!(largest_fitting(100, |_| None::<usize>), None);
    }
}
