#!/usr/bin/env bash
# Usage: fuzz.sh [SECONDS]
# Runs the libFuzzer targets side by side, for five minutes by default. Needs clang and its
# sanitizer runtime (apt install clang libclang-rt-dev).
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh test
CXX=clang++ BUILD_DIR=build-fuzz TARGETS="fuzz-artifact fuzz-markdown" scripts/build.sh \
  -DBENCHPAIR_TESTS=ON -DBENCHPAIR_SANITIZE=address,undefined,fuzzer-no-link
cd build-fuzz
mkdir -p artifact markdown
cp ../test/frozen/v2-*.json artifact/
runs=()
for target in artifact markdown; do
  "bin/fuzz-$target" -max_total_time="${1:-300}" -timeout=10 "$target" 2>"$target.log" &
  runs+=($!)
done
status=0
for run in "${runs[@]}"; do wait "$run" || status=1; done
tail -n 2 artifact.log markdown.log
exit $status
