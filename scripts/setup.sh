#!/usr/bin/env bash
# Installs the Debian packages that are missing for a purpose: build (default), release, demo, test,
# harnesses, benchmark or lint.
set -euo pipefail

packages=(g++ cmake ninja-build pkg-config git libboost-dev libcurl4-openssl-dev libcxxopts-dev
  libdw-dev libeigen3-dev libiberty-dev libprotozero-dev libspdlog-dev libssl-dev libtomlplusplus-dev
  libutfcpp-dev libzip-dev rapidjson-dev zlib1g-dev)
programs=()
for purpose in "$@"; do
  case $purpose in
    build) ;;
    release) packages+=(libbz2-dev liblzma-dev libzstd-dev) ;;
    demo) programs+=(node:nodejs npm:npm) ;;
    test)
      packages+=(libgtest-dev libgmock-dev libbenchmark-dev python3
        python3-pytest-benchmark python3-pytest-cov python3-pytest-xdist dpkg-dev file)
      programs+=(node:nodejs go:golang-go valgrind:valgrind cmark-gfm:cmark-gfm chromium:chromium
        zsh:zsh fish:fish meson:meson curl:curl wrk:wrk rsync:rsync ld.lld:lld mold:mold git-lfs:git-lfs)
      ;;
    harnesses)
      packages+=(python3-venv)
      programs+=(javac:default-jdk-headless mvn:maven cargo:cargo)
      ;;
    benchmark)
      packages+=(libgtest-dev libgmock-dev libbenchmark-dev python3-numpy time
        python3-pytest-benchmark)
      programs+=(node:nodejs npm:npm hyperfine:hyperfine curl:curl sqlite3:sqlite3 go:golang-go
        heaptrack:heaptrack jq:jq cmark:cmark)
      ;;
    lint)
      packages+=(clang-format mypy flake8 python3-numpy)
      programs+=(shellcheck:shellcheck npm:npm)
      ;;
    *)
      echo "setup.sh: unknown purpose '$purpose'" >&2
      exit 64
      ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "setup.sh: this is not Debian; install the equivalents of: ${packages[*]} ${programs[*]#*:}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
for entry in "${programs[@]}"; do
  command -v "${entry%:*}" >/dev/null || missing+=("${entry#*:}")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
