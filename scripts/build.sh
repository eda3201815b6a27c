#!/usr/bin/env bash
# Makes a release build: bench-run, bench-analyze and bench-publish in build/bin/.
# Arguments go to CMake. BUILD_DIR names another folder, and TARGETS what to build.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=${BUILD_DIR:-build}

scripts/setup.sh build
# A folder that was configured by hand keeps its generator.
[[ -f $folder/CMakeCache.txt ]] || export CMAKE_GENERATOR=Ninja
cmake -S . -B "$folder" --log-level=WARNING "$@"
read -ra targets <<<"${TARGETS:-all}"
cmake --build "$folder" --parallel "$(nproc)" --target "${targets[@]}"
