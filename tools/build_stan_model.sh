#!/bin/sh
# Builds a Stan model against this library, and leaves CmdStan's own make/local
# as it is: make runs in a folder of links beside the model.
#
#   tools/build_stan_model.sh CMDSTAN path/to/model [make variables]
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
cmdstan=$(cd "$1" && pwd)
model=$(cd "$(dirname "$2")" && pwd)/$(basename "$2")
shift 2

links=$model.cmdstan
if [ ! -d "$links" ]; then
  mkdir "$links"
  for entry in bin lib makefile src stan; do ln -s "$cmdstan/$entry" "$links"; done
  cp -R "$cmdstan/make" "$links"
  printf '\ninclude %s\n' "$(echo "$root" | sed 's/ /\\ /g')/stan/math/gpu/cmdstan/cmdstan.mk" \
    >> "$links/make/local"
fi

# conda's CmdStan needs the compiler of its own environment.
prefix=$cmdstan/../..
if [ -d "$prefix/conda-meta" ]; then
  exec micromamba run -p "$(cd "$prefix" && pwd)" make -C "$links" "$@" "$model"
fi
exec make -C "$links" "$@" "$model"
