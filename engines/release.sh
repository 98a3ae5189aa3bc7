#!/usr/bin/env bash
# Builds the release archives for Linux and Windows, on Debian or Ubuntu. It installs what it needs.
#
#   engines/release.sh FOLDER [linux] [windows]
#
# PROFILE=dev makes them quickly, for trying this script.
set -euo pipefail
out=$(realpath -m "${1:?usage: release.sh FOLDER [linux] [windows]}")
shift
cd "$(dirname "$0")/.."
source .ci/tools.sh
export PROFILE=${PROFILE:-release}
version=$(cargo pkgid | sed 's/.*[#@]//')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out"

# add_the_rest FOLDER TARGET
add_the_rest() {
  cp README.md LICENSE-* "$1"
  cp -r docs "$1"
  install -D -m 644 -t "$1/csharp" engines/csharp/Tickwright/*.cs* engines/csharp/{Directory.Build.props,nuget.config}
  install -D -m 644 -t "$1/love" engines/love/tickwright.lua
  python3 engines/licences.py "$2" >"$1/THIRD-PARTY-LICENCES.txt"
}

build_linux() {
  local name=tickwright-$version-linux-x86_64
  cargo build --quiet --locked --profile "$PROFILE" --bin tickwright --target-dir target
  install -D -s -t "$work/$name/bin" "target/${PROFILE/dev/debug}/tickwright"
  CARGO_TARGET_DIR=$PWD/target/engines engines/c/install.sh "$work/$name"
  add_the_rest "$work/$name" x86_64-unknown-linux-gnu
  tar -czf "$out/$name.tar.gz" -C "$work" --owner=0 --group=0 "$name"
}

build_windows() (
  local name=tickwright-$version-windows-x86_64
  need_packages zip
  use_windows_compiler
  export TARGET=x86_64-pc-windows-gnu CARGO_TARGET_DIR=$PWD/target/windows
  cargo build --quiet --locked --profile "$PROFILE" --bin tickwright --target "$TARGET"
  install -D -t "$work/$name/bin" "$CARGO_TARGET_DIR/$TARGET/${PROFILE/dev/debug}/tickwright.exe"
  engines/c/install.sh "$work/$name"
  x86_64-w64-mingw32-strip "$work/$name"/bin/*
  add_the_rest "$work/$name" "$TARGET"
  cp /usr/share/doc/mingw-w64-common/copyright "$work/$name/MINGW-W64-LICENCE.txt"
  rm -f "$out/$name.zip"
  cd "$work" && zip -qr "$out/$name.zip" "$name"
)

[ $# -gt 0 ] || set -- linux windows
for system in "$@"; do "build_$system"; done
ls "$out"
