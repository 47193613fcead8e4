#!/bin/sh
# Builds a manylinux wheel, with the OpenCL loader inside. From Python 3.12 it has the stable
# ABI, and so serves every later one.
#
#   tools/build_wheel.sh PYTHON_VERSION FOLDER
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/build/wheel-$1
"$root/lib/install.sh" library
[ -d "$tools/bin" ] || micromamba create --yes --quiet --prefix "$tools" --override-channels \
  --channel conda-forge "python=$1" pip
"$tools/bin/python" -m pip install --quiet auditwheel patchelf

unrepaired=$(mktemp -d)
trap 'rm -rf "$unrepaired"' EXIT
"$tools/bin/python" -m pip wheel --quiet --no-deps --wheel-dir "$unrepaired" "$root" \
  --config-settings cmake.define.LOADER_LICENCE=/usr/share/doc/ocl-icd-libopencl1/copyright
PATH=$tools/bin:$PATH auditwheel repair --wheel-dir "$2" "$unrepaired"/*.whl
