# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian 12, and builds.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_packages=(
  g++ cmake ninja-build pkg-config openmpi-bin libopenmpi-dev libboost-mpi-dev libboost-serialization-dev
  libhdf5-openmpi-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libfmt-dev coinor-libcbc-dev
  libsodium-dev libgmp-dev libssl-dev zlib1g-dev libicu-dev
)
# shellcheck disable=SC2034  # used by the scripts that source this one
test_packages=(
  "${build_packages[@]}" catch2 ccache hdf5-tools openssl python3-pytest python3-h5py python3-scipy python3-pandas
  python3-matplotlib chromium strace python3-dev pybind11-dev python3-mpi4py python3-openpyxl
)
# shellcheck disable=SC2034
sanitizer_packages=(clang-16 libclang-rt-16-dev libomp-16-dev llvm-16)

# Installs those of the given packages that are missing, through sudo unless this is root.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed; docs/install.md lists what is needed." >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing${as_root[*]:+ through sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Lets a build of the sources in the given folder use ccache and mold, if they are there.
use_fast_tools() {
  if command -v ccache >/dev/null; then
    # With these, one checkout finds what another has compiled.
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$1 CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
  fi
  if command -v mold >/dev/null; then export LDFLAGS=${LDFLAGS:--fuse-ld=mold}; fi
}

# Usage: build PRESET [CMAKE OPTION...], where release-tests builds in release's folder.
build() {
  local preset=$1
  shift
  use_fast_tools "$PWD"
  cmake --preset "${preset%-tests}" --log-level=WARNING "$@" >/dev/null
  cmake --build --preset "$preset" --parallel "${JOBS:-$(nproc)}"
}

# Lets mpirun start ranks on this machine alone: without ssh, without a network, and as root if need be.
use_local_mpi() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1
  export OMPI_MCA_btl=^tcp,openib,ofi,uct OMPI_MCA_oob_tcp_if_include=lo
}
