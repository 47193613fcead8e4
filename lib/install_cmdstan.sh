#!/bin/sh
# Installs CmdStan from conda-forge into build/cmdstan, for the tests.
set -eu

prefix=$(cd "$(dirname "$0")/.." && pwd)/build/cmdstan
[ -x "${CMDSTAN:-$prefix/bin/cmdstan}/bin/stanc" ] && exit 0
if ! command -v micromamba > /dev/null; then
  echo "Install micromamba, or set CMDSTAN to a built CmdStan 2.39." >&2
  exit 1
fi
micromamba create --yes --quiet --prefix "$prefix" --override-channels \
  --channel conda-forge cmdstan=2.39
