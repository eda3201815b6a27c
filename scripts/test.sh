#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh test
scripts/build.sh -DBENCHPAIR_TESTS=ON "$@"
ctest --test-dir "${BUILD_DIR:-build}" --parallel "$(nproc)" --output-on-failure
