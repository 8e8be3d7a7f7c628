# Shared by the CI steps, which run from the repository root.

# Toolchains and environments are kept outside the checkout, so that a second run reuses them.
TOOLS=${PAIRSIEVE_TOOLS:-$HOME/.cache/pairsieve}
mkdir -p "$TOOLS"

# apt_install PACKAGE...: installs those that are missing.
apt_install() {
  local missing=() package as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  # Steps run side by side, and apt does not wait for its lists.
  (
    flock 9
    "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=300 update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get -o DPkg::Lock::Timeout=300 install -qq -y --no-install-recommends "${missing[@]}" >/dev/null 9>&-
  ) 9>"$TOOLS/install.lock"
}

# conda_env NAME SPEC...: makes $TOOLS/NAME from conda-forge unless it is there.
conda_env() {
  local prefix=$TOOLS/$1
  shift
  [[ -s $prefix/conda-meta/history ]] || flock "$TOOLS/install.lock" micromamba create -q -y -p "$prefix" -c conda-forge "$@"
}

# build_workspace: the tests and the debug program. Building one package would compile the library again.
build_workspace() {
  cargo test --quiet --workspace --no-run
}

# use_python: puts an environment with the Python tools first on PATH.
use_python() {
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
  [[ -x $TOOLS/python/bin/pip ]] || python3 -m venv "$TOOLS/python"
  export PATH=$TOOLS/python/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
  pip install --quiet --requirement bindings/python/requirements-dev.txt
}
