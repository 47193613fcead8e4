#!/bin/sh
# Compiles the files of compiled/ into CmdStan's bin/, unless that has been done for this
# library, compiler and flags. It prints the object's path.
#
#   compile_shared.sh COMPILER [FLAGS]
set -eu
root=$(cd "$(dirname "$0")/../../../.." && pwd)

# A model's own headers and budget for inlining, and where the library lies, make no difference to it.
skip=
for word; do
  shift
  case $skip$word in
    -include | -include-pch | -idirafter) skip=next ;;
    --param=inline-unit-growth=*) ;;
    *) [ -n "$skip" ] || set -- "$@" "$word"; skip= ;;
  esac
done

object=bin/stan_math_gpu_shared_$({
  echo "$@"
  "$@" --version
  cat [Mm]akefile
  find "$root/stan/math/gpu" -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat
} | cksum | tr ' ' _).o

# Builds that run at once each write a file of their own, and the last to end keeps it.
if [ ! -f "$object" ]; then
  trap 'rm -f "$object.$$"' EXIT
  (cd "$root" && printf '#include "%s"\n' stan/math/gpu/cmdstan/compiled/*.cpp) |
    "$@" -idirafter "$root" -x c++ -o "$object.$$" -
  mv "$object.$$" "$object"
fi
echo "$object"
