#!/bin/sh
# Compiles a model with its device version, or failing that as stanc wrote it.
#
#   compile_model.sh REWRITER MODEL.hpp MODEL.o LINKED COMPILER [FLAGS]
#
# The file LINKED gets the path of the object that all models share, if this one needs it.
# The device version is made from MODEL.gpu.hpp if that exists: stanc's C++ without its
# optimisations. SMG_CALLS is set for a model that calls the library itself; without a
# REWRITER, that is all that it does.
rewriter=$1 source=$2 object=$3 linked=$4
shift 4
shared=$(dirname "$0")/compile_shared.sh
rewritten=${source%.hpp}.gpu.hpp
log=${source%.hpp}.gpu.log
trap 'rm -f "$rewritten"' EXIT
rm -f "$log"
[ -z "${SMG_CALLS:-}" ] || "$shared" "$@" > "$linked" || exit
[ -n "$rewriter" ] || exec "$@" -x c++ -o "$object" "$source"
[ -f "$rewritten" ] || cp "$source" "$rewritten"

if ! said=$("$rewriter" "$rewritten" "$rewritten"); then
  reason=${said:-the rewriter failed}
elif { "$@" -x c++ -o "$object" "$rewritten" && "$shared" "$@" > "$linked"; } 2> "$log"; then
  echo "$said"
  rm -f "$log"
  exit 0
else
  reason="its device version does not compile; $log says why"
fi

if [ -n "${SMG_CALLS:-}" ]; then
  echo "stan-math-gpu: only the model's own calls of the library use the device, since $reason."
  reason=
elif [ -n "${SMG_REQUIRE:-}" ]; then
  echo "Error: STAN_MATH_GPU_REQUIRE is set, but the model can only be built as plain Stan, since $reason." >&2
  exit 1
else
  # cmdstanpy shows a build's output if a line of it starts with this word.
  echo "Warning: stan-math-gpu is building the model as plain Stan, since $reason." >&2
  : > "$linked"
fi
"$rewriter" "$source" "$rewritten" "$reason" && "$@" -x c++ -o "$object" "$rewritten"
