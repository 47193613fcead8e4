#!/bin/sh
# Runs the stanc command in its arguments for a model that uses the library, with the
# declarations of the gpu_ functions first on the include path.
set -eu
here=$(dirname "$0")
stanc=$1
shift
for model; do :; done
folder=$(cd "$(dirname "$model")" && pwd)

undefined=--allow-undefined
for option; do
  case $option in
    --allow-undefined) undefined= ;;
    --include-paths=*)
      # cmdstanpy checks a built model with `stanc --info` and this path alone.
      case ,${option#*=}, in *,"$folder",*)
        if grep -q stan_math_gpu.stanfunctions "$model" && [ ! -e "$folder/stan_math_gpu.stanfunctions" ]; then
          cp "$here/plain/stan_math_gpu.stanfunctions" "$folder"
        fi
      esac
  esac
done
exec "$stanc" $undefined --include-paths="$here" "$@"
