#!/usr/bin/env bash
# Usage: make-repository.sh node-loader|css-calc FOLDER
# Makes a repository in which the branch `upgrade` is a pull request that upgrades the example's
# library, and checks out its test merge with `main`, as a CI system would.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
example=$examples/${1:?name an example}
folder=${2:?name a new folder}

if [[ -n $(ls -A "$folder" 2>/dev/null) ]]; then
  echo "make-repository.sh: $folder is not empty" >&2
  exit 64
fi

git init --quiet --initial-branch=main "$folder"
cd "$folder"
git config user.name benchpair
git config user.email benchpair@example.com
git config commit.gpgsign false
echo node_modules/ >.gitignore
cp -r "$example/bench" "$example"/*.toml "$example"/before/package*.json .
cp "$examples/../runner/workers/node/benchpair.mjs" bench/
git add --all
git commit --quiet --message "Add the benchmark"

git checkout --quiet -b upgrade
cp "$example"/after/package*.json .
git commit --quiet --all --message "Upgrade the library"

git checkout --quiet --detach main
git merge --quiet --no-ff --no-edit upgrade
