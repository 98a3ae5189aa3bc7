# shellcheck shell=bash
# What the scripts that install their own tools share. They need Debian or Ubuntu, with Rust already installed.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/tickwright-ci"

step() { printf '\n== %s\n' "$*"; }

# need_packages NAME...
need_packages() {
  [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" = $# ] && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# need_conda FOLDER PACKAGE... installs them in that folder of $tools.
need_conda() {
  [ -d "$tools/$1/conda-meta" ] || micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}" >/dev/null
}

need_lua_language_server() {
  PATH="$PATH:$tools/luals/bin"
  command -v lua-language-server >/dev/null || need_conda luals lua-language-server
}

# Sets this shell up to build for Windows. No ready standard library is to be had, so cargo builds one.
use_windows_compiler() {
  need_packages gcc-mingw-w64-x86-64-win32
  need_conda rust-1.95 rust=1.95.0 rust-src=1.95.0
  export PATH="$tools/rust-1.95/bin:$PATH" RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
  export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
}

# Runs a command until it succeeds, for up to a minute.
eventually() {
  for _ in $(seq 120); do
    "$@" && return
    sleep 0.5
  done
  echo "never true: $*" >&2
  exit 1
}

# start_display FOLDER starts an X server, whose process id is then in $server.
start_display() {
  Xvfb -displayfd 3 -screen 0 1600x900x24 -nolisten tcp 3>"$1/display" 2>/dev/null &
  # shellcheck disable=SC2034
  server=$!
  eventually test -s "$1/display"
  DISPLAY=":$(cat "$1/display")"
  export DISPLAY
  unset WAYLAND_DISPLAY
}
