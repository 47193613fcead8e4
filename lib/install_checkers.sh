#!/bin/sh
# Installs from conda-forge, into build/, what the checks without a GPU need: Intel's
# OpenCL runtime for CPUs, and NVIDIA's assembler.
set -eu

build=$(cd "$(dirname "$0")/.." && pwd)/build
install() {
  [ -d "$build/$1/conda-meta" ] ||
    micromamba create --yes --quiet --prefix "$build/$1" --override-channels \
      --channel conda-forge "$2"
}

install intel intel-opencl-rt
# Only the older assembler knows sm_70, and only the newer takes over 48 KiB of local memory.
install ptxas-12 'cuda-nvcc-tools=12'
install ptxas-13 'cuda-nvcc-tools=13'
