#!/usr/bin/env bash
# Installs from the Debian package and from a clone of the last commit, and uses each from outside the checkout.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

checkout=$PWD
on_two_ranks=(mpirun --oversubscribe --bind-to none -n 2)
apt=(apt-get -y -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
installed_here=false

remove_package() {
  if "$installed_here"; then "${apt[@]}" purge ruleveil >/dev/null; fi
  installed_here=false
}

# Whether installing the package, and removing it again, would leave the machine as it was.
may_install() {
  local status
  status=$(dpkg-query --show --showformat '${db:Status-Status}' ruleveil 2>/dev/null) || true
  ((EUID == 0)) && [[ ${status:-not-installed} == not-installed ]] &&
    [[ ! -e /usr/bin/ruleveil && ! -e /usr/include/ruleveil ]]
}

run_main_job() {
  local prefix=$1
  cp -r "$prefix/share/ruleveil/inputs" .
  "${on_two_ranks[@]}" "$prefix/bin/ruleveil" hide --config inputs/shop.toml -o release.h5 --quiet >/dev/null
  "$prefix/bin/ruleveil" verify inputs/shop.csv release.h5 --config inputs/shop.toml --quiet >/dev/null
  "$prefix/share/ruleveil/scripts/scaling.py" --help >/dev/null
}

run_library_example() {
  local prefix=$1
  cmake -S "$checkout/examples/library" -B example -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  grep -qF "ruleveil_DIR:PATH=$prefix/" example/CMakeCache.txt
  cmake --build example >/dev/null
  "${on_two_ranks[@]}" example/example 2>&1 | diff - <(echo "2 rules, 0 secrets visible")
}

# Links all that the solver can reach into one object, and looks at what that asks of other libraries.
check_library_manners() {
  local folder forbidden='std::w?c(out|err|log)|std(out|err)|(__)?v?[fd]?printf(_chk)?|f?puts|perror|fwrite'
  forbidden+='|fmt::v[0-9]+::v?print.*|_?exit|_Exit|quick_exit|abort|MPI_(Abort|Init.*|Finalize)|ompi_mpi_comm_world'
  forbidden+='|boost::mpi::(environment::.*|communicator::communicator\(\))'
  folder=$(dirname "$(find "$1" -name libruleveil_solver.a)")
  ld --relocatable -o reachable.o --whole-archive "$folder/libruleveil_solver.a" --no-whole-archive \
    --start-group "$folder"/libruleveil_*.a --end-group
  nm --undefined-only --demangle --just-symbols reachable.o >needed.txt
  grep -qx MPI_Allreduce needed.txt
  if grep -Ex "$forbidden" needed.txt; then
    echo "The library must not print, exit or touch MPI_COMM_WORLD, but it uses the above." >&2
    return 1
  fi
}

completions() {
  COMP_WORDS=(ruleveil "$@") COMP_CWORD=$#
  _ruleveil ruleveil "${*: -1}"
  echo "${COMPREPLY[*]}"
}

check_manual_and_completion() {
  local prefix=$1
  groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/ruleveil.1" >manual.txt 2>warnings.txt
  grep -q -e --min-support manual.txt
  diff warnings.txt /dev/null
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/ruleveil"
  diff <(completions hi) <(echo hide)
  diff <(completions hide data.dat --min-s) <(echo --min-support)
}

test_package() {
  local prefix=/usr
  cpack --config "$checkout/build/release/CPackConfig.cmake" >/dev/null
  dpkg-deb --field ruleveil_*.deb Depends | grep -q 'libopenmpi.*openmpi-bin\|openmpi-bin.*libopenmpi'
  if may_install; then
    echo "The package, installed with apt"
    installed_here=true
    "${apt[@]}" install --no-install-recommends --no-remove ./ruleveil_*.deb >/dev/null
  else
    echo "The package, only unpacked: this is not root, or a ruleveil is installed already"
    dpkg-deb --extract ruleveil_*.deb .
    prefix=$PWD/usr
  fi
  run_main_job "$prefix"
  run_library_example "$prefix"
  remove_package
}

test_clone() {
  local prefix=$PWD/prefix
  echo "A clone, installed with cmake --install"
  git clone --quiet -c advice.detachedHead=false "file://$checkout" clone
  # ccache has these objects from the checkout's build.
  (
    cd clone
    build release -DRULEVEIL_TESTS=OFF
    cmake --install build/release --prefix "$prefix" >/dev/null
  )
  rm -rf clone
  run_main_job "$prefix"
  run_library_example "$prefix"
  check_library_manners "$prefix"
  check_manual_and_completion "$prefix"
}

install_packages "${build_packages[@]}" ccache dpkg-dev file git groff-base
build release
use_local_mpi
scratch=$(mktemp --directory)
trap 'cd /; rm -rf "$scratch"; remove_package' EXIT
for route in package clone; do
  mkdir "$scratch/$route"
  cd "$scratch/$route"
  "test_$route"
done
echo "Both installations work."
