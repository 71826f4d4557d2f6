#!/usr/bin/env bash
# Cross-compiles FOLDER/quadrille for 64-bit Arm, against this Debian release's libraries.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
source "$here/../../../setup.sh"
folder=$(readlink -m "${1:?usage: arm64.sh FOLDER}")

install_packages "${product_packages[@]}" g++-aarch64-linux-gnu mmdebstrap
if [[ ! -d $folder/sysroot ]]; then
  libraries=$(printf '%s\n' "${product_packages[@]}" | grep -- '-dev$' | paste -s -d ,)
  rm -rf "$folder/unpacking"
  mkdir -p "$folder"
  apt_sources deb | mmdebstrap --quiet --variant=extract --architectures=arm64 \
    --include="libc6-dev,$libraries" "" "$folder/unpacking" -
  # Links to absolute paths would lead out of it.
  find "$folder/unpacking/usr/lib" -lname '/*' -printf '%l\0%p\0' |
    while IFS= read -r -d '' target && IFS= read -r -d '' link; do
      ln -sfnr "$folder/unpacking$target" "$link"
    done
  mv "$folder/unpacking" "$folder/sysroot"
fi

cmake -S "$root" -B "$folder" -G Ninja --toolchain "$here/arm64.cmake" \
  -DSYSROOT="$folder/sysroot" -DQUADRILLE_RTL=OFF -DQUADRILLE_TESTS=OFF
cmake --build "$folder" --target quadrille
