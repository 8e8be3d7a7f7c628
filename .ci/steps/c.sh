#!/usr/bin/env bash
# Installs the C library, and uses it from outside the checkout: the tests of C, C++ and Fortran under
# valgrind, the OpenMP example and the manual's programs. With --refresh, adds new names to api/c.txt.
set -euo pipefail
source .ci/lib.sh
source .ci/examples.sh
source .ci/pairsieve-c.sh
apt_install clang-format python3 valgrind
git ls-files 'bindings/*.'{c,h,cpp,hpp} | xargs clang-format --dry-run --Werror
install_pairsieve

python3 bindings/c/tests/surface.py "$PAIRSIEVE_PREFIX/lib/libpairsieve.so" "$@"

# The install is copied elsewhere, which shows that it holds no path.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -a "$PAIRSIEVE_PREFIX" bindings/c/tests examples/fortran "$work"
if grep -rIF -e "$PWD" -e "$PAIRSIEVE_PREFIX" "$work/prefix"; then exit 1; fi
export CMAKE_PREFIX_PATH=$work/prefix PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig

# build PROJECT [CMAKE_OPTION...]
build() {
  cmake -S "$work/$1" -B "$work/$1/build" "${@:2}" >/dev/null
  cmake --build "$work/$1/build" --parallel "$(nproc)" >/dev/null
}

build tests -DCONFORMANCE="$PWD/tests/conformance"
ctest --test-dir "$work/tests/build" --parallel "$(nproc)" --output-on-failure --no-tests=error

build fortran -DCMAKE_Fortran_FLAGS="-O2 -std=f2018 -Wall -Wextra -Werror"
for threads in 1 4; do
  OMP_NUM_THREADS=$threads "$work/fortran/build/polymers" | grep "^step 3: .* on $threads threads"
done
must_disagree "$work/fortran/build/polymers" --omit

# shellcheck disable=SC2046
cc -static "$work/tests/tables.c" $(pkg-config --static --cflags --libs pairsieve) -Wl,--gc-sections -o "$work/static"
"$work/static"

LD_LIBRARY_PATH=$work/prefix/lib python3 bindings/c/tests/manual.py docs/c.md docs/fortran.md
