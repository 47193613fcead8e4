#!/bin/sh
# Prints `yes` if a Stan program, a file that it includes, or its user's C++ header
# names the library or one of its functions. cmdstan.mk calls it in CmdStan's folder.
#
#   uses_library.sh MODEL.stan USER_HEADER [stanc's --include-paths options]
[ -f "$1" ] || exit 0
names='stan_math_gpu|stan/math/gpu|matrix_gpu|gpu::|gpu_(gp_|multi_normal|cholesky_decompose|inverse_spd|multiply)'
{
  cat "$1" ${2:+"$2"}
  if grep -q '#include' "$1"; then
    # shellcheck disable=SC2086
    bin/stanc --info --allow-undefined $3 --include-paths="$(dirname "$0")" "$1"
  fi
} 2> /dev/null | grep -qE "$names" && echo yes
exit 0
