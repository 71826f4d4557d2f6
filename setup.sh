# shellcheck shell=bash
# Sourced by ./run, ./check and .ci/run. It installs what is missing on Debian or Ubuntu, and
# builds. It never reads stdin or writes stdout, which belong to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$root/build
venv=$build/venv

product_packages=(g++ cmake ninja-build make pkg-config verilator python3 python3-venv
  libfmt-dev libcli11-dev nlohmann-json3-dev libboost-context-dev libeigen3-dev zlib1g-dev
  libarchive-dev libglib2.0-dev libicu-dev libusb-1.0-0-dev libftdi1-dev libsystemc-dev liblz4-dev
  libedit-dev libfathom-dev libjs-chart.js openfpgaloader)
# Debian's builds of gnuplot conflict, so any will do.
command -v gnuplot >/dev/null || product_packages+=(gnuplot-nox)
deb_packages=(dpkg-dev file)
test_packages=("${deb_packages[@]}" catch2 gaviotatb groff-base gtkwave qemu-user umockdev
  libumockdev-dev python3-dev time zstd libopenmpi-dev openmpi-bin chromium chromium-driver)
# Older versions of clang-tidy walk the system's headers too, and take over twice as long.
lint_packages=(git clang-format clang-tidy-22 eslint g++-mingw-w64-x86-64-posix)

say() { echo "quadrille: $*" >&2; }

install_packages() {
  if ! command -v apt-get >/dev/null; then
    [[ -d $build ]] || say "this is not Debian or Ubuntu, so install the likes of these yourself: $*"
    return
  fi
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  {
    "${sudo[@]}" apt-get update -qq &&
      "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
  } </dev/null >&2 || {
    say "could not install them; as root, run: apt-get install ${missing[*]}"
    exit 1
  }
  # CMake must look again for what it left out.
  [[ ! -f $build/CMakeCache.txt ]] || touch "$build/CMakeCache.txt"
}

# Lines for a sources.list, of type `deb` or `deb-src`, from where this machine gets Debian.
apt_sources() {
  apt-get indextargets --format "$1 \$(REPO_URI) \$(RELEASE) \$(COMPONENT)" \
    'Origin: Debian' 'Identifier: Packages' | sort -u
}

install_python_tools() {
  cmp -s "$root/tests/requirements.txt" "$venv/requirements.txt" && return
  say "installing the Python test tools in $venv"
  python3 -m venv "$venv" </dev/null >&2
  "$venv/bin/pip" install --quiet --disable-pip-version-check \
    -r "$root/tests/requirements.txt" </dev/null >&2
  cp "$root/tests/requirements.txt" "$venv/requirements.txt"
}

configure() {
  if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
    say "building, which takes a few minutes the first time"
    cmake -S "$root" --preset release </dev/null >&2
  fi
}

# The lock is for two engines that a runner starts at once.
build_targets() {
  mkdir -p "$build"
  (
    flock 9
    configure
    cmake --build "$build" --parallel "$(nproc)" --target "$@" |
      { grep --line-buffered -Ev '^(ninja: no work to do|\[.*\] Built target)' || true; }
  ) 9>"$build/lock" </dev/null >&2
}
