#!/bin/sh
# Installs from conda-forge, into build/, what the checks without a GPU need: Intel's
# OpenCL runtime for CPUs, and NVIDIA's assembler unless it is on the path.
set -eu

build=$(cd "$(dirname "$0")/.." && pwd)/build
install() {
  [ -d "$build/$1/conda-meta" ] ||
    micromamba create --yes --quiet --prefix "$build/$1" --override-channels \
      --channel conda-forge "$2"
}

install intel intel-opencl-rt
command -v ptxas > /dev/null || install ptxas cuda-nvcc-tools
