//! Softmax regression. In each choice, a rival's chance is the softmax of its score, and the right
//! rivals share the target equally, which keeps the loss convex.

use refinject::internals::fitting::Rival;

/// The variance of a normal prior around zero, which keeps a rare signal's weight finite.
const PRIOR_VARIANCE: f64 = 9.0;
const MAX_STEPS: usize = 2000;
/// The fit has converged when the gradient is shorter than this, for each choice.
const MIN_GRADIENT: f64 = 1e-4;

/// Gradient descent, with a step that is halved until the objective falls enough. It starts from
/// zero, so that the held-out half owes nothing to the current weights.
pub fn fit(choices: &[&[Rival]], signal_count: usize) -> Vec<f64> {
    let (mut weights, mut step) = (vec![0.0; signal_count], 1.0);
    let (mut value, mut gradient) = objective(choices, &weights);
    for _ in 0..MAX_STEPS {
        let steepness: f64 = gradient.iter().map(|slope| slope * slope).sum();
        if steepness.sqrt() < MIN_GRADIENT * choices.len() as f64 {
            break;
        }
        let moved = weights.iter().zip(&gradient).map(|(weight, slope)| weight - step * slope);
        let moved = Vec::from_iter(moved);
        let (next_value, next_gradient) = objective(choices, &moved);
        if next_value <= value - step * steepness / 2.0 {
            (weights, value, gradient, step) = (moved, next_value, next_gradient, step * 1.5);
        } else {
            step /= 2.0;
        }
    }
    weights
}

/// The summed loss with the prior's penalty, and its gradient.
fn objective(choices: &[&[Rival]], weights: &[f64]) -> (f64, Vec<f64>) {
    let mut value = weights.iter().map(|it| it * it / (2.0 * PRIOR_VARIANCE)).sum();
    let mut gradient = Vec::from_iter(weights.iter().map(|weight| weight / PRIOR_VARIANCE));
    for rivals in choices {
        for ((rival, log_chance), target) in
            rivals.iter().zip(log_chances(rivals, weights)).zip(targets(rivals))
        {
            value -= target * log_chance;
            let error = log_chance.exp() - target;
            for (slope, &signal) in gradient.iter_mut().zip(&rival.signals) {
                *slope += error * f64::from(signal);
            }
        }
    }
    (value, gradient)
}

/// The mean over the choices, in nats.
pub fn log_loss(choices: &[&[Rival]], weights: &[f64]) -> f64 {
    let terms = choices.iter().flat_map(|rivals| targets(rivals).zip(log_chances(rivals, weights)));
    -terms.map(|(target, log_chance)| target * log_chance).sum::<f64>() / choices.len() as f64
}

/// The share of the choices in which the likeliest rival is right.
pub fn top_one(choices: &[&[Rival]], weights: &[f64]) -> f64 {
    let right = choices.iter().filter(|rivals| {
        let scored = rivals.iter().zip(log_chances(rivals, weights));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).is_some_and(|(best, _)| best.is_right)
    });
    right.count() as f64 / choices.len() as f64
}

fn targets(rivals: &[Rival]) -> impl Iterator<Item = f64> {
    let right = rivals.iter().filter(|rival| rival.is_right).count() as f64;
    rivals.iter().map(move |rival| f64::from(rival.is_right) / right)
}

fn log_chances(rivals: &[Rival], weights: &[f64]) -> Vec<f64> {
    let scores = Vec::from_iter(rivals.iter().map(|rival| {
        let terms = rival.signals.iter().zip(weights).map(|(&it, weight)| f64::from(it) * weight);
        f64::from(rival.prior) + terms.sum::<f64>()
    }));
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let log_total = best + scores.iter().map(|score| (score - best).exp()).sum::<f64>().ln();
    scores.iter().map(|score| score - log_total).collect()
}
