#!/bin/sh
# Installs CmdStan from conda-forge into build/cmdstan, and cmdstanpy and mpmath
# into build/python, for the tests. `all` adds the older CmdStans, and brms.
set -eu

build=$(cd "$(dirname "$0")/.." && pwd)/build
python=$build/python/bin/python
if ! "$python" -c 'import cmdstanpy, mpmath' 2> /dev/null; then
  python3 -m venv "$build/python"
  "$python" -m pip install --quiet cmdstanpy mpmath gmpy2
fi

# create FOLDER PACKAGES...
create() {
  prefix=$build/$1
  shift
  [ -d "$prefix/bin" ] && return
  if ! command -v micromamba > /dev/null; then
    echo "Install micromamba, or set CMDSTAN to a built CmdStan 2.39." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "$@"
}

[ -n "${CMDSTAN:-}" ] || create cmdstan cmdstan=2.39
if [ "${1:-}" = all ]; then
  create cmdstan-2.37 cmdstan=2.37
  create cmdstan-2.38 cmdstan=2.38
  # rstan, which brms loads, needs the TBB of this RcppParallel.
  create brms r-brms r-jsonlite r-cmdstanr r-rcppparallel=5.1.9 cmdstan=2.39 \
    r-knitr r-markdown clhpp ocl-icd ocl-icd-system
fi
