# For the steps that need the C library installed. They share one build. Source .ci/lib.sh first.

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
PAIRSIEVE_PREFIX=$(realpath -m "$CARGO_TARGET_DIR/c/prefix")

# install_pairsieve: makes a fresh install in $PAIRSIEVE_PREFIX.
install_pairsieve() {
  local build=$CARGO_TARGET_DIR/c/build
  apt_install cmake make g++ gfortran pkg-config
  cmake -S bindings/c -B "$build" --log-level=WARNING -DCMAKE_INSTALL_LIBDIR=lib -DPAIRSIEVE_FORTRAN=ON \
    -DCMAKE_Fortran_FLAGS="-g -std=f2018 -Wall -Wextra -Werror"
  cmake --build "$build"
  rm -rf "$PAIRSIEVE_PREFIX"
  cmake --install "$build" --prefix "$PAIRSIEVE_PREFIX" >/dev/null
}
