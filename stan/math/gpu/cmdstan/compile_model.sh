#!/bin/sh
# Compiles a model with its device version, or failing that as stanc wrote it.
#
#   compile_model.sh REWRITER MODEL.hpp MODEL.o COMPILER [FLAGS]
rewriter=$1 source=$2 object=$3
shift 3
rewritten=${source%.hpp}.gpu.hpp
log=${source%.hpp}.gpu.log
rm -f "$log"

if ! report=$("$rewriter" "$source" "$rewritten"); then
  echo "$report"
elif "$@" -x c++ -o "$object" "$rewritten" 2> "$log"; then
  echo "$report"
  rm -f "$rewritten" "$log"
  exit 0
else
  echo "stan-math-gpu: the device version does not compile; $log says why."
fi
echo "stan-math-gpu: building the model as plain Stan."
exec "$@" -x c++ -o "$object" "$source"
