#!/bin/sh
# Prints `yes` if a Stan program, a file that it includes, or its user's C++ header
# names the library or one of its functions. cmdstan.mk calls it in CmdStan's folder.
#
#   uses_library.sh MODEL.stan USER_HEADER [stanc's options]
model=$1 header=$2
shift 2
[ -f "$model" ] || exit 0
for option; do
  shift
  case $option in --include-paths=*) set -- "$@" "$option" ;; esac
done
names='stan_math_gpu|stan/math/gpu|matrix_gpu|gpu::|gpu_(gp_|multi_normal|cholesky_decompose|inverse_spd|multiply)'
{
  cat "$model" ${header:+"$header"}
  if grep -q '#include' "$model"; then
    bin/stanc --info --allow-undefined "$@" --include-paths="$(dirname "$0")" "$model"
  fi
} 2> /dev/null | grep -qE "$names" && echo yes
exit 0
