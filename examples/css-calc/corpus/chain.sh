#!/usr/bin/env bash
# Usage: chain.sh WORK-FOLDER [FOLDER-TO-HARVEST...]
# Harvests calc() expressions, from a few npm packages by default, and takes them through every
# corpus tool: @csstools/css-calc is the base, and postcss-calc the head. Needs Node 22.22 or later.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
work=${1:?name a folder to work in}
shift
sources=()
for folder in "$@"; do sources+=("$(realpath "$folder")"); done
((${#sources[@]} > 0)) || sources=(node_modules/{@picocss/pico,bootstrap,bulma,daisyui,open-props})
PATH=$PATH:$root/build/bin

mkdir -p "$work"
cp "$here"/{*.json,*.mjs,*.sed,*.toml} "$root/runner/workers/node/benchpair.mjs" "$work"
cd "$work"
npm ci --no-audit --no-fund --ignore-scripts --silent
rivals=(--measure worker --canonicalize "sed -E -f canonical.sed" "node --single-threaded csstools.mjs" "node --single-threaded postcss-calc.mjs")

"$root/scripts/harvest" --pattern 'calc(' --extension css --extension scss --output harvested.txt "${sources[@]}"
bench-run corpus split --corpus harvested.txt --output classes --measure worker --rest pure \
  --rule 'preprocessor:matches:[$@]|#\{|[a-z]\.[a-z]' --rule 'invalid:rejects:node postcss-calc.mjs'
bench-run corpus diverge --corpus classes/pure.txt --output divergences.jsonl "${rivals[@]}"
bench-run corpus compare --corpus classes/pure.txt --output comparison.json "${rivals[@]}"
bench-run corpus fuzz --grammar calc.toml --seed 1 --budget "${FUZZ_SECONDS:-15}" --output finds.jsonl "${rivals[@]}"
