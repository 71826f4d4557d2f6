#!/usr/bin/env bash
# Builds everything again with conda-forge's newest Verilator, and runs the tests. It needs
# micromamba. Further arguments go to ctest.
set -euo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "$0")")/../..")
folder=$(readlink -m "${1:?usage: newest_verilator.sh FOLDER [CTEST ARGUMENTS]}")/verilator
shift

command -v micromamba >/dev/null || {
  echo "this needs micromamba on PATH, to install Verilator from conda-forge" >&2
  exit 1
}
[[ -d $folder/tools ]] && verb=update || verb=create
micromamba "$verb" --yes --quiet --prefix "$folder/tools" --channel conda-forge verilator
verilator=$folder/tools/bin/verilator

# A package's files keep their dates, so the build would not notice an update.
version=$("$verilator" --version)
[[ -f $folder/version && $(<"$folder/version") == "$version" ]] || rm -rf "$folder/build"
echo "$version" >"$folder/version"

cmake -S "$root" -B "$folder/build" -G Ninja -DVERILATOR="$verilator"
cmake --build "$folder/build" --parallel "$(nproc)" --target rtl_tests test-programs
ctest --test-dir "$folder/build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
echo "the tests pass with $version"
