#!/usr/bin/env bash
# Scores --fit on questions.tsv: the share of each question's labelled lines that is shown.
# CLONES holds a clone of each repository under its own name, such as CLONES/flask.
set -euo pipefail
[ $# = 3 ] || { echo "usage: $0 BINARY CLONES BUDGET" >&2; exit 2; }
binary=$(realpath "$1") clones=$2 budget=$3
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Reads refinject's output, and prints the share of the lines in $1 that it shows.
share_shown() {
  awk -v labels="$1" '
    /^<file path="/ { split($0, quoted, "\""); path = quoted[2] }
    /^[0-9]+\t/ { shown[path ":" $1] }
    END {
      for (index_ = split(labels, each, " "); index_ > 0; index_--) {
        split(each[index_], label, ":"); split(label[2], ends, "-")
        for (line = ends[1] + 0; line <= ends[2] + 0; line++) {
          total++; found += (label[1] ":" line) in shown
        }
      }
      print found / total
    }'
}

grep -v '^#' "$(dirname "$0")/questions.tsv" |
  while IFS=$'\t' read -r repository commit question labels; do
    if [ ! -d "$scratch/$commit" ]; then
      mkdir "$scratch/$commit"
      git -C "$clones/${repository#*/}" archive "$commit" | tar -xC "$scratch/$commit"
    fi
    (cd "$scratch/$commit" && echo "@. $question" | "$binary" --fit --quiet --budget="$budget") |
      share_shown "$labels"
  done |
  awk '{ sum += $1 } END { printf "%.1f%% of %d\n", 100 * sum / NR, NR }'
