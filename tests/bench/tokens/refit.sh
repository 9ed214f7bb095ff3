#!/usr/bin/env bash
# Gathers the corpus, rewrites the estimator's weights and prints their error.
set -euo pipefail

corpus=$(realpath -m "${1:?usage: refit.sh CORPUS}")
cd "$(dirname "$0")"

./gather.sh "$corpus"
cargo run --quiet --release --locked --example fit -- "$corpus" ../../../src/base/tokens/calibrated/weights.txt
# Built only now, so that it measures the new weights.
cargo run --quiet --release --locked --example report -- "$corpus"
