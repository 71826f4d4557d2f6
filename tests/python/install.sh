#!/usr/bin/env bash
# install.sh BUILD wheel|git [SCRIPT]: installs the package in a new environment outside the
# checkout, and there runs its tests, or SCRIPT. With git, it is the last commit that is installed.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
root=$(readlink -f "$here/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1

python3 -m venv venv
venv/bin/pip install --quiet --constraint "$root/tests/requirements.txt" chess pytest
if [[ $2 == git ]]; then
  venv/bin/pip install --quiet "git+file://$root"
else
  venv/bin/pip wheel --quiet --config-settings "build-dir=$1/wheel" "$root"
  venv/bin/pip install --quiet quadrille-*.whl
fi
if (($# > 2)); then
  venv/bin/python "$3"
else
  venv/bin/python -m pytest -q -o cache_dir="$scratch/cache" "$here"
fi
