//! Softmax regression, by Newton's method. The loss of a need is minus the logarithm of the chance of
//! the rivals that meet it, and that of a choice is the mean over its needs.

use refinject::internals::fitting::{COLUMNS, NAMES};

const FEATURES: usize = NAMES.len();
const SIZE: usize = FEATURES * COLUMNS;
/// The variances of normal priors around zero: for a feature's own weight, which keeps that of a rare
/// one finite, and for what a kind of request adds, which keeps the kinds alike unless the tasks insist.
const PRIOR_VARIANCES: [f64; COLUMNS] = [9.0, 0.5, 0.5, 0.5, 0.1, 0.1];
/// The variance for a feature whose very point is to differ by the kind of request.
const FREE_VARIANCE: f64 = 9.0;
const FREE: [&str; 5] = ["Asked", "Named", "Nothing", "NothingTerms", "NothingInquiry"];
const MAX_STEPS: usize = 30;
/// The fit has converged when a step gains less than this, in nats over all choices.
const MIN_GAIN: f64 = 0.05;
/// A less likely rival adds next to nothing to the curvature.
const MIN_CHANCE: f32 = 3e-4;

/// A row for each feature, one after another.
pub type Weights = Vec<f64>;

pub struct Labelled {
    pub columns: [f32; COLUMNS],
    /// Those of each rival, one after another.
    pub features: Vec<f32>,
    /// For each need, the indices of the rivals that meet it.
    pub needs: Vec<Vec<usize>>,
}

impl Labelled {
    fn rivals(&self) -> &[[f32; FEATURES]] {
        self.features.as_chunks().0
    }

    pub fn chances(&self, weights: &Weights) -> Vec<f32> {
        let scaled = weights
            .chunks(COLUMNS)
            .map(|row| row.iter().zip(self.columns).map(|(w, c)| *w as f32 * c).sum());
        let scaled: Vec<f32> = scaled.collect();
        let scores = Vec::from_iter(self.rivals().iter().map(|rival| dot(rival, &scaled)));
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let odds = Vec::from_iter(scores.iter().map(|score| (score - best).max(-80.0).exp()));
        let total: f32 = odds.iter().sum();
        odds.iter().map(|odds| odds / total).collect()
    }

    pub fn loss(&self, chances: &[f32]) -> f64 {
        let losses =
            self.needs.iter().map(|need| -need.iter().map(|&at| chances[at]).sum::<f32>().ln());
        f64::from(losses.sum::<f32>()) / self.needs.len().max(1) as f64
    }

    /// Adds the slope of the loss, and the covariance of the features, which bounds its curvature.
    fn add_derivatives(&self, chances: &[f32], gradient: &mut [f64], hessian: &mut [f64]) {
        let (mut mean, mut wanted) = ([0.0; FEATURES], [0.0; FEATURES]);
        self.rivals()
            .iter()
            .zip(chances)
            .for_each(|(rival, &chance)| add(&mut mean, rival, chance));
        for need in &self.needs {
            let total = need.iter().map(|&at| chances[at]).sum::<f32>() * self.needs.len() as f32;
            need.iter().for_each(|&at| add(&mut wanted, &self.rivals()[at], chances[at] / total));
        }
        let mut covariance = [[0.0; FEATURES]; FEATURES];
        for (rival, &chance) in self.rivals().iter().zip(chances).filter(|it| *it.1 > MIN_CHANCE) {
            let mut centred = *rival;
            add(&mut centred, &mean, -1.0);
            for (row, value) in covariance.iter_mut().zip(centred).filter(|it| it.1 != 0.0) {
                add(row, &centred, chance * value);
            }
        }
        for i in (0..SIZE).filter(|i| self.columns[i % COLUMNS] > 0.0) {
            let (feature, column) = (i / COLUMNS, self.columns[i % COLUMNS]);
            gradient[i] += f64::from((mean[feature] - wanted[feature]) * column);
            for j in 0..=i {
                hessian[i * SIZE + j] += f64::from(
                    covariance[feature][j / COLUMNS] * column * self.columns[j % COLUMNS],
                );
            }
        }
    }
}

/// The features that are `left_out` get no weight. The fit starts from `start`, or from zero.
pub fn fit(choices: &[&Labelled], left_out: &[String], start: Option<&Weights>) -> Weights {
    let precisions = Vec::from_iter((0..SIZE).map(|i| match NAMES[i / COLUMNS] {
        name if left_out.iter().any(|it| it == name) => 1e9,
        name if FREE.contains(&name) => 1.0 / FREE_VARIANCE,
        _ => 1.0 / PRIOR_VARIANCES[i % COLUMNS],
    }));
    let objective = |weights: &Weights| {
        let penalty: f64 =
            weights.iter().zip(&precisions).map(|(w, precision)| w * w * precision / 2.0).sum();
        penalty + choices.iter().map(|choice| choice.loss(&choice.chances(weights))).sum::<f64>()
    };
    let mut weights = start.cloned().unwrap_or(vec![0.0; SIZE]);
    let mut value = objective(&weights);
    for _ in 0..MAX_STEPS {
        let mut gradient =
            Vec::from_iter(weights.iter().zip(&precisions).map(|(w, precision)| w * precision));
        let mut hessian = vec![0.0; SIZE * SIZE];
        (0..SIZE).for_each(|i| hessian[i * SIZE + i] = precisions[i]);
        for choice in choices.iter().filter(|choice| !choice.needs.is_empty()) {
            choice.add_derivatives(&choice.chances(&weights), &mut gradient, &mut hessian);
        }
        let step = solve(hessian, gradient);
        let tries = (0..12).map(|halvings| {
            let moved = Vec::from_iter(
                weights.iter().zip(&step).map(|(w, step)| w - step / 2_f64.powi(halvings)),
            );
            (objective(&moved), moved)
        });
        let Some((next, moved)) = { tries }.find(|(next, _)| *next < value) else { break };
        let gain = value - next;
        (weights, value) = (moved, next);
        if gain < MIN_GAIN {
            break;
        }
    }
    weights
}

/// Solves a positive definite system, of which only the lower triangle is given, by Cholesky's method.
fn solve(mut matrix: Vec<f64>, mut x: Vec<f64>) -> Vec<f64> {
    for i in 0..SIZE {
        for j in 0..=i {
            let rest = matrix[i * SIZE + j]
                - (0..j).map(|k| matrix[i * SIZE + k] * matrix[j * SIZE + k]).sum::<f64>();
            matrix[i * SIZE + j] =
                if i == j { rest.max(1e-6).sqrt() } else { rest / matrix[j * SIZE + j] };
        }
        x[i] = (x[i] - (0..i).map(|k| matrix[i * SIZE + k] * x[k]).sum::<f64>())
            / matrix[i * SIZE + i];
    }
    for i in (0..SIZE).rev() {
        x[i] = (x[i] - (i + 1..SIZE).map(|k| matrix[k * SIZE + i] * x[k]).sum::<f64>())
            / matrix[i * SIZE + i];
    }
    x
}

/// In eight lanes, which the compiler can keep in one register.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

fn add(sum: &mut [f32; FEATURES], values: &[f32; FEATURES], factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
