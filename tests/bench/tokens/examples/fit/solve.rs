//! Bounded least squares on relative error, pulled towards a prior, solved by
//! coordinate descent.

use crate::weight_indices;
use refinject::internals::tokens::features::{
    NUMBER_WINDOW, PAIRS, UNITS_PER_TOKEN, number_thirds,
};

/// The cost of moving a weight a whole token from its prior, in squared
/// relative errors.
const ASCII_PULL: f64 = 0.03;
/// Weaker, since scripts share continuation bytes and the prior blurs them.
const OTHER_PULL: f64 = 0.001;
const SWEEPS: usize = 400;
const UNIT: f64 = 1.0 / UNITS_PER_TOKEN as f64;

/// How far a token more of one weight moves one sample's relative error.
#[derive(Clone, Copy)]
struct Effect {
    sample: u32,
    slope: f32,
}

/// The samples, as a sparse matrix with a column for each weight.
pub struct Problem {
    columns: Vec<Vec<Effect>>,
    /// Each sample's relative error under the weights so far.
    errors: Vec<f64>,
}

impl Problem {
    pub fn new() -> Self {
        Self { columns: vec![Vec::new(); PAIRS], errors: Vec::new() }
    }

    pub fn add(&mut self, text: &[u8], tokens: usize, importance: f64) {
        let scale = importance.sqrt() / tokens as f64;
        let sample = self.errors.len() as u32;
        for at in weight_indices(text) {
            match self.columns[at].last_mut() {
                Some(effect) if effect.sample == sample => effect.slope += scale as f32,
                _ => self.columns[at].push(Effect { sample, slope: scale as f32 }),
            }
        }
        self.errors.push((tokens_by_rule(text) - tokens as f64) * scale);
    }

    /// The weights in units, by index.
    pub fn solve(mut self, prior: &[f64]) -> [u8; PAIRS] {
        let mut weights = prior.to_vec();
        for (at, &weight) in weights.iter().enumerate() {
            self.shift(at, weight);
        }
        for _ in 0..SWEEPS {
            for (at, weight) in weights.iter_mut().enumerate() {
                let best = self.best(at, *weight, prior[at]);
                self.shift(at, best - *weight);
                *weight = best;
            }
        }
        // Rounding one at a time lets the later weights make up for the earlier.
        std::array::from_fn(|at| {
            let units = (self.best(at, weights[at], prior[at]) / UNIT).round();
            self.shift(at, units * UNIT - weights[at]);
            units as u8
        })
    }

    /// The best value of one weight while the others stay as they are.
    fn best(&self, at: usize, weight: f64, prior: f64) -> f64 {
        let pull = pull(at);
        let mut gradient = pull * (weight - prior);
        let mut curvature = pull;
        for effect in &self.columns[at] {
            let slope = f64::from(effect.slope);
            gradient += slope * self.errors[effect.sample as usize];
            curvature += slope * slope;
        }
        (weight - gradient / curvature).clamp(0.0, f64::from(u8::MAX) * UNIT)
    }

    fn shift(&mut self, at: usize, change: f64) {
        for effect in &self.columns[at] {
            self.errors[effect.sample as usize] += change * f64::from(effect.slope);
        }
    }
}

fn pull(at: usize) -> f64 {
    let pair = (at as u16).to_le_bytes();
    if pair.is_ascii() { ASCII_PULL } else { OTHER_PULL }
}

/// What the estimator counts besides pairs: the first token and long numbers.
fn tokens_by_rule(text: &[u8]) -> f64 {
    let windows = text.windows(NUMBER_WINDOW);
    let thirds: f64 = windows.map(number_thirds).map(f64::from).sum();
    1.0 + thirds / 3.0
}
