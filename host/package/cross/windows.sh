#!/usr/bin/env bash
# Cross-compiles the program for Windows with MinGW, into FOLDER/dist with its DLLs. It needs
# micromamba, for conda-forge's ICU, libarchive and zlib.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
source "$here/../../../setup.sh"
folder=$(readlink -m "${1:?usage: windows.sh FOLDER}")
prefix=$folder/prefix
mingw=x86_64-w64-mingw32

command -v micromamba >/dev/null || {
  say "this needs micromamba on PATH, to fetch libraries from conda-forge"
  exit 1
}
install_packages "${product_packages[@]}" g++-mingw-w64-x86-64-posix dpkg-dev

# Debian's header-only libraries serve any system, once they are apart from its other headers.
borrow_headers() {
  dpkg -L libcli11-dev nlohmann-json3-dev libeigen3-dev | grep -E '/(include|cmake)/' |
    tar -c --no-recursion -T - 2>/dev/null | tar -x -C "$prefix"
  ln -s /usr/include/{boost,fmt} "$prefix/usr/include"
}

build_fathom() (
  mkdir -p "$prefix/fathom/lists/partial" "$prefix/usr/lib"
  cd "$prefix/fathom"
  apt_sources deb-src >sources.list
  apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" source fathom
  cp fathom-*/src/{tbconfig,tbprobe}.h "$prefix/usr/include"
  $mingw-gcc-posix -O2 -I"$prefix/usr/include" -c fathom-*/src/tbprobe.c
  $mingw-ar rc "$prefix/usr/lib/libfathom.a" tbprobe.o
)

# A program and the DLLs that it needs, but for Windows's own.
gather() {
  cp "$1" "$folder/dist"
  local name
  for name in $($mingw-objdump -p "$1" | sed -n 's/.*DLL Name: //p' | grep -v '^api-ms-'); do
    local found
    found=$(find "$prefix/Library/bin" -iname "$name" -printf %f)
    [[ -z $found || -f $folder/dist/$found ]] || gather "$prefix/Library/bin/$found"
  done
}

if [[ ! -f $prefix/usr/lib/libfathom.a ]]; then
  rm -rf "$prefix"
  CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$prefix" --platform win-64 \
    --channel conda-forge icu libarchive zlib
  borrow_headers
  build_fathom
fi

cmake -S "$root" -B "$folder" -G Ninja --toolchain "$here/windows/toolchain.cmake" \
  -DQUADRILLE_RTL=OFF -DQUADRILLE_TESTS=OFF
cmake --build "$folder" --target quadrille
rm -rf "$folder/dist"
mkdir "$folder/dist"
gather "$folder/quadrille.exe"
