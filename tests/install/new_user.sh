#!/usr/bin/env bash
# What fresh_debian.sh runs inside a tree: one of the last three functions.
set -euo pipefail

prints() {
  local wanted=$1 output
  shift
  echo "+ $*"
  output=$("$@")
  grep -q -- "$wanted" <<<"$output" || {
    echo "$output"
    echo "that lacks '$wanted'" >&2
    exit 1
  }
}

refuses() {
  ! "$@" 2>&1
}

install_quietly() {
  sudo DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

try_the_installation() {
  local card
  for card in emulator rtl; do
    prints 'Re8#' quadrille play --card "$card" --depth 3 --side black \
      --fen '6k1/5ppp/8/8/8/8/8/4R1K1 w - - 0 1' </dev/null
    prints 8902 quadrille perft 3 --card "$card"
  done
}

try_the_example() {
  cmake -S "$1/share/doc/quadrille/docs/example" -B example -G Ninja
  cmake --build example
  prints '8902 leaves' example/checks
  # shellcheck disable=SC2046
  c++ -std=c++20 "$1/share/doc/quadrille/docs/example/checks.cpp" -o checks \
    $(pkg-config --cflags --libs quadrille)
  prints '8902 leaves' ./checks
}

from_source() {
  git clone --quiet file:///srv/quadrille.git
  cd quadrille
  prints bestmove ./run analyse --card rtl --depth 4
  prints 3195901860 ./run perft 7
  prints uciok ./run <<<uci
  ./run explain -o array.svg
  prints '</svg>' cat array.svg
  prints 'Quadrille plays 2' ./run play --side black --depth 1 <<<a6
  prints KRK ./run endgame build KRK --card rtl
  prints 'openFPGALoader' ./run flash ulx3s-85f --dry-run
  prints 'no board was found' refuses ./run selftest --card usb
  ./check package
  sudo cmake --install build >/dev/null
  sudo ldconfig
  cd ..
  mv quadrille hidden
  try_the_installation
  try_the_example /usr/local
  mv hidden quadrille
}

from_package() {
  sudo apt-get update -qq
  install_quietly /srv/quadrille_*.deb
  try_the_installation
  install_quietly g++ cmake ninja-build pkg-config
  try_the_example /usr
}

run_the_tests() {
  quadrille/check
}

"$1"
