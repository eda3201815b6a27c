#!/usr/bin/env bash
# The checks that need no build: formatting, and each script language's linter and type checker.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh lint
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' scripts/harvest | xargs -0 /usr/bin/python3 -m flake8 --max-line-length=110
/usr/bin/python3 -m mypy --strict --scripts-are-modules scripts/harvest scripts/benchmarks scripts/*.py \
  runner/workers/python/benchpair.py runner/frameworks/scripts/*.py \
  runner/explain/*.py runner/heap/*.py test/programs/worker.py test/programs/growth/growth.py

npm ci --prefix scripts/lint --no-audit --no-fund --silent
files '*.mjs' '*.cjs' | xargs -0 scripts/lint/node_modules/.bin/eslint --config scripts/lint/eslint.config.mjs
scripts/lint/node_modules/.bin/tsc --project scripts/lint
