#!/bin/bash
# Runs other implementations of the rule and of the search beside pairsieve, on Debian with micromamba.
#
#   benches/peers/run.sh [--json OUT] TRACE_DIR...              install, then measure the filter
#   benches/peers/run.sh install                                install and build only
#   benches/peers/run.sh measure [--json OUT] TRACE_DIR...      the filter's peers
#   benches/peers/run.sh find OUT.json [PATTERN]...             the finder's peers on boxes
#   benches/peers/run.sh neighbors OUT.json [--points N]        the finder's peers on points, from Python
set -euo pipefail
here=$(dirname "$(realpath "$0")")
source "$here/../../.ci/lib.sh"
home=$TOOLS/peers

install_peers() {
  mkdir -p "$home"
  apt_install g++ libbox2d-dev python3-venv
  command -v npm >/dev/null || apt_install nodejs npm
  conda_env highway libhwy=1.4.0

  [[ -x $home/venv/bin/pip ]] || python3 -m venv "$home/venv"
  "$home/venv/bin/pip" install --quiet --disable-pip-version-check 'numpy==2.4.*' 'numba==0.68.*' 'scipy==1.17.*' 'vesin==0.7.*'
  "$home/venv/bin/pip" install --quiet --disable-pip-version-check --force-reinstall --no-deps "$here/../../bindings/python"
  npm install --silent --no-package-lock --prefix "$home" matter-js@0.20.0

  local compile=(g++ -O3 -std=c++17 -march=native -Wall -Wextra)
  "${compile[@]}" "$here/box2d.cc" -lbox2d -o "$home/box2d"
  "${compile[@]}" "$here/highway.cc" -isystem "$TOOLS/highway/include" \
    -L"$TOOLS/highway/lib" -Wl,-rpath,"$TOOLS/highway/lib" -lhwy -o "$home/highway"
  cargo build --quiet --release --manifest-path "$here/../Cargo.toml" --features peers --bins --target-dir "$home/target"
}

installed() {
  [[ -x $home/target/release/find-peers ]] || { echo "error: run '$0 install' first" >&2; exit 1; }
  "$@"
}

measure() {
  installed "$home/venv/bin/python" "$here/measure.py" --home "$home" "$@"
}

case ${1:---help} in
  install) install_peers ;;
  measure) measure "${@:2}" ;;
  find) installed "$home/target/release/find-peers" "${@:2}" ;;
  neighbors) installed "$home/venv/bin/python" "$here/neighbors.py" "${@:2}" ;;
  -h | --help) sed -n '2,8s/^# \?//p' "$0" ;;
  *) install_peers; measure "$@" ;;
esac
