#!/usr/bin/env bash
# Makes the Debian package, unpacks it outside the checkout, and uses the program and the library from there.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" dpkg-dev file groff-base
build release
checkout=$PWD
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
use_local_mpi
on_two_ranks=(mpirun --oversubscribe --bind-to none -n 2)

cpack --config "$checkout/build/release/CPackConfig.cmake" >/dev/null
dpkg-deb --field ruleveil_*.deb Depends | grep 'libhdf5-openmpi.*openmpi-bin\|openmpi-bin.*libhdf5-openmpi'
dpkg-deb --extract ruleveil_*.deb .
prefix=$scratch/usr

echo "The main job"
cp -r "$prefix/share/ruleveil/inputs" .
"${on_two_ranks[@]}" "$prefix/bin/ruleveil" hide --config inputs/shop.toml -o release.h5 --quiet >/dev/null
"$prefix/bin/ruleveil" verify inputs/shop.csv release.h5 --config inputs/shop.toml --quiet >/dev/null
"$prefix/share/ruleveil/scripts/scaling.py" --help >/dev/null

echo "The manual page and the completion"
groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/ruleveil.1" >manual.txt 2>warnings.txt
grep -q -e --min-support manual.txt
diff warnings.txt /dev/null
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/ruleveil"
completions() {
  COMP_WORDS=(ruleveil "$@") COMP_CWORD=$#
  _ruleveil ruleveil "${*: -1}"
  echo "${COMPREPLY[*]}"
}
diff <(completions hi) <(echo hide)
diff <(completions hide data.dat --min-s) <(echo --min-support)

echo "The library"
cmake -S "$checkout/examples/library" -B example -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build example
"${on_two_ranks[@]}" example/example | diff - <(echo "2 rules, 0 secrets visible")
