#!/bin/sh
# Installs CmdStan from conda-forge into build/cmdstan, and cmdstanpy into
# build/python, for the tests.
set -eu

prefix=$(cd "$(dirname "$0")/.." && pwd)/build/cmdstan
python=$(dirname "$prefix")/python/bin/python
if ! "$python" -c 'import cmdstanpy' 2> /dev/null; then
  python3 -m venv "$(dirname "$prefix")/python"
  "$python" -m pip install --quiet cmdstanpy
fi
[ -x "${CMDSTAN:-$prefix/bin/cmdstan}/bin/stanc" ] && exit 0
if ! command -v micromamba > /dev/null; then
  echo "Install micromamba, or set CMDSTAN to a built CmdStan 2.39." >&2
  exit 1
fi
micromamba create --yes --quiet --prefix "$prefix" --override-channels \
  --channel conda-forge cmdstan=2.39
