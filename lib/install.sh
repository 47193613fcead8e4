#!/bin/sh
# Installs what is missing from groups of dependencies.txt; by default the
# groups `library` and `test`. Without apt-get it names the packages instead.
# CXX, EIGEN, BOOST and OPENCL point it at your own copies.
set -eu

list=$(dirname "$0")/dependencies.txt
compiler=${CXX:-g++}
[ $# -gt 0 ] || set -- library test

has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    $compiler -E -x c++ -I"${EIGEN:-/usr/include/eigen3}" -I/usr/local/include/eigen3 \
      -I/opt/homebrew/include/eigen3 -I"${BOOST:-.}" -I"${OPENCL:-.}" -
}

is_there() {
  case $2:$(uname -s) in
    driver:Darwin | library:Darwin) true ;;
    compiler:*) $compiler --version ;;
    command:*) command -v "$3" ;;
    header:*) has_header "$3" ;;
    library:*) echo 'int main() {}' | $compiler -x c++ - ${LDFLAGS:-} -l"$3" -o /dev/null ;;
    driver:*) [ -n "${OCL_ICD_FILENAMES:-}" ] || ls /etc/OpenCL/vendors/*.icd ;;
    package:*) dpkg-query -W -f '${Status}' "$1" | grep 'ok installed' ;;
  esac > /dev/null 2>&1
}

missing=
for group; do
  if ! awk -v group="$group" '$1 == group { found = 1 } END { exit !found }' "$list"; then
    echo "$0: there is no group $group; use library, test, lint, downstream, distributed, slow or benchmark" >&2
    exit 2
  fi
  while read -r member package kind name; do
    [ "$member" != "$group" ] || is_there "$package" "$kind" "$name" < /dev/null ||
      missing="$missing $package"
  done < "$list"
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
if ! command -v apt-get > /dev/null || ! command -v ${as_root:-true} > /dev/null; then
  echo "Please install your system's versions of these Debian packages:$missing" >&2
  exit 1
fi
echo "Installing$missing"
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends $missing > /dev/null
