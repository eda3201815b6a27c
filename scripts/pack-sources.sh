#!/usr/bin/env bash
# Usage: pack-sources.sh ARCHIVE PACKAGE...
# Packs our source, and the source packages of the very versions that are installed of those packages
# whose licences ask for it. With that, anybody can link the programs again.
set -euo pipefail
archive=$(realpath "${1:?name the archive}")
shift
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{parts,lists/partial,cache,sources/libraries}

# The machine's own archives, for sources in place of binaries.
for file in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
  [[ ! -f $file ]] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$file" >"$work/parts/$(basename "$file")"
done
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/parts"
  -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update

wanted=()
for package in "$@"; do
  if grep --quiet --extended-regexp 'LGPL|(Lesser|Library) General Public|\bMPL\b' "/usr/share/doc/$package/copyright"; then
    wanted+=("$(dpkg-query --show --showformat='${source:Package}=${source:Version}\n' "$package" | head -1)")
  fi
done
(cd "$work/sources/libraries" && printf '%s\n' "${wanted[@]}" | sort --unique | xargs "${apt[@]}" source --download-only --only-source) || {
  echo "pack-sources.sh: a source is not to be had. The archive keeps only the latest, so upgrade this machine's packages, and build again" >&2
  exit 1
}
git ls-files -z | tar --create --gzip --null --files-from=- --transform='s,^,benchpair/,' --file="$work/sources/benchpair.tar.gz"
tar --create --owner=0 --group=0 --sort=name --file="$archive" --directory="$work/sources" benchpair.tar.gz libraries
