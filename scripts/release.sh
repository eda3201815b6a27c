#!/usr/bin/env bash
# Makes dist/benchpair-VERSION-linux-PROCESSOR.tar.gz and its checksum, on Debian or Ubuntu. Its
# programs need nothing of the machine's but git. The archive of sources beside it must be offered with it.
set -euo pipefail
cd "$(dirname "$0")/.."
export BUILD_DIR=${BUILD_DIR:-build-release}

scripts/setup.sh release
scripts/build.sh -DBENCHPAIR_PORTABLE=ON
name=benchpair-$(scripts/version.sh)-linux-$(uname -m)
top=$BUILD_DIR/$name
rm -rf "$top"
cmake --install "$BUILD_DIR" --prefix "$top" >/dev/null

# bench-publish needs curl, which has no static form here. So it brings its libraries, and their loader.
mkdir -p "$top/lib/benchpair" "$top/share/doc/benchpair/licences"
mv "$top/bin/bench-publish" "$top/lib/benchpair/"
install packaging/bench-publish.sh "$top/bin/bench-publish"
mapfile -t libraries < <(ldd "$top/lib/benchpair/bench-publish" | grep -o '/[^ ]*')
cp --dereference "${libraries[@]}" "$top/lib/benchpair/"
mv "$top"/lib/benchpair/ld-linux* "$top/lib/benchpair/loader"

linked=(libcxxopts-dev libboost-dev libdw-dev libeigen3-dev libfmt-dev libiberty-dev libprotozero-dev libspdlog-dev
  libssl-dev libtomlplusplus-dev libutfcpp-dev rapidjson-dev libbz2-dev liblzma-dev libelf-dev libzstd-dev)
for library in "${libraries[@]}"; do
  # dpkg may know it below /lib or /usr/lib.
  file=$(realpath "$library")
  linked+=("$(dpkg --search "*${file#/usr}" | head -1 | cut -d: -f1)")
done
for package in "${linked[@]}"; do
  cp "/usr/share/doc/$package/copyright" "$top/share/doc/benchpair/licences/$package"
done
cp /usr/share/common-licenses/{LGPL-2.1,LGPL-3,GPL-2,GPL-3} "$top/share/doc/benchpair/licences/"
dpkg-query --show g++ "${linked[@]}" >"$top/share/doc/benchpair/licences/VERSIONS"

sed "s/@NAME@/$name/g" packaging/licences.txt.in >"$top/share/doc/benchpair/licences/README"

mkdir -p dist
scripts/pack-sources.sh "dist/$name-sources.tar" "${linked[@]}"
tar --create --gzip --owner=0 --group=0 --sort=name --file="dist/$name.tar.gz" --directory="$BUILD_DIR" "$name"
(cd dist && sha256sum "$name.tar.gz" | tee "$name.tar.gz.sha256")
