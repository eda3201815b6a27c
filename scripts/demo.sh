#!/usr/bin/env bash
# The main job on a real library: a pull request upgrades import-in-the-middle from 2.0.6 to 3.7.2.
# Measures its test merge, analyzes the artifact, and prints the comment.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh demo
TARGETS="bench-run bench-analyze bench-publish" scripts/build.sh >&2
PATH=$PWD/build/bin:$PATH
results=$PWD/reports/demo
repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT
SECONDS=0

examples/make-repository.sh node-loader "$repository"
cd "$repository"
# In CI these would describe the job around the demo.
unset GITHUB_EVENT_PATH PR_NUMBER BASE_SHA HEAD_SHA MERGE_SHA
scenarios=(--scenario "small graph" --scenario "dependency graph"
  --scenario "barrel: active, 50 leaves, 20 shared")

bench-run --baseline 'HEAD^1' "${scenarios[@]}" --report-only --output "$results/artifact.json"
bench-analyze "$results/artifact.json" --report-only --format html --output "$results/report.html"
bench-publish "$results/artifact.json" --repo . --head upgrade --base-branch main --output "$results/comment.md"

printf '\nThe comment:\n\n'
cat "$results/comment.md"
echo "That took $SECONDS s. The artifact, the comment and a page of plots are in $results."
