#!/usr/bin/env bash
# Builds the C library, and puts it in a folder with its headers and its CMake package.
#
#   engines/c/install.sh FOLDER [more arguments for cargo build]
#
# It builds for release, unless PROFILE=dev. TARGET=x86_64-pc-windows-gnu builds the DLL.
set -euo pipefail
prefix=$(realpath -m "${1:?usage: install.sh FOLDER}")
shift
cd "$(dirname "$0")"
profile=${PROFILE:-release}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/../../target/engines}
echo "Building for $profile. The first build takes several minutes." >&2
cargo build --quiet --locked --package tickwright-c --lib --profile "$profile" ${TARGET:+--target "$TARGET"} "$@"
built="$CARGO_TARGET_DIR/${TARGET:-}/${profile/dev/debug}"

install -D -m 644 -t "$prefix/include" include/*
install -D -m 644 -t "$prefix/lib/cmake/Tickwright" cmake/*
if [[ ${TARGET:-} == *windows* ]]; then
  install -D -t "$prefix/bin" "$built/tickwright.dll"
  install -m 644 -t "$prefix/lib" "$built/libtickwright.dll.a"
  echo "Installed in $prefix" >&2
  exit
fi
install -t "$prefix/lib" "$built/libtickwright.so"

# Rust's own archive shows all of Lua's symbols, which would be mixed up with those of a game's own Lua. So it is linked
# into one object, in which only ours can be seen.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mapfile -t ours < <(nm --dynamic --defined-only --format=just-symbols "$built/libtickwright.so")
cc -r -nostdlib -o "$work/tickwright.o" "${ours[@]/#/-Wl,-u,}" "$built/libtickwright.a"
objcopy --wildcard --keep-global-symbol='tw_*' --strip-debug --remove-section='.llvm*' "$work/tickwright.o"
rm -f "$prefix/lib/libtickwright.a"
ar rcs "$prefix/lib/libtickwright.a" "$work/tickwright.o"
echo "Installed in $prefix" >&2
