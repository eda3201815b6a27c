#!/usr/bin/env bash
# Usage: install-release.sh REPOSITORY_URL FOLDER
# Unpacks the release of this checkout's version and this processor, by its checksum in
# packaging/release.sha256. Exits 2 if there is none, and 1 if it cannot be had or has another checksum.
set -euo pipefail
repository=${1:?name the repository} folder=${2:?name a folder}

version=$("$(dirname "$0")/version.sh")
name=benchpair-$version-linux-$(uname -m).tar.gz
read -r hash file < <(grep --fixed-strings " $name" "$(dirname "$0")/../packaging/release.sha256") || exit 2
url=$repository/releases/download/v$version/$file

mkdir -p "$folder"
status=$(curl --silent --show-error --location --retry 3 --output "$folder/$file" --write-out '%{http_code}' "$url") || exit 1
# A copy of the repository has the checksums, but not the releases.
[[ $status != 404 ]] || exit 2
if [[ $status != 200 ]] || ! sha256sum --check --status <<<"$hash  $folder/$file"; then
  echo "install-release.sh: $url gave HTTP $status, and not the file whose SHA-256 is $hash" >&2
  exit 1
fi
tar --extract --gzip --strip-components=1 --file="$folder/$file" --directory="$folder" || exit 1
