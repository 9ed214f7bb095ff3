//! Prints the error of the estimator, as committed, on the held-out packages.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use refinject::internals::tokens::Estimator;
use refit::{Form, Sample, Split};

const TIMED_RUNS: usize = 30;

/// The relative errors of the two estimators on one sample.
struct Score {
    form: Form,
    calibrated: f64,
    simple: f64,
}

fn main() -> Result<()> {
    let corpus = std::env::args_os().nth(1).context("usage: report CORPUS")?;
    let samples = refit::samples(&PathBuf::from(corpus), Split::HeldOut)?;
    let tokenizer = tiktoken_rs::o200k_base()?;
    let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for sample in &samples {
        let tokens = tokenizer.count_ordinary(&sample.text);
        for row in ["**All**", sample.category] {
            rows.entry(row).or_default().push(score(sample, tokens));
        }
    }
    print_table(&rows);
    print_speed(&samples);
    Ok(())
}

fn score(sample: &Sample, tokens: usize) -> Score {
    let error = |estimate: u64| (estimate as f64 / tokens as f64 - 1.0).abs();
    Score {
        form: sample.form,
        calibrated: error(Estimator::Calibrated.estimate(&sample.text)),
        simple: error(Estimator::Simple.estimate(&sample.text)),
    }
}

fn print_table(rows: &BTreeMap<&str, Vec<Score>>) {
    println!("| Text | Numbered | `calibrated` | `simple` | Plain | `calibrated` | `simple` |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (category, scores) in rows {
        let [numbered, plain] = [Form::Numbered, Form::Plain].map(|form| cells(scores, form));
        println!("| {category} | {numbered} | {plain} |");
    }
}

fn cells(scores: &[Score], form: Form) -> String {
    let scores = scores.iter().filter(|score| score.form == form);
    let (calibrated, simple): (Vec<_>, _) = scores.map(|s| (s.calibrated, s.simple)).unzip();
    let count = calibrated.len();
    format!("{count} | {} | {}", spread(calibrated), spread(simple))
}

/// The median and the 95th percentile, in percent.
fn spread(mut errors: Vec<f64>) -> String {
    if errors.is_empty() {
        return "-".to_owned();
    }
    errors.sort_by(f64::total_cmp);
    let percentile = |rank: usize| 100.0 * errors[(errors.len() * rank).div_ceil(100) - 1];
    format!("{:.1} / {:.1}", percentile(50), percentile(95))
}

fn print_speed(samples: &[Sample]) {
    let text: String = samples.iter().map(|sample| sample.text.as_str()).collect();
    let time = |_| {
        let start = Instant::now();
        black_box(Estimator::Calibrated.estimate(black_box(&text)));
        start.elapsed()
    };
    let best = (0..TIMED_RUNS).map(time).min().unwrap_or_default();
    let per_byte = best.as_nanos() as f64 / text.len() as f64;
    let megabytes = text.len() / 1_000_000;
    println!("\n{per_byte:.2} ns a byte over {megabytes} MB, best of {TIMED_RUNS}");
}
