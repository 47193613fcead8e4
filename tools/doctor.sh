#!/bin/sh
# Builds and runs tools/doctor.cpp, with the make command given as arguments.
# It explains the faults that stop a program before main().
mkdir -p build
if "$@" build/doctor 2> build/doctor.log; then
  build/doctor
  status=$?
  [ $status != 127 ] || echo "The OpenCL loader is missing: install ocl-icd-libopencl1."
  exit $status
fi
cat build/doctor.log
if grep -q -e '-lOpenCL' build/doctor.log; then
  echo "The OpenCL loader is missing. Run lib/install.sh, or install ocl-icd-opencl-dev."
else
  echo "The library does not compile. Run lib/install.sh, or point EIGEN=, BOOST= and"
  echo "OPENCL= at your own copies of those headers."
fi
exit 1
