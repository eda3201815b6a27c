#!/usr/bin/env bash
# Measures benchpair beside its yardsticks, as docs/performance.md reports it. All parts take about
# three hours; name some to run those alone. Leave the machine idle meanwhile.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh benchmark harnesses
TARGETS="bench-run bench-analyze workload kernels max-t-benchmark" scripts/build.sh -DBENCHPAIR_TESTS=ON >&2
cd scripts
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 exec /usr/bin/python3 -u -m benchmarks "$@"
