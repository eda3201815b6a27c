#!/usr/bin/env bash
# Prints the version in CMakeLists.txt.
set -euo pipefail
sed -n 's/^project(benchpair VERSION \([0-9.]*\) .*/\1/p' "$(dirname "$0")/../CMakeLists.txt"
